package defaults_test

import (
	"strconv"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/internal/evidence/fleet"
	"github.com/flink-guard/flink-guard/pkg/defaults"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/policy"
	"github.com/flink-guard/flink-guard/pkg/rule"
	"github.com/flink-guard/flink-guard/test/flinktest"
)

const (
	bare = `
kind: FlinkDeployment
metadata: {name: orders, namespace: shop}
spec:
  flinkVersion: v1_20
  vendorField: {kept: [1, 2]}
  flinkConfiguration: {state.checkpoints.dir: "s3://state/checkpoints/", high-availability.type: kubernetes}
  job: {parallelism: 4, upgradeMode: last-state}
`
	pinned  = "spec: {flinkConfiguration: {pipeline.max-parallelism: '128'}}"
	haDir   = "spec: {flinkConfiguration: {high-availability.storageDir: 's3://state/checkpoints/ha/shop'}}"
	account = "spec: {serviceAccount: flink}"
	noHA    = "spec: {flinkConfiguration: {high-availability.type: null}}"
	all     = "high-availability.storageDir,pipeline.max-parallelism,spec.serviceAccount"
)

func listed(keys string) string {
	return "metadata: {annotations: {flink-guard.io/defaulted: '" + keys + "'}}"
}

// compose merges each YAML patch into the bare deployment.
func compose(t *testing.T, patches ...string) []byte {
	t.Helper()
	return flinktest.Compose(t, append([]string{bare}, patches...)...)
}

func decode(t *testing.T, data []byte) *api.Resource {
	t.Helper()
	r, err := api.Decode(data)
	require.NoError(t, err)
	return r
}

func planFor(t *testing.T, policyFile string, req guard.Request) defaults.Plan {
	t.Helper()
	g, err := guard.Load([]byte(policyFile))
	require.NoError(t, err)
	return g.Mutate(t.Context(), req).Plan
}

// mutate gives the patched object, having checked that the plan does the same in memory.
func mutate(t *testing.T, policyFile string, sent, old []byte) string {
	t.Helper()
	req := guard.Request{Object: decode(t, sent)}
	if old != nil {
		req.Operation, req.Old = rule.Update, decode(t, old)
	}
	plan := planFor(t, policyFile, req)
	if encoded := plan.Patch(); encoded != nil {
		patch, err := jsonpatch.DecodePatch(encoded)
		require.NoError(t, err)
		sent, err = patch.Apply(sent)
		require.NoError(t, err)
	}
	patched, applied := decode(t, sent), plan.Apply(req.Object)
	assert.Equal(t, patched.Annotations(), applied.Annotations())
	assert.JSONEq(t, specOf(t, sent), specOf(t, applied.JSON()))
	return string(sent)
}

func specOf(t *testing.T, object []byte) string {
	t.Helper()
	spec, err := jsonpatch.MergePatch(object, []byte(`{"metadata":null}`))
	require.NoError(t, err)
	return string(spec)
}

func TestCreate(t *testing.T) {
	onlyAccount, notThePin := []string{account, listed("spec.serviceAccount")}, []string{haDir, account, listed("high-availability.storageDir,spec.serviceAccount")}
	for name, c := range map[string]struct {
		policy      string
		sent, gains []string
	}{
		"fills all three":                {gains: []string{pinned, haDir, account, listed(all)}},
		"leaves what is set":             {sent: []string{haDir, account, "spec: {flinkConfiguration: {pipeline: {max-parallelism: 64}}}"}},
		"pins no session cluster":        {sent: []string{"spec: {job: null}"}, gains: notThePin},
		"pins no batch job":              {sent: []string{"spec: {flinkConfiguration: {execution.runtime-mode: BATCH}}"}, gains: notThePin},
		"pins no job that restores":      {sent: []string{"spec: {job: {initialSavepointPath: 's3://b/s'}}"}, gains: notThePin},
		"never turns HA on":              {sent: []string{noHA, pinned}, gains: onlyAccount},
		"derives nothing from a bad dir": {sent: []string{pinned, "spec: {flinkConfiguration: {state.checkpoints.dir: 's3://bare'}}"}, gains: onlyAccount},
		"leaves to EMR what it supplies": {sent: []string{pinned, "spec: {emrReleaseLabel: emr-7}"}},
		"makes a missing configuration": {
			sent: []string{account, "spec: {flinkConfiguration: null}"}, gains: []string{pinned, listed("pipeline.max-parallelism")},
		},
		"does not write into a list": {sent: []string{"spec: {flinkConfiguration: [a]}"}, gains: onlyAccount},
		"keeps the account that a key names": {
			sent:  []string{pinned, haDir, "spec: {flinkConfiguration: {kubernetes.service-account: orders}}"},
			gains: []string{"spec: {serviceAccount: orders}", listed("spec.serviceAccount")},
		},
		"leaves room for the autoscaler": {
			sent:  []string{haDir, account, "spec: {flinkConfiguration: {job.autoscaler.enabled: 'true', job.autoscaler.vertex.max-parallelism: '200'}}"},
			gains: []string{"spec: {flinkConfiguration: {pipeline.max-parallelism: '512'}}", listed("pipeline.max-parallelism")},
		},
		"leaves room for a SQL job's parallelism": {
			sent:  []string{haDir, account, "spec: {flinkConfiguration: {table.exec.resource.default-parallelism: '200'}}"},
			gains: []string{"spec: {flinkConfiguration: {pipeline.max-parallelism: '512'}}", listed("pipeline.max-parallelism")},
		},
		"obeys skip-defaults":       {sent: []string{"metadata: {annotations: {flink-guard.io/skip-defaults: pipeline.max-parallelism}}"}, gains: notThePin},
		"fills no canary":           {sent: []string{"metadata: {labels: {flink.apache.org/canary: 'true'}}"}},
		"fills no blue/green child": {sent: []string{"metadata: {name: o-blue, ownerReferences: [{kind: FlinkBlueGreenDeployment, name: o}]}"}},
		"fills a blue/green template": {
			sent:  []string{"{kind: FlinkBlueGreenDeployment, spec: null}", "spec: {template: {spec: {job: {parallelism: 1}}}}"},
			gains: []string{"spec: {template: {" + pinned + "}}", "spec: {template: {" + account + "}}", listed("pipeline.max-parallelism,spec.serviceAccount")},
		},
		"pins no session job whose cluster may have a pin": {sent: []string{"{kind: FlinkSessionJob, spec: {deploymentName: elsewhere}}"}},
		"needs a spec":               {sent: []string{"spec: null"}},
		"fills nothing in warn mode": {policy: "mode: warn"},
		"can be turned off":          {policy: `defaults: {maxParallelism: {formula: none}, haStorageDir: "", serviceAccount: ""}`},
	} {
		t.Run(name, func(t *testing.T) {
			assert.JSONEq(t, string(compose(t, append(c.sent, c.gains...)...)), mutate(t, c.policy, compose(t, c.sent...), nil))
		})
	}
}

func TestUpdate(t *testing.T) {
	filled := []string{pinned, haDir, account, listed(all)}
	raised := "spec: {flinkConfiguration: {pipeline.max-parallelism: '256'}}"
	for name, c := range map[string]struct {
		policy           string
		old, sent, gains []string
	}{
		"gives an older job nothing":            {sent: []string{"spec: {image: new}"}},
		"carries over a replace":                {old: filled, gains: filled},
		"carries in warn mode":                  {policy: "mode: warn", old: filled, gains: filled},
		"carries the live value":                {old: append(filled[:4:4], raised), gains: append(filled[:4:4], raised)},
		"carries only what it filled":           {old: []string{pinned, account, listed("spec.serviceAccount")}, gains: []string{account, listed("spec.serviceAccount")}},
		"fills the dir of HA that is turned on": {old: []string{noHA}, gains: []string{haDir, listed("high-availability.storageDir")}},
		"stops at skip-defaults": {
			old: filled, sent: []string{"metadata: {annotations: {flink-guard.io/skip-defaults: '" + all + "'}}"},
		},
		"withdraws for another spelling": {
			old: filled, sent: append(filled[:4:4], "spec: {flinkConfiguration: {pipeline: {max-parallelism: 64}}}"),
			gains: []string{"spec: {flinkConfiguration: {pipeline.max-parallelism: null}}", listed("high-availability.storageDir,spec.serviceAccount")},
		},
		"does not carry a pin that only traps a job without state": {
			old: []string{pinned, listed("pipeline.max-parallelism")}, sent: []string{"spec: {job: {parallelism: 200}}"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			assert.JSONEq(t, string(compose(t, append(c.sent, c.gains...)...)), mutate(t, c.policy, compose(t, c.sent...), compose(t, c.old...)))
		})
	}
}

func TestMaxParallelismForEveryParallelism(t *testing.T) {
	// The largest parallelism for each figure from 128 up, as Flink's KeyGroupRangeAssignment gives them.
	upTo := []int64{85, 171, 341, 683, 1365, 2731, 5461, 10923, 32768}
	r := decode(t, compose(t, noHA, account))
	pin := func(p *policy.Policy) string {
		return defaults.For(defaults.Write{New: workload.Resolve(r, nil), Settings: p.For("shop", nil)}).Fills[0].Value
	}
	flinks := policy.Default()
	checklists, err := policy.Parse([]byte("defaults: {maxParallelism: {formula: checklist}}"), nil)
	require.NoError(t, err)
	want := 128
	for p := int64(1); p <= 32768; p++ {
		if p > upTo[0] {
			upTo, want = upTo[1:], want*2
		}
		r.Spec.Job.Parallelism = api.Integer(p)
		require.Equal(t, strconv.Itoa(want), pin(flinks), "parallelism %d", p)
		if p <= 128 {
			require.Equal(t, "128", pin(checklists), "parallelism %d", p)
		} else {
			require.Equal(t, strconv.Itoa(want), pin(checklists), "parallelism %d", p)
		}
	}
	r.Spec.Job.Parallelism = api.Integer(4)
	assert.Equal(t, "720", planFor(t, "defaults: {maxParallelism: {minimum: 720}}", guard.Request{Object: r}).Fills[0].Value)
}

func TestOnlyNewFillsAreAnnounced(t *testing.T) {
	req := guard.Request{Object: decode(t, compose(t, haDir, account))}
	assert.Equal(t, []string{`spec.flinkConfiguration[pipeline.max-parallelism]: filled with "128", the most this job can scale to once it has state`},
		planFor(t, "", req).Warnings())
	req.Operation, req.Old = rule.Update, decode(t, compose(t, pinned, listed("pipeline.max-parallelism")))
	assert.Empty(t, planFor(t, "", req).Warnings())
}

func TestASessionClusterRecordsThePinThatItTakesFromItsJobs(t *testing.T) {
	const (
		session  = "spec: {job: null}"
		recorded = "metadata: {annotations: {flink-guard.io/state-max-parallelism: '128'}}"
		job      = "{kind: FlinkSessionJob, spec: {deploymentName: orders, flinkConfiguration: null}}"
	)
	for name, c := range map[string]struct {
		old, sent, job []string
		want           string
	}{
		"a stateful job inherits it":  {old: []string{pinned}, want: "128"},
		"the job is stateless":        {old: []string{pinned}, job: []string{"spec: {job: {upgradeMode: stateless}}"}},
		"the job has its own":         {old: []string{pinned}, job: []string{pinned}},
		"the record is carried":       {old: []string{recorded}, want: "128"},
		"the cluster is pinned again": {old: []string{recorded}, sent: []string{recorded, pinned}},
	} {
		t.Run(name, func(t *testing.T) {
			index := fleet.NewIndex()
			index.Put(decode(t, compose(t, append([]string{job}, c.job...)...)))
			req := guard.Request{
				Operation: rule.Update, Sources: guard.Sources{Fleet: index},
				Object: decode(t, compose(t, append(c.sent, session)...)), Old: decode(t, compose(t, append(c.old, session)...)),
			}
			assert.Equal(t, c.want, planFor(t, "", req).Apply(req.Object).Annotations().StateMaxParallelism)
		})
	}
}

func TestASessionJobGetsAMaxParallelismOnlyIfItsClusterWouldReceiveIt(t *testing.T) {
	for version, fills := range map[string]int{"v1_16": 0, "v1_17": 1} {
		index := fleet.NewIndex()
		index.Put(decode(t, compose(t, "spec: {job: null, flinkVersion: "+version+"}")))
		job := decode(t, compose(t, "{kind: FlinkSessionJob, spec: {deploymentName: orders, flinkVersion: null, flinkConfiguration: null}}"))
		assert.Len(t, planFor(t, "", guard.Request{Object: job, Sources: guard.Sources{Fleet: index}}).Fills, fills, version)
	}
}
