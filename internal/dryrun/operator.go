package dryrun

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/internal/evidence/operator"
	"github.com/flink-guard/flink-guard/internal/manifest"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/policy"
)

// ReadOperator takes the operator's defaults from its ConfigMap's manifest, or from a bare config.yaml or
// flink-conf.yaml.
func ReadOperator(files []*manifest.File, settings policy.Operator) (*config.Operator, error) {
	if len(files) != 1 {
		return nil, errors.New("the operator's configuration must be one file, not a folder")
	}
	file := files[0]
	manifests := slices.ContainsFunc(file.Documents, func(doc *manifest.Document) bool { return doc.Kind != "" })
	// Flink reads a flink-conf.yaml line by line, so it need not be YAML.
	flat := !manifests && strings.Contains(filepath.Base(file.Name), "flink-conf") && file.Text() != "" && !strings.Contains(file.Text(), "apiVersion")
	if len(file.Errors) > 0 && !flat {
		return nil, file.Errors[0]
	}
	if manifests {
		configMap, err := operatorConfigMapIn(file, settings)
		if err != nil {
			return nil, err
		}
		return operator.From(settings, configMap), nil
	}

	for _, doc := range file.Documents {
		if doc.Locate(api.Field{Path: "defaultConfiguration"}).Exact {
			return nil, doc.Errorf("these are the values of the operator's chart; give the ConfigMap that helm template makes of them")
		}
	}
	if settings.ConfigKey = config.YAMLConfigKey; flat {
		settings.ConfigKey = config.FlatConfigKey
	}
	return operator.From(settings, &operator.ConfigMap{Data: map[string]string{settings.ConfigKey: file.Text()}}), nil
}

// operatorConfigMapIn prefers the ConfigMap with the operator's name, but takes any that has its entries.
func operatorConfigMapIn(file *manifest.File, settings policy.Operator) (*operator.ConfigMap, error) {
	var found *manifest.Document
	for _, doc := range file.Documents {
		configured := slices.ContainsFunc(policy.ConfigKeys, func(key string) bool { return doc.Locate(api.Field{Path: "data", Key: key}).Exact })
		if doc.Kind == "ConfigMap" && configured && (found == nil || isOperatorConfigMap(doc, settings)) {
			found = doc
		}
	}
	if found == nil {
		return nil, &manifest.Error{File: file.Name, Err: errors.New("no ConfigMap here has a flink-conf.yaml or a config.yaml")}
	}
	return decodeCore(found)
}

func isOperatorConfigMap(doc *manifest.Document, settings policy.Operator) bool {
	namespace, name, _ := strings.Cut(settings.ConfigMap, "/")
	return doc.APIVersion == "v1" && doc.Kind == "ConfigMap" && doc.Metadata("name") == cmp.Or(name, operator.DefaultConfigMap) &&
		(namespace == "" || cmp.Or(doc.Metadata("namespace"), namespace) == namespace)
}
