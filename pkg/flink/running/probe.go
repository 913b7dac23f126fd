package running

import (
	"context"
	"errors"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
)

// ProbeManager is the field manager of the dry runs by which doctor has the webhook ask a job.
// Only the webhook can tell whether the network lets it through.
const ProbeManager = "flink-guard-doctor"

const (
	probeAnswered = "flink-guard asked the running job, and it answered"
	probeFailed   = "flink-guard cannot ask the running job: "
)

// Probe asks a job, and words the outcome as the warning of a dry run.
func Probe(ctx context.Context, source Jobs, key Key) string {
	switch _, err := source.RunningJob(ctx, key); {
	case err == nil:
		return probeAnswered
	case errors.Is(err, lookup.ErrUnknown):
		return probeFailed + "it has no Service, or --flink-rest-url is off"
	default:
		return probeFailed + err.Error()
	}
}

// ReadProbe finds Probe's warning among others. The reason is empty if the job answered.
func ReadProbe(warnings []string) (reason string, found bool) {
	for _, warning := range warnings {
		if warning == probeAnswered {
			return "", true
		}
		if reason, failed := strings.CutPrefix(warning, probeFailed); failed {
			return reason, true
		}
	}
	return "", false
}
