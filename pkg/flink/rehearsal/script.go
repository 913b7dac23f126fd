package rehearsal

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/running"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

const (
	// ScriptVariable holds the Script.
	ScriptVariable = "FLINK_GUARD_REHEARSAL"
	// maxScript is below the 128 KiB that Linux allows one variable.
	maxScript = 120 << 10
)

// Script is all that the pod is told, since it has no right to read the cluster.
// Whoever may read pods can read it, so it holds nothing of another namespace.
type Script struct {
	// Pod is the name of the pod.
	Pod    string
	Object json.RawMessage
	Old    json.RawMessage `json:",omitempty"`
	Sent   json.RawMessage `json:",omitempty"`
	// Related are a session job's cluster and a blue/green deployment's children.
	Related  []json.RawMessage
	Operator config.Defaults
	// Job is what the running job has said of itself. It may be nil.
	Job    *running.Job
	Policy string
	// SharesCheckpoints is false only if no other job has the same checkpoint dir.
	SharesCheckpoints bool
	// Unseen are the volumes that an empty one stands in for, and ReadOnly those that only the job may write.
	Unseen, ReadOnly []string
	// Room is the most bytes that the kubelet keeps of the Report.
	Room int
}

func (p Plan) script(host *workload.Workload, b *builder) *Script {
	w := p.Change.New
	// The kubelet keeps 4 KiB for a container and 12 for a pod, to which a mesh may yet add two containers.
	room := min(4<<10, (12<<10)/(len(b.Spec.Containers)+len(b.Spec.InitContainers)+2))
	s := &Script{
		Pod: b.Name, SharesCheckpoints: sharesCheckpoints(w), Object: w.Resource.JSON(), Operator: w.Operator.Export(w.Resource.Metadata.Namespace),
		Policy: p.Policy, Unseen: b.unseen, ReadOnly: b.readOnly, Room: room,
	}
	for i, entry := range s.Operator.Entries {
		// The operator hands its other defaults to the job.
		if config.IsOperatorKey(entry.Key) && (redact.IsCredential(entry.Key, entry.Text) || strings.Contains(entry.Key, "header")) {
			s.Operator.Entries[i].Text = "hidden:hidden"
		}
	}
	if p.Sent != nil {
		s.Sent = p.Sent.JSON()
	}
	related := []*api.Resource{host.Resource}
	if old := p.Change.Old; old != nil {
		s.Old = old.Resource.JSON()
		s.Job, _ = upgrade.Running(old)
		related = append(related, old.Cluster, old.History().Holder, old.History().OtherChild)
	}
	seen := []api.Ref{w.Resource.Ref()}
	for _, r := range related {
		if r == nil || slices.Contains(seen, r.Ref()) {
			continue
		}
		if whole, outcome := workload.GetWhole(w.Evidence, r.Ref()); whole != nil && outcome != lookup.Failed {
			s.Related, seen = append(s.Related, whole.JSON()), append(seen, r.Ref())
		}
	}
	return s
}

func sharesCheckpoints(w *workload.Workload) bool {
	failures := len(w.Evidence.Failures())
	for other := range w.UsersOf(w.CheckpointLocation()) {
		ref := other.Ref()
		if parent, isChild := other.BlueGreenParent(); isChild {
			ref.Kind, ref.Name = api.KindBlueGreen, parent
		}
		if ref != w.Resource.Ref() && (w.Cluster == nil || ref != w.Cluster.Ref()) {
			return true
		}
	}
	return len(w.Evidence.Failures()) > failures
}

func (s *Script) encode() (string, error) {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	if err := errors.Join(json.NewEncoder(zipper).Encode(s), zipper.Close()); err != nil {
		return "", err
	}
	text := base64.StdEncoding.EncodeToString(packed.Bytes())
	if len(text) > maxScript {
		return "", fmt.Errorf("the resource is too large to hand to a pod: it packs into %d KiB, and the limit is %d", len(text)>>10, maxScript>>10)
	}
	return text, nil
}

// DecodeScript reads the value of ScriptVariable.
func DecodeScript(text string) (*Script, error) {
	unzipper, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(text)))
	if err != nil {
		return nil, err
	}
	s := &Script{}
	return s, json.NewDecoder(unzipper).Decode(s)
}
