package api

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// RecordedSpec is a spec that the operator keeps as JSON within a string. It is as
// large as the spec and not always needed, so it is decoded on first use.
type RecordedSpec struct {
	source span
	// summary stands in for the source in a Summary.
	summary *Recorded
}

// Recorded is a RecordedSpec, decoded. The upgrade mode of its job says how the job was last stopped,
// and its state is suspended in the middle of an upgrade. Neither is what the user asked for.
type Recorded struct {
	Spec     *Spec `json:"spec"`
	Metadata struct {
		FirstDeployment bool `json:"firstDeployment"`
	} `json:"resource_metadata"`
}

// UnmarshalJSONFrom only notes where the spec is.
func (r *RecordedSpec) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	return r.source.skip(dec)
}

// Exists reports whether the operator has recorded a spec.
func (r RecordedSpec) Exists() bool { return r.summary != nil || len(r.source.json) > len(`""`) }

// Decode gives no Spec if there is none, or none that can be read.
func (r RecordedSpec) Decode() (recorded Recorded) {
	if r.source.json == nil {
		return valueOr(r.summary)
	}
	text, err := jsontext.AppendUnquote(nil, r.source.json)
	if err != nil || json.Unmarshal(text, &recorded, DecodeOptions) != nil {
		return Recorded{}
	}
	recorded.Spec.attach(text)
	return recorded
}
