package api

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/flink-guard/flink-guard/pkg/flink/redact"
)

// DecodeOptions skip checks that the API server has already made, and spare the decoder from
// remembering every name. Call Attach on a Resource that was decoded inside a larger document.
var DecodeOptions = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// Decode reads a resource that came from a cluster. The result aliases data.
func Decode(data []byte) (*Resource, error) {
	var r Resource
	if err := json.Unmarshal(data, &r, DecodeOptions); err != nil {
		return nil, describeDecodeError(err)
	}
	r.Attach(data)
	return &r, nil
}

// DecodeManifest reads a resource that came from a file. Its placeholders count
// as unknown values, and fields of the wrong type are left to SchemaFaults.
func DecodeManifest(data []byte) (*Resource, error) {
	var r Resource
	err := json.Unmarshal(data, &r, DecodeOptions)
	if mistyped := (*json.SemanticError)(nil); errors.As(err, &mistyped) {
		r = Resource{}
		err = json.Unmarshal(data, &r, DecodeOptions, json.WithUnmarshalers(anyScalarAsString))
	}
	if err != nil {
		return nil, describeDecodeError(err)
	}
	r.fromFile = true
	r.Attach(data)
	return &r, nil
}

var anyScalarAsString = json.UnmarshalFromFunc(func(dec *jsontext.Decoder, text *string) error {
	var scalar Scalar
	err := scalar.UnmarshalJSONFrom(dec)
	*text = scalar.Text
	return err
})

// describeDecodeError names the field and leaves out its value, which may be a secret.
func describeDecodeError(err error) error {
	var mistyped *json.SemanticError
	if !errors.As(err, &mistyped) {
		return err
	}
	if errors.Is(err, errOverLimit) {
		return mistyped.Err
	}
	path := strings.ReplaceAll(strings.TrimPrefix(string(mistyped.JSONPointer), "/"), "/", ".")
	if path == "" {
		path = "the object"
	}
	return fmt.Errorf("%s cannot be %s", redact.Plain(path), describeKind(mistyped.JSONKind))
}

func describeKind(kind jsontext.Kind) string {
	switch kind {
	case '{':
		return "a map"
	case '[':
		return "a list"
	case '"':
		return "a string"
	case '0':
		return "a number"
	default:
		return "a boolean"
	}
}
