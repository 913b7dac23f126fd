// Package run takes scenario steps on a test bed, and tells from the job's output what became of its
// state. It drives the product from outside and imports none of its packages.
package run

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/operator/bed"
	"github.com/flink-guard/flink-guard/test/operator/scenario"
)

// Run is a series of steps in a namespace of its own.
type Run struct {
	Namespace string
	Recording scenario.Recording
	// Denied, if set, is called after a write has been denied, before it is pushed through.
	Denied func()

	bed        *bed.Bed
	place      io.Closer
	target     string            // the resource created last
	savepoints map[string]string // paths by name
	marks      map[string]mark   // by job; "" has the latest of any
	aborted    map[int64]bool    // the generations of a blue/green deployment whose grace period was cut short
	periodic   bool              // whether the job took periodic checkpoints when it last ran
	backup     *controlplane.Object
	haBackup   []corev1.ConfigMap
}

// New waits for a place on the bed and makes the namespace, which Close deletes.
func New(ctx context.Context, b *bed.Bed, name string) (*Run, error) {
	place, err := b.Admit(ctx)
	if err != nil {
		return nil, err
	}
	namespace, err := b.NewNamespace(ctx, name, nil)
	if err != nil {
		return nil, errors.Join(err, place.Close())
	}
	return &Run{
		Namespace: namespace, Recording: scenario.Recording{Name: name},
		bed: b, place: place, savepoints: map[string]string{}, marks: map[string]mark{}, aborted: map[int64]bool{},
	}, nil
}

// Close ends the run's jobs.
func (r *Run) Close() error {
	return errors.Join(r.bed.DeleteNamespace(context.Background(), r.Namespace), r.place.Close())
}

// Scenario runs a whole scenario. After an error it returns the steps taken so far.
func Scenario(ctx context.Context, b *bed.Bed, s scenario.Scenario) (_ scenario.Recording, err error) {
	steps, err := s.AllSteps()
	if err != nil {
		return scenario.Recording{}, err
	}
	r, err := New(ctx, b, s.Name)
	if err != nil {
		return scenario.Recording{}, err
	}
	defer func() { err = errors.Join(err, r.Close()) }()
	for _, step := range steps {
		if _, err := r.Do(ctx, step); err != nil {
			return r.Recording, err
		}
	}
	return r.Recording, nil
}

// Do takes one step, pushes it through if it is denied, and waits until its outcome is certain.
func (r *Run) Do(ctx context.Context, step scenario.Step) (scenario.Record, error) {
	record := scenario.Record{Step: step, Time: time.Now().UTC()}
	if err := r.do(ctx, &record); err != nil {
		return record, fmt.Errorf("step %d in namespace %s, %s: %w", len(r.Recording.Records)+1, r.Namespace, step.Action, err)
	}
	r.Recording.Records = append(r.Recording.Records, record)
	if step.Want == scenario.Started && record.Outcome != step.Want {
		return record, fmt.Errorf("the job in namespace %s did not start: %s", r.Namespace, record.Detail)
	}
	return record, nil
}

func (r *Run) do(ctx context.Context, record *scenario.Record) error {
	action, err := r.expanded(record.Step.Action)
	if err != nil {
		return err
	}
	if action.ZooKeeper != "" {
		return r.startZooKeeper(ctx, action.ZooKeeper)
	}
	before, err := r.look(ctx)
	if err != nil {
		return err
	}
	target := cmp.Or(action.Target, r.target)
	if action.Event != "" || action.Savepoint != "" {
		err = r.happen(ctx, before, target, action)
	} else {
		record.Before, record.REST = before.objects(), r.answers(ctx, before)
		err = r.write(ctx, record, action)
		target = record.Target
	}
	if err != nil || action.DryRun || action.Event == "backup" {
		return err
	}
	if action.Create != "" {
		r.target = target
	}
	job := cmp.Or(action.Watch, before.jobOf(target))
	record.Outcome, record.Detail, err = r.settle(ctx, goal{
		target: target, job: job, deleting: action.Delete != "", failing: action.Event == "fail", noAbort: action.NoAbort,
	})
	if record.Outcome == scenario.Dead {
		record.StillFailing = r.stillFailing(ctx, job)
	}
	return err
}

// Manifest is what the action would send, or nil if it sends no resource.
func (r *Run) Manifest(ctx context.Context, action scenario.Action) (*controlplane.Object, error) {
	action, err := r.expanded(action)
	if err != nil || action.Event != "" || action.Savepoint != "" || action.ZooKeeper != "" {
		return nil, err
	}
	var record scenario.Record
	err = r.prepare(ctx, &record, action)
	return record.Sent, err
}

func (r *Run) expanded(action scenario.Action) (expanded scenario.Action, err error) {
	text, err := json.Marshal(action)
	err = errors.Join(err, json.Unmarshal([]byte(r.Expand(string(text))), &expanded))
	return expanded, err
}

// Expand replaces the variables that scenario.Action lists.
func (r *Run) Expand(text string) string {
	latest, _ := r.latestSnapshot()
	bucket := filepath.Join(r.bed.Buckets(), r.Namespace)
	pairs := []string{
		"${namespace}", r.Namespace, "${bucket}", bucket, "s3://flink-state/", "s3://" + r.Namespace + "/",
		"file://${latest}", "file://" + filepath.Join(r.bed.Buckets(), strings.TrimPrefix(latest, "s3://")), "${latest}", latest,
	}
	for name, path := range r.savepoints {
		pairs = append(pairs, "${"+name+"}", path)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// happen makes something happen that is no write to a Flink resource.
func (r *Run) happen(ctx context.Context, now view, target string, action scenario.Action) (err error) {
	job, core := now.running(now.jobOf(target)), r.bed.Clientset.CoreV1()
	if job == nil {
		return fmt.Errorf("there is no job %q", target)
	}
	switch action.Event {
	case "":
		r.savepoints[action.Savepoint], err = r.trigger(ctx, job, "savepoints")
	case "checkpoint": // Settling takes one.
	case "fail":
		err = os.WriteFile(filepath.Join(r.bed.Out(r.Namespace), "fail"), []byte(time.Now().String()), 0o600)
	case "kill":
		err = core.Pods(r.Namespace).DeleteCollection(ctx, metav1.DeleteOptions{},
			metav1.ListOptions{LabelSelector: "component=jobmanager,app=" + job.deployment()})
	case "backup":
		var list *corev1.ConfigMapList
		if list, err = core.ConfigMaps(r.Namespace).List(ctx, metav1.ListOptions{LabelSelector: "type=flink-native-kubernetes"}); err == nil {
			r.backup, r.haBackup = now.named(target).object, list.Items
		}
	default:
		err = fmt.Errorf("there is no event %q", action.Event)
	}
	return err
}

func (r *Run) startZooKeeper(ctx context.Context, name string) error {
	documents, err := scenario.Base("zookeeper")
	if err != nil {
		return err
	}
	for _, document := range documents {
		object, err := controlplane.Parse(strings.ReplaceAll(document, "${name}", name))
		if err != nil {
			return err
		}
		object.SetNamespace(r.Namespace)
		if err := r.bed.Put(ctx, object).Err(); err != nil {
			return err
		}
	}
	return nil
}
