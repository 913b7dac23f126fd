package rehearsal_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

func TestARepairStartsNoPod(t *testing.T) {
	n := newTenant(t, setup{before: func(n *tenant) { n.patch(image(2)).Must(t) }})
	for _, patch := range []string{
		image(1), // the stable spec
		"spec: {job: {parallelism: 4}}",
		"{metadata: {annotations: {flink-guard.io/break-glass: INC-1}}, " + image(3) + "}",
		"spec: {job: {state: suspended}, image: 'registry.example.com/orders:4'}",
	} {
		admitted(t, n.patch(patch))
		assert.Empty(t, n.pods(), patch)
	}
}

func TestAJobThatIsDownIsRefusedOnlyForACertainFailure(t *testing.T) {
	n := newTenant(t, setup{})
	cp.Patch(t.Context(), n.job, "status: {jobStatus: {state: RESTARTING}}", "status").Must(t)
	refused(t, n.rehearsed(image(2), notPulled), "cannot pull")
	warned(t, hasty().Patch(t.Context(), n.job, image(3)), `\[not-checked]`)
	assert.EqualValues(t, 1, *n.take().Spec.ActiveDeadlineSeconds, "the job's own pod is about to start, so this one is ended")
}

func TestAPodThatCannotRunBlocksNothing(t *testing.T) {
	n := newTenant(t, setup{})
	warned(t, n.rehearsed(image(2), `containerStatuses: [{name: flink-main-container, state: {waiting: {reason: CreateContainerConfigError, message: 'secret "keys" not found'}}}]`),
		`secret "keys" not found.*\[not-checked]`)

	answer := start(func() controlplane.Answer { return n.patch(image(3)) })
	pod := n.take()
	_, err := cp.Clientset.CoreV1().Events(n.namespace).Create(t.Context(), &corev1.Event{
		ObjectMeta: metav1.ObjectMeta{Name: "mount"}, InvolvedObject: corev1.ObjectReference{Kind: "Pod", Namespace: n.namespace, Name: pod.Name, UID: pod.UID},
		Reason: "FailedMount", Message: `MountVolume.SetUp failed for volume "keys" : secret "keys" not found`,
	}, metav1.CreateOptions{})
	require.NoError(t, err)
	warned(t, answer(), `a volume cannot be mounted.*\[not-checked]`)

	n.kubectl("create", "quota", "full", "--hard=pods=0")
	n.kubectl("patch", "quota", "full", "--subresource=status", "--type=merge", "--patch", `{"status": {"hard": {"pods": "0"}, "used": {"pods": "0"}}}`)
	warned(t, n.patch(image(4)), `its pod was refused: .*exceeded quota: full.*\[not-checked]`)
}

func TestAPodThatNoNodeTakesBlocksNothing(t *testing.T) {
	n := newTenant(t, setup{})
	answer := start(func() controlplane.Answer { return n.patch(image(2)) })
	n.awaitPods(1)
	n.report(&n.pods()[0], `conditions: [{type: PodScheduled, status: "False", message: "0/3 nodes are available"}]`)
	warned(t, answer(), `0/3 nodes are available.*\[not-checked]`)
}

func TestADryRunStartsNothingAndIsNeverRefused(t *testing.T) {
	n := newTenant(t, setup{})
	changed := controlplane.Manifest(t, n.namespace, n.manifest("orders", 2))
	admitted(t, cp.DryRun(t.Context(), changed))
	admitted(t, cp.DryRun(t.Context(), n.object("clicks")))
	assert.Empty(t, n.pods())

	refused(t, n.rehearsed(image(2), notPulled), "cannot pull")
	admitted(t, cp.DryRun(t.Context(), changed))
}

func TestAFailureIsTriedAgainSoon(t *testing.T) {
	n := newTenant(t, setup{})
	refused(t, n.rehearsed(image(2), notPulled), "cannot pull")
	refused(t, n.patch(image(2)), "cannot pull")
	time.Sleep(15 * time.Second)
	admitted(t, n.rehearsed(image(2), pass))
}

// age moves a time in one of the pod's annotations into the past.
func (n *tenant) age(pod *corev1.Pod, annotation string, by time.Duration) {
	n.t.Helper()
	key, pods := "flink-guard.io/rehearsal-"+annotation, cp.Clientset.CoreV1().Pods(n.namespace)
	var recorded map[string]any
	controlplane.Eventually(n.t, func() error {
		stored, err := pods.Get(n.t.Context(), pod.Name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		return json.Unmarshal([]byte(stored.Annotations[key]), &recorded)
	})
	recorded["at"] = time.Now().Add(-by)
	text, _ := json.Marshal(recorded)
	_, err := pods.Patch(n.t.Context(), pod.Name, types.MergePatchType, fmt.Appendf(nil, `{"metadata": {"annotations": {%q: %q}}}`, key, text), metav1.PatchOptions{})
	require.NoError(n.t, err)
	time.Sleep(time.Second) // Nothing shows when a replica's watch has brought that.
}

func (n *tenant) awaitPods(count int) {
	n.t.Helper()
	controlplane.Eventually(n.t, func() error {
		if pods := n.pods(); len(pods) != count {
			return fmt.Errorf("want %d pods, got %d", count, len(pods))
		}
		return nil
	})
}

func TestAnOldPassIsRepeatedButNotWaitedForTwice(t *testing.T) {
	n := newTenant(t, setup{})
	passedLongAgo := func(patch string) {
		refused(t, hasty().Patch(t.Context(), n.job, patch), stillRunning)
		pod := n.take()
		n.report(pod, pass)
		n.age(pod, "result", 10*time.Minute)
	}
	passedLongAgo(image(2))
	refused(t, n.rehearsed(image(2), notPulled), "cannot pull")

	passedLongAgo(image(3))
	warned(t, hasty().Patch(t.Context(), n.job, image(3)), `\[not-checked]`)
}

func TestFinishedPodsGoAwayAlsoWithASidecarThatNeverEnds(t *testing.T) {
	n := newTenant(t, setup{})
	answer := start(func() controlplane.Answer {
		return n.patch("spec: {podTemplate: {spec: {containers: [{name: logs, image: logs}]}}}")
	})
	pod := n.take()
	assert.EqualValues(t, 150, *pod.Spec.ActiveDeadlineSeconds, "it ends even if no replica is left")
	n.report(pod, "phase: Running, "+strings.Replace(pass, "[{", "[{name: logs, state: {running: {}}}, {", 1))
	admitted(t, answer())
	assert.EqualValues(t, 1, *n.pods()[0].Spec.ActiveDeadlineSeconds, "by which the kubelet ends the sidecar")
	n.age(pod, "answered", 2*time.Minute)
	n.awaitPods(0)
}

func TestThePodAndTheJobsAreNeverTakenForEachOther(t *testing.T) {
	n := newTenant(t, setup{})
	const jobManager = "orders-5d9cf86b95-26kvf"
	n.kubectl("run", jobManager, "--image=orders", "--labels=app=orders,component=jobmanager,type=flink-native-kubernetes,"+controlplane.RehearsalLabel+"=true")
	n.report(n.take(), notPulled)
	admitted(t, n.rehearsed(image(2), pass))
	for _, selector := range []string{"app=orders", "component=jobmanager", "type=flink-native-kubernetes"} {
		assert.Equal(t, "pod/"+jobManager+"\n", n.kubectl("get", "pods", "--selector", selector, "--output=name"))
	}
	assert.Empty(t, n.kubectl("get", "pod", jobManager, "--output=jsonpath={.spec.activeDeadlineSeconds}"), "a job's pod with our label is left alone")
}

func TestTheAPIServerTakesThePodOfARestrictedJob(t *testing.T) {
	n := newTenant(t, setup{labels: map[string]string{"pod-security.kubernetes.io/enforce": "restricted"}})
	warned(t, n.patch(image(2)), `its pod was refused: .*violates PodSecurity`)

	const context = "securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}"
	admitted(t, n.rehearsed(`spec: {podTemplate: {spec: {
		volumes: [{name: disk, persistentVolumeClaim: {claimName: disk}}, {name: keys, secret: {secretName: keys}}],
		initContainers: [{name: proxy, image: proxy, restartPolicy: Always, ports: [{name: admin, containerPort: 9090}], startupProbe: {tcpSocket: {port: admin}}, `+context+`}],
		containers: [{name: flink-main-container, volumeMounts: [{name: disk, mountPath: /disk}, {name: keys, mountPath: /keys}], `+context+`}]}}}`, pass))
}

func TestAWriteThatTheRulesDenyStartsNoPod(t *testing.T) {
	n := newTenant(t, setup{})
	refused(t, n.patch("spec: {image: 'registry.example.com/orders:2', taskManager: {resource: {memory: 16m}}}"), `\[memory-budget]`)
	assert.Empty(t, n.pods())
}

func TestOnlyACallToTheSecretPathStartsAPod(t *testing.T) {
	n := newTenant(t, setup{})
	object, err := cp.DryRun(t.Context(), n.object("clicks")).Must(t).MarshalJSON()
	require.NoError(t, err)
	review := fmt.Sprintf(`{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"uid": "1", "operation": "CREATE", "namespace": %q,
		"kind": {"kind": "FlinkDeployment"}, "resource": {"group": "flink.apache.org"}, "object": %s}}`, n.namespace, object)
	client := http.Client{Transport: &http.Transport{TLSClientConfig: controlplane.Certificate{CA: n.CA}.ClientConfig()}}
	post := func(path string) int {
		response, err := client.Post("https://"+n.Replicas[0].Address+path, "application/json", strings.NewReader(review))
		require.NoError(t, err)
		defer response.Body.Close()
		return response.StatusCode
	}
	assert.Equal(t, http.StatusOK, post("/rehearse"))
	assert.Equal(t, http.StatusForbidden, post("/rehearse/another"))
	assert.Empty(t, n.pods())

	assert.Equal(t, http.StatusOK, post(n.SecretPath))
	n.awaitPods(1)
	assert.NotContains(t, fmt.Sprint(n.pods())+n.Replicas[0].Logs(), strings.TrimPrefix(n.SecretPath, "/rehearse/"))
}

func TestAWriteWaitsForAPlaceInItsNamespace(t *testing.T) {
	n := newTenant(t, setup{jobs: []string{"clicks"}, replicas: 2, flags: []string{"--rehearsal-pods-per-namespace=1"}})
	refused(t, hasty().Patch(t.Context(), n.object("clicks"), image(2)), stillRunning)
	first := n.take()
	refused(t, hasty().Patch(t.Context(), n.job, image(2)), "waits for others in this namespace")

	answer := start(func() controlplane.Answer { return n.patch(image(2)) })
	time.Sleep(time.Second)
	assert.Len(t, n.pods(), 1)
	n.report(first, pass)
	n.report(n.take(), pass)
	admitted(t, answer())
}

func TestManyWritesAtOnceStayWithinTheLimitOnAllPods(t *testing.T) {
	n := newTenant(t, setup{replicas: 1, flags: []string{"--rehearsal-pods=3"}})
	var answers []func() controlplane.Answer
	for i := range 8 {
		job := n.object(fmt.Sprint("job-", i))
		answers = append(answers, start(func() controlplane.Answer { return hasty().Put(t.Context(), job) }))
	}
	unchecked := 0
	for _, answer := range answers {
		if answer := answer(); answer.Code == http.StatusOK {
			warned(t, answer, `3 rehearsals are running already.*\[not-checked]`)
			unchecked++
		}
	}
	assert.Equal(t, 5, unchecked)
	assert.Len(t, n.pods(), 3)
	controlplane.AwaitMetric(t, n.Replicas[0].MetricsAddress, `flink_guard_rehearsals_total{result="not_started"}`, 5)
	controlplane.AwaitMetric(t, n.Replicas[0].MetricsAddress, "flink_guard_rehearsals_running", 3)
}
