package pod

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// Fault is something wrong with one part of a pod.
type Fault struct {
	Part Part
	// Below is the field of a container that is at fault.
	Below        string
	Problem, Fix string
	// Doubtful is true when something out of sight may put it right.
	Doubtful bool
}

// mostFaults bounds the work and the answer for a template that is wrong throughout.
const mostFaults = 20

// Faults lists what the API server would refuse the role's pod for. It covers the mistakes that
// people, templating and merging make, which is a part of what the API server checks.
// Mounts without a volume and volumes of two types are left to MissingVolumes and Types.
func Faults(w *workload.Workload, role *workload.Role) []Fault {
	c := &checker{Pod: Of(w, role), w: w, role: role}
	if c.Incomplete {
		return nil
	}
	c.checkMetadata()
	c.checkSpec()
	c.checkVolumes()
	c.checkContainers()
	c.checkTolerations()
	c.checkAffinity()
	return c.faults
}

type checker struct {
	*Pod
	w      *workload.Workload
	role   *workload.Role
	faults []Fault

	// The part that is being checked.
	part  Part
	below string
}

func (c *checker) at(list, name string) { c.part, c.below = Part{list, name}, "" }

func (c *checker) fault(fix, format string, args ...any) {
	if len(c.faults) < mostFaults {
		c.faults = append(c.faults, Fault{Part: c.part, Below: c.below, Problem: fmt.Sprintf(format, args...), Fix: fix})
	}
}

// lacks reports something missing, which a mutating webhook could still add to a bare pod.
func (c *checker) lacks(fix, format string, args ...any) {
	before := len(c.faults)
	if c.fault(fix, format, args...); len(c.faults) > before {
		c.faults[before].Doubtful = !InDeployment(c.w, c.role)
	}
}

// form is a syntax that Kubernetes requires of a name.
type form struct {
	check func(string) []string
	// Text of at most this many lower-case letters, digits and single inner dashes has the form, which spares a regular expression.
	plainUpTo int
	wording   string
}

var (
	dnsLabel   = form{validation.IsDNS1123Label, 63, "at most 63 lower-case letters, digits and inner dashes"}
	objectName = form{validation.IsDNS1123Subdomain, 63, "lower-case letters, digits, and inner dashes and dots"}
	labelKey   = form{content.IsLabelKey, 63, "an optional domain and slash, then at most 63 letters, digits and inner - _ or ."}
	labelValue = form{content.IsLabelValue, 63, "at most 63 letters, digits and inner - _ or ."}
	dataKey    = form{validation.IsConfigMapKey, 63, "letters, digits and - _ or ."}
	portName   = form{validation.IsValidPortName, 15, "at most 15 lower-case letters, digits and single inner dashes"}
)

func (f *form) holds(text string) bool {
	plain := text != "" && len(text) <= f.plainUpTo && text[0] >= 'a' && text[len(text)-1] != '-'
	for i := 0; plain && i < len(text); i++ {
		ch := text[i]
		plain = ('a' <= ch && ch <= 'z') || ('0' <= ch && ch <= '9') || (ch == '-' && text[i-1] != '-')
	}
	return plain || len(f.check(text)) == 0
}

func (c *checker) named(what, text string, want *form) {
	switch {
	case want.holds(text) || c.w.Resource.Unresolved(text):
	case text == "":
		c.fault("fill it in", "%s is empty", what)
	default:
		c.fault("use "+want.wording, "%s %s is not valid", what, redact.Quote(text))
	}
}

// oneOf lets an empty text pass, as the API server gives it a default.
func oneOf[T ~string](c *checker, what string, text T, choices ...string) {
	if text != "" && !slices.Contains(choices, string(text)) && !c.w.Resource.Unresolved(string(text)) {
		c.fault("use "+strings.Join(choices, " or "), "%s cannot be %s", what, redact.Quote(string(text)))
	}
}

func (c *checker) checkMetadata() {
	c.checkLabels(Labels, "the label", c.Labels)
	c.checkLabels(NodeSelector, "the node selector", c.Spec.NodeSelector)
	for _, key := range slices.Sorted(maps.Keys(c.Annotations)) {
		c.at(Annotations, key)
		c.named("the annotation key", strings.ToLower(key), &labelKey)
	}
	if c.role != workload.JobManager || !c.w.Spec.Standalone() {
		return
	}
	for _, selector := range [...][2]string{{"app", c.w.ClusterName()}, {"component", "jobmanager"}, {"type", "flink-standalone-kubernetes"}} {
		if key := selector[0]; c.Labels[key] != selector[1] && !c.w.Resource.Unresolved(c.Labels[key]) {
			c.at(Labels, key)
			c.fault("use another label", "the label %s no longer matches the Deployment's selector", key)
		}
	}
}

func (c *checker) checkLabels(list, what string, labels map[string]string) {
	var invalid []string
	for key, text := range labels {
		if (list != Labels || key != "app") && (!labelKey.holds(key) || !labelValue.holds(text)) { // app is the resource's name
			invalid = append(invalid, key)
		}
	}
	slices.Sort(invalid)
	for _, key := range invalid {
		c.at(list, key)
		c.named(what+" key", key, &labelKey)
		c.named(what+" value", labels[key], &labelValue)
	}
}

func (c *checker) checkSpec() {
	if InDeployment(c.w, c.role) {
		c.at("spec.restartPolicy", "")
		oneOf(c, "the restartPolicy of a Deployment's pods", c.Spec.RestartPolicy, "Always")
		if c.Spec.ActiveDeadlineSeconds != nil {
			c.at("spec.activeDeadlineSeconds", "")
			c.fault("remove it", "a Deployment's pods cannot have a deadline")
		}
	}
	c.at("spec.dnsPolicy", "")
	oneOf(c, "dnsPolicy", c.Spec.DNSPolicy, "ClusterFirst", "ClusterFirstWithHostNet", "Default", "None")
	if c.Spec.DNSPolicy == corev1.DNSNone && (c.Spec.DNSConfig == nil || len(c.Spec.DNSConfig.Nameservers) == 0) {
		c.lacks("list one under dnsConfig.nameservers", "dnsPolicy None needs a name server")
	}
	if c.Spec.PriorityClassName != "" {
		c.at("spec.priorityClassName", "")
		c.named("the priority class", c.Spec.PriorityClassName, &objectName)
	}
}

func (c *checker) checkVolumes() {
	seen := make(map[string]bool, len(c.Spec.Volumes))
	for i := range c.Spec.Volumes {
		v := &c.Spec.Volumes[i]
		c.at(Volumes, v.Name)
		if _, configured := c.origins[c.part]; configured && !dnsLabel.holds(v.Name) && !c.w.Resource.Unresolved(v.Name) {
			c.fault("mount the Secret in the podTemplate instead", "Flink names the Secret's volume %s, which is not valid", redact.Quote(v.Name))
		} else {
			c.named("the volume name", v.Name, &dnsLabel)
		}
		if seen[v.Name] && v.Name != "" {
			c.fault("rename or remove it", "there are two volumes called %s%s", redact.Quote(v.Name), byFlink(c.addedVolume(i)))
			c.doubtArtifacts(v.Name)
		}
		seen[v.Name] = true
		switch {
		case v.Secret != nil && v.Secret.SecretName == "":
			c.fault("fill it in", "secret.secretName is empty")
		case v.ConfigMap != nil && v.ConfigMap.Name == "":
			c.fault("fill it in", "configMap.name is empty")
		case v.PersistentVolumeClaim != nil && v.PersistentVolumeClaim.ClaimName == "":
			c.fault("fill it in", "persistentVolumeClaim.claimName is empty")
		case v.HostPath != nil && v.HostPath.Path == "":
			c.fault("fill it in", "hostPath.path is empty")
		case v.Secret != nil:
			c.checkItems(v.Secret.Items, v.Secret.DefaultMode)
		case v.ConfigMap != nil:
			c.checkItems(v.ConfigMap.Items, v.ConfigMap.DefaultMode)
		}
	}
}

func (c *checker) checkItems(items []corev1.KeyToPath, mode *int32) {
	if mode != nil && (*mode < 0 || *mode > 0o777) {
		c.fault("write it in octal with a leading zero, such as 0755", "defaultMode %d is no file mode", *mode)
	}
	for _, item := range items {
		if item.Key == "" || item.Path == "" {
			c.fault("fill in both", "an item lacks its key or its path")
		}
		c.relative("the item's path", item.Path)
	}
}

func (c *checker) relative(what, path string) {
	if strings.HasPrefix(path, "/") || (strings.Contains(path, "..") && slices.Contains(strings.Split(path, "/"), "..")) {
		c.fault("use a path inside the volume, without a leading slash", "%s %s leaves the volume", what, redact.Quote(path))
	}
}

// addedVolume reports whether the volume at a position is one of Flink's, which follow the template's.
func (c *checker) addedVolume(i int) bool { return i >= len(Merged(c.w, c.role).Spec.Volumes) }

func byFlink(added bool) string {
	if added {
		return ", as Flink adds one"
	}
	return ""
}

// doubtArtifacts softens the last fault if it hangs on a volume that older operators do not add.
func (c *checker) doubtArtifacts(volume string) {
	if volume == ArtifactsVolume && MountsArtifacts(c.w) != truth.Yes {
		c.faults[len(c.faults)-1].Doubtful = true
	}
}
