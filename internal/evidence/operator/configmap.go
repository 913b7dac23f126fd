// Package operator finds a cluster's Flink operators: which are real, and what their defaults are.
// It may import internal/evidence/kube, pkg/policy and the packages below it.
package operator

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/flink-guard/flink-guard/internal/evidence/kube"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/release"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/policy"
)

// DefaultConfigMap is what the operator's chart calls its ConfigMap.
const DefaultConfigMap = "flink-operator-config"

// ConfigMap holds an operator's default configuration.
type ConfigMap struct {
	Namespace, Name string
	Labels          map[string]string
	Data            map[string]string
	// Trusted is Maybe if it could not be found out. It is set only for one that was read from a cluster.
	Trusted truth.Value

	resourceVersion string
}

func (c *ConfigMap) String() string { return c.Namespace + "/" + c.Name }

// Version is the operator's release, if its chart put that in a label.
func (c *ConfigMap) Version() release.Version {
	// A vendor's chart may carry the vendor's own release number, which says nothing here.
	if version, ok := release.Parse(c.Labels["app.kubernetes.io/version"]); ok && version.Major == 1 {
		return version
	}
	return release.Version{}
}

// From combines the policy's operator section with a ConfigMap, which may be nil.
func From(settings policy.Operator, configMap *ConfigMap) *config.Operator {
	if configMap == nil && !settings.Version.Known() {
		return nil
	}
	if configMap == nil {
		return config.NewOperator(settings.Version, nil, "")
	}
	return config.NewOperator(cmp.Or(settings.Version, configMap.Version()), configMap.Data, settings.ConfigKey)
}

// ByNamespace gives each namespace's operator, going by the ConfigMaps that were found in a cluster.
func ByNamespace(settings policy.Operator, found []*ConfigMap) func(namespace string) *config.Operator {
	byTrust := map[truth.Value][]*config.Operator{}
	for _, configMap := range found {
		switch {
		case configMap.Trusted == truth.No:
		case configMap.resourceVersion == unread:
			byTrust[configMap.Trusted] = append(byTrust[configMap.Trusted], config.UnknownOperator(settings.Version))
		default:
			byTrust[configMap.Trusted] = append(byTrust[configMap.Trusted], From(settings, configMap))
		}
	}
	if len(byTrust) > 0 {
		return config.NewOperators(byTrust[truth.Yes], byTrust[truth.Maybe]).For
	}
	only := From(settings, nil)
	if settings.ConfigMap != "" { // The policy names one, and it is missing.
		only = config.UnknownOperator(settings.Version)
	}
	return func(string) *config.Operator { return only }
}

// unread is the resource version of a ConfigMap that exists but could not be read.
const unread = "unread"

// ConfigMaps lists the ConfigMaps that could be an operator's, and says which are trusted.
func ConfigMaps(ctx context.Context, c *kube.Client, settings policy.Operator, trust Trust) ([]*ConfigMap, error) {
	found, err := listConfigMaps(ctx, c, Collection(settings))
	// A caller who may not look in every namespace may still be able to look where the operators are.
	if named := trust.namespaces(); apierrors.IsForbidden(err) && settings.ConfigMap == "" && len(named) > 0 {
		for _, namespace := range named {
			var there []*ConfigMap
			if there, err = listConfigMaps(ctx, c, kube.Core("configmaps", namespace, DefaultConfigMap)); err != nil {
				break
			}
			found = append(found, there...)
		}
	}
	if err != nil {
		return nil, err
	}
	for _, configMap := range found {
		configMap.Trusted = trustsConfigMap(ctx, c, settings, trust, configMap.Namespace)
	}
	return found, nil
}

func listConfigMaps(ctx context.Context, c *kube.Client, from kube.Collection) (found []*ConfigMap, err error) {
	var unreadable error
	_, err = c.List(ctx, from, func(object []byte) {
		if configMap, err := decodeConfigMap(object); err != nil {
			unreadable = err
		} else {
			found = append(found, configMap)
		}
	})
	return found, cmp.Or(err, unreadable)
}

// Collection is the ConfigMaps that could be an operator's.
func Collection(settings policy.Operator) kube.Collection {
	namespace, name, _ := strings.Cut(settings.ConfigMap, "/")
	return kube.Core("configmaps", namespace, cmp.Or(name, DefaultConfigMap))
}

func getConfigMap(ctx context.Context, c *kube.Client, namespace, name string) (*ConfigMap, error) {
	object, err := c.Get(ctx, kube.Core("configmaps", namespace, ""), name)
	if err != nil {
		return nil, err
	}
	return decodeConfigMap(object)
}

func decodeConfigMap(object []byte) (*ConfigMap, error) {
	var decoded struct {
		Metadata kube.Metadata     `json:"metadata"`
		Data     map[string]string `json:"data"`
	}
	if err := json.Unmarshal(object, &decoded, api.DecodeOptions); err != nil {
		return nil, err
	}
	maps.DeleteFunc(decoded.Data, func(key, _ string) bool { return !slices.Contains(policy.ConfigKeys, key) })
	m := decoded.Metadata
	return &ConfigMap{Namespace: m.Namespace, Name: m.Name, Labels: m.Labels, Data: decoded.Data, resourceVersion: m.ResourceVersion}, nil
}
