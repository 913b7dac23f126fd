package main

import (
	"context"

	"github.com/flink-guard/flink-guard/test/sample"
)

const customRules = `
customRules:
- {id: few-slots, action: deny, expression: "job.slots <= 4", message: too many slots}
- {id: own-registry, action: deny, expression: "object.spec.image.startsWith('registry.example.com/')", message: foreign image}
- {id: has-team, action: deny, expression: "'team' in object.metadata.labels", message: no team}
`

// otherRequests times the requests that no target names.
func (b *bench) otherRequests(ctx context.Context) error {
	small, typical, large := sample.Small("tracking"), sample.Typical("tracking"), sample.Large("tracking")
	session, sessionJob := sample.SessionCluster("shared"), sample.SessionJob("returns", "shared")
	cp, err := b.startCluster(ctx, typical, session, sessionJob)
	if err != nil {
		return err
	}
	webhook, err := b.startWebhook(ctx, "--kubeconfig", cp.Kubeconfig)
	if err != nil {
		return err
	}
	policy, err := b.file("custom-rules.yaml", []byte(customRules))
	if err != nil {
		return err
	}
	custom, err := b.startWebhook(ctx, "--kubeconfig", cp.Kubeconfig, "--policy", policy)
	if err != nil {
		return err
	}
	bare, err := b.startBare(ctx)
	if err != nil {
		return err
	}

	validate := func(body []byte, answer string) call { return call{"/validate", body, answer} }
	for _, r := range []struct {
		name   string
		server *server
		call   call
	}{
		{"Refused creation", webhook, validate(sample.Create(sample.Edited(small, sample.WithoutHA)), refused)},
		{"Refused update", webhook, validate(sample.Update(sample.Running(large), sample.WithoutHA), refused)},
		{"Three defaults filled", webhook, call{"/mutate", sample.Create(sample.Edited(small, sample.WithoutDefaults)), patched}},
		{"Three defaults filled", webhook, call{"/mutate", sample.Create(sample.Edited(large, sample.WithoutDefaults)), patched}},
		{"Session job", webhook, validate(sample.Create(sample.SessionJob("refunds", "shared")), admitted)},
		{"Session cluster with a job", webhook, validate(sample.Update(sample.Running(session), sample.NewImage), admitted)},
		{"`/scale`, which reads its parent", webhook, validate(sample.Scale("tracking", 3, 4), admitted)},
		{"Deletion", webhook, validate(sample.Delete(sample.Running(typical)), admitted)},
		{"Three custom rules", custom, validate(sample.Create(small), admitted)},
		{"Three custom rules", custom, validate(sample.Update(sample.Running(large), sample.NewImage), admitted)},
	} {
		cpu, err := compare(b.slowRounds(),
			b.cpuPerRequest(ctx, r.name, r.server, r.call),
			b.cpuPerRequest(ctx, "bare", bare, call{"/", r.call.body, admitted}))
		if err != nil {
			return err
		}
		b.report.requests = append(b.report.requests, []string{r.name, kilobytes(r.call.body), cpu[r.name].String(), times(cpu[r.name].over(cpu["bare"]))})
	}
	return nil
}
