package health

import (
	"cmp"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
)

// status is api.Status with the fields that admission has no use for.
type status struct {
	api.Status `json:"-"`

	Lifecycle string `json:"lifecycleState"`
	Error     string `json:"error"`
	Rollout   struct {
		State string `json:"state"`
	} `json:"reconciliationStatus"`
	JobTimes struct {
		Changed api.Scalar `json:"updateTime"`
	} `json:"jobStatus"`
	// BlueGreenSpec is what the operator last acted on, as JSON.
	BlueGreenSpec string `json:"lastReconciledSpec"`
}

func statusOf(r *api.Resource) status {
	var object struct {
		Status status `json:"status"`
	}
	_ = json.Unmarshal(r.JSON(), &object, api.DecodeOptions) // The CRDs have checked the types.
	object.Status.Status = r.Status
	return object.Status
}

// jobStateChanged is when the operator saw the job enter its state.
func (s status) jobStateChanged() time.Time {
	millis, _ := s.JobTimes.Changed.Int()
	return time.UnixMilli(millis)
}

// exception is how the operator writes most errors. Causes run from the outermost to the root.
type exception struct {
	Type    string      `json:"type"`
	Message string      `json:"message"`
	Causes  []exception `json:"throwableList"`
}

func (s status) exception() (e exception) {
	if json.Unmarshal([]byte(s.Error), &e, api.DecodeOptions) != nil {
		return exception{Message: s.Error}
	}
	return e
}

func (s status) invalid() bool { return strings.HasSuffix(s.exception().Type, ".ValidationException") }

// cause is the message that is nearest to the root.
func (s status) cause() string {
	e := s.exception()
	for _, cause := range e.Causes {
		e.Message = cmp.Or(cause.Message, e.Message)
	}
	return redact.Message(cmp.Or(e.Message, e.Type))
}

// explain adds the status's error to a verdict that has no cause yet.
func (s status) explain(v Verdict) Verdict {
	v.Cause = cmp.Or(v.Cause, s.cause())
	return v
}
