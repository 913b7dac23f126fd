package pod

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// shapesPods reports whether a key may be one that Flink or the operator builds pods from.
func shapesPods(key string) bool {
	if strings.HasPrefix(key, "kubernetes.") {
		return !strings.HasPrefix(key, "kubernetes.operator.") || key == string(config.MergeArraysByName)
	}
	return strings.HasPrefix(key, "containerized.") || strings.HasPrefix(key, "external-resource") ||
		strings.HasPrefix(key, "security.kerberos.") || strings.HasPrefix(key, "user.artifacts.") || strings.HasSuffix(key, ".port")
}

// Customized reports whether a template or a setting has a say in w's pods, beyond their size.
func Customized(w *workload.Workload) bool {
	if w.Spec.PodTemplate.Given() || w.Spec.JobManager.PodTemplate.Given() || w.Spec.TaskManager.PodTemplate.Given() {
		return true
	}
	for v := range w.Config.All() {
		if v.Origin != config.FromSpec && shapesPods(v.Key) {
			return true
		}
	}
	return false
}

// Alike reports, without building them, that two versions of a cluster have the same pods but
// for the main container's image, their size and their number.
func Alike(old, next *workload.Workload) bool {
	a, b := old.Spec, next.Spec
	if old.Shape != next.Shape || a.Standalone() != b.Standalone() || old.Version != next.Version || (a.Image == "") != (b.Image == "") ||
		(a.ServiceAccount == nil) != (b.ServiceAccount == nil) || (a.ServiceAccount != nil && *a.ServiceAccount != *b.ServiceAccount) ||
		!a.PodTemplate.Same(b.PodTemplate) || !a.JobManager.PodTemplate.Same(b.JobManager.PodTemplate) ||
		!a.TaskManager.PodTemplate.Same(b.TaskManager.PodTemplate) || JarURI(old) != JarURI(next) {
		return false
	}
	return hasPodKeysOf(old, next) && hasPodKeysOf(next, old)
}

func hasPodKeysOf(w, other *workload.Workload) bool {
	for _, entry := range other.Spec.FlinkConfiguration.Entries {
		if shapesPods(entry.Key) && !slices.Contains(w.Spec.FlinkConfiguration.Entries.All(entry.Key), entry) {
			return false
		}
	}
	return true
}

// Replaced reports, without decoding a template, whether an update may give a cluster new pods.
func Replaced(old, next *workload.Workload) bool {
	a, b := old.Spec, next.Spec
	if a.Image != b.Image || a.ImagePullPolicy != b.ImagePullPolicy || a.RestartNonce != b.RestartNonce || !Alike(old, next) ||
		!maps.Equal(a.LogConfiguration, b.LogConfiguration) || !reflect.DeepEqual(a.Ingress, b.Ingress) {
		return true
	}
	for _, role := range workload.Roles {
		if !role.In(a).SizedLike(role.In(b)) {
			return true
		}
	}
	if x, y := a.Job, b.Job; x != nil && (x.Suspended() != y.Suspended() || x.Parallelism != y.Parallelism || x.EntryClass != y.EntryClass ||
		x.SavepointRedeployNonce != y.SavepointRedeployNonce || !slices.Equal(x.Args, y.Args)) {
		return true
	}
	forOperator := func(e api.Entry) bool { return config.IsOperatorKey(e.Key) }
	return !slices.Equal(a.FlinkConfiguration.Without(forOperator).Entries, b.FlinkConfiguration.Without(forOperator).Entries)
}
