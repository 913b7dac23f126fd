package policy_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/pkg/policy"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

func TestTheChartsValuesGiveTheirPolicy(t *testing.T) {
	whole, err := os.ReadFile("../../charts/flink-guard/values.yaml")
	require.NoError(t, err)
	for values, want := range map[string]rule.Profile{
		strings.Replace(string(whole), "policy: {}", "policy: {profile: strict}", 1): rule.Strict,
		"operator: {namespace: flink}\npolicy: {profile: minimal}":                   rule.Minimal,
		"podLabels: &mine {profile: strict}\npolicy: *mine":                          rule.Strict,
		"image: {tag: x}": rule.Standard,
		"policy:":         rule.Standard,
	} {
		p, err := policy.Parse([]byte(values), nil)
		require.NoError(t, err, values)
		assert.Equal(t, want, p.For("shop", nil).Profile, values)
	}
}

func TestAFaultInTheValuesHasItsLine(t *testing.T) {
	_, err := policy.Parse([]byte("replicas: 3\npolicy:\n  profile: harsh"), nil)
	assert.ErrorContains(t, err, "line 3: profile")

	// A policy with one stray key is not taken for values that have no policy.
	_, err = policy.Parse([]byte("profile: strict\nimage: x"), nil)
	assert.ErrorContains(t, err, "image")
}
