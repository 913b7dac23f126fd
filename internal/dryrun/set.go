package dryrun

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/flink-guard/flink-guard/internal/evidence/objects"
	"github.com/flink-guard/flink-guard/internal/evidence/operator"
	"github.com/flink-guard/flink-guard/internal/manifest"
	"github.com/flink-guard/flink-guard/internal/parallel"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/policy"
)

// Set is what matters to Flink in some files.
type Set struct {
	Items      []Item
	Unreadable []error
	// Unrendered is what may bring Flink resources that cannot be seen, such as a HelmRelease.
	Unrendered []error

	namespaces map[string]workload.Namespace
	configMap  *operator.ConfigMap // the operator's
	objects    *objects.Files
}

// Item is a Flink resource in a file. A live one has no Document.
type Item struct {
	Document *manifest.Document
	Resource *api.Resource
}

func (i Item) String() string {
	if i.Document == nil {
		return i.Resource.Ref().String()
	}
	return i.place() + ": " + i.Resource.Ref().String()
}

func (i Item) place() string {
	place := fmt.Sprintf("%s:%d", i.Document.File.Name, i.Document.Position().Line)
	if overlay := i.Document.Overlay(); overlay != "" {
		place += " (through " + overlay + ")"
	}
	return place
}

// Where says where a field is written: "line 12", "patch.yaml:7" or "the live spec".
func (i Item) Where(field api.Field) string {
	if i.Document == nil {
		return "the live spec"
	}
	at := i.Document.Locate(field)
	if at.File != i.Document.File.Name {
		return fmt.Sprintf("%s:%d", at.File, at.Line)
	}
	return fmt.Sprint("line ", at.Line)
}

// Read takes from files their Flink resources, and the objects that bear on those. It skips other kinds.
// A resource without a namespace is put in the given one.
func Read(files []*manifest.File, namespace string, operator policy.Operator) *Set {
	set := &Set{namespaces: map[string]workload.Namespace{}, objects: objects.NewFiles()}
	var documents []*manifest.Document
	for _, file := range files {
		for _, err := range file.Errors {
			set.Unreadable = append(set.Unreadable, err)
		}
		for _, part := range file.Unrendered {
			set.Unrendered = append(set.Unrendered, part)
		}
		for _, doc := range file.Objects() {
			if meantForFlink(doc) {
				documents = append(documents, doc)
			} else if rendersOthers(doc) {
				set.Unrendered = append(set.Unrendered, doc.Errorf("%s %s is rendered elsewhere", redact.Plain(doc.Kind), redact.Quote(doc.Metadata("name"))))
			} else if err := set.addSurrounding(doc, namespace, operator); err != nil {
				set.Unreadable = append(set.Unreadable, err)
			}
		}
	}

	type decoded struct {
		resource *api.Resource
		err      error
	}
	for i, result := range parallel.Map(documents, func(doc *manifest.Document) (d decoded) {
		d.resource, d.err = decode(doc, namespace)
		return d
	}) {
		if result.err != nil {
			set.Unreadable = append(set.Unreadable, documents[i].Errorf("%w", result.err))
		} else {
			set.Items = append(set.Items, Item{Document: documents[i], Resource: result.resource})
			set.objects.AddFlinkNamespace(result.resource.Metadata.Namespace)
		}
	}
	return set
}

// meantForFlink is generous, so that a slip in apiVersion or kind is reported and not skipped.
func meantForFlink(doc *manifest.Document) bool {
	group, _, _ := strings.Cut(doc.APIVersion, "/")
	ourKind := slices.ContainsFunc(api.Kinds, func(kind api.Kind) bool { return strings.EqualFold(string(kind), doc.Kind) })
	return group == api.Group || ourKind && (!strings.Contains(group, ".") || strings.Contains(group, "flink") || strings.Contains(group, "apache"))
}

// renderers are the kinds, by API group, that have a controller apply a chart or another folder.
var renderers = map[string][]string{
	"helm.toolkit.fluxcd.io": {"HelmRelease"}, "kustomize.toolkit.fluxcd.io": {"Kustomization"},
	"argoproj.io": {"Application", "ApplicationSet"}, "helm.cattle.io": {"HelmChart"},
}

func rendersOthers(doc *manifest.Document) bool {
	group, _, _ := strings.Cut(doc.APIVersion, "/")
	return slices.Contains(renderers[group], doc.Kind) || (doc.Kind != "" && doc.Embeds(api.APIVersion))
}

func decode(doc *manifest.Document, namespace string) (*api.Resource, error) {
	if !slices.Contains(api.Kinds, api.Kind(doc.Kind)) {
		return nil, fmt.Errorf("kind is %s, which is none of the Flink operator's: %s, %s, %s or %s",
			redact.Quote(doc.Kind), api.KindDeployment, api.KindSessionJob, api.KindSnapshot, api.KindBlueGreen)
	}
	if doc.APIVersion != api.APIVersion {
		return nil, fmt.Errorf("apiVersion is %s, but a %s needs %s", redact.Quote(doc.APIVersion), doc.Kind, api.APIVersion)
	}
	resource, err := api.DecodeManifest(doc.JSONIn(namespace))
	if err != nil {
		return nil, err
	}
	resource.Metadata.Namespace = cmp.Or(resource.Metadata.Namespace, namespace)
	return resource, nil
}

func (s *Set) addSurrounding(doc *manifest.Document, namespace string, operator policy.Operator) error {
	switch {
	case doc.APIVersion == "v1" && doc.Kind == "Namespace":
		object, err := decodeCore(doc)
		if err != nil {
			return err
		}
		labels := map[string]string{"kubernetes.io/metadata.name": doc.Metadata("name")} // the API server adds it
		maps.Copy(labels, object.Labels)
		s.namespaces[doc.Metadata("name")] = workload.Namespace{Labels: labels}
	case s.configMap == nil && isOperatorConfigMap(doc, operator):
		var err error
		if s.configMap, err = decodeCore(doc); err == nil {
			s.configMap.Namespace, s.configMap.Name = cmp.Or(doc.Metadata("namespace"), namespace), doc.Metadata("name")
		}
		return err
	}
	if objects.BearsOnPods(doc.APIVersion, doc.Kind) {
		if err := s.objects.Add(doc.JSON(), namespace); err != nil {
			return doc.Errorf("%w", err)
		}
	}
	return nil
}

// Repeats describes each resource that an earlier document has already defined.
func (s *Set) Repeats() []string {
	var repeats []string
	first := make(map[api.Ref]Item, len(s.Items))
	for _, item := range s.Items {
		ref := item.Resource.Ref()
		if earlier, seen := first[ref]; !seen {
			first[ref] = item
		} else if ref.Name != "" {
			repeats = append(repeats, fmt.Sprintf("%s is also defined at %s; each is judged, but other resources see only the last", item, earlier.place()))
		}
	}
	return repeats
}

// decodeCore reads the labels and data of a ConfigMap, or the labels of a Namespace.
func decodeCore(doc *manifest.Document) (*operator.ConfigMap, error) {
	var object struct {
		Metadata struct {
			Labels map[string]string `json:"labels"`
		} `json:"metadata"`
		Data map[string]string `json:"data"`
	}
	if json.Unmarshal(doc.JSON(), &object) != nil { // its error could quote a secret
		return nil, doc.Errorf("the labels and data of a %s must be strings; put numbers and booleans in quotes", doc.Kind)
	}
	return &operator.ConfigMap{Labels: object.Metadata.Labels, Data: object.Data}, nil
}
