package kube

import (
	"time"

	"github.com/go-json-experiment/json"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
)

// Metadata is the part of any object's metadata that is read.
type Metadata struct {
	Namespace         string            `json:"namespace"`
	Name              string            `json:"name"`
	ResourceVersion   string            `json:"resourceVersion"`
	Labels            map[string]string `json:"labels"`
	DeletionTimestamp time.Time         `json:"deletionTimestamp"`
}

// DecodeMetadata reads the metadata of any object.
func DecodeMetadata(object []byte) (Metadata, error) {
	header, err := Decode[struct {
		Metadata Metadata `json:"metadata"`
	}](object)
	return header.Metadata, err
}

// Decode reads an object as a T.
func Decode[T any](object []byte) (decoded T, err error) {
	err = json.Unmarshal(object, &decoded, api.DecodeOptions)
	return decoded, err
}
