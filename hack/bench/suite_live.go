package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/job/flinkrest"
	"github.com/flink-guard/flink-guard/test/sample"
)

// askingTheJob times a restart whose verdict takes the running job's word. Each apply is to another job, so no answer is reused.
func (b *bench) askingTheJob(ctx context.Context) error {
	jobs := flinkrest.Start()
	defer jobs.Close()
	cp, err := b.startAdmissions(ctx, "--flink-rest-url", jobs.Template())
	if err != nil {
		return err
	}
	applies, asked := 30*b.rounds, ""
	var contenders []contender
	for _, namespace := range []string{"idle-matched", "guarded"} {
		var each []contender
		for i := range applies {
			o := placed(namespace, sample.Typical, fmt.Sprint("running-", i))
			if err := store(ctx, cp, o); err != nil {
				return err
			}
			asked = sample.At(o, "metadata")["name"].(string)
			jobs.Set(namespace, asked, flinkrest.Job{Parallelism: 2, MaxParallelism: 128, Interval: time.Minute, LastCheckpoint: time.Second})
			each = append(each, dryRunApply(ctx, cp, namespace, sample.Edited(o, sample.NewImage)))
		}
		contenders = append(contenders, contender{namespace, func() (time.Duration, error) {
			next := each[0]
			each = each[1:]
			return next.sample()
		}})
	}
	took, err := compare(applies, contenders...)
	if err != nil {
		return err
	}
	if len(jobs.Requests("guarded", asked)) == 0 {
		return errors.New("the job was not asked")
	}
	b.report.ratio("Dry-run apply of a restart that asks the job, against a webhook that does nothing", took["guarded"], took["idle-matched"], 2)
	return nil
}

// stateCommands times the commands that read a cluster, snapshots or a kustomization, on the sizes of otherCommands.
func (b *bench) stateCommands(ctx context.Context) error {
	metadata, err := os.ReadFile(controlplane.Path("pkg", "flink", "snapshot", "testdata", "1.20.1-canonical-hashmap", "_metadata"))
	if err != nil {
		return err
	}
	labels := []string{"check KUSTOMIZATION", "state FOLDER", "fix --restore --diff", "audit --old-policy FILE", "wait NAME..."}
	rows := make([][]string, len(labels))
	for _, n := range commandSizes {
		state, names, files := filepath.Join(b.dir, fmt.Sprint("state-", n)), make([]string, n), make([]string, n)
		resources := make([]sample.Object, n)
		for i := range n {
			names[i], files[i], resources[i] = fmt.Sprint("job-", i), fmt.Sprint(i, ".yaml"), numbered(i)
			if _, err := b.file(fmt.Sprintf("state-%d/%s/%032x/chk-7/_metadata", n, names[i], i+1), metadata); err != nil {
				return err
			}
		}
		withState, stateErr := b.manifests(fmt.Sprint("lost-", n), n, func(i int) sample.Object {
			return sample.Edited(resources[i], func(o sample.Object) {
				sample.At(o, "spec")["flinkConfiguration"] = sample.Object{"execution.checkpointing.dir": "file://" + state + "/" + names[i]}
			})
		})
		overlay, overlayErr := b.manifests(fmt.Sprint("overlay-", n), n, numbered)
		_, kustomizeErr := b.file(fmt.Sprintf("overlay-%d/kustomization.yaml", n), fmt.Appendf(nil, "namespace: shop\nresources: [%s]", strings.Join(files, ", ")))
		scope, stop := context.WithCancel(ctx)
		cp, err := b.startCluster(scope, resources...)
		var took map[string]samples
		if err = errors.Join(err, stateErr, overlayErr, kustomizeErr); err == nil {
			live := []string{"--kubeconfig", cp.Kubeconfig, "--flink-rest-url", "off", "-n", sample.Namespace}
			var contenders []contender
			for i, args := range [][]string{
				{"check", overlay},
				{"state", state},
				{"fix", "--restore", "--diff", withState},
				append([]string{"audit", "--old-policy", os.DevNull}, live...),
				append(append([]string{"wait"}, live...), names...),
			} {
				contenders = append(contenders, b.command("flink-guard", args...).wallTime(ctx, labels[i]))
			}
			took, err = compare(b.slowRounds(), contenders...)
		}
		stop()
		if b.running.Wait(); err != nil {
			return err
		}
		for i, label := range labels {
			rows[i] = append(rows[i], took[label].String())
		}
	}
	for i, label := range labels {
		b.report.commands = append(b.report.commands, append([]string{"`" + label + "`"}, rows[i]...))
	}
	return nil
}
