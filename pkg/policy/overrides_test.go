package policy_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/policy"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// everywhere gives every namespace these labels; nil means that they are unknown.
type everywhere struct {
	workload.UnknownFleet
	labels map[string]string
}

func (e everywhere) Namespace(context.Context, string) (workload.Namespace, error) {
	if e.labels == nil {
		return workload.Namespace{}, lookup.ErrUnknown
	}
	return workload.Namespace{Labels: e.labels}, nil
}

func labelled(labels map[string]string) *lookup.Evidence {
	return workload.Among(context.Background(), everywhere{labels: labels})
}

const layeredPolicy = `
rules: {image: warn}
limits: {maxTaskManagers: 10, maxCPU: 8}
overrides:
- {namespaces: ["dev-*", lab], profile: minimal, limits: {maxCPU: 0}}
- {namespaceSelector: {matchLabels: {tier: gold}}, profile: strict, rules: {ha-disabled: deny}}
- {namespaces: [shop], namespaceSelector: {matchLabels: {size: big}}, limits: {maxTaskManagers: 50}}
`

func TestOverridesApplyInOrder(t *testing.T) {
	p := parsePolicy(t, layeredPolicy)
	plain, gold, big := map[string]string{}, map[string]string{"tier": "gold"}, map[string]string{"size": "big"}
	for _, c := range []struct {
		namespace string
		labels    map[string]string
		profile   rule.Profile
		limits    rule.Limits
		rules     int
	}{
		{"shop", plain, rule.Standard, rule.Limits{MaxTaskManagers: 10, MaxCPU: 8}, 1},
		{"dev-a", plain, rule.Minimal, rule.Limits{MaxTaskManagers: 10}, 1},
		{"shop", gold, rule.Strict, rule.Limits{MaxTaskManagers: 10, MaxCPU: 8}, 2},
		{"lab", gold, rule.Strict, rule.Limits{MaxTaskManagers: 10}, 2},
		{"shop", big, rule.Standard, rule.Limits{MaxTaskManagers: 50, MaxCPU: 8}, 1},
		{"other", big, rule.Standard, rule.Limits{MaxTaskManagers: 10, MaxCPU: 8}, 1},
	} {
		got := p.For(c.namespace, labelled(c.labels))
		assert.Equal(t, c.profile, got.Profile, "%+v", c)
		assert.Equal(t, c.limits, got.Limits, "%+v", c)
		assert.Len(t, got.Rules, c.rules, "%+v", c)
	}
}

func TestUnknownLabelsNeverDenyMore(t *testing.T) {
	p := parsePolicy(t, `
rules: {image: deny, incremental-checkpoints: note}
limits: {maxTaskManagers: 10, maxCPU: 8, checkpointInterval: {min: 10s}, storagePrefixes: ["s3://a/"]}
defaults: {serviceAccount: ""}
overrides:
- namespaceSelector: {matchLabels: {tier: gold}}
  profile: strict
  rules: {ha-disabled: deny, incremental-checkpoints: deny}
  limits: {maxTaskManagers: 5, maxMemory: 1g, checkpointInterval: {min: 1m, max: 2m}, storagePrefixes: ["s3://b/"]}
  defaults: {haStorageDir: "", serviceAccount: gold}
- namespaceSelector: {matchLabels: {tier: dev}}
  profile: minimal
  mode: warn
  rules: {image: ignore}
  limits: {maxCPU: 16}
`)
	defaults := policy.Default().For("any", nil).Defaults
	defaults.ServiceAccount = "gold"

	assert.Equal(t, &policy.Settings{
		Profile: rule.Minimal,
		Mode:    policy.ModeWarn,
		Rules:   map[string]rule.Action{"image": rule.Ignore, "incremental-checkpoints": rule.Note},
		Limits: rule.Limits{
			MaxTaskManagers: 10, MaxCPU: 16, MinCheckpointInterval: 10 * time.Second,
			StoragePrefixes: []string{"s3://a/", "s3://b/"},
		},
		Defaults: defaults,
	}, p.For("any", labelled(nil)))
}

func TestSettingsAreSharedUpToOneOverride(t *testing.T) {
	p := parsePolicy(t, layeredPolicy)
	for _, namespace := range []string{"shop", "dev-a"} {
		first := p.For(namespace, labelled(map[string]string{}))
		assert.Same(t, first, p.For(namespace, labelled(map[string]string{})), namespace)
	}
}
