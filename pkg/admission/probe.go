package admission

import (
	"context"

	admissionv1 "k8s.io/api/admission/v1"

	"github.com/flink-guard/flink-guard/pkg/flink/running"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/guard"
)

// isProbe reports whether doctor is asking if the webhook can reach a running job.
// Only a dry run counts, so this is no way around a rule.
func (req *request) isProbe() bool {
	return req.DryRun && req.Operation == admissionv1.Update && req.Options.FieldManager == running.ProbeManager
}

func (j *judge) probe(ctx context.Context, q guard.Request) outcome {
	key, runs := upgrade.RunningKey(workload.Resolve(q.Old, q.Sources.Evidence(ctx)))
	if !runs {
		return outcome{Verdict: j.engine.Validate(ctx, q)}
	}
	return outcome{notices: []string{running.Probe(ctx, q.Sources.Jobs, key)}}
}
