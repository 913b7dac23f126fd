package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/flink-guard/flink-guard/internal/evidence/kube"
	"github.com/flink-guard/flink-guard/internal/evidence/operator"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/policy"
)

// LoadOptions says what Load reads.
type LoadOptions struct {
	Namespaces []string   // nil for all
	Kinds      []api.Kind // nil for all
	Operator   policy.Operator
	Progress   func(loaded int) // called after each resource; may be nil
}

// Loaded is a cluster's Flink resources at one moment.
type Loaded struct {
	Index      *Index
	Resources  []*api.Resource       // whole, ordered by namespace, name and kind
	ConfigMaps []*operator.ConfigMap // those that have the operator's name, trusted or not
	Absent     []api.Kind            // kinds whose CRD is not installed
	Unreadable []error               // Flink resources that are left out
	Gaps       []error               // surroundings that are left out, each with its consequence

	operator policy.Operator
}

// Load reads a cluster once, page by page. It fails if the API server does; what the user
// may not read is noted in the result.
func Load(ctx context.Context, c *kube.Client, options LoadOptions) (*Loaded, error) {
	l := &loader{client: c, options: options, fleet: &Loaded{Index: NewIndex()}, refused: map[scope]error{}}
	l.fleet.Index.gap = func(s scope) error { return cmp.Or(l.refused[s], l.refused[scope{kind: s.kind}]) }
	if err := l.loadOperator(ctx); err != nil {
		return nil, err
	}
	if options.Namespaces == nil {
		options.Namespaces = []string{""}
	}
	if options.Kinds == nil {
		options.Kinds = api.Kinds
	}
	for _, namespace := range slices.Compact(slices.Sorted(slices.Values(options.Namespaces))) {
		if err := l.loadNamespaces(ctx, namespace); err != nil {
			return nil, err
		}
		for _, kind := range options.Kinds {
			if err := l.loadResources(ctx, scope{kind, namespace}); err != nil {
				return nil, err
			}
		}
	}
	slices.SortFunc(l.fleet.Resources, func(a, b *api.Resource) int {
		x, y := a.Ref(), b.Ref()
		return cmp.Or(cmp.Compare(x.Namespace, y.Namespace), cmp.Compare(x.Name, y.Name), cmp.Compare(x.Kind, y.Kind))
	})
	return l.fleet, nil
}

type loader struct {
	client  *kube.Client
	options LoadOptions
	fleet   *Loaded
	refused map[scope]error
}

// loadOperator trusts what the installed webhook trusts, unless the caller's policy names a ConfigMap.
func (l *loader) loadOperator(ctx context.Context) error {
	settings, installed := l.options.Operator, operator.ReadInstalled(ctx, l.client)
	settings.ConfigMap, settings.ConfigKey = cmp.Or(settings.ConfigMap, installed.ConfigMap), cmp.Or(settings.ConfigKey, installed.ConfigKey)
	found, err := operator.ConfigMaps(ctx, l.client, settings, installed.Trust)
	switch {
	case err != nil && !apierrors.IsForbidden(err):
		return err
	case len(found) == 0 && settings.ConfigMap != "":
		l.gap("the operator's defaults are unknown", cmp.Or(err, fmt.Errorf("there is no ConfigMap %s", settings.ConfigMap)))
	case err != nil:
		l.gap("assuming that the operator has no defaults", err)
	}
	for _, configMap := range found {
		switch configMap.Trusted {
		case truth.No:
			l.gap("ignoring ConfigMap "+configMap.String(), errors.New(
				"no trusted operator runs in its namespace; if it is an operator's, set operator.namespace in the chart or operator.configMap in the policy"))
		case truth.Maybe:
			l.gap("what ConfigMap "+configMap.String()+" sets is unknown", errors.New(
				"you may not ask whether it is a real operator's; if it is, set operator.configMap in the policy"))
		case truth.Yes:
		}
	}
	l.fleet.ConfigMaps, l.fleet.operator = found, settings
	l.fleet.Index.SetOperators(operator.ByNamespace(settings, found))
	return nil
}

// ApplyConfigMap makes the fleet's operators what they will be once a ConfigMap from a file is applied.
// It reports false, and changes nothing, if the cluster has a trusted operator and this is not its ConfigMap.
func (f *Loaded) ApplyConfigMap(configMap operator.ConfigMap) bool {
	counted := slices.DeleteFunc(slices.Clone(f.ConfigMaps), func(c *operator.ConfigMap) bool { return c.Trusted == truth.No })
	configMap.Trusted = truth.Yes
	switch at := slices.IndexFunc(counted, func(c *operator.ConfigMap) bool { return c.Namespace == configMap.Namespace }); {
	case at >= 0:
		counted[at] = &configMap
	case slices.ContainsFunc(counted, func(c *operator.ConfigMap) bool { return c.Trusted == truth.Yes }):
		return false
	default: // The commit installs the first operator.
		counted = append(counted, &configMap)
	}
	f.Index.SetOperators(operator.ByNamespace(f.operator, counted))
	return true
}

// loadNamespaces reads one namespace, or all if the name is empty.
func (l *loader) loadNamespaces(ctx context.Context, name string) error {
	keep := func(object []byte) {
		if m, err := kube.DecodeMetadata(object); err == nil {
			l.fleet.Index.SetNamespace(m.Name, asNamespace(m))
		}
	}
	var err error
	if name == "" {
		_, err = l.client.List(ctx, namespaceCollection, keep)
	} else {
		// A tenant may usually get its own namespace, but not list it.
		var object []byte
		if object, err = l.client.Get(ctx, namespaceCollection, name); err == nil {
			keep(object)
		}
	}
	if apierrors.IsForbidden(err) || apierrors.IsNotFound(err) {
		l.gap("namespace labels are unknown", err)
		return nil
	}
	return err
}

func (l *loader) loadResources(ctx context.Context, s scope) error {
	fleet, complete := l.fleet, true
	_, err := l.client.List(ctx, flinkCollection(s.kind, s.namespace), func(object []byte) {
		r, err := decodeWhole(object)
		if err != nil {
			m, _ := kube.DecodeMetadata(object) // Only to name it.
			fleet.Unreadable = append(fleet.Unreadable, fmt.Errorf("%s %s/%s: %w", s.kind, m.Namespace, m.Name, err))
			complete = false
			return
		}
		fleet.Index.Put(r)
		fleet.Resources = append(fleet.Resources, r)
		if l.options.Progress != nil {
			l.options.Progress(len(fleet.Resources))
		}
	})
	switch {
	case apierrors.IsForbidden(err):
		fleet.Unreadable, l.refused[s] = append(fleet.Unreadable, err), kube.ForTenants(err)
		return nil
	case apierrors.IsNotFound(err):
		if !slices.Contains(fleet.Absent, s.kind) {
			fleet.Absent = append(fleet.Absent, s.kind)
		}
	case err != nil:
		return err
	}
	if complete {
		fleet.Index.setComplete(s)
	}
	return nil
}

func (l *loader) gap(consequence string, cause error) {
	l.fleet.Gaps = append(l.fleet.Gaps, fmt.Errorf("%s: %w", consequence, cause))
}
