package objects

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flink-guard/flink-guard/internal/evidence/kube"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/namespace"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
)

// decodeObject reads an account, a claim, a Secret or a ConfigMap. It skips over their values.
func decodeObject(object []byte) (namespace.Object, error) {
	var fields struct {
		Data       map[string]skipped `json:"data"`
		StringData map[string]skipped `json:"stringData"`
		BinaryData map[string]skipped `json:"binaryData"`
		Automount  api.Scalar         `json:"automountServiceAccountToken"`
		Spec       struct {
			AccessModes []corev1.PersistentVolumeAccessMode `json:"accessModes"`
		} `json:"spec"`
	}
	err := json.Unmarshal(object, &fields, api.DecodeOptions)
	found := namespace.Object{NoToken: fields.Automount.Text == "false", AccessModes: fields.Spec.AccessModes}
	for _, data := range [...]map[string]skipped{fields.Data, fields.StringData, fields.BinaryData} {
		found.Keys = slices.AppendSeq(found.Keys, maps.Keys(data))
	}
	slices.Sort(found.Keys)
	found.Keys = slices.Compact(found.Keys)
	return found, err
}

type skipped struct{}

func (*skipped) UnmarshalJSONFrom(dec *jsontext.Decoder) error { return dec.SkipValue() }

// The decoders below leave out the metadata, whose managed fields are most of an object.

type onlyName struct {
	Name api.Scalar `json:"name"`
}

func decodeLimitRange(object []byte) (*corev1.LimitRange, error) {
	var fields struct {
		Metadata onlyName              `json:"metadata"`
		Spec     corev1.LimitRangeSpec `json:"spec"`
	}
	err := json.Unmarshal(object, &fields, pod.DecodeOptions())
	return &corev1.LimitRange{ObjectMeta: metav1.ObjectMeta{Name: fields.Metadata.Name.Text}, Spec: fields.Spec}, err
}

func decodeQuota(object []byte) (*corev1.ResourceQuota, error) {
	var fields struct {
		Metadata onlyName                 `json:"metadata"`
		Spec     corev1.ResourceQuotaSpec `json:"spec"`
		Status   struct {
			Used corev1.ResourceList `json:"used"`
		} `json:"status"`
	}
	err := json.Unmarshal(object, &fields, pod.DecodeOptions())
	return &corev1.ResourceQuota{
		ObjectMeta: metav1.ObjectMeta{Name: fields.Metadata.Name.Text}, Spec: fields.Spec, Status: corev1.ResourceQuotaStatus{Used: fields.Status.Used},
	}, err
}

func decodeNode(object []byte) (*corev1.Node, error) {
	var fields struct {
		Metadata kube.Metadata `json:"metadata"`
		Spec     struct {
			Taints        []corev1.Taint `json:"taints"`
			Unschedulable bool           `json:"unschedulable"`
		} `json:"spec"`
		Status struct {
			Allocatable corev1.ResourceList `json:"allocatable"`
		} `json:"status"`
	}
	err := json.Unmarshal(object, &fields, pod.DecodeOptions())
	if fields.Spec.Unschedulable {
		fields.Spec.Taints = append(fields.Spec.Taints, corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule})
	}
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: fields.Metadata.Name, Labels: fields.Metadata.Labels},
		Spec:       corev1.NodeSpec{Taints: fields.Spec.Taints}, Status: corev1.NodeStatus{Allocatable: fields.Status.Allocatable},
	}, err
}

// decodePod keeps what quotas and the scheduler count.
func decodePod(object []byte) (*corev1.Pod, error) {
	type container struct {
		Resources     corev1.ResourceRequirements    `json:"resources"`
		RestartPolicy *corev1.ContainerRestartPolicy `json:"restartPolicy"`
	}
	var fields struct {
		Metadata kube.Metadata `json:"metadata"`
		Spec     struct {
			NodeName       string                       `json:"nodeName"`
			PriorityClass  string                       `json:"priorityClassName"`
			Deadline       *int64                       `json:"activeDeadlineSeconds"`
			Overhead       corev1.ResourceList          `json:"overhead"`
			Resources      *corev1.ResourceRequirements `json:"resources"`
			Containers     []container                  `json:"containers"`
			InitContainers []container                  `json:"initContainers"`
		} `json:"spec"`
	}
	err := json.Unmarshal(object, &fields, pod.DecodeOptions())
	expand := func(list []container) (all []corev1.Container) {
		for _, c := range list {
			all = append(all, corev1.Container{Resources: c.Resources, RestartPolicy: c.RestartPolicy})
		}
		return all
	}
	spec := fields.Spec
	return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Labels: fields.Metadata.Labels}, Spec: corev1.PodSpec{
		NodeName: spec.NodeName, PriorityClassName: spec.PriorityClass, ActiveDeadlineSeconds: spec.Deadline, Overhead: spec.Overhead,
		Resources: spec.Resources, Containers: expand(spec.Containers), InitContainers: expand(spec.InitContainers),
	}}, err
}

// withNamed is a copy of a list that is sorted by name, with an object added or replaced.
func withNamed[T metav1.Object](list []T, object T) []T {
	rest := withoutNamed(list, object.GetName())
	at, _ := slices.BinarySearchFunc(rest, object.GetName(), func(o T, name string) int { return strings.Compare(o.GetName(), name) })
	return slices.Insert(rest, at, object)
}

func withoutNamed[T metav1.Object](list []T, name string) []T {
	return slices.DeleteFunc(slices.Clone(list), func(o T) bool { return o.GetName() == name })
}
