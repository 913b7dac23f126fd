package fleet

import (
	"bytes"

	"github.com/flink-guard/flink-guard/internal/evidence/kube"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

func asNamespace(m kube.Metadata) workload.Namespace {
	return workload.Namespace{Labels: m.Labels, Terminating: !m.DeletionTimestamp.IsZero()}
}

func decodeNamespace(object []byte) (workload.Namespace, error) {
	m, err := kube.DecodeMetadata(object)
	return asNamespace(m), err
}

func decodeSummary(object []byte) (*api.Resource, error) {
	r, err := api.Decode(object)
	if err != nil {
		return nil, err
	}
	return r.Summary(), nil
}

// decodeWhole returns a full resource that owns its bytes.
func decodeWhole(object []byte) (*api.Resource, error) { return api.Decode(bytes.Clone(object)) }

func flinkCollection(kind api.Kind, namespace string) kube.Collection {
	return kube.Collection{GroupVersionResource: kind.Resource(), Namespace: namespace}
}

var namespaceCollection = kube.Core("namespaces", "", "")
