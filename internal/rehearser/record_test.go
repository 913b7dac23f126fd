package rehearser

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flink-guard/flink-guard/pkg/flink/rehearsal"
)

const deadline = 150 * time.Second

var (
	pass     = rehearsal.Outcome{Findings: []rehearsal.Finding{{Rule: "unclaimed-state"}}}
	failure  = rehearsal.Outcome{Findings: []rehearsal.Finding{{Rule: "unclaimed-state"}, {Rule: "job-fails", Denies: true, Message: "main throws"}}}
	fault    = rehearsal.Outcome{Fault: &rehearsal.Fault{Container: "fetch", Cause: "exit code 1"}}
	noResult = rehearsal.Outcome{Unchecked: "no node takes its pod"}
)

// recordOf is a pod as a replica reads it. All that it records happened at one time.
func recordOf(t *testing.T, at time.Time, outcome *rehearsal.Outcome, seen *answered) *record {
	t.Helper()
	p := corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "orders", UID: "a", CreationTimestamp: metav1.NewTime(at), Annotations: map[string]string{}}}
	if outcome != nil {
		p.Annotations[resultAnnotation] = encode(result{Outcome: *outcome, At: at})
	}
	if seen != nil {
		p.Annotations[answeredAnnotation] = encode(answered{At: at, Created: seen.Created})
	}
	text, err := json.Marshal(p)
	require.NoError(t, err)
	r, err := decodeRecord(text)
	require.NoError(t, err)
	return r
}

func TestHowLongAResultCountsAndItsPodStays(t *testing.T) {
	start := time.Now().Truncate(time.Second)
	for name, c := range map[string]struct {
		outcome       rehearsal.Outcome
		seen          *answered
		counts, stays time.Duration
	}{
		"a pass that nobody has seen":    {pass, nil, 5 * time.Minute, 75 * time.Minute},
		"a failure that nobody has seen": {failure, nil, 5 * time.Minute, 75 * time.Minute},
		// Or an hourly sync would never get past a pod that runs into its deadline.
		"no result, and nobody has seen that": {noResult, nil, 75 * time.Minute, 75 * time.Minute},
		"a pass":                              {pass, &answered{}, time.Minute, time.Minute},
		"no result":                           {noResult, &answered{}, time.Minute, time.Minute},
		"a failure":                           {failure, &answered{}, 15 * time.Second, 2 * time.Minute},
		"a fault":                             {fault, &answered{}, 15 * time.Second, 2 * time.Minute},
		"a creation":                          {pass, &answered{Created: true}, 3 * time.Second, time.Minute},
	} {
		r := recordOf(t, start, &c.outcome, c.seen)
		outcome, counts := r.outcomeAt(start.Add(c.counts-time.Second), deadline)
		c.outcome.Pod = "orders"
		assert.Equal(t, c.outcome, outcome, name)
		assert.True(t, counts, name)

		later := start.Add(c.counts + time.Second)
		_, counts = r.outcomeAt(later, deadline)
		assert.True(t, !counts || r.doneWith(later), name)
		assert.False(t, r.doneWith(start.Add(c.stays-time.Second)), name)
		assert.True(t, r.doneWith(start.Add(c.stays+time.Second)), name)
	}
}

func TestAPodWithoutAResultBlocksOnlyUntilItsDeadline(t *testing.T) {
	start := time.Now()
	r := recordOf(t, start, nil, nil)
	outcome, _ := r.outcomeAt(start.Add(deadline), deadline)
	assert.True(t, outcome.Running)
	outcome, counts := r.outcomeAt(start.Add(deadline+10*time.Second), deadline)
	assert.True(t, counts)
	assert.Equal(t, rehearsal.Outcome{Pod: "orders", Unchecked: "its result could not be recorded"}, outcome)
}

func TestAPodThatIsBeingDeletedDoesNotCount(t *testing.T) {
	r := recordOf(t, time.Now(), &pass, nil)
	r.DeletionTimestamp = new(metav1.Now())
	_, counts := r.outcomeAt(time.Now(), deadline)
	assert.False(t, counts)
}

func TestAPodWithBrokenAnnotationsIsStillRemoved(t *testing.T) {
	r, err := decodeRecord([]byte(`{"metadata": {"annotations": {"` + resultAnnotation + `": "{", "` + answeredAnnotation + `": "[]"}}}`))
	require.NoError(t, err)
	assert.True(t, r.doneWith(time.Now()))
}

func TestTheEventSaysWhatCameOfIt(t *testing.T) {
	r := recordOf(t, time.Now(), nil, nil)
	r.Resource = corev1.ObjectReference{Namespace: "another", Name: "orders"}
	for want, outcome := range map[string]rehearsal.Outcome{
		"Normal RehearsalPassed The rehearsal in the pod orders passed":                                                     pass,
		"Warning RehearsalFailed The rehearsal in the pod orders failed: main throws [job-fails]":                           failure,
		`Warning RehearsalFailed The rehearsal in the pod orders failed: the container "fetch" does not start: exit code 1`: fault,
		"Warning RehearsalUnchecked The rehearsal in the pod orders came to no result: no node takes its pod":               noResult,
	} {
		event := eventFor(r, &outcome)
		assert.Equal(t, want, event.Type+" "+event.Reason+" "+event.Message)
		assert.Equal(t, "shop", event.InvolvedObject.Namespace, "a tenant can edit the annotation")
	}
	message := eventFor(r, &rehearsal.Outcome{Unchecked: strings.Repeat("\x1b[2J\n", 1000)}).Message
	assert.Len(t, message, maxEventMessage)
	assert.NotContains(t, message, "\x1b")
}
