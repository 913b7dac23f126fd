package fleet_test

import (
	"fmt"
	"iter"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/internal/evidence/fleet"
	"github.com/flink-guard/flink-guard/internal/evidence/operator"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/release"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/policy"
	"github.com/flink-guard/flink-guard/test/flinktest"
)

func deployment(t *testing.T, namespace, name, config string) *api.Resource {
	return flinktest.Stored(t, fmt.Sprintf(`{kind: FlinkDeployment, metadata: {namespace: %s, name: %s}, spec: {flinkVersion: v1_20, flinkConfiguration: {%s}}}`,
		namespace, name, config))
}

func sessionJob(t *testing.T, name, on string) *api.Resource {
	return flinktest.Stored(t, fmt.Sprintf(`{kind: FlinkSessionJob, metadata: {namespace: a, name: %s}, spec: {deploymentName: %s, job: {parallelism: 1},
		flinkConfiguration: {%q: "00000000000000000000000000000001"}}}`, name, on, config.FixedJobID))
}

const withHA = `high-availability.type: kubernetes, high-availability.storageDir: "s3://state/ha"`

func onlyLocation(t *testing.T, r *api.Resource, index *fleet.Index) string {
	t.Helper()
	locations := workload.Resolve(r, workload.Among(t.Context(), index)).StateLocations()
	require.Len(t, locations, 1)
	return locations[0].ID
}

func TestWhatAnIndexLacksIsUnknownUntilItIsComplete(t *testing.T) {
	index, r := fleet.NewIndex(), deployment(t, "a", "orders", "")
	presence := func() lookup.Outcome { _, presence := index.Get(r.Ref()); return presence }

	assert.Equal(t, lookup.Unknown, presence())
	index.SetComplete()
	assert.Equal(t, lookup.Absent, presence())
	index.Put(r)
	assert.Equal(t, lookup.Found, presence())
	index.Delete(r.Ref())
	assert.Equal(t, lookup.Absent, presence())
}

func TestSessionJobsAreFiledUnderTheClusterTheyNameNow(t *testing.T) {
	index := fleet.NewIndex()
	first, second := deployment(t, "a", "first", "").Ref(), deployment(t, "a", "second", "").Ref()
	stays, moved := sessionJob(t, "stays", "first"), sessionJob(t, "moves", "second")
	index.Put(stays)
	index.Put(sessionJob(t, "moves", "first"))
	assert.Len(t, jobsOf(t, index, first), 2)
	assert.Empty(t, jobsOf(t, index, deployment(t, "b", "first", "").Ref()))

	index.Put(moved)
	assert.Equal(t, []*api.Resource{stays}, jobsOf(t, index, first))
	assert.Equal(t, []*api.Resource{moved}, jobsOf(t, index, second))

	index.Delete(stays.Ref())
	assert.Empty(t, jobsOf(t, index, first))
}

func TestSlotsNeededFollowTheJobs(t *testing.T) {
	index, first, second := fleet.NewIndex(), deployment(t, "a", "first", "").Ref(), deployment(t, "a", "second", "").Ref()
	stays := sessionJob(t, "stays", "first")
	index.Put(stays)
	index.Put(stays)
	index.Put(sessionJob(t, "moves", "first"))
	assert.EqualValues(t, 2, slotsOf(t, index, first, first))
	assert.EqualValues(t, 1, slotsOf(t, index, first, stays.Ref()))

	index.Put(sessionJob(t, "moves", "second"))
	assert.EqualValues(t, 1, slotsOf(t, index, second, stays.Ref()))
	index.Delete(stays.Ref())
	assert.Zero(t, slotsOf(t, index, first, first))
}

func TestLocationsFollowTheResource(t *testing.T) {
	index, one, twin := fleet.NewIndex(), deployment(t, "a", "orders", withHA), deployment(t, "b", "orders", withHA)
	location := onlyLocation(t, one, index)
	index.Put(one)
	index.Put(twin)
	index.Put(deployment(t, "a", "other", withHA))
	assert.Equal(t, []*api.Resource{one, twin}, slices.Collect(usersOf(t, index, location)))

	index.Put(deployment(t, "a", "orders", ""))
	assert.Equal(t, []*api.Resource{twin}, slices.Collect(usersOf(t, index, location)))
	index.Delete(twin.Ref())
	assert.Empty(t, slices.Collect(usersOf(t, index, location)))
}

func TestLocationsFollowTheOperatorsDefaults(t *testing.T) {
	index, r := fleet.NewIndex(), deployment(t, "a", "orders", "")
	index.Put(r)
	index.SetOperator(operator.From(policy.Operator{}, &operator.ConfigMap{Data: map[string]string{
		"flink-conf.yaml": "high-availability.type: kubernetes\nhigh-availability.storageDir: s3://state/ha\n",
	}}))
	location := onlyLocation(t, r, index)
	assert.Equal(t, []*api.Resource{r}, slices.Collect(usersOf(t, index, location)))

	index.SetOperator(nil)
	assert.Empty(t, slices.Collect(usersOf(t, index, location)))
}

func TestASessionJobsLocationsFollowItsCluster(t *testing.T) {
	index, job := fleet.NewIndex(), sessionJob(t, "job", "session")
	session := deployment(t, "a", "session", `state.checkpoints.dir: "s3://state/checkpoints"`)
	index.Put(job)
	index.Put(session)
	location := onlyLocation(t, job, index)
	assert.Equal(t, []*api.Resource{job}, slices.Collect(usersOf(t, index, location)))

	index.Delete(session.Ref())
	assert.Empty(t, slices.Collect(usersOf(t, index, location)))
}

func TestUsersCanBeWalkedWhileTheyChange(t *testing.T) {
	index, steady := fleet.NewIndex(), deployment(t, "steady", "orders", withHA)
	location := onlyLocation(t, steady, index)
	index.Put(steady)
	var writers sync.WaitGroup
	for _, namespace := range []string{"a", "b", "c"} {
		twin := deployment(t, namespace, "orders", withHA)
		writers.Go(func() {
			for range 200 {
				index.Put(twin)
				for range usersOf(t, index, location) {
					index.Delete(twin.Ref())
				}
				assert.Contains(t, slices.Collect(usersOf(t, index, location)), steady)
			}
		})
	}
	writers.Wait()
	assert.Equal(t, []*api.Resource{steady}, slices.Collect(usersOf(t, index, location)))
}

func TestOperatorsVersionComesFromThePolicyElseTheLabel(t *testing.T) {
	for _, c := range []struct {
		inPolicy release.Version
		label    string
		want     release.Version
	}{
		{release.V(1, 12), "1.15.0", release.V(1, 12)},
		{release.Version{}, "1.15.0", release.V(1, 15)},
		{release.Version{}, "1.16-SNAPSHOT", release.V(1, 16)},
		{release.Version{}, "7.2.0", release.Version{}},
		{release.Version{}, "", release.Version{}},
	} {
		configMap := &operator.ConfigMap{Labels: map[string]string{"app.kubernetes.io/version": c.label}}
		assert.Equal(t, c.want, operator.From(policy.Operator{Version: c.inPolicy}, configMap).Version(), c.label)
	}
	assert.Equal(t, release.V(1, 12), operator.From(policy.Operator{Version: release.V(1, 12)}, nil).Version())
}

func usersOf(t *testing.T, index *fleet.Index, location string) iter.Seq[*api.Resource] {
	users, err := index.UsersOf(t.Context(), location)
	assert.NoError(t, err)
	return users
}

func jobsOf(t *testing.T, index *fleet.Index, session api.Ref) []*api.Resource {
	jobs, err := index.SessionJobs(t.Context(), session)
	require.NoError(t, err)
	return jobs
}

func slotsOf(t *testing.T, index *fleet.Index, session, except api.Ref) int64 {
	slots, err := index.SlotsNeeded(t.Context(), workload.OtherJobs{Cluster: session, Except: except})
	require.NoError(t, err)
	return slots
}
