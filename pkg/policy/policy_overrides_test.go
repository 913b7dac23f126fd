package policy_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/flink-guard/flink-guard/pkg/policy"
)

// labelled is surroundings in which every namespace has these labels; nil means they are unknown.
type labelled struct {
	policy.Surroundings
	labels map[string]string
}

func (l labelled) NamespaceLabels(string) (map[string]string, bool) { return l.labels, l.labels != nil }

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
		profile   policy.Profile
		limits    policy.Limits
		rules     int
	}{
		{"shop", plain, policy.Standard, policy.Limits{MaxTaskManagers: 10, MaxCPU: 8}, 1},
		{"dev-a", plain, policy.Minimal, policy.Limits{MaxTaskManagers: 10}, 1},
		{"shop", gold, policy.Strict, policy.Limits{MaxTaskManagers: 10, MaxCPU: 8}, 2},
		{"lab", gold, policy.Strict, policy.Limits{MaxTaskManagers: 10}, 2},
		{"shop", big, policy.Standard, policy.Limits{MaxTaskManagers: 50, MaxCPU: 8}, 1},
		{"other", big, policy.Standard, policy.Limits{MaxTaskManagers: 10, MaxCPU: 8}, 1},
	} {
		got := p.For(c.namespace, labelled{labels: c.labels})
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
		Profile: policy.Minimal,
		Mode:    policy.ModeWarn,
		Rules:   map[string]policy.Action{"image": policy.Ignore, "incremental-checkpoints": policy.Note},
		Limits: policy.Limits{
			MaxTaskManagers: 10, MaxCPU: 16, MinCheckpointInterval: 10 * time.Second,
			StoragePrefixes: []string{"s3://a/", "s3://b/"},
		},
		Defaults: defaults,
	}, p.For("any", labelled{}))
}

func TestSettingsCostNoAllocationUpToOneOverride(t *testing.T) {
	p := parsePolicy(t, layeredPolicy)
	var plain policy.Surroundings = labelled{labels: map[string]string{}}
	for _, namespace := range []string{"shop", "dev-a"} {
		assert.Zero(t, testing.AllocsPerRun(10, func() { p.For(namespace, plain) }), namespace)
	}
}
