package run

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/operator/bed"
	"github.com/flink-guard/flink-guard/test/operator/kubelet"
	"github.com/flink-guard/flink-guard/test/operator/scenario"
)

type object = controlplane.Object

// write sends the action as a user, and again past validation if it is denied.
func (r *Run) write(ctx context.Context, record *scenario.Record, action scenario.Action) error {
	answer, err := r.send(ctx, r.bed.Client, record, action)
	if err != nil {
		return err
	}
	record.Live.Warned = ruleIDs(strings.Join(answer.Warnings, "\n"))
	if r.bed.Rehearses {
		record.Live.Message = strings.Join(answer.Warnings, "\n")
	}
	if _, message, denied := strings.Cut(answer.Message, "denied the request: "); denied {
		record.Live.Denied, record.Live.Message = ruleIDs(message), message
		if r.Denied != nil {
			r.Denied()
		}
		if answer, err = r.send(ctx, r.bed.Unjudged, record, action); err != nil {
			return err
		}
	}
	if action.Scale == 0 && answer.Object != nil {
		record.Stored = answer.Object
		record.Stored.SetManagedFields(nil)
	}
	return answer.Err()
}

var ruleID = regexp.MustCompile(`(?m) \[([a-z0-9-]+)\]$`)

func ruleIDs(text string) []string {
	var ids []string
	for _, match := range ruleID.FindAllStringSubmatch(text, -1) {
		ids = append(ids, match[1])
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

var tryAgain = regexp.MustCompile(`failed calling webhook|the change is not stored yet|Timeout: `)

// send tries again if the operator wrote first, if the webhook was too slow on a busy machine, or while a rehearsal runs.
func (r *Run) send(ctx context.Context, client *controlplane.Client, record *scenario.Record, action scenario.Action) (answer controlplane.Answer, _ error) {
	err := wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, patience, true, func(ctx context.Context) (bool, error) {
		if err := r.prepare(ctx, record, action); err != nil {
			return false, err
		}
		answer = controlplane.Write(ctx, func(ctx context.Context) (*object, error) { return request(ctx, client, record, action) })
		return answer.Code != http.StatusConflict && !tryAgain.MatchString(answer.Message), nil
	})
	if wait.Interrupted(err) {
		err = errors.Join(err, answer.Err())
	}
	return answer, err
}

func request(ctx context.Context, client *controlplane.Client, record *scenario.Record, action scenario.Action) (*object, error) {
	var dryRun []string
	if action.DryRun {
		dryRun = []string{metav1.DryRunAll}
	}
	api := client.Resource(cmp.Or(record.Sent, record.Old()))
	switch {
	case action.Create != "":
		return api.Create(ctx, record.Sent, metav1.CreateOptions{DryRun: dryRun})
	case action.Delete != "":
		return nil, api.Delete(ctx, record.Target, metav1.DeleteOptions{DryRun: dryRun, PropagationPolicy: new(metav1.DeletionPropagation(action.Delete))})
	case action.Scale != 0:
		patch := fmt.Appendf(nil, `{"spec":{"replicas":%d}}`, action.Scale)
		return api.Patch(ctx, record.Target, types.MergePatchType, patch, metav1.PatchOptions{DryRun: dryRun}, "scale")
	}
	return api.Update(ctx, record.Sent, metav1.UpdateOptions{DryRun: dryRun})
}

// prepare works out what to send, from what is stored at this moment.
func (r *Run) prepare(ctx context.Context, record *scenario.Record, action scenario.Action) (err error) {
	if record.Before, err = r.bed.Resources(ctx, r.Namespace); err != nil {
		return err
	}
	record.Target = cmp.Or(action.Target, r.target)
	base := record.Old()
	if action.Create != "" {
		if base, err = r.base(ctx, action); err != nil {
			return err
		}
		record.Target = base.GetName()
	}
	switch {
	case base == nil:
		return fmt.Errorf("there is no resource %q", record.Target)
	case action.Delete != "":
		return nil
	case action.Scale != 0:
		action.Spec = scenario.Fields{"taskManager": scenario.Fields{"replicas": action.Scale}}
	case action.Restart && parse(base).suspended():
		action.Job = scenario.Fields{"state": "running"}
	case action.Restart:
		action.Spec = scenario.Fields{"restartNonce": 100 + len(r.Recording.Records)}
	}
	record.Sent, err = edit(base, action.Edit)
	return err
}

// The bed cannot download a session job's jar from where an example has it.
var remoteJar = regexp.MustCompile(`jarURI: https://\S+`)

func (r *Run) base(ctx context.Context, action scenario.Action) (*object, error) {
	if action.Create == "backup" {
		return r.restore(ctx)
	}
	documents, err := scenario.Base(action.Create)
	if err != nil {
		return nil, err
	}
	base, err := controlplane.Parse(remoteJar.ReplaceAllString(r.Expand(documents[0]), "jarURI: "+bed.JobJarURI))
	if err != nil {
		return nil, err
	}
	base.SetNamespace(r.Namespace)
	base.SetName(cmp.Or(action.Target, base.GetName()))
	return base, nil
}

// restore brings the HA ConfigMaps back, and returns the resource without its status, as a backup tool does.
func (r *Run) restore(ctx context.Context) (*object, error) {
	if r.backup == nil {
		return nil, errors.New("no step has made a backup")
	}
	for _, configMap := range r.haBackup {
		if len(configMap.OwnerReferences) > 0 {
			continue
		}
		configMap.ResourceVersion, configMap.UID = "", ""
		kubelet.ExpireLease(&configMap)
		if _, err := r.bed.Clientset.CoreV1().ConfigMaps(r.Namespace).Create(ctx, &configMap, metav1.CreateOptions{}); err != nil {
			return nil, err
		}
	}
	r.haBackup = nil
	return edit(r.backup, scenario.Edit{Patch: scenario.Fields{"status": nil, "metadata": scenario.Fields{
		"resourceVersion": nil, "uid": nil, "creationTimestamp": nil, "generation": nil, "finalizers": nil,
	}}})
}

func edit(base *object, e scenario.Edit) (*object, error) {
	spec := []string{"spec"}
	if base.GetKind() == blueGreen {
		spec = []string{"spec", "template", "spec"}
	}
	text, err := base.MarshalJSON()
	apply := func(fields scenario.Fields, path ...string) {
		if err != nil || fields == nil {
			return
		}
		for _, name := range slices.Backward(path) {
			fields = scenario.Fields{name: fields}
		}
		var patch []byte
		if patch, err = json.Marshal(fields); err == nil {
			text, err = jsonpatch.MergePatch(text, patch)
		}
	}
	apply(e.Patch)
	apply(e.Annotations, "metadata", "annotations")
	apply(e.Spec, spec...)
	apply(e.Job, append(spec, "job")...)
	apply(e.Config, append(spec, "flinkConfiguration")...)
	if err != nil {
		return nil, err
	}
	return controlplane.Parse(string(text))
}
