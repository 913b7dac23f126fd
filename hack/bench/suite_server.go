package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/flink-guard/flink-guard/test/sample"
)

// peer is another webhook, with the most that we may cost against it on a small body and on larger ones.
type peer struct {
	name, path    string
	server        *server
	small, larger float64
}

// serverCPU sets the webhook's cost per request beside its peers', with a cluster behind it.
func (b *bench) serverCPU(ctx context.Context) error {
	bodies, err := b.bodies()
	if err != nil {
		return err
	}
	for i, body := range bodies {
		if bodies[i].JSON, err = varied(body.JSON); err != nil {
			return err
		}
	}
	cp, err := b.startCluster(ctx)
	if err != nil {
		return err
	}
	for _, body := range bodies {
		if err := furnish(cp, body.JSON); err != nil {
			return err
		}
	}
	webhook, err := b.startWebhook(ctx, "--kubeconfig", cp.Kubeconfig)
	if err != nil {
		return err
	}
	peers, err := b.startPeers(ctx, cp.Kubeconfig, bodies)
	if err != nil {
		return err
	}
	for _, body := range bodies {
		contenders := []contender{
			b.cpuPerRequest(ctx, "/validate", webhook, call{"/validate", body.JSON, admitted}),
			b.cpuPerRequest(ctx, "/mutate", webhook, call{"/mutate", body.JSON, admitted}),
		}
		for _, p := range peers {
			contenders = append(contenders, b.cpuPerRequest(ctx, p.name, p.server, call{p.path, body.JSON, admitted}))
		}
		cpu, err := compare(b.rounds, contenders...)
		if err != nil {
			return err
		}
		for _, p := range peers {
			limit := p.larger
			if len(body.JSON) < 10_000 {
				limit = p.small
			}
			b.report.ratio(fmt.Sprintf("CPU of `/validate`, %s (%s), against %s", kilobytes(body.JSON), body.Name, p.name), cpu["/validate"], cpu[p.name], limit)
		}
		b.report.requests = append(b.report.requests,
			[]string{"`/mutate` (" + body.Name + ")", kilobytes(body.JSON), cpu["/mutate"].String(), times(cpu["/mutate"].over(cpu[bareServer]))})
	}
	peak, err := webhook.peakMemory()
	b.report.memory("Peak memory under that load", peak, memoryLimit)
	return err
}

const bareServer = "a bare server"

func (b *bench) startPeers(ctx context.Context, kubeconfig string, bodies []sample.Body) (peers []peer, _ error) {
	if b.operatorJars != "" {
		operator, err := b.startOperatorWebhook(ctx, kubeconfig)
		if err != nil {
			return nil, err
		}
		for _, body := range bodies {
			if err := warm(b.cpuPerRequest(ctx, "operator", operator, call{"/validate", body.JSON, admitted})); err != nil {
				return nil, err
			}
		}
		peers = append(peers, peer{"the operator's webhook", "/validate", operator, 1, 0.67})
	}
	opa, err := b.startOPA(ctx)
	if err != nil {
		return nil, err
	}
	peers = append(peers, peer{name: "OPA", path: peerPath, server: opa})
	// A peer that admitted everything would be no peer.
	bad := sample.Create(sample.Edited(sample.Small("tracking"), func(o sample.Object) {
		sample.WithoutHA(o)
		sample.WithoutDefaults(o)
	}))
	for _, p := range peers {
		if _, err := b.cpuPerRequest(ctx, p.name, p.server, call{p.path, bad, `"allowed":false`}).sample(); err != nil {
			return nil, err
		}
	}
	bare, err := b.startBare(ctx)
	return append(peers, peer{name: bareServer, path: "/", server: bare}), err
}

// bodies are the generated reviews, and those in the files of --body.
func (b *bench) bodies() ([]sample.Body, error) {
	bodies := sample.Bodies()
	for _, path := range b.bodyFiles {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		bodies = append(bodies, sample.Body{Name: filepath.Base(path), JSON: data})
	}
	return bodies, nil
}
