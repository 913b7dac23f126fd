package pod

import (
	"maps"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/value"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// roleKeys are the settings that each role has one of.
type roleKeys struct {
	component, envPrefix                           string
	account, templateFile, cpuFactor, memoryFactor config.Setting
	labels, annotations, nodeSelector, tolerations config.Setting
}

var keys = [2]roleKeys{{
	component: "jobmanager", envPrefix: "containerized.master.env.",
	account: "kubernetes.jobmanager.service-account", templateFile: "kubernetes.pod-template-file.jobmanager",
	cpuFactor: "kubernetes.jobmanager.cpu.limit-factor", memoryFactor: "kubernetes.jobmanager.memory.limit-factor",
	labels: "kubernetes.jobmanager.labels", annotations: "kubernetes.jobmanager.annotations",
	nodeSelector: "kubernetes.jobmanager.node-selector", tolerations: "kubernetes.jobmanager.tolerations",
}, {
	component: "taskmanager", envPrefix: "containerized.taskmanager.env.",
	account: "kubernetes.taskmanager.service-account", templateFile: "kubernetes.pod-template-file.taskmanager",
	cpuFactor: "kubernetes.taskmanager.cpu.limit-factor", memoryFactor: "kubernetes.taskmanager.memory.limit-factor",
	labels: "kubernetes.taskmanager.labels", annotations: "kubernetes.taskmanager.annotations",
	nodeSelector: "kubernetes.taskmanager.node-selector", tolerations: "kubernetes.taskmanager.tolerations",
}}

func keysOf(role *workload.Role) *roleKeys { return &keys[role.Index] }

const (
	imageKey       config.Setting = "kubernetes.container.image"
	pullPolicyKey  config.Setting = "kubernetes.container.image.pull-policy"
	pullSecretsKey config.Setting = "kubernetes.container.image.pull-secrets"
	hostNetworkKey config.Setting = "kubernetes.hostnetwork.enabled"
	// claimsKey is Flink 2.3's. Which pods get its mounts depends on the Flink inside the operator.
	claimsKey = "kubernetes.persistent-volume-claims"
	// EntryPathKey names the script that starts Flink in the image.
	EntryPathKey config.Setting = "kubernetes.entry.path"
)

// JarURI is job.jarURI, or empty.
func JarURI(w *workload.Workload) string {
	if w.Spec.Job == nil || w.Spec.Job.JarURI == nil {
		return ""
	}
	return *w.Spec.Job.JarURI
}

// entry is an item of a setting that holds a map, with the key that it was written under.
type entry struct{ name, text, key string }

// get reads a setting as the operator's own Flink does, which builds the pods whatever version they run.
func (b *builder) get(setting config.Setting) config.Value {
	v := b.w.Config.AsOperatorReads(setting)
	b.Incomplete = b.Incomplete || v.IsUnknown()
	return v
}

func (b *builder) text(setting config.Setting, otherwise string) string {
	if v := b.get(setting); v.IsSet() {
		return v.Text
	}
	return otherwise
}

// below gives the keys that start with prefix, by what follows it, in order.
func (b *builder) below(prefix string) (entries []entry) {
	var found map[string]entry
	for _, v := range b.settings {
		if name, ok := strings.CutPrefix(v.Key, prefix); ok && name != "" {
			if found == nil {
				found = map[string]entry{}
			}
			found[name] = entry{name, v.Text, v.Key}
		}
	}
	if found == nil {
		return nil
	}
	return bounded(b, slices.SortedFunc(maps.Values(found), byName))
}

func bounded[T any](b *builder, items []T) []T {
	if len(items) > MostItems {
		b.Incomplete, b.OverLimit = true, true
		return nil
	}
	return items
}

func byName(a, b entry) int { return strings.Compare(a.name, b.name) }

// entries reads a map, written as "a:1,b:2" or as one key for each entry.
func (b *builder) entries(setting config.Setting) (entries []entry) {
	v := b.get(setting)
	if !v.IsSet() {
		if len(b.settings) == 0 {
			return nil
		}
		return b.below(string(setting) + ".")
	}
	parsed, err := value.Map(v.Text)
	b.Incomplete = b.Incomplete || err != nil
	for name, text := range parsed {
		entries = append(entries, entry{name, text, v.Key})
	}
	slices.SortFunc(entries, byName)
	return bounded(b, entries)
}

// maps reads a list of maps, written as "a:1,b:2;a:3".
func (b *builder) maps(setting config.Setting) (items []map[string]string, key string) {
	v := b.get(setting)
	if !v.IsGiven() {
		return nil, ""
	}
	for _, text := range bounded(b, value.List(v.Text)) {
		item, err := value.Map(text)
		if err != nil || len(item) == 0 {
			b.Incomplete = true
			continue
		}
		items = append(items, item)
	}
	return items, v.Key
}
