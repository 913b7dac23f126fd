package report

import (
	"bufio"
	"cmp"
	"errors"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/flink-guard/flink-guard/internal/manifest"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

type jsonReport struct {
	Results    []jsonResult `json:"results"`
	Errors     []unreadable `json:"errors,omitempty"`
	Unrendered []unreadable `json:"unrendered,omitempty"`
	Move       *moveSummary `json:"move,omitzero"`
}

type jsonResult struct {
	File         string        `json:"file,omitempty"`
	Kind         api.Kind      `json:"kind"`
	Namespace    string        `json:"namespace"`
	Name         string        `json:"name"`
	Removed      bool          `json:"removed,omitzero"`
	Allowed      bool          `json:"allowed"`
	Defaults     []jsonDefault `json:"defaults"`
	Findings     []jsonFinding `json:"findings"`
	Acknowledged []jsonWaiver  `json:"acknowledged,omitempty"`
	Exempted     []jsonWaiver  `json:"exempted,omitempty"`
	Plan         *Plan         `json:"plan,omitzero"`
	Contact      string        `json:"contact,omitempty"`
}

type jsonDefault struct {
	Key     string `json:"key"`
	Value   string `json:"value"`
	Carried bool   `json:"carried,omitzero"`
}

type jsonFinding struct {
	Rule   string      `json:"rule"`
	Action rule.Action `json:"action"`
	Field  string      `json:"field"`
	// File is set if it is not the resource's own, but a patch.
	File      string     `json:"file,omitempty"`
	Line      int        `json:"line,omitzero"`
	Column    int        `json:"column,omitzero"`
	Message   string     `json:"message"`
	Fix       string     `json:"fix"`
	Edits     []jsonEdit `json:"edits,omitempty"`
	WouldDeny bool       `json:"wouldDeny,omitzero"`
	Old       bool       `json:"old,omitzero"`
}

type jsonEdit struct {
	Field    string `json:"field"`
	Value    any    `json:"value,omitzero"`
	RenameTo string `json:"renameTo,omitempty"`
	Remove   bool   `json:"remove,omitzero"`
}

type jsonWaiver struct {
	Rule   string `json:"rule"`
	Reason string `json:"reason"`
}

// unreadable is an entry of Report.Unreadable or Unrendered, taken apart.
type unreadable struct {
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitzero"`
	Message string `json:"message"`
}

func takenApart(inputs []error) []unreadable {
	parts := make([]unreadable, len(inputs))
	for i, err := range inputs {
		parts[i].Message = err.Error()
		if placed, ok := errors.AsType[*manifest.Error](err); ok {
			parts[i] = unreadable{File: placed.File, Line: placed.Line, Message: placed.Err.Error()}
		}
	}
	return parts
}

func writeJSON(out output, r *Report) error {
	report := jsonReport{Results: make([]jsonResult, len(r.Results)), Errors: takenApart(r.Unreadable), Unrendered: takenApart(r.Unrendered)}
	for i := range r.Results {
		report.Results[i] = r.jsonResult(&r.Results[i])
	}
	if r.Target.Known() {
		report.Move = r.moveSummary()
	}
	return out.json(report)
}

func (r *Report) jsonResult(result *Result) jsonResult {
	out := jsonResult{
		File: result.file(), Kind: result.Ref.Kind, Namespace: result.Ref.Namespace, Name: result.Ref.Name, Removed: result.Removed, Allowed: result.Allowed(),
		Findings: make([]jsonFinding, len(result.Findings)), Plan: result.Plan,
	}
	if !out.Allowed {
		out.Contact = result.Contact
	}
	for _, fill := range result.Fills {
		out.Defaults = append(out.Defaults, jsonDefault{Key: fill.Key, Value: r.value(fill.Key, fill.Value), Carried: fill.Carried})
	}
	isOld := result.oldTest()
	for i, f := range result.Findings {
		at := result.locate(f.Field)
		out.Findings[i] = jsonFinding{
			Rule: f.Rule, Action: f.Action, Field: f.Field.String(), Line: at.Line, Column: at.Column, Message: f.Message, Fix: f.Fix,
			Edits: r.jsonEdits(f), WouldDeny: f.WouldDeny, Old: isOld(f),
		}
		if at.File != out.File {
			out.Findings[i].File = at.File
		}
	}
	for _, acknowledgement := range result.Acknowledged {
		out.Acknowledged = append(out.Acknowledged, jsonWaiver(acknowledgement))
	}
	for _, exemption := range result.Exempted {
		out.Exempted = append(out.Exempted, jsonWaiver{Rule: exemption.Rules[0], Reason: exemption.Reason})
	}
	return out
}

// jsonEdits gives none if one of them holds a credential, as a tool would write the mark that hides it.
func (r *Report) jsonEdits(f rule.Finding) []jsonEdit {
	var edits []jsonEdit
	for _, edit := range f.Edits {
		if text, isText := edit.Value.(string); isText && !r.ShowValues && redact.Line(text) != text {
			return nil
		}
		edits = append(edits, jsonEdit{edit.Field.String(), edit.Value, edit.RenameTo, edit.Remove})
	}
	return edits
}

// WriteJSON writes any value as a report's JSON is written: indented, and safe for terminals and CI logs.
func WriteJSON(w io.Writer, value any) error { return output{Writer: bufio.NewWriter(w)}.json(value) }

func (o output) json(value any) error {
	err := json.MarshalWrite(inertJSON{o}, value, jsontext.WithIndent("  "), json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	o.line()
	return cmp.Or(err, o.Flush())
}

// inertJSON also escapes what JSON allows in a string but a terminal or a CI runner would act on. The
// encoder writes whole tokens, so no such text is split between two writes.
type inertJSON struct{ output }

func (w inertJSON) Write(data []byte) (int, error) {
	_, err := w.Writer.Write(redact.PrintableJSON(data))
	return len(data), err
}
