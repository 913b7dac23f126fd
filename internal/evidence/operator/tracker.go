package operator

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"
	"k8s.io/apimachinery/pkg/types"

	"github.com/flink-guard/flink-guard/internal/evidence/kube"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/policy"
)

// Helm creates the operator's ConfigMap before its ClusterRoleBinding, and no watch tells of rights.
// So trust is checked again: soon after a ConfigMap changes, and then less and less often.
const (
	firstRecheck = 250 * time.Millisecond
	lastRecheck  = 15 * time.Second
	checkTimeout = 5 * time.Second
)

// Tracker keeps the operators in step with the policy and the trusted ConfigMaps.
// Its watch keeps only resource versions, so a tenant's ConfigMap is never held or parsed.
type Tracker struct {
	watches *kube.Watches
	// changed is given the operator of each namespace.
	changed func(func(namespace string) *config.Operator)
	trust   Trust
	wake    chan struct{}

	mu       sync.Mutex
	settings policy.Operator
	feed     *kube.Feed[string]
	stopFeed context.CancelFunc
	versions map[string]string // by namespace; nil until the feed has listed
	found    []*ConfigMap      // nil until those have been looked at
	answered bool
}

// A candidate is a ConfigMap with the operator's name.
type candidate struct {
	*ConfigMap
	watchedVersion string
	checkedAt      time.Time
	recheckAfter   time.Duration
}

// Track adds a tracker to some watches. It calls changed at once, and whenever the operators are others.
func Track(watches *kube.Watches, settings policy.Operator, trust Trust, changed func(func(namespace string) *config.Operator)) *Tracker {
	t := &Tracker{watches: watches, trust: trust, changed: changed, settings: settings, stopFeed: func() {}, wake: make(chan struct{}, 1)}
	t.feed = t.newFeed()
	t.publish()
	watches.Add(t)
	return t
}

func (t *Tracker) newFeed() *kube.Feed[string] {
	versions := map[string]string{}
	decode := func(object []byte) (string, error) {
		m, err := kube.DecodeMetadata(object)
		return m.ResourceVersion, err
	}
	var f *kube.Feed[string]
	f = kube.NewFeed(t.watches, Collection(t.settings), decode, kube.Sink[string]{
		Put:    func(key types.NamespacedName, version string) { versions[key.Namespace] = version },
		Remove: func(key types.NamespacedName) { delete(versions, key.Namespace) },
		Settled: func() {
			t.mu.Lock()
			defer t.mu.Unlock()
			if f == t.feed {
				t.versions = maps.Clone(versions)
			}
			select {
			case t.wake <- struct{}{}:
			default:
			}
		},
	})
	return f
}

// Run runs the current feed, and a new one each time that Follow stops it.
func (t *Tracker) Run(ctx context.Context) {
	for ctx.Err() == nil {
		feedCtx, stop := context.WithCancel(ctx)
		t.mu.Lock()
		f := t.feed
		t.stopFeed = stop
		t.mu.Unlock()
		var watching sync.WaitGroup
		watching.Go(func() { f.Run(feedCtx) })
		for candidates := map[string]*candidate{}; feedCtx.Err() == nil; {
			t.examine(feedCtx, f, candidates)
			select {
			case <-feedCtx.Done():
			case <-t.wake:
			case <-time.After(firstRecheck):
			}
		}
		watching.Wait()
		stop()
	}
}

// examine brings the candidates up to date with the feed, and publishes them if those that count have changed.
func (t *Tracker) examine(ctx context.Context, from *kube.Feed[string], candidates map[string]*candidate) {
	t.mu.Lock()
	settings, versions := t.settings, t.versions
	t.mu.Unlock()
	if versions == nil {
		return
	}
	maps.DeleteFunc(candidates, func(namespace string, _ *candidate) bool { return versions[namespace] == "" })
	found := []*ConfigMap{}
	for _, namespace := range slices.Sorted(maps.Keys(versions)) {
		c := candidates[namespace]
		if c == nil {
			c = &candidate{ConfigMap: &ConfigMap{Namespace: namespace, Name: Collection(settings).Name, Trusted: truth.Maybe, resourceVersion: unread}}
			candidates[namespace] = c
		}
		if c.watchedVersion != versions[namespace] {
			c.watchedVersion, c.recheckAfter = versions[namespace], 0
		}
		if time.Since(c.checkedAt) >= c.recheckAfter {
			t.check(ctx, settings, c)
		}
		if c.Trusted != truth.No {
			found = append(found, c.ConfigMap)
		}
	}

	t.mu.Lock()
	defer t.mu.Unlock()
	if from != t.feed || (t.found != nil && slices.Equal(found, t.found)) {
		return
	}
	t.found, t.answered = found, true
	t.publish()
	if len(found) == 0 && settings.ConfigMap != "" {
		t.watches.Log.Warn("the operator's defaults are unknown: the policy names a missing ConfigMap", zap.String("configMap", settings.ConfigMap))
	} else {
		t.watches.Log.Info("read the operators' defaults", zap.Stringers("configMaps", found))
	}
}

// check replaces the candidate's ConfigMap if anything about it is new. A request that fails changes nothing.
func (t *Tracker) check(ctx context.Context, settings policy.Operator, c *candidate) {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	log, next, isFirst := t.watches.Log.With(zap.Stringer("configMap", c.ConfigMap)), *c.ConfigMap, c.checkedAt.IsZero()
	c.checkedAt, c.recheckAfter = time.Now(), min(max(2*c.recheckAfter, firstRecheck), lastRecheck)

	if answer := trustsConfigMap(ctx, t.watches.Client, settings, t.trust, c.Namespace); answer != truth.Maybe {
		next.Trusted = answer
	} else if isFirst {
		log.Error("cannot ask whether this is an operator's ConfigMap: flink-guard must be allowed to create subjectaccessreviews")
	}
	if next.Trusted == truth.No && c.Trusted != truth.No {
		log.Warn("ignoring a ConfigMap with no trusted operator beside it; if it is an operator's, set the chart's operator.namespace")
	}
	if next.Trusted != truth.No && next.resourceVersion != c.watchedVersion {
		if read, err := getConfigMap(ctx, t.watches.Client, c.Namespace, c.Name); err != nil {
			log.Warn("cannot read the operator's defaults; retrying", zap.Error(err))
		} else {
			read.Trusted = next.Trusted
			next = *read
		}
	}
	if next.Trusted != c.Trusted || next.resourceVersion != c.resourceVersion {
		c.ConfigMap = &next
	}
}

// Stale says why the operators may not be today's, or is nil.
func (t *Tracker) Stale() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.found == nil {
		return nil // their defaults are unknown, which says enough
	}
	return t.feed.Stale()
}

// HasAnswer reports whether the ConfigMaps have been looked at, or may not be.
func (t *Tracker) HasAnswer() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	refused := t.feed.HasAnswer() && t.versions == nil
	t.answered = t.answered || refused
	return t.answered
}

// Follow takes the operator section of a reloaded policy.
func (t *Tracker) Follow(settings policy.Operator) {
	t.mu.Lock()
	defer t.mu.Unlock()
	before := t.settings
	if settings == before {
		return
	}
	t.settings = settings
	if settings.ConfigMap != before.ConfigMap {
		t.feed, t.versions, t.found = t.newFeed(), nil, nil
		t.stopFeed()
	}
	t.publish()
}

func (t *Tracker) publish() {
	if t.found == nil {
		unknown := config.UnknownOperator(t.settings.Version)
		t.changed(func(string) *config.Operator { return unknown })
	} else {
		t.changed(ByNamespace(t.settings, t.found))
	}
}

// Reread returns a namespace's operator if a trusted ConfigMap has changed since it was cached, and else nil.
// It does not search for a new ConfigMap: that would scan every namespace at every denial.
func (t *Tracker) Reread(ctx context.Context, namespace string) (*config.Operator, error) {
	t.mu.Lock()
	settings, found := t.settings, slices.Clone(t.found)
	t.mu.Unlock()
	changed := false
	for i, cached := range found {
		if watched, _ := From(settings, cached).WatchedNamespaces(); cached.Trusted != truth.Yes ||
			(watched != nil && !slices.Contains(watched, namespace)) {
			continue
		}
		current, err := getConfigMap(ctx, t.watches.Client, cached.Namespace, cached.Name)
		if err != nil {
			return nil, err
		}
		if current.resourceVersion != cached.resourceVersion {
			current.Trusted, found[i], changed = truth.Yes, current, true
		}
	}
	if !changed {
		return nil, nil
	}
	return ByNamespace(settings, found)(namespace), nil
}
