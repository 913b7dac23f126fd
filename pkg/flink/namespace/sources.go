// Package namespace works out whether the other objects in a cluster let Flink's pods start: the account
// and its rights, limit ranges, quotas, Pod Security, what the pods refer to, and the nodes.
// It does no I/O. It may import pod and the packages below it.
package namespace

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
)

// The kinds that a Ref can name.
const (
	ServiceAccount = "ServiceAccount"
	Claim          = "PersistentVolumeClaim"
	Secret         = "Secret"
	ConfigMap      = "ConfigMap"
)

// Ref names an object.
type Ref struct{ Kind, Namespace, Name string }

func (r Ref) String() string { return r.Kind + " " + redact.Quote(r.Name) }

// Object is all that is asked of an account, a claim, a Secret or a ConfigMap. It holds no values.
type Object struct {
	// Keys are those of a Secret or ConfigMap, in order.
	Keys []string
	// NoToken is true for an account that does not mount its token by default.
	NoToken     bool
	AccessModes []corev1.PersistentVolumeAccessMode
}

// Objects knows the objects in a namespace that every front end may read.
type Objects interface {
	// Object finds an account or a claim.
	Object(ctx context.Context, ref Ref) (Object, error)
	// Similar finds an object of the same name in another namespace, or of a near name in the same one.
	// It is for files, which cannot prove that an object is absent.
	Similar(ctx context.Context, ref Ref) (Ref, error)
	Limits(ctx context.Context, namespace string) (Limits, error)
	// Lacks says what an account may not do.
	Lacks(ctx context.Context, need Need) (Lack, error)
}

// Secrets finds Secrets and ConfigMaps. The webhook has no such source.
type Secrets interface {
	Data(ctx context.Context, ref Ref) (Object, error)
}

// Limits are a namespace's LimitRanges and ResourceQuotas, in order of name. Callers must not change them.
type Limits struct {
	Ranges []*corev1.LimitRange
	Quotas []*corev1.ResourceQuota
	// AllRanges is false if the namespace may have other LimitRanges.
	AllRanges bool
	// Commit is nil unless files show what else is applied to the namespace.
	Commit *Commit
}

// Need is the rights that a cluster's pods need of their account.
type Need struct {
	Namespace, Account, Cluster string
	Rights                      RightSet
}

// Lack is the part of a Need that is not granted.
type Lack struct {
	Rights RightSet
	// Certain is true when the API server said so, and nothing in the files may change that.
	Certain bool
	// Unbound is true when the files define the account and bind it to no role.
	Unbound bool
}

// Node is a node, with only its labels, taints and allocatable resources.
type Node struct {
	*corev1.Node
	// Requested is the sum over its pods, with their number under "pods". It is nil if they cannot be listed.
	Requested corev1.ResourceList
}

// Nodes knows the cluster's nodes, and the pods on them.
type Nodes interface {
	Nodes(ctx context.Context, _ struct{}) ([]Node, error)
	// FlinkPods finds the Flink pods of a namespace, by the name of their cluster. It leaves out those
	// that have ended, and of the others keeps only resources, labels and scheduling fields.
	FlinkPods(ctx context.Context, namespace string) (map[string][]*corev1.Pod, error)
}

// Admission is how the API server answered a dry run.
type Admission struct {
	// Admitted is true if it would create the pod, and the files change none of the namespace's limits and labels.
	Admitted bool
	// Refusal is its reason, unless that is one which the other sources show too.
	Refusal string
	// Certain is false if the refusal is over an absent object, or the files hold admission policies.
	Certain bool
}

// DryRuns asks the API server about a pod without creating it.
type DryRuns interface {
	DryRun(ctx context.Context, p *pod.Pod) (Admission, error)
}

// Where a request has these sources.
const (
	ObjectSource = lookup.Source[Objects](lookup.Objects)
	SecretSource = lookup.Source[Secrets](lookup.Secrets)
	NodeSource   = lookup.Source[Nodes](lookup.Nodes)
	DryRunSource = lookup.Source[DryRuns](lookup.DryRuns)
)

// The questions.
var (
	AskObject  = lookup.Define(ObjectSource, Objects.Object, Ref.String)
	AskData    = lookup.Define(SecretSource, Secrets.Data, Ref.String)
	AskSimilar = lookup.Define(ObjectSource, Objects.Similar, Ref.String)
	AskLimits  = lookup.Define(ObjectSource, Objects.Limits, func(string) string { return "the namespace's LimitRanges and ResourceQuotas" })
	AskLacks   = lookup.Define(ObjectSource, Objects.Lacks, func(n Need) string { return "the rights of ServiceAccount " + redact.Quote(n.Account) })
	AskPods    = lookup.Define(NodeSource, Nodes.FlinkPods, func(string) string { return "the namespace's pods" })
	AskNodes   = lookup.Define(NodeSource, Nodes.Nodes, func(struct{}) string { return "the nodes" })
	AskDryRun  = lookup.Define(DryRunSource, DryRuns.DryRun, func(*pod.Pod) string { return "a dry run of the pods" })
)
