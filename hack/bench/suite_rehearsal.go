package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"

	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/operator/image"
	"github.com/flink-guard/flink-guard/test/operator/kubelet"
	"github.com/flink-guard/flink-guard/test/sample"
)

const (
	// rehearsalAllowance is what a rehearsal may cost beyond preflight --run-job.
	rehearsalAllowance = 2 * time.Second
	crowd              = 50
)

func (b *bench) rehearsals(ctx context.Context) error {
	return errors.Join(b.besideWaitingRehearsals(ctx), b.rehearsedBump(ctx))
}

// startRehearsing guards a cluster with these running jobs, and rehearses changes in their namespace.
func (b *bench) startRehearsing(ctx context.Context, jobs ...sample.Object) (*controlplane.ControlPlane, error) {
	cp, err := b.startCluster(ctx, jobs...)
	if err != nil {
		return nil, err
	}
	options := controlplane.WebhookOptions{Args: []string{"--flink-rest-url=off"}}
	if _, err := cp.StartWebhook(ctx, options); err != nil {
		return nil, err
	}
	options.Args = append(options.Args, fmt.Sprint("--rehearsal-pods-per-namespace=", crowd))
	_, err = cp.StartRehearsals(ctx, controlplane.RehearsalOptions{WebhookOptions: options, Namespace: sample.Namespace, Replicas: 2})
	return cp, err
}

// rehearsedBump times one write of a new image, whose pod is run by the test bed's kubelet. So the time has no
// scheduler and no container runtime in it. The pod reads the state through Flink's own file systems, the slower of its two ways.
func (b *bench) rehearsedBump(ctx context.Context) (err error) {
	job, err := startWideJob(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, job.Close()) }()
	preflight, _, _, err := b.trialOfWideJob(ctx, job, "cache-rehearsal")
	if err != nil {
		return err
	}
	send, err := b.deployWideJob(ctx, job)
	if err != nil {
		return err
	}
	applies := 0
	write := func(patch string) controlplane.Answer {
		for {
			applies++
			if answer := send(patch); !strings.Contains(answer.Message, "is still running") {
				return answer
			}
		}
	}
	renamed := strings.Replace(string(sample.JSON(job.steps)), "count-0", "renamed", 1)
	if answer := write("spec: {job: {args: " + renamed + "}}"); !strings.Contains(answer.Message, "[unmapped-state]") {
		return fmt.Errorf("the rehearsal did not try the state: %s %q", answer.Message, answer.Warnings)
	}
	tag := 0
	applies = 0
	took, err := compare(b.slowRounds(), preflight.wallTime(ctx, "preflight"), contender{"rehearsal", func() (time.Duration, error) {
		tag++
		start := time.Now()
		answer := write(fmt.Sprintf("spec: {image: 'registry.example.com/wide:%d'}", tag))
		if said := strings.Join(answer.Warnings, "\n"); strings.Contains(said, "by a rehearsal") {
			return 0, errors.New(said)
		}
		return time.Since(start), answer.Err()
	}})
	if err != nil {
		return err
	}
	for i := range took["preflight"] {
		took["preflight"][i] += rehearsalAllowance
	}
	b.report.ratio(fmt.Sprintf("A new image with its rehearsal (%d applies for %d), against `preflight --run-job` plus 2 s", applies, tag),
		took["rehearsal"], took["preflight"], 1)
	return nil
}

// deployWideJob stores the job as running, with its savepoint for its latest checkpoint. send patches it.
func (b *bench) deployWideJob(ctx context.Context, job *wideJob) (send func(patch string) controlplane.Answer, _ error) {
	running := sample.Edited(sample.Small("wide"), func(o sample.Object) {
		delete(sample.Config(o), pin)
		sample.Config(o)["state.backend.type"] = "hashmap"
		spec := sample.At(o, "spec", "job")
		spec["jarURI"], spec["entryClass"], spec["parallelism"], spec["args"] = "local:///opt/flink/usrlib/job.jar", "Steps", float64(wideParallelism), []any{}
		for _, step := range job.steps {
			spec["args"] = append(spec["args"].([]any), step)
		}
		sample.At(o, "spec")["podTemplate"] = sample.Object{"spec": sample.Object{
			"volumes": []any{sample.Object{"name": "jar", "hostPath": sample.Object{"path": filepath.Join(b.dir, "wide/opt/flink/usrlib")}}},
			"containers": []any{sample.Object{
				"name": "flink-main-container", "volumeMounts": []any{sample.Object{"name": "jar", "mountPath": "/opt/flink/usrlib", "readOnly": true}},
			}},
		}}
	})
	dir, id := kubelet.Dir(filepath.Join(b.dir, "node")), sample.At(sample.Status(running), "jobStatus")["jobId"].(string)
	if err := os.CopyFS(filepath.Join(dir.Buckets(), "flink-state/wide/checkpoints", id, "chk-1"), os.DirFS(job.savepoint)); err != nil {
		return nil, err
	}
	images, err := image.Build(ctx)
	if err != nil {
		return nil, err
	}
	cp, err := b.startRehearsing(ctx, running)
	if err != nil {
		return nil, err
	}
	node := &kubelet.Kubelet{Client: cp.Client, Images: images, Dir: dir, Guard: b.programs["flink-guard"]}
	b.running.Go(func() { node.Run(ctx) })
	return func(patch string) controlplane.Answer {
		return cp.Patch(ctx, &controlplane.Object{Object: running}, patch)
	}, nil
}

// besideWaitingRehearsals times writes that start no pod, with none waiting and with a crowd. There is no kubelet, so the crowd waits on.
func (b *bench) besideWaitingRehearsals(ctx context.Context) error {
	scaled := sample.Typical("scaled")
	jobs := []sample.Object{scaled}
	for i := range crowd {
		jobs = append(jobs, sample.Typical(fmt.Sprint("job-", i)))
	}
	cp, err := b.startRehearsing(ctx, jobs...)
	if err != nil {
		return err
	}
	parallelism := 1
	writes := []contender{dryRunApply(ctx, cp, "A dry-run apply", sample.Edited(scaled, sample.NewImage)), {"A scale", func() (time.Duration, error) {
		start := time.Now()
		parallelism = 3 - parallelism
		err := cp.Patch(ctx, &controlplane.Object{Object: scaled}, fmt.Sprintf("spec: {job: {parallelism: %d}}", parallelism)).Err()
		return time.Since(start), err
	}}}
	alone, beside := map[string]samples{}, map[string]samples{}
	measure := func(into map[string]samples) error {
		took, err := compare(30, writes...)
		for name, durations := range took {
			into[name] = append(into[name], durations...)
		}
		return err
	}
	for round := range b.slowRounds() {
		if err := measure(alone); err != nil {
			return err
		}
		if err := whileRehearsing(ctx, cp, jobs[1:], round, func() error { return measure(beside) }); err != nil {
			return err
		}
	}
	for _, write := range writes {
		b.report.ratio(fmt.Sprintf("%s while %d rehearsals wait, against none", write.name, crowd), beside[write.name], alone[write.name], 1.1)
	}
	return nil
}

// whileRehearsing calls do while a write to each job waits. It fails if one has stopped waiting by the end.
func whileRehearsing(ctx context.Context, cp *controlplane.ControlPlane, jobs []sample.Object, tag int, do func() error) error {
	var writes errgroup.Group
	for _, job := range jobs {
		writes.Go(func() error {
			return cp.Patch(ctx, &controlplane.Object{Object: job}, fmt.Sprintf("spec: {image: 'registry.example.com/jobs:%d'}", tag)).Err()
		})
	}
	var pods []corev1.Pod
	err := controlplane.Until(ctx, func() (err error) {
		pods, err = cp.RehearsalPods(ctx, sample.Namespace)
		if pods = slices.DeleteFunc(pods, func(p corev1.Pod) bool { return p.Status.ContainerStatuses != nil }); len(pods) < len(jobs) {
			return errors.Join(fmt.Errorf("only %d rehearsals have begun", len(pods)), err)
		}
		return nil
	})
	if err == nil {
		err = do()
	}
	for _, pod := range pods {
		err = errors.Join(err, cp.SetPodStatus(ctx, &pod, controlplane.Reported()))
	}
	return errors.Join(err, writes.Wait())
}
