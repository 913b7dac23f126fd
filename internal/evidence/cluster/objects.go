package cluster

import (
	"time"

	"github.com/go-json-experiment/json"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// metadata is the part of any object's metadata that this package reads.
type metadata struct {
	Namespace         string            `json:"namespace"`
	Name              string            `json:"name"`
	ResourceVersion   string            `json:"resourceVersion"`
	Labels            map[string]string `json:"labels"`
	DeletionTimestamp time.Time         `json:"deletionTimestamp"`
}

func decodeMetadata(object []byte) (metadata, error) {
	header, err := decodeAs[struct {
		Metadata metadata `json:"metadata"`
	}](object)
	return header.Metadata, err
}

func (m metadata) asNamespace() workload.Namespace {
	return workload.Namespace{Labels: m.Labels, Terminating: !m.DeletionTimestamp.IsZero()}
}

func decodeNamespace(object []byte) (workload.Namespace, error) {
	m, err := decodeMetadata(object)
	return m.asNamespace(), err
}

func decodeSummary(object []byte) (*api.Resource, error) {
	r, err := api.Decode(object)
	if err != nil {
		return nil, err
	}
	return r.Summary(), nil
}

func decodeAs[T any](object []byte) (decoded T, err error) {
	err = json.Unmarshal(object, &decoded, api.DecodeOptions)
	return decoded, err
}
