package rehearsal_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/flink-guard/flink-guard/pkg/flink/rehearsal"
)

const (
	// The name has words that an error may have too.
	image  = "registry.example.com/timeout/denied:2"
	copied = "{name: flink-guard, state: {terminated: {exitCode: 0}}}"
)

// read judges a pod with this status at some age. Each event is "Reason: message".
func read(t *testing.T, status string, age time.Duration, events ...string) rehearsal.Outcome {
	t.Helper()
	p := podOf(t, planOf(t, "spec: {image: '"+image+"'}", withPod(`
		volumes: [{name: disk, persistentVolumeClaim: {claimName: readwriteonce}}], containers: [{name: logs, image: "logs:1"}],
		initContainers: [{name: fetch, image: curl}, {name: proxy, image: proxy, restartPolicy: Always},
			{name: chown, image: busybox, volumeMounts: [{name: disk, mountPath: /disk}]},
			{name: format, image: busybox, volumeDevices: [{name: disk, devicePath: /dev/disk}]}]`)))
	require.NoError(t, yaml.UnmarshalStrict([]byte("{"+status+"}"), &p.Status))
	now := time.Now()
	p.CreationTimestamp, p.Spec.NodeName = metav1.NewTime(now.Add(-age)), "node"
	return rehearsal.Read(rehearsal.Slim(p), func() (list []corev1.Event) {
		for _, event := range events {
			reason, message, _ := strings.Cut(event, ": ")
			list = append(list, corev1.Event{Reason: reason, Message: message})
		}
		return list
	}, 150*time.Second, now)
}

func summary(o rehearsal.Outcome) string {
	switch {
	case o.Running:
		return "running"
	case o.Fault != nil:
		return "fault of " + o.Fault.Container + ": " + o.Fault.Cause
	case o.Unchecked != "":
		return "unchecked: " + o.Unchecked
	case o.Failed():
		return "failed"
	}
	return "passed"
}

func waiting(name, reason, message string) string {
	return fmt.Sprintf("{name: %s, state: {waiting: {reason: %s, message: %q}}}", name, reason, message)
}

func ended(name string, code int, reason, message string) string {
	return fmt.Sprintf("{name: %s, state: {terminated: {exitCode: %d, reason: %s, message: %q}}}", name, code, reason, message)
}

func inits(statuses ...string) string {
	return "initContainerStatuses: [" + copied + ", " + strings.Join(statuses, ", ") + "]"
}

func containers(statuses ...string) string {
	return inits() + ", containerStatuses: [" + strings.Join(statuses, ", ") + "]"
}

func TestWhatAPodsStatusMeans(t *testing.T) {
	const (
		main         = "flink-main-container"
		unscheduled  = `conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, message: "0/3 nodes are available: 3 Insufficient cpu."}]`
		notBegun     = "initContainerStatuses: [{name: flink-guard, state: {waiting: {reason: PodInitializing}}}]"
		mountFailure = `FailedMount: MountVolume.SetUp failed for volume "keys" : `
	)
	pass, killed := ended(main, 0, "Completed", `{"findings":[]}`), inits(ended("fetch", 137, "Error", ""))
	for name, c := range map[string]struct {
		status, event, want string
		age                 time.Duration
	}{
		"new":                       {want: "running"},
		"pulling":                   {status: containers(waiting(main, "PodInitializing", "")), age: time.Minute, want: "running"},
		"a pass":                    {status: containers(pass), want: "passed"},
		"a pass beside a sidecar":   {status: containers("{name: logs, state: {running: {}}}", pass), want: "passed"},
		"a pass that is read late":  {status: containers(ended("logs", 137, "Error", ""), pass) + ", phase: Failed, reason: DeadlineExceeded", want: "passed"},
		"a denial":                  {status: containers(ended(main, 0, "Completed", `{"findings":[{"rule":"job-fails","denies":true}]}`)), want: "failed"},
		"a warning":                 {status: containers(ended(main, 0, "Completed", `{"findings":[{"rule":"unclaimed-state"}]}`)), want: "passed"},
		"no report":                 {status: containers(ended(main, 0, "Completed", "")), want: "unchecked: .*without a result"},
		"a report that is cut":      {status: containers(ended(main, 0, "Completed", `{"findings":[{"ru`)), want: "unchecked: .*without a result"},
		"the job's own message":     {status: containers(ended(main, 0, "Completed", `{}`)), want: "unchecked: .*without a result"},
		"out of memory":             {status: containers(ended(main, 137, "OOMKilled", "")), want: "unchecked: .*137, OOMKilled"},
		"our binary does not start": {status: containers(ended(main, 128, "StartError", "exec format error")), want: "unchecked: .*StartError"},
		"our copy fails":            {status: "initContainerStatuses: [" + ended("flink-guard", 1, "Error", "") + "]", want: "unchecked: flink-guard did not"},

		"an init container fails":         {status: inits(ended("fetch", 22, "Error", "password=hunter2")) + ", phase: Failed", want: "fault of fetch: exit code 22, Error$"},
		"an init container cannot start":  {status: inits(ended("fetch", 128, "StartError", "")), want: "fault of fetch"},
		"one that lacks the job's disk":   {status: inits(ended("chown", 1, "Error", "")), want: "unchecked: .*volumes"},
		"one that lacks the job's device": {status: inits(ended("format", 1, "Error", "")), want: "unchecked: .*devices"},
		"one that the node lost":          {status: inits(ended("fetch", 137, "ContainerStatusUnknown", "")), want: "unchecked: the node lost"},
		"a sidecar fails":                 {status: inits(ended("proxy", 1, "Error", "")), want: "running"},
		"a plain sidecar fails":           {status: containers(ended("logs", 1, "Error", "")), want: "running"},
		"a sidecar does not pull":         {status: containers(waiting("logs", "ErrImagePull", "logs:1: not found"), pass), want: "fault of logs"},

		"evicted":      {status: killed + `, phase: Failed, reason: Evicted, message: "The node was low on resource: memory. "`, want: "unchecked: .*low on"},
		"preempted":    {status: killed + `, conditions: [{type: DisruptionTarget, status: "True", reason: PreemptionByScheduler}]`, want: "unchecked: .*Preemption"},
		"out of time":  {status: killed + ", phase: Failed, reason: DeadlineExceeded", want: "unchecked: .*after 2m30s"},
		"no kubelet":   {age: 150 * time.Second, want: "unchecked: .*after 2m30s"},
		"only failed":  {status: "phase: Failed", want: "unchecked"},
		"no node yet":  {status: unscheduled, age: 9 * time.Second, want: "running"},
		"no node":      {status: unscheduled, age: 10 * time.Second, want: "unchecked: .*3 Insufficient cpu$"},
		"never pulled": {status: containers(waiting(main, "ErrImageNeverPull", `Container image "a" is not present with pull policy of Never`)), want: "unchecked"},

		"no Secret for a variable": {status: containers(waiting(main, "CreateContainerConfigError", `secret "keys" not found`)), want: `unchecked: .*secret "keys" not found`},
		"no Secret for a volume":   {status: notBegun, age: 2 * time.Second, event: mountFailure + `secret "keys" not found`, want: `unchecked: .*secret "keys" not found`},
		"no key for a volume":      {status: notBegun, age: 2 * time.Second, event: mountFailure + "references non-existent secret key: a", want: "unchecked: .*key: a"},
		"a cache that still fills": {status: notBegun, age: time.Minute, event: mountFailure + "failed to sync secret cache: timed out waiting for the condition", want: "running"},
		"a pod that is too new":    {status: notBegun, age: time.Minute, event: mountFailure + `object "shop"/"keys" not registered`, want: "running"},
		"a Secret that came":       {status: inits(), age: time.Minute, event: mountFailure + `secret "keys" not found`, want: "running"},
	} {
		assert.Regexp(t, "^"+c.want, summary(read(t, c.status, c.age, c.event)), name)
	}
}

// The messages are put together as containerd 2.1, CRI-O's containers/image 5.36 and the kubelet 1.34 do.
func TestOnlyAPullThatWouldFailAgainIsAFault(t *testing.T) {
	const (
		unpack     = `failed to pull and unpack image "` + image + `": `
		containerd = unpack + `failed to resolve reference "` + image + `": `
		manifest   = "https://registry.example.com/v2/timeout/denied/manifests/2"
		request    = containerd + `failed to do request: Head "` + manifest + `": `
		status     = containerd + "unexpected status from HEAD request to " + manifest + ": "
		crio       = "initializing source docker://" + image + ": "
		reading    = crio + "reading manifest 2 in registry.example.com/timeout/denied: "
		pinging    = crio + `pinging container registry registry.example.com: Get "https://registry.example.com/v2/": `

		absent, refused, unknown = "absent", "refused", "unknown"
	)
	for message, want := range map[string]string{
		"rpc error: code = NotFound desc = " + containerd + image + ": not found":                      absent,
		"rpc error: code = NotFound desc = " + unpack + "no match for platform in manifest: not found": absent,
		request + "dial tcp: lookup registry.example.com on 192.0.2.1:53: no such host":                absent,
		request + "tls: failed to verify certificate: x509: certificate signed by unknown authority":   absent,
		reading + "manifest unknown":                                    absent,
		reading + "name unknown: repository name not known to registry": absent,
		`choosing image instance: no image found in image index for architecture "amd64", variant "", OS "linux"`: absent,

		status + "403 Forbidden": refused,
		containerd + "pull access denied, repository does not exist or may require authorization: authorization failed: no basic auth credentials": refused,
		containerd + "failed to authorize: failed to fetch anonymous token: unexpected status from GET request to " +
			"https://registry.example.com/token?scope=repository%3Atimeout%2Fdenied%3Apull: 401 Unauthorized": refused,
		reading + "requested access to the resource is denied":                                     refused,
		crio + "unable to retrieve auth token: invalid username/password: unauthorized: try again": refused,

		request + "dial tcp 192.0.2.1:443: i/o timeout":                     unknown,
		request + "dial tcp 192.0.2.1:443: connect: network is unreachable": unknown,
		request + "dial tcp 192.0.2.1:443: connect: no route to host":       unknown,
		request + "net/http: TLS handshake timeout":                         unknown,
		request + "EOF":                    unknown,
		status + "429 Too Many Requests":   unknown,
		status + "503 Service Unavailable": unknown,
		containerd + "failed to authorize: failed to fetch oauth token: unexpected status from POST request to https://registry.example.com/token: 502 Bad Gateway": unknown,
		unpack + "failed to extract layer sha256:0a: write /var/lib/containerd/a: no space left on device":                                                          unknown,
		unpack + "failed to copy: stream error: stream ID 5; INTERNAL_ERROR; received from peer":                                                                    unknown,
		"rpc error: code = Canceled desc = " + unpack + "context canceled":                                                                                          unknown,
		"pull QPS exceeded":                                             unknown,
		reading + "too many requests to registry":                       unknown,
		pinging + "dial tcp 192.0.2.1:443: connect: connection refused": unknown,
		crio + "(Mirrors also failed: [mirror.example.com/a:2: dial tcp 192.0.2.1:443: i/o timeout]): " + reading + "manifest unknown": unknown,
	} {
		backOff := `Back-off pulling image "` + image + `"`
		pull := func(reason, message string, events ...string) rehearsal.Outcome {
			return read(t, containers(waiting("flink-main-container", reason, message)), time.Second, events...)
		}
		for _, o := range []rehearsal.Outcome{
			pull("ErrImagePull", message),
			pull("ImagePullBackOff", backOff+": ErrImagePull: "+message),
			pull("ImagePullBackOff", backOff, `Failed: Failed to pull image "`+image+`": `+message, "Failed: Error: ErrImagePull"),
		} {
			require.False(t, o.Running, message)
			assert.Equal(t, want != unknown, o.Failed(), message)
			assert.True(t, strings.HasSuffix(summary(o), message[len(message)-15:]), "%s has lost the reason in %s", summary(o), message)
		}
		noSecret := pull("ErrImagePull", message, "FailedToRetrieveImagePullSecret: Unable to retrieve some image pull secrets (registry)")
		assert.Equal(t, want == absent, noSecret.Failed(), "without the pull secret: %s", message)
	}
}

func TestTheKubeletsOwnReasonsForAFailedPull(t *testing.T) {
	for status, want := range map[string]string{
		waiting("fetch", "InvalidImageName", `Failed to apply default image tag "A": couldn't parse image name "A": invalid reference format`):     "fault",
		waiting("fetch", "SignatureValidationFailed", "image pull failed for curl because the signature validation failed: Source image rejected"): "fault",
		waiting("fetch", "RegistryUnavailable", "image pull failed for curl because the registry is unavailable: connection refused"):              "unchecked",
		waiting("fetch", "ImagePullBackOff", `Back-off pulling image "curl"`):                                                                      "running",
		waiting("flink-guard", "ErrImagePull", "flink-guard:1: not found"):                                                                         "unchecked: flink-guard's own image",
		waiting("fetch", "ErrImagePull", `Get "https://blobs.example.com/a?Signature=hunter2": EOF`):                                               `unchecked: .*/a\?\*\*\*": EOF$`,
	} {
		assert.Regexp(t, "^"+want, summary(read(t, "initContainerStatuses: ["+status+"]", time.Second)))
	}
}

func TestAPodThatIsDeletedHasNoFault(t *testing.T) {
	p := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{CreationTimestamp: metav1.Now(), DeletionTimestamp: new(metav1.Now())}}
	p.Spec.InitContainers = []corev1.Container{{Name: "fetch"}}
	require.NoError(t, yaml.Unmarshal([]byte(inits(ended("fetch", 143, "Error", ""))), &p.Status))
	assert.Equal(t, "unchecked: its pod was deleted", summary(rehearsal.Read(p, nil, time.Minute, time.Now())))
}

func TestAReportThatHasNoRoomKeepsTheWorstAndCountsTheRest(t *testing.T) {
	long := rehearsal.Finding{Rule: "job-fails", Denies: true, Message: strings.Repeat("é", 2000)}
	report := rehearsal.Report([]rehearsal.Finding{long, long, long}, 1000)
	assert.LessOrEqual(t, len(report), 1000)
	o := read(t, containers(ended("flink-main-container", 0, "Completed", string(report))), time.Second)
	require.Len(t, o.Findings, 2)
	assert.True(t, o.Failed())
	assert.Contains(t, o.Findings[1].Message, "2 more findings")
}

func TestTheProbesAnswerIsFoundAmongOtherWarnings(t *testing.T) {
	for want, refusal := range map[string]error{"": nil, "no quota": errors.New("no quota")} {
		reason, found := rehearsal.ReadProbe([]string{"a", rehearsal.ProbeAnswer(refusal), "b"})
		assert.True(t, found)
		assert.Equal(t, want, reason)
	}
	_, found := rehearsal.ReadProbe([]string{"a"})
	assert.False(t, found)
}
