package history

import (
	"context"
	"regexp"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/rule"
	"github.com/flink-guard/flink-guard/test/controlplane"
)

// store holds one guarded object.
type store interface {
	// put creates or replaces the object, and gives the ids of the rules that refuse it.
	put(sent document) (denials []string)
	setStatus(status document)
	stored() document
}

// memory runs the defaults and the engine as the API server would call the webhook.
type memory struct {
	t      require.TestingT
	engine *guard.Guard
	object document
}

func newMemory(t require.TestingT, policyFile string) *memory {
	engine, err := guard.Load([]byte(policyFile))
	require.NoError(t, err)
	return &memory{t: t, engine: engine}
}

func (m *memory) request(sent document) guard.Request {
	req := guard.Request{Object: sent.resource(m.t), Old: m.object.resource(m.t)}
	if req.Old != nil {
		req.Operation = rule.Update
	}
	return req
}

func (m *memory) defaulted(sent document) document {
	encoded := m.engine.Mutate(context.Background(), m.request(sent)).Plan.Patch()
	if encoded == nil {
		return sent
	}
	patch, err := jsonpatch.DecodePatch(encoded)
	require.NoError(m.t, err)
	patched, err := patch.Apply(sent)
	require.NoError(m.t, err)
	return encode(m.t, document(patched).fields(m.t)) // in the order of keys that the API server sends
}

func (m *memory) judge(object document) guard.Verdict {
	verdict := m.engine.Validate(context.Background(), m.request(object))
	require.Empty(m.t, verdict.Failures)
	return verdict
}

func (m *memory) put(sent document) (denials []string) {
	object := m.defaulted(sent)
	for _, f := range m.judge(object).Findings {
		if f.Action == rule.Deny {
			denials = append(denials, f.Rule)
		}
	}
	if denials == nil {
		m.keep(object)
	}
	return denials
}

// keep stores an object unjudged, beside the status that is there.
func (m *memory) keep(object document) {
	fields := object.fields(m.t)
	if delete(fields, "status"); m.object != nil {
		fields["status"] = m.object.fields(m.t)["status"]
	}
	m.object = encode(m.t, fields)
}

func (m *memory) setStatus(status document) {
	m.object = m.object.merged(m.t, `{"status":`+string(status)+`}`)
}

func (m *memory) stored() document { return m.object }

// apiServer is the real thing.
type apiServer struct {
	t         *testing.T
	cp        *controlplane.ControlPlane
	namespace string
	object    *controlplane.Object
}

var deniedRule = regexp.MustCompile(`(?m)\[([a-z-]+)\]$`)

func (a *apiServer) put(sent document) (denials []string) {
	object := controlplane.Manifest(a.t, a.namespace, string(sent))
	answer := a.cp.Put(a.t.Context(), object)
	if answer.Code != 403 {
		a.object = answer.Must(a.t)
	}
	for _, match := range deniedRule.FindAllStringSubmatch(answer.Message, -1) {
		denials = append(denials, match[1])
	}
	return denials
}

func (a *apiServer) setStatus(status document) {
	a.object = a.cp.Patch(a.t.Context(), a.object, `{"status":`+string(status)+`}`, "status").Must(a.t)
}

func (a *apiServer) stored() document {
	if a.object == nil {
		return nil
	}
	return encode(a.t, a.object.Object)
}
