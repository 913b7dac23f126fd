package doctor

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/running"
)

// jobsTime bounds the check of a large fleet, or of one in which every job hangs.
const jobsTime = 30 * time.Second

// jobSurvey counts the running jobs that the webhook was told to ask.
type jobSurvey struct {
	deadline        time.Time
	tried, answered int
	failed          map[string][]string // names, by reason
	refused         error               // why some dry run did not get as far as the webhook
	cutShort        bool
}

// checkJobs says how many running jobs the webhook can ask. A blue/green deployment is counted as its children.
func (e *examination) checkJobs(ctx context.Context) {
	p, s := e.part("jobs"), jobSurvey{deadline: time.Now().Add(jobsTime), failed: map[string][]string{}}
	for _, kind := range []api.Kind{api.KindDeployment, api.KindSessionJob} {
		from := e.api.Resource(kind.Resource())
		if err := e.surveyJobs(ctx, from, &s); err != nil && !apierrors.IsNotFound(err) {
			p.say(Unchecked, "cannot list the jobs: %v", err)
			return
		}
	}
	if s.tried > 0 {
		note := ""
		if s.cutShort {
			note = fmt.Sprintf(" that were tried in %s", jobsTime)
		}
		status := OK
		if s.answered < s.tried {
			status = Warning
		}
		p.say(status, "the webhook can ask %d of %d running jobs%s", s.answered, s.tried, note)
	}
	for _, reason := range slices.Sorted(maps.Keys(s.failed)) {
		which := s.failed[reason][0]
		if others := len(s.failed[reason]) - 1; others > 0 {
			which += fmt.Sprintf(" and %d more", others)
		}
		p.say(Warning, "%s: %s", which, reason).
			fix("let the webhook reach the job's REST port, as in docs/running-jobs.md; until then it uses estimates")
	}
	if s.refused != nil {
		p.say(Unchecked, "some jobs were left out, because a dry run of a change to them failed: %v", s.refused)
	}
}

func (e *examination) surveyJobs(ctx context.Context, from dynamic.NamespaceableResourceInterface, s *jobSurvey) error {
	for page := (metav1.ListOptions{Limit: 100}); ; {
		list, err := from.List(ctx, page)
		if err != nil {
			return err
		}
		for _, item := range list.Items {
			if state, _, _ := unstructured.NestedString(item.Object, "status", "jobStatus", "state"); state != "RUNNING" {
				continue
			}
			if s.cutShort = time.Now().After(s.deadline); s.cutShort {
				return nil
			}
			e.probeJob(ctx, from.Namespace(item.GetNamespace()), &item, s)
		}
		if page.Continue = list.GetContinue(); page.Continue == "" {
			return nil
		}
	}
}

// probeJob sends a dry run that changes the spec, as the API server does not call the webhook for any other.
func (e *examination) probeJob(ctx context.Context, in dynamic.ResourceInterface, item *unstructured.Unstructured, s *jobSurvey) {
	e.warnings = nil
	patch := fmt.Appendf(nil, `{"spec": {"job": {"savepointTriggerNonce": %d}}}`, e.Now.UnixMilli())
	_, err := in.Patch(ctx, item.GetName(), types.MergePatchType, patch, metav1.PatchOptions{DryRun: []string{metav1.DryRunAll}, FieldManager: running.ProbeManager})
	switch reason, asked := running.ReadProbe(e.warnings); {
	case asked && reason == "":
		s.tried++
		s.answered++
	case asked:
		s.tried++
		s.failed[reason] = append(s.failed[reason], item.GetKind()+" "+item.GetNamespace()+"/"+item.GetName())
	case err != nil && !apierrors.IsNotFound(err):
		s.refused = err
	} // Otherwise the webhook does not guard this job's namespace.
}
