package rehearsal

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/flink-guard/flink-guard/pkg/flink/lazy"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
)

const (
	// scheduling is how long a pod may lack a node. A cluster that must grow first takes longer than a write can wait.
	scheduling = 10 * time.Second
	// mounting is how long a pod may take to begin before its Events are read for the reason.
	mounting = 2 * time.Second
)

// Kubernetes gives the cause of a failed pull only in the words of containerd, CRI-O or the registry.
var (
	// absent and refused are what the job's own pods would be told too. Any other error proves nothing.
	absent = lazy.Regexp(`(?i)not found|manifest unknown|name unknown|no image found in|no longer supported|invalid reference format|` +
		`couldn't parse image|no such host|x509: |signature validation failed|SignatureValidationFailed`)
	refused = lazy.Regexp(`(?i)unauthorized|forbidden|denied|authorization failed|authentication required|retrieve auth token: invalid`)
	// passing outranks both, as of several mirrors the one that has the image may be the one that is down.
	passing = lazy.Regexp(`(?i)timeout|timed out|deadline exceeded|connection (refused|reset)|too ?many ?requests|: 5\d\d `)
	// names are those of images and URLs, which may have any of these words.
	names = lazy.Regexp(`"[^" ]*"|[^ ]*[./@][^ ]*[^ :]`)
)

// Read tells how a rehearsal stands. events gives the pod's, and is called only where its status says too little.
func Read(p *corev1.Pod, events func() []corev1.Event, deadline time.Duration, now time.Time) Outcome {
	age, events := now.Sub(p.CreationTimestamp.Time), sync.OnceValue(events)
	// The kubelet kills the containers of a pod that is evicted or out of time, which is no fault of theirs.
	outcome := interruption(p, age, deadline)
	containers := slices.Concat(p.Status.InitContainerStatuses, p.Status.ContainerStatuses)
	if outcome.Running {
		for _, c := range containers {
			if own := readContainer(p, c, events); own.Fault != nil {
				return own
			} else if outcome.Running {
				outcome = own
			}
		}
	}
	for _, c := range containers {
		if c.Name == pod.MainContainer && c.State.Terminated != nil && c.State.Terminated.ExitCode == 0 {
			return readReport(c.State.Terminated.Message)
		}
	}
	if !outcome.Running {
		return outcome
	}
	if scheduled := condition(p, corev1.PodScheduled); scheduled.Status == corev1.ConditionFalse && age >= scheduling {
		return unchecked("no node takes its pod: %s", cause(cmp.Or(scheduled.Message, scheduled.Reason)))
	}
	begun := slices.ContainsFunc(containers, func(c corev1.ContainerStatus) bool { return c.State.Waiting == nil })
	if !begun && age >= mounting && p.Spec.NodeName != "" {
		// Other mounts fail only at first, as while the kubelet's cache fills.
		if message := latest(events(), "FailedMount"); strings.HasSuffix(message, "not found") || strings.Contains(message, "non-existent") {
			return unchecked("a volume cannot be mounted: %s", cause(message))
		}
	}
	if p.Status.Phase == corev1.PodFailed {
		return unchecked("its pod failed without a result")
	}
	return outcome
}

func interruption(p *corev1.Pod, age, deadline time.Duration) Outcome {
	switch disrupted := condition(p, corev1.DisruptionTarget); {
	case age >= deadline || p.Status.Reason == "DeadlineExceeded":
		return unchecked("it had not finished after %s", deadline)
	case p.Status.Reason != "" && p.Status.Phase == corev1.PodFailed:
		return unchecked("its pod was ended: %s", cause(cmp.Or(p.Status.Message, p.Status.Reason)))
	case disrupted.Status == corev1.ConditionTrue:
		return unchecked("its pod was ended: %s", cause(cmp.Or(disrupted.Message, disrupted.Reason)))
	case p.DeletionTimestamp != nil:
		return unchecked("its pod was deleted")
	}
	return Outcome{Running: true}
}

func condition(p *corev1.Pod, kind corev1.PodConditionType) corev1.PodCondition {
	for _, c := range p.Status.Conditions {
		if c.Type == kind {
			return c
		}
	}
	return corev1.PodCondition{}
}

// Slim is a copy of a pod with little more than Read needs, for a cache.
func Slim(p *corev1.Pod) *corev1.Pod {
	slim := &corev1.Pod{ObjectMeta: p.ObjectMeta, Spec: corev1.PodSpec{NodeName: p.Spec.NodeName}, Status: p.Status}
	slim.Annotations, slim.Labels, slim.ManagedFields = map[string]string{standInsAnnotation: p.Annotations[standInsAnnotation]}, nil, nil
	for _, c := range p.Spec.InitContainers {
		slim.Spec.InitContainers = append(slim.Spec.InitContainers, corev1.Container{Name: c.Name, Image: c.Image, RestartPolicy: c.RestartPolicy})
	}
	for _, c := range p.Spec.Containers {
		slim.Spec.Containers = append(slim.Spec.Containers, corev1.Container{Name: c.Name, Image: c.Image})
	}
	return slim
}

func readContainer(p *corev1.Pod, c corev1.ContainerStatus, events func() []corev1.Event) Outcome {
	if waiting := c.State.Waiting; waiting != nil {
		switch waiting.Reason {
		case "ErrImagePull", "ImagePullBackOff", "InvalidImageName", "RegistryUnavailable", "SignatureValidationFailed":
			return readPull(p, c, events())
		case "ErrImageNeverPull", "CreateContainerConfigError", "CreateContainerError":
			return unchecked("the container %s cannot start: %s", redact.Quote(c.Name), cause(cmp.Or(waiting.Message, waiting.Reason)))
		}
	}
	ended := c.State.Terminated
	// A sidecar that fails is started again in the job's pod.
	runsOnce := slices.ContainsFunc(p.Spec.InitContainers, func(spec corev1.Container) bool { return spec.Name == c.Name && spec.RestartPolicy == nil })
	if ended == nil || ended.ExitCode == 0 || (!runsOnce && c.Name != pod.MainContainer) {
		return Outcome{Running: true}
	}
	how := fmt.Sprintf("exit code %d, %s", ended.ExitCode, redact.Plain(cmp.Or(ended.Reason, "Error")))
	switch {
	case ended.Reason == "ContainerStatusUnknown":
		return unchecked("the node lost the container %s", redact.Quote(c.Name))
	case !runsOnce || c.Name == ownContainer || c.Name == taskManagerContainer:
		return unchecked("flink-guard did not get to its end in the container %s (%s)", redact.Quote(c.Name), how)
	case slices.Contains(strings.Split(p.Annotations[standInsAnnotation], ","), c.Name):
		return unchecked("the init container %s failed (%s), perhaps because a rehearsal does not get the job's volumes and devices", redact.Quote(c.Name), how)
	}
	// Its termination message is left out, as it may be the end of its log.
	return Outcome{Fault: &Fault{Container: c.Name, ExitCode: ended.ExitCode, Cause: how}}
}

func readPull(p *corev1.Pod, c corev1.ContainerStatus, events []corev1.Event) Outcome {
	image, message := c.Image, c.State.Waiting.Message
	for _, spec := range slices.Concat(p.Spec.InitContainers, p.Spec.Containers) {
		if spec.Name == c.Name {
			image = spec.Image
		}
	}
	// Before Kubernetes 1.32 a back-off does not say why. The Event that does may be late.
	if message == fmt.Sprintf("Back-off pulling image %q", image) {
		message = ""
		for _, e := range events {
			if why, found := strings.CutPrefix(e.Message, fmt.Sprintf("Failed to pull image %q: ", image)); found {
				message = why
			}
		}
		if message == "" {
			return Outcome{Running: true}
		}
	}
	switch words := names().ReplaceAllString(message, ""); {
	case c.Name == ownContainer:
		return unchecked("flink-guard's own image cannot be pulled in this namespace: %s", cause(message))
	case passing().MatchString(words) || !(absent().MatchString(words) || refused().MatchString(words)):
		return unchecked("the pull of %s was cut short: %s", redact.Quote(image), cause(message))
	case !absent().MatchString(words) && latest(events, "FailedToRetrieveImagePullSecret") != "":
		return unchecked("an image pull secret is not there yet, and %s cannot be pulled", redact.Quote(image))
	}
	return Outcome{Fault: &Fault{Container: c.Name, Image: image, Cause: cause(message)}}
}

func readReport(message string) Outcome {
	var r report
	if json.Unmarshal([]byte(message), &r) != nil || r.Findings == nil {
		return unchecked("its pod ended without a result that can be read")
	}
	if r.More > 0 {
		r.Findings = append(r.Findings, Finding{
			Rule: "not-checked", Message: fmt.Sprintf("%d more findings of the rehearsal had no room", r.More), Fix: "The pod's log has them all",
		})
	}
	return Outcome{Findings: r.Findings}
}

func unchecked(format string, args ...any) Outcome {
	return Outcome{Unchecked: fmt.Sprintf(format, args...)}
}

func latest(events []corev1.Event, reason string) (message string) {
	for _, e := range events {
		if e.Reason == reason {
			message = e.Message
		}
	}
	return message
}

var word = lazy.Regexp(`[^" ]*[^" :]`)

// cause keeps the end of one of Kubernetes' messages, where the reason is.
func cause(message string) string {
	const longest = 240
	// A URL in the middle may be signed, and what follows it is still needed.
	message = word().ReplaceAllStringFunc(message, redact.Line)
	if len(message) > longest {
		message = "..." + strings.ToValidUTF8(message[len(message)-longest:], "")
	}
	return strings.TrimSuffix(redact.Printable(message), ".")
}
