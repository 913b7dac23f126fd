package job

import (
	"context"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/running"
)

// LastException is the root cause of the job's latest failure, or lookup.ErrAbsent if it has had none.
// This is the tenant's own text. It is for that tenant's terminal, after redact.Message, and never for a verdict or a log.
func (c *Client) LastException(ctx context.Context, key running.Key) (string, error) {
	if c.routes.off() || !wellFormed(key) {
		return "", lookup.ErrUnknown
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	from, err := c.routes.to(ctx, key)
	if err != nil {
		return "", err
	}
	var answer struct {
		History *struct {
			Entries []struct {
				Trace string `json:"stacktrace"`
			} `json:"entries"`
		} `json:"exceptionHistory"`
	}
	switch err := from.get(ctx, "/jobs/"+key.JobID+"/exceptions?maxExceptions=1", maxJobSize, &answer); {
	case err != nil:
		return "", err
	case answer.History == nil:
		return "", errNotFlink
	case len(answer.History.Entries) == 0:
		return "", lookup.ErrAbsent
	}
	const causedBy = "\nCaused by: "
	trace := causedBy + answer.History.Entries[0].Trace
	cause, _, _ := strings.Cut(trace[strings.LastIndex(trace, causedBy)+len(causedBy):], "\n")
	return cause, nil
}
