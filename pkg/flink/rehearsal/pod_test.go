package rehearsal_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/namespace"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/rehearsal"
	"github.com/flink-guard/flink-guard/pkg/flink/release"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/test/flinktest"
)

const guardImage = "flink-guard:1"

// claims has one claim of each access mode, under the mode's name in lower case.
type claims struct{ namespace.Objects }

func (claims) Object(_ context.Context, ref namespace.Ref) (namespace.Object, error) {
	for _, mode := range []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce, corev1.ReadWriteOncePod, corev1.ReadWriteMany} {
		if strings.EqualFold(ref.Name, string(mode)) {
			return namespace.Object{AccessModes: []corev1.PersistentVolumeAccessMode{mode}}, nil
		}
	}
	return namespace.Object{}, lookup.ErrAbsent
}

func planOf(t *testing.T, patches ...string) rehearsal.Plan {
	evidence := flinktest.Among(nil)
	namespace.ObjectSource.Provide(evidence, claims{})
	return rehearsal.PlanFor(flinktest.Stored(t, append([]string{flinktest.Application}, patches...)...), evidence)
}

func podOf(t *testing.T, plan rehearsal.Plan) *corev1.Pod {
	t.Helper()
	p, err := plan.Pod(guardImage)
	require.NoError(t, err)
	return p
}

func withPod(spec string) string { return "spec: {podTemplate: {spec: {" + spec + "}}}" }

func mainOf(p *corev1.Pod) corev1.Container { return p.Spec.Containers[len(p.Spec.Containers)-1] }

func scriptOf(t *testing.T, p *corev1.Pod) *rehearsal.Script {
	t.Helper()
	env := mainOf(p).Env
	require.Equal(t, rehearsal.ScriptVariable, env[len(env)-1].Name)
	script, err := rehearsal.DecodeScript(env[len(env)-1].Value)
	require.NoError(t, err)
	return script
}

func namesOf(containers []corev1.Container) (names []string) {
	for _, c := range containers {
		names = append(names, c.Name)
	}
	return names
}

func TestThePodIsTheNewJobManagersWithAnotherCommand(t *testing.T) {
	plan := planOf(t, "spec: {serviceAccount: orders}", flinktest.Config("kubernetes.env.secretKeyRef: 'env:KEY,secret:s3,key:key'"), withPod(`
		imagePullSecrets: [{name: registry}], nodeSelector: {pool: flink}, initContainers: [{name: fetch, image: curl}],
		containers: [{name: flink-main-container, securityContext: {runAsUser: 9999}, envFrom: [{secretRef: {name: kafka}}]}, {name: logs, image: logs}]`))
	before, _ := json.Marshal(pod.Of(plan.Change.New, workload.JobManager))
	p, job := podOf(t, plan), pod.Of(plan.Change.New, workload.JobManager)
	after, _ := json.Marshal(job)
	assert.JSONEq(t, string(before), string(after), "the rules share the job's pod")

	main, copier := mainOf(p), p.Spec.InitContainers[0]
	assert.Equal(t, []string{"flink-guard", "fetch"}, namesOf(p.Spec.InitContainers))
	assert.Equal(t, []string{"logs", pod.MainContainer}, namesOf(p.Spec.Containers))
	assert.Equal(t, []string{"shop", "orders", "orders:1", guardImage}, []string{p.Namespace, p.Spec.ServiceAccountName, main.Image, copier.Image})
	assert.Equal(t, []string{"/usr/local/bin/flink-guard", "rehearse", "--copy-to", "/.flink-guard/flink-guard"}, copier.Command)
	assert.Equal(t, []string{"/.flink-guard/flink-guard", "rehearse"}, append(main.Command, main.Args...))
	assert.Subset(t, main.Env, job.Main().Env)
	assert.Equal(t, job.Main().EnvFrom, main.EnvFrom)
	assert.Equal(t, job.Spec.ImagePullSecrets, p.Spec.ImagePullSecrets)
	assert.Equal(t, job.Spec.NodeSelector, p.Spec.NodeSelector)
	for _, c := range []corev1.Container{main, copier} {
		assert.Equal(t, job.Main().Resources, c.Resources)
		assert.Equal(t, job.Main().SecurityContext, c.SecurityContext)
	}
	assert.Empty(t, copier.Env, "our container gets none of the job's variables")
	assert.Equal(t, corev1.RestartPolicyNever, p.Spec.RestartPolicy)
	assert.JSONEq(t, string(plan.Change.New.Resource.JSON()), string(scriptOf(t, p).Object))
}

func TestThePodTakesNothingOfTheJobs(t *testing.T) {
	p := podOf(t, planOf(t, `spec: {podTemplate: {metadata: {name: orders, finalizers: [a.example.com/b], ownerReferences: [{name: orders}],
		labels: {team: shop, app.kubernetes.io/instance: shop}, annotations: {vault: "on", flink-guard.io/rehearsal-result: "{}"}}}}`, withPod(`
		hostname: orders, subdomain: orders, priorityClassName: critical, topologySpreadConstraints: [{topologyKey: zone}],
		affinity: {nodeAffinity: {}, podAntiAffinity: {}},
		containers: [{name: agent, image: agent, ports: [{containerPort: 1, hostPort: 1}], lifecycle: {preStop: {exec: {command: [savepoint]}}}},
			{name: flink-main-container, livenessProbe: {tcpSocket: {port: 6123}}, startupProbe: {httpGet: {port: rest}}}]`)))
	assert.Equal(t, map[string]string{"team": "shop", rehearsal.Label: "true"}, p.Labels)
	assert.Equal(t, "on", p.Annotations["vault"])
	assert.NotContains(t, p.Annotations, "flink-guard.io/rehearsal-result")
	assert.NotEmpty(t, p.Spec.ReadinessGates, "no Service of the user's leads to it")
	assert.Equal(t, &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{}}, p.Spec.Affinity)
	for _, taken := range []any{
		p.Finalizers, p.OwnerReferences, p.Spec.Hostname, p.Spec.Subdomain, p.Spec.PriorityClassName, p.Spec.TopologySpreadConstraints,
		p.Spec.Containers[0].Ports, p.Spec.Containers[0].Lifecycle.PreStop, mainOf(p).Ports, mainOf(p).LivenessProbe, mainOf(p).StartupProbe,
	} {
		assert.Empty(t, taken)
	}
}

func TestInitContainersStillWaitForASidecar(t *testing.T) {
	p := podOf(t, planOf(t, withPod(`initContainers: [{name: proxy, image: proxy, restartPolicy: Always, ports: [{name: admin, containerPort: 9090}],
		startupProbe: {httpGet: {port: admin}}, lifecycle: {postStart: {httpGet: {port: admin}}}}]`)))
	proxy := p.Spec.InitContainers[1]
	require.NotNil(t, proxy.StartupProbe)
	assert.Equal(t, []int{9090, 9090}, []int{proxy.StartupProbe.HTTPGet.Port.IntValue(), proxy.Lifecycle.PostStart.HTTPGet.Port.IntValue()})
}

func TestThePodWritesNoVolumeThatLastsAndHoldsNoDisk(t *testing.T) {
	const same, readOnly, standIn, empty = "the same", "read-only", "an empty stand-in", "empty"
	for source, want := range map[string]string{
		"secret: {secretName: keys}":                           same,
		"configMap: {name: sql}":                               same,
		"emptyDir: {medium: Memory}":                           same,
		"hostPath: {path: /data}":                              readOnly,
		"nfs: {server: files, path: /}":                        readOnly,
		"csi: {driver: secrets}":                               readOnly,
		"persistentVolumeClaim: {claimName: readwritemany}":    readOnly,
		"persistentVolumeClaim: {claimName: readwriteonce}":    standIn,
		"persistentVolumeClaim: {claimName: readwriteoncepod}": standIn,
		"persistentVolumeClaim: {claimName: not-there-yet}":    standIn,
		"awsElasticBlockStore: {volumeID: a}":                  standIn,
		"configMap: {name: flink-config-orders}":               standIn,
		"ephemeral: {}":                                        empty,
	} {
		plan := planOf(t, withPod(`volumes: [{name: data, `+source+`}], containers: [{name: flink-main-container, volumeMounts: [{name: data, mountPath: /data}]}]`))
		p := podOf(t, plan)
		volume, script := p.Spec.Volumes[0], scriptOf(t, p)
		assert.Equal(t, want == readOnly, mainOf(p).VolumeMounts[0].ReadOnly, source)
		assert.Equal(t, want == readOnly, len(script.ReadOnly) == 1, source)
		assert.Equal(t, want == standIn, script.Unseen[0] == "data", source)
		if want == standIn || want == empty {
			assert.Equal(t, corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}, volume.VolumeSource, source)
		} else {
			assert.Equal(t, pod.Types(pod.Of(plan.Change.New, workload.JobManager).Volume("data")), pod.Types(&volume), source)
		}
	}
}

func TestThePodNeedsNothingThatFlinkMakesAsItDeploys(t *testing.T) {
	patches := []string{flinktest.Application, withPod(""), flinktest.Config(
		"security.kerberos.login.keytab: /k, security.kerberos.login.principal: p, security.kerberos.krb5-conf.path: /etc/krb5.conf")}
	for _, r := range []*api.Resource{flinktest.Stored(t, patches...), asBlueGreen(t, patches...)} {
		p := podOf(t, rehearsal.PlanFor(r, flinktest.Among(nil)))
		for _, v := range p.Spec.Volumes {
			assert.NotNil(t, v.EmptyDir, v.Name)
		}
		for _, mount := range mainOf(p).VolumeMounts {
			assert.NotEqual(t, "/etc/krb5.conf", mount.MountPath)
		}
	}
}

func TestTheTaskManagersImageIsPulledWhereThatProvesSomething(t *testing.T) {
	images := func(more string) string {
		return `spec: {image: null, jobManager: {podTemplate: {spec: {containers: [{name: flink-main-container, image: "jm:1"}]}}},
			taskManager: {podTemplate: {spec: {containers: [{name: flink-main-container, image: "tm:1"}], ` + more + `}}}}`
	}
	assert.Equal(t, "tm:1", podOf(t, planOf(t, images(""))).Spec.InitContainers[1].Image)
	for _, own := range []string{"imagePullSecrets: [{name: other}]", "nodeSelector: {kubernetes.io/arch: arm64}"} {
		assert.Len(t, podOf(t, planOf(t, images(own))).Spec.InitContainers, 1, own)
	}
}

func TestASessionJobIsRehearsedInAPodLikeItsClusters(t *testing.T) {
	cached := flinktest.NewCached()
	cached.SetComplete()
	job := flinktest.Stored(t, flinktest.SessionJob)
	_, err := rehearsal.PlanFor(job, workload.Among(t.Context(), cached)).Pod(guardImage)
	require.ErrorContains(t, err, "session cluster")

	cluster := flinktest.Stored(t, flinktest.Application, noJob, withPod("initContainers: [{name: fetch, image: curl}]"))
	cached.Put(cluster)
	p := podOf(t, rehearsal.PlanFor(job, workload.Among(t.Context(), cached)))
	assert.Regexp(t, "^clicks-rehearsal-", p.Name)
	assert.Equal(t, []string{"flink-guard", "fetch"}, namesOf(p.Spec.InitContainers))
	assert.JSONEq(t, string(cluster.JSON()), string(scriptOf(t, p).Related[0]))

	_, err = rehearsal.PlanFor(job, workload.Among(t.Context(), onlySummaries{cached})).Pod(guardImage)
	require.ErrorContains(t, err, "session cluster", "a pod made from a summary would lack what the job needs")
}

type onlySummaries struct{ *flinktest.Cached }

func (onlySummaries) WholeResource(context.Context, api.Ref) (*api.Resource, error) {
	return nil, errors.New("the API server did not answer")
}

func TestThePodIsToldNothingOfOtherTenantsOrOfTheOperatorsCredentials(t *testing.T) {
	operator := config.NewOperator(release.Version{}, map[string]string{"flink-conf.yaml": `
s3.endpoint: storage.example.com
kubernetes.operator.default-configuration.namespace.shop.rest.port: 8088
kubernetes.operator.default-configuration.namespace.other.s3.secret-key: theirs
kubernetes.operator.user.artifacts.http.header: Authorization:theirs
kubernetes.operator.metrics.reporter.x.password: theirs`}, "")
	told, _ := json.Marshal(scriptOf(t, podOf(t, rehearsal.PlanFor(flinktest.Stored(t, flinktest.Application), flinktest.Among(operator)))))
	assert.Regexp(t, "storage.example.com", string(told))
	assert.Regexp(t, "8088", string(told))
	assert.NotContains(t, string(told), "theirs")
}

func TestThereIsNoPodOfWhatCannotBeSeenOrCarried(t *testing.T) {
	var noise strings.Builder
	for range 10_000 {
		noise.WriteString(rand.Text())
	}
	for why, patch := range map[string]string{
		"names no image": "spec: {image: null}",
		"cannot be seen": flinktest.Config("kubernetes.pod-template-file: /opt/template.yaml"),
		"too large":      flinktest.Job("args: [x" + noise.String() + "]"),
	} {
		_, err := planOf(t, patch).Pod(guardImage)
		assert.ErrorContains(t, err, why)
	}
}

func TestTheNameIsThatOfTheChange(t *testing.T) {
	name := func(stored, edit string) string {
		return rehearsal.Plan{Change: application(t, "metadata: {uid: a, generation: 1}", stored, edit, "")}.Name(guardImage)
	}
	first := name("", newImage)
	assert.Equal(t, first, name("status: {observedGeneration: 5}", newImage))
	assert.Equal(t, first, name("metadata: {resourceVersion: '9', annotations: {flink-guard.io/acknowledge: 'a: b'}}", newImage))
	assert.Equal(t, name("", "spec: {restartNonce: 1700000000}"), name("", "spec: {restartNonce: 1700000030}"))
	for _, other := range []string{name("", newJar), name("metadata: {generation: 2}", newImage), name("metadata: {uid: b}", newImage)} {
		assert.NotEqual(t, first, other)
	}
	generated := func(name string) string {
		return planOf(t, "metadata: {generateName: orders-, uid: "+name+", name: "+name+"}").Name(guardImage)
	}
	assert.Equal(t, generated("orders-a"), generated("orders-b"))

	for _, resource := range []string{"a", "a.b", strings.Repeat("a", 39) + ".b", strings.Repeat("a", 253)} {
		name := planOf(t, "metadata: {name: "+resource+"}").Name(guardImage)
		assert.Empty(t, validation.IsDNS1123Label(name), name)
		assert.True(t, rehearsal.IsName(name))
	}
	assert.False(t, rehearsal.IsName("dress-rehearsal-5d9cf86b95-26kvf"))
}
