package api

import (
	"maps"
	"reflect"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	corev1 "k8s.io/api/core/v1"
)

// podTemplateSchema is made from Kubernetes' own types, as the CRD's is, and only as deep as a manifest goes.
func podTemplateSchema() *outline {
	return &outline{kind: '{', expand: sync.OnceValue(func() *outline {
		template := structSchema(reflect.TypeFor[corev1.PodTemplateSpec]())
		for _, ofPod := range [...]string{"apiVersion", "kind", "status"} { // older CRDs had a whole Pod here
			template.fields[ofPod] = &outline{}
		}
		return template
	})}
}

func schemaOfType(t reflect.Type) *outline {
	if reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		return &outline{} // a quantity, a time, or a port's name or number
	}
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOfType(t.Elem())
	case reflect.Struct:
		return &outline{kind: '{', expand: sync.OnceValue(func() *outline { return structSchema(t) })}
	case reflect.Map:
		return &outline{kind: '{', items: schemaOfType(t.Elem())}
	case reflect.Slice:
		return &outline{kind: '[', items: schemaOfType(t.Elem())}
	case reflect.String:
		return &outline{kind: '"'}
	case reflect.Bool:
		return &outline{kind: 't'}
	default:
		return &outline{kind: '0', whole: true}
	}
}

func structSchema(t reflect.Type) *outline {
	all := fields{}
	for field := range t.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			all[name] = schemaOfType(field.Type)
		} else if field.Anonymous {
			maps.Copy(all, structSchema(field.Type).fields)
		}
	}
	return mapOf(all)
}
