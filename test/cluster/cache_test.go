package cluster_test

import (
	"context"
	"slices"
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
	"github.com/flink-guard/flink-guard/test/controlplane"
)

// cached looks in the cache alone: a request that has ended reads nothing live.
func cached(cache *fleet.Cache, o *controlplane.Object) bool {
	ended, end := context.WithCancel(context.Background())
	end()
	_, err := cache.View().Resource(ended, refOf(o))
	return err == nil
}

func evidence(view *fleet.View) *lookup.Evidence { return workload.Among(context.Background(), view) }

func operatorOf(view *fleet.View) *config.Operator {
	operator, _ := view.Operator(context.Background(), "default")
	return operator
}

func defaultName(view *fleet.View) string {
	return operatorOf(view).Global().Literal("pipeline.name").Text
}

func TestCacheNoticesCRDsThatArriveLate(t *testing.T) {
	bare := controlplane.New(t, controlplane.Options{NoCRDs: true})
	cache := startCache(t, bare.Config, policy.Operator{})
	session := deployment(t, "default", "session", "", "null")
	_, presence := workload.Get(evidence(cache.View()), refOf(session))
	assert.Equal(t, lookup.Absent, presence)

	loaded, err := fleet.Load(t.Context(), newClient(t, bare.Config), fleet.LoadOptions{})
	require.NoError(t, err)
	assert.Equal(t, api.Kinds, loaded.Absent)

	require.NoError(t, bare.InstallCRDs())
	bare.Put(t.Context(), session).Must(t)
	eventually(t, "the session cluster is cached", func() bool { return cached(cache, session) })

	bare.Kubectl("", "delete", "crd", "flinkdeployments.flink.apache.org", "--wait=false").Must(t)
	eventually(t, "it goes with its CRD", func() bool { return !cached(cache, session) })
}

func TestCacheAnswersWhileTheAPIServerIsAwayAndThenCatchesUp(t *testing.T) {
	ns, link := cp.Namespace(t), newLink(t)
	early, late := deployment(t, ns, "early", "", "null"), deployment(t, ns, "late", "", "null")
	cp.Put(t.Context(), early).Must(t)
	putConfigMap(t, ns, operator.DefaultConfigMap, "pipeline.name: kept")
	cache := startCache(t, link.config(), policy.Operator{})

	link.goDown()
	cp.Delete(t.Context(), early).Must(t)
	cp.Put(t.Context(), late).Must(t)
	view := cache.View()
	_, presence := workload.Get(evidence(view), refOf(early))
	assert.Equal(t, lookup.Found, presence)
	_, presence = workload.Get(evidence(view), refOf(late))
	assert.Equal(t, lookup.Failed, presence, "a failed read is not a missing object")
	changed, failures := view.Reread(t.Context(), nil)
	assert.False(t, changed)
	assert.NotEmpty(t, failures)
	_, presence = workload.Get(evidence(view), refOf(early))
	assert.Equal(t, lookup.Found, presence, "what cannot be read again stays as it was cached")
	assert.Equal(t, "kept", defaultName(view))
	assert.True(t, cache.Synced())

	link.down.Store(false)
	eventually(t, "the cache catches up", func() bool { return cached(cache, late) && !cached(cache, early) })
}

func TestOnlyAMissIsReadLiveAndOnlyOnce(t *testing.T) {
	ns, link := cp.Namespace(t), newLink(t)
	early, late := deployment(t, ns, "early", "", "null"), deployment(t, ns, "late", "", "null")
	cp.Put(t.Context(), early).Must(t)
	cache := startCache(t, link.config(), policy.Operator{})
	link.stale.Store(true)
	cp.Put(t.Context(), late).Must(t)

	view, before := cache.View(), link.reads.Load()
	for range 3 {
		for name, want := range map[string]lookup.Outcome{"early": lookup.Found, "late": lookup.Found, "never": lookup.Absent, "../x": lookup.Absent} {
			_, presence := workload.Get(evidence(view), api.Ref{Kind: api.KindDeployment, Namespace: ns, Name: name})
			assert.Equal(t, want, presence, name)
		}
		namespace, _ := workload.GetNamespace(evidence(view), ns)
		assert.Equal(t, ns, namespace.Labels["kubernetes.io/metadata.name"])
	}
	assert.EqualValues(t, 2, link.reads.Load()-before)

	whole, _ := view.WholeResource(t.Context(), refOf(early))
	assert.Contains(t, string(whole.JSON()), "registry.example.com/job:1")
}

func TestARereadSeesPastAStaleCache(t *testing.T) {
	ns, link := cp.Namespace(t), newLink(t)
	session, job := deployment(t, ns, "session", haIn(ns), "null"), sessionJob(t, ns, "session")
	cp.Put(t.Context(), session).Must(t)
	cp.Put(t.Context(), job).Must(t)
	putConfigMap(t, ns, operator.DefaultConfigMap, "pipeline.name: before")
	view := startCache(t, link.config(), policy.Operator{}).View()
	stored, _ := workload.Get(evidence(view), refOf(session))
	location := workload.Resolve(stored, evidence(view)).StateLocations()[0].ID

	link.stale.Store(true)
	cp.Delete(t.Context(), job).Must(t)
	cp.Put(t.Context(), deployment(t, ns, "session", haIn("elsewhere"), "null")).Must(t)
	putConfigMap(t, ns, operator.DefaultConfigMap, "pipeline.name: after")
	cp.Kubectl("", "delete", "namespace", ns, "--wait=false").Must(t)

	sees := func(jobs, users int, name string, terminating bool) {
		t.Helper()
		w := workload.Resolve(stored, evidence(view))
		assert.Len(t, w.SessionJobs(), jobs)
		assert.Len(t, slices.Collect(w.UsersOf(location)), users)
		assert.Equal(t, name, w.Config.Literal("pipeline.name").Text)
		namespace, _ := workload.GetNamespace(w.Evidence, ns)
		assert.Equal(t, terminating, namespace.Terminating)
	}
	sees(1, 1, "before", false)
	changed, failures := view.Reread(t.Context(), []api.Ref{refOf(job)})
	assert.True(t, changed)
	assert.Empty(t, failures)
	sees(0, 0, "after", true)
}

func TestCacheFollowsThePolicyToAnotherConfigMap(t *testing.T) {
	ns := cp.Namespace(t)
	cache := startCache(t, cp.Config, policy.Operator{})
	assert.Nil(t, operatorOf(cache.View()), "no ConfigMap means no defaults")

	cache.Follow(policy.Operator{ConfigMap: ns + "/settings"})
	assert.True(t, operatorOf(cache.View()).Unreadable(), "a named one that is not there is unknown")
	assert.True(t, cache.Synced())

	putConfigMap(t, ns, "settings", "pipeline.name: named")
	eventually(t, "the named one is read", func() bool { return defaultName(cache.View()) == "named" })

	cache.Follow(policy.Operator{ConfigMap: ns + "/settings", Version: release.V(1, 12)})
	assert.Equal(t, release.V(1, 12), operatorOf(cache.View()).Version())
	assert.Equal(t, "named", defaultName(cache.View()))
}

func TestRightsToOneConfigMapByNameAreEnough(t *testing.T) {
	ns := cp.Namespace(t)
	putConfigMap(t, ns, "settings", "pipeline.name: before")
	narrow := cp.Grant(t, "narrow", ns, "--verb=get,list,watch", "--resource=configmaps", "--resource-name=settings")
	cache := startCache(t, narrow.Config, policy.Operator{ConfigMap: ns + "/settings"})

	eventually(t, "it is listed", func() bool { return defaultName(cache.View()) == "before" })
	putConfigMap(t, ns, "settings", "pipeline.name: after")
	eventually(t, "it is watched", func() bool { return defaultName(cache.View()) == "after" })
}

func TestCacheWithoutRightsIsReadyAndKnowsNothing(t *testing.T) {
	nobody, err := cp.User("nobody")
	require.NoError(t, err)
	view := startCache(t, nobody.Config, policy.Operator{}).View()

	assert.True(t, operatorOf(view).Unreadable())
	_, presence := workload.Get(evidence(view), api.Ref{Kind: api.KindDeployment, Namespace: "default", Name: "session"})
	assert.Equal(t, lookup.Failed, presence)
	_, presence = workload.GetNamespace(evidence(view), "default")
	assert.Equal(t, lookup.Failed, presence)
}

func TestLoadGoesOnWithoutWhatTheUserMayNotRead(t *testing.T) {
	ns := cp.Namespace(t)
	session, job := deployment(t, ns, "session", "", "null"), sessionJob(t, ns, "session")
	cp.Put(t.Context(), session).Must(t)
	cp.Put(t.Context(), job).Must(t)
	reader := cp.Grant(t, "reader", ns, "--verb=list", "--resource=flinkdeployments")

	var loaded *fleet.Loaded
	eventually(t, "the role takes effect", func() bool {
		var err error
		loaded, err = fleet.Load(t.Context(), newClient(t, reader.Config), fleet.LoadOptions{Namespaces: []string{ns}})
		return err == nil && len(loaded.Resources) == 1
	})
	assert.Len(t, loaded.Unreadable, 3, "the other kinds")
	assert.Len(t, loaded.Gaps, 2, "the namespace and the operator's ConfigMap")
	for ref, want := range map[api.Ref]lookup.Outcome{
		refOf(session): lookup.Found,
		refOf(job):     lookup.Unknown,
		{Kind: api.KindDeployment, Namespace: ns, Name: "other"}:          lookup.Absent,
		{Kind: api.KindDeployment, Namespace: "elsewhere", Name: "other"}: lookup.Unknown,
	} {
		_, presence := loaded.Index.Get(ref)
		assert.Equal(t, want, presence, ref)
	}
}
