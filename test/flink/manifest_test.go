//go:build flink

package flink_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/hack/flinkprobe"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/option"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/policy"
	"github.com/flink-guard/flink-guard/pkg/rule"
	"github.com/flink-guard/flink-guard/pkg/rules"
	"github.com/flink-guard/flink-guard/test/sample"
)

const (
	bucket              = "s3://flink-state"
	kubernetesHAFactory = "org.apache.flink.kubernetes.highavailability.KubernetesHaServicesFactory"

	// Every release reads these spellings.
	checkpointDirKey = "state.checkpoints.dir"
	haTypeKey        = "high-availability"
	haDirKey         = "high-availability.storageDir"
	backendKey       = "state.backend"
	pinKey           = "pipeline.max-parallelism"
)

// bench puts one manifest to both flink-guard and a Flink release.
type bench struct {
	*testing.T
	probe  *flinkprobe.Probe
	engine *guard.Guard
	dir    string // stands in for the bucket
}

func onEachBench(t *testing.T, test func(b bench)) {
	engine := guard.New(rules.All(), policy.Default())
	onEachFlink(t, func(t *testing.T, probe *flinkprobe.Probe) { test(bench{t, probe, engine, t.TempDir()}) })
}

// onEachBenchSince is for a feature that older releases lack.
func onEachBenchSince(t *testing.T, first string, test func(b bench)) {
	onEachBench(t, func(b bench) {
		if since(b.probe, first) {
			test(b)
		}
	})
}

func (b bench) run(name string, test func(b bench)) {
	b.Run(name, func(t *testing.T) { test(bench{t, b.probe, b.engine, b.dir}) })
}

// edit changes a manifest.
type edit func(b bench, o sample.Object)

// spelled is the release's own name for a key.
func (b bench) spelled(key string) string {
	if o := option.For(b.probe.Release.Version()).Lookup(key); o != nil {
		return o.Key
	}
	return key
}

func set(key string, text any) edit {
	return func(b bench, o sample.Object) { sample.Config(o)[b.spelled(key)] = fmt.Sprint(text) }
}

func unset(key string) edit {
	return func(b bench, o sample.Object) { delete(sample.Config(o), b.spelled(key)) }
}

func pin(n int) edit { return set(pinKey, n) }

func parallelism(n int) edit {
	return func(_ bench, o sample.Object) { sample.At(o, "spec", "job")["parallelism"] = float64(n) }
}

func upgradeMode(mode string) edit {
	return func(_ bench, o sample.Object) { sample.At(o, "spec", "job")["upgradeMode"] = mode }
}

func (b bench) edited(o sample.Object, edits ...edit) sample.Object {
	return sample.Edited(o, func(o sample.Object) {
		for _, apply := range edits {
			apply(b, o)
		}
	})
}

// application is a sound last-state job with no pin, and then the edits.
func (b bench) application(edits ...edit) sample.Object {
	o, version := sample.Small("probe"), b.probe.Release.Version()
	sample.At(o, "spec")["flinkVersion"] = fmt.Sprintf("v%d_%d", version.Major, version.Minor)
	sample.At(o, "spec")["flinkConfiguration"] = sample.Object{}
	haType := "kubernetes"
	if !version.AtLeast(1, 16) {
		haType = kubernetesHAFactory
	}
	return b.edited(b.edited(o,
		parallelism(2), set("taskmanager.numberOfTaskSlots", 300), set(backendKey, "hashmap"),
		set("execution.checkpointing.interval", "1h"), set(checkpointDirKey, bucket+"/checkpoints"),
		set("state.savepoints.dir", bucket+"/savepoints"), set(haTypeKey, haType), set(haDirKey, bucket+"/ha"),
	), edits...)
}

func (b bench) request(operation rule.Operation, old, next sample.Object) guard.Request {
	decode := func(o sample.Object) *api.Resource {
		r, err := api.Decode(sample.JSON(o))
		require.NoError(b, err)
		return r
	}
	request := guard.Request{Operation: operation, Object: decode(next), Now: time.Now()}
	if old != nil {
		request.Old = decode(old)
	}
	return request
}

// admit does what the two webhooks do: it fills the defaults, then judges. old is nil for a creation.
func (b bench) admit(old, next sample.Object) (stored sample.Object, verdict guard.Verdict) {
	operation := rule.Create
	if old != nil {
		operation = rule.Update
	}
	data := sample.JSON(next)
	if operations := b.engine.Mutate(context.Background(), b.request(operation, old, next)).Plan.Patch(); operations != nil {
		patch, err := jsonpatch.DecodePatch(operations)
		require.NoError(b, err)
		data, err = patch.Apply(data)
		require.NoError(b, err)
	}
	require.NoError(b, json.Unmarshal(data, &stored))
	verdict = b.engine.Validate(context.Background(), b.request(operation, old, stored))
	require.Empty(b, verdict.Failures)
	return stored, verdict
}

// handedOver is the configuration that the operator gives Flink for a manifest.
func handedOver(o sample.Object) config {
	c := config{"execution.checkpointing.externalized-checkpoint-retention": "RETAIN_ON_CANCELLATION"}
	for key, text := range sample.Config(o) {
		c[key] = text.(string)
	}
	c["parallelism.default"] = fmt.Sprint(sample.At(o, "spec", "job")["parallelism"])
	return c
}

// start runs a manifest's job on this machine: with a folder for the bucket, and without high availability.
func (b bench) start(o sample.Object, restorePath string, end flinkprobe.Snapshot) (flinkprobe.Outcome, error) {
	c := handedOver(o)
	maps.DeleteFunc(c, func(key, _ string) bool { return key == b.spelled(haTypeKey) || key == haDirKey })
	for key, text := range c {
		c[key] = strings.Replace(text, bucket, "file://"+b.dir, 1)
	}
	if restorePath != "" {
		c["execution.savepoint.path"] = restorePath
	}
	return b.probe.Run(c, end)
}

func denials(verdict guard.Verdict) (ids []string) {
	for _, finding := range verdict.Findings {
		if finding.Action == rule.Deny {
			ids = append(ids, finding.Rule)
		}
	}
	return slices.Compact(ids)
}

// finding is the rule's worst finding, or the zero Finding.
func finding(verdict guard.Verdict, ruleID string) rule.Finding {
	if i := slices.IndexFunc(verdict.Findings, func(f rule.Finding) bool { return f.Rule == ruleID }); i >= 0 {
		return verdict.Findings[i]
	}
	return rule.Finding{}
}

// agree asserts that we deny if Flink failed, under one of the rules, and else admit.
func (b bench) agree(verdict guard.Verdict, flinkErr error, ruleIDs ...string) bool {
	b.Helper()
	if !refused(b.T, flinkErr) {
		return verdict.Allowed() || assert.Fail(b, "Flink takes what we deny", "%v", verdict.Findings[0])
	}
	byRule := slices.ContainsFunc(denials(verdict), func(id string) bool { return slices.Contains(ruleIDs, id) })
	return assert.True(b, byRule, "Flink fails, and %v should deny, not %v:\n%v", ruleIDs, denials(verdict), flinkErr)
}
