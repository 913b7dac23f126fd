package api

import (
	"bytes"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// PodTemplate is a podTemplate field. Templates are large, so package pod decodes them only when asked.
type PodTemplate struct{ source span }

// UnmarshalJSONFrom only notes where the template is.
func (t *PodTemplate) UnmarshalJSONFrom(dec *jsontext.Decoder) error { return t.source.skip(dec) }

// JSON is the template as it was written, or nil. A summary has only its mounts, its requests and the types of its volumes.
func (t PodTemplate) JSON() []byte { return t.source.json }

// Given reports whether the field is there and not null.
func (t PodTemplate) Given() bool { return t.JSON() != nil }

// Same reports whether two templates are written alike.
func (t PodTemplate) Same(other PodTemplate) bool { return bytes.Equal(t.JSON(), other.JSON()) }

func (t PodTemplate) summary() PodTemplate {
	var template struct {
		Spec struct {
			Resources      jsontext.Value `json:"resources,omitempty"`
			Overhead       jsontext.Value `json:"overhead,omitempty"`
			InitContainers []struct {
				Name          string         `json:"name,omitempty"`
				RestartPolicy string         `json:"restartPolicy,omitempty"`
				Resources     jsontext.Value `json:"resources,omitempty"`
			} `json:"initContainers,omitempty"`
			Containers []struct {
				Name         string         `json:"name,omitempty"`
				Resources    jsontext.Value `json:"resources,omitempty"`
				VolumeMounts []struct {
					Name      string `json:"name,omitempty"`
					MountPath string `json:"mountPath,omitempty"`
					SubPath   string `json:"subPath,omitempty"`
				} `json:"volumeMounts,omitempty"`
			} `json:"containers,omitempty"`
			Volumes []struct {
				Name  string `json:"name,omitempty"`
				Claim *struct {
					Name string `json:"claimName,omitempty"`
				} `json:"persistentVolumeClaim,omitzero"`
				Others map[string]*struct{} `json:",embed"` //nolint:staticcheck // It knows only encoding/json's options.
			} `json:"volumes,omitempty"`
		} `json:"spec"`
	}
	if t.JSON() == nil {
		return t
	}
	if json.Unmarshal(t.JSON(), &template, DecodeOptions) != nil {
		return PodTemplate{source: span{json: []byte("[]")}} // as unreadable as the original
	}
	summary, _ := json.Marshal(template, DecodeOptions) // what was decoded can be encoded
	return PodTemplate{source: span{json: summary}}
}
