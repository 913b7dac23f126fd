package job

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/pkg/flink/running"
	"github.com/flink-guard/flink-guard/test/job/flinkrest"
)

func TestASlowJobGetsTheTimeThatTheReviewHas(t *testing.T) {
	t.Parallel()
	client, _ := serving(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(timeout + 200*time.Millisecond)
		flinkrest.Job{}.ServeHTTP(w, r)
	}))
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	_, err := client.Review().RunningJob(ctx, orders)
	assert.NoError(t, err)
}

func TestTheNextApplyAsksASilentJobAgain(t *testing.T) {
	t.Parallel()
	client, server := serving(t, flinkrest.Faults["an error"])
	_, err := client.Review().RunningJob(t.Context(), orders)
	require.Error(t, err)
	server.Set("shop", "orders", flinkrest.Job{})
	time.Sleep(keepAnswer)
	_, err = client.Review().RunningJob(t.Context(), orders)
	assert.NoError(t, err)
}

func TestOneTenantsHangingJobsLeaveRoomForAnothers(t *testing.T) {
	t.Parallel()
	client, server := serving(t, flinkrest.Job{})
	hanging, release := context.WithTimeout(t.Context(), time.Minute)
	var all sync.WaitGroup
	defer all.Wait()
	defer release()
	for i := range 2 * atOnce {
		key := running.Key{Namespace: "noisy", Deployment: fmt.Sprint("job-", i), JobID: flinkrest.JobID}
		server.Set(key.Namespace, key.Deployment, flinkrest.Hang)
		all.Go(func() { _, _ = client.Review().RunningJob(hanging, key) })
	}
	require.Eventually(t, func() bool { return len(client.slots) >= atOnceInANamespace }, time.Minute, time.Millisecond)
	time.Sleep(100 * time.Millisecond) // for the others to take what slots they can
	_, err := client.Review().RunningJob(t.Context(), orders)
	assert.NoError(t, err)
}
