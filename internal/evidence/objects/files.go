package objects

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/go-json-experiment/json"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/namespace"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
)

// Files are the objects among some files that bear on Flink's pods. They cannot prove that one
// is absent. Once all have been added, it is safe for concurrent use.
type Files struct {
	objects map[namespace.Ref]namespace.Object
	// byName and byNamespace find the objects that a misplaced or misspelt reference may mean.
	byName, byNamespace map[namespace.Ref][]namespace.Ref
	// promised are the Secrets that a controller will make or fill from another object in the files.
	promised map[namespace.Ref]bool
	ranges   map[string][]*corev1.LimitRange
	quotas   map[string][]*corev1.ResourceQuota
	rbac     rbac
	// relabelled has the namespaces whose Namespace object is in the files.
	relabelled  map[string]bool
	hasPolicies bool
	// runFlink has the namespaces that the files put a Flink resource in.
	runFlink map[string]bool
}

// NewFiles returns an empty set.
func NewFiles() *Files {
	return &Files{
		objects: map[namespace.Ref]namespace.Object{}, promised: map[namespace.Ref]bool{}, relabelled: map[string]bool{}, runFlink: map[string]bool{},
		byName: map[namespace.Ref][]namespace.Ref{}, byNamespace: map[namespace.Ref][]namespace.Ref{},
		ranges: map[string][]*corev1.LimitRange{}, quotas: map[string][]*corev1.ResourceQuota{},
		rbac: rbac{roles: map[namespace.Ref]role{}, bindings: map[string]map[string]binding{}},
	}
}

var coreKinds = []string{namespace.ServiceAccount, namespace.Claim, namespace.Secret, namespace.ConfigMap, "LimitRange", "ResourceQuota", "Namespace"}

// BearsOnPods reports whether Add has a use for an object.
func BearsOnPods(apiVersion, kind string) bool {
	return (apiVersion == "v1" && slices.Contains(coreKinds, kind)) || isRBAC(apiVersion) || makesSecret(apiVersion, kind) || isPolicy(apiVersion)
}

func isRBAC(apiVersion string) bool { return strings.HasPrefix(apiVersion, rbacv1.GroupName+"/") }

// makesSecret knows ExternalSecret, SealedSecret, Certificate and their like.
func makesSecret(apiVersion, kind string) bool {
	return apiVersion != "v1" && (strings.HasSuffix(kind, "Secret") || kind == "Certificate")
}

func isPolicy(apiVersion string) bool {
	return strings.HasPrefix(apiVersion, "admissionregistration.k8s.io/") || strings.Contains(apiVersion, "kyverno.io/") || strings.Contains(apiVersion, "gatekeeper.sh/")
}

// Add reads an object. One without a namespace is put in the given one, and a later one replaces
// an earlier one of the same name. The error quotes no value.
func (f *Files) Add(object []byte, defaultNamespace string) error {
	var header struct {
		APIVersion string `json:"apiVersion"`
		Kind       string `json:"kind"`
		Metadata   struct {
			Name      api.Scalar `json:"name"`
			Namespace api.Scalar `json:"namespace"`
		} `json:"metadata"`
	}
	err := json.Unmarshal(object, &header, api.DecodeOptions)
	ref := namespace.Ref{Kind: header.Kind, Namespace: cmp.Or(header.Metadata.Namespace.Text, defaultNamespace), Name: header.Metadata.Name.Text}
	switch {
	case err != nil:
	case isPolicy(header.APIVersion):
		f.hasPolicies = true
	case makesSecret(header.APIVersion, header.Kind):
		f.promise(ref, object)
	case isRBAC(header.APIVersion):
		err = f.rbac.add(ref, object)
	case ref.Kind == "Namespace":
		f.relabelled[ref.Name] = true
	case ref.Kind == "LimitRange":
		err = addNamed(f.ranges, ref, object, decodeLimitRange)
	case ref.Kind == "ResourceQuota":
		err = addNamed(f.quotas, ref, object, decodeQuota)
	default:
		err = f.addObject(ref, object)
	}
	if err == nil || api.HasPlaceholder(string(object)) { // it cannot be read until it is rendered
		return nil
	}
	at := "a field"
	if mistyped, ok := errors.AsType[*json.SemanticError](err); ok && mistyped.JSONPointer != "" {
		at = redact.Plain(strings.ReplaceAll(string(mistyped.JSONPointer[1:]), "/", "."))
	}
	return fmt.Errorf("%s of this %s has a value that Kubernetes does not take", at, redact.Plain(header.Kind))
}

func (f *Files) addObject(ref namespace.Ref, object []byte) error {
	found, err := decodeObject(object)
	if err != nil {
		return err
	}
	if _, repeated := f.objects[ref]; !repeated {
		name, home := namespace.Ref{Kind: ref.Kind, Name: ref.Name}, namespace.Ref{Kind: ref.Kind, Namespace: ref.Namespace}
		f.byName[name], f.byNamespace[home] = append(f.byName[name], ref), append(f.byNamespace[home], ref)
	}
	f.objects[ref] = found
	return nil
}

func addNamed[T metav1.Object](to map[string][]T, ref namespace.Ref, object []byte, decode func([]byte) (T, error)) error {
	decoded, err := decode(object)
	if err == nil {
		to[ref.Namespace] = withNamed(to[ref.Namespace], decoded)
	}
	return err
}

func (f *Files) promise(ref namespace.Ref, object []byte) {
	type named struct {
		Name string `json:"name"`
	}
	var maker struct {
		Spec struct {
			SecretName  string `json:"secretName"`
			Target      named  `json:"target"`
			Destination named  `json:"destination"`
		} `json:"spec"`
	}
	_ = json.Unmarshal(object, &maker, api.DecodeOptions) // another controller's fields may have other types
	ref.Kind, ref.Name = namespace.Secret, cmp.Or(maker.Spec.SecretName, maker.Spec.Target.Name, maker.Spec.Destination.Name, ref.Name)
	f.promised[ref] = true
}

// AddFlinkNamespace notes that the files put a Flink resource in a namespace.
func (f *Files) AddFlinkNamespace(name string) { f.runFlink[name] = true }

// Object finds an account or a claim.
func (f *Files) Object(_ context.Context, ref namespace.Ref) (namespace.Object, error) {
	if found, ok := f.objects[ref]; ok && !f.promised[ref] {
		return found, nil
	}
	return namespace.Object{}, lookup.ErrUnknown
}

// Data finds a Secret or a ConfigMap.
func (f *Files) Data(ctx context.Context, ref namespace.Ref) (namespace.Object, error) {
	return f.Object(ctx, ref)
}

// Similar finds the object that a reference may mean.
func (f *Files) Similar(_ context.Context, ref namespace.Ref) (namespace.Ref, error) {
	if f.promised[ref] {
		return namespace.Ref{}, lookup.ErrUnknown
	}
	neighbours := f.byNamespace[namespace.Ref{Kind: ref.Kind, Namespace: ref.Namespace}]
	const mostCompared = 500 // keeps the time for many resources among many objects linear
	for _, other := range neighbours[:min(len(neighbours), mostCompared)] {
		if nearNames(ref.Name, other.Name) {
			return other, nil
		}
	}
	// That a few teams keep their own account in Git says nothing of the others. If most do, one that does not has forgotten it.
	namesakes := f.byName[namespace.Ref{Kind: ref.Kind, Name: ref.Name}]
	usual := 2*len(namesakes) >= len(f.runFlink)
	for _, other := range namesakes[:min(len(namesakes), mostCompared)] {
		if other != ref && !api.HasPlaceholder(other.Namespace) && (usual || !f.runFlink[other.Namespace]) {
			return other, nil
		}
	}
	return namespace.Ref{}, lookup.ErrUnknown
}

// nearNames reports whether two names differ by a slip in one word. Names that differ in a number
// or a short word, as kafka-eu and kafka-us do, are meant to.
func nearNames(a, b string) bool {
	if a == b || max(len(a), len(b))-min(len(a), len(b)) > 1 {
		return false
	}
	words := func(name string) []string {
		return strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '.' || r == '_' })
	}
	x, y := words(a), words(b)
	if strings.EqualFold(strings.Join(x, ""), strings.Join(y, "")) {
		return true
	}
	if len(x) != len(y) {
		return false
	}
	slips := 0
	for i := range x {
		if x[i] == y[i] {
			continue
		}
		distance := levenshtein.ComputeDistance(x[i], y[i])
		swapped := distance == 2 && slices.Equal(slices.Sorted(slices.Values([]byte(x[i]))), slices.Sorted(slices.Values([]byte(y[i]))))
		if slips++; max(len(x[i]), len(y[i])) < 5 || strings.ContainsAny(x[i]+y[i], "0123456789") || (distance > 1 && !swapped) {
			return false
		}
	}
	return slips == 1
}

// Limits gives those in the files. The cluster may have more.
func (f *Files) Limits(_ context.Context, name string) (namespace.Limits, error) {
	return namespace.Limits{Ranges: f.ranges[name], Quotas: f.quotas[name]}, nil
}

// Lacks answers only for an account that the files define or bind, and only if they have all its roles.
func (f *Files) Lacks(_ context.Context, need namespace.Need) (namespace.Lack, error) {
	bound := f.rbac.boundTo(need, nil)
	granted, complete := grants(need, bound, func(ref namespace.Ref) (role, bool) { r, ok := f.rbac.roles[ref]; return r, ok })
	_, defined := f.objects[accountOf(need)]
	// An account that is defined elsewhere is likely bound there too, and the files only add to that.
	if !complete || !defined {
		return namespace.Lack{}, lookup.ErrUnknown
	}
	return namespace.Lack{Rights: need.Rights &^ granted, Unbound: len(bound) == 0}, nil
}

func accountOf(need namespace.Need) namespace.Ref {
	return namespace.Ref{Kind: namespace.ServiceAccount, Namespace: need.Namespace, Name: need.Account}
}
