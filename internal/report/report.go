// Package report writes verdicts for people and for CI systems. It judges nothing.
// It may import internal/manifest, internal/terminal, pkg/guard and the packages below it.
package report

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/internal/manifest"
	"github.com/flink-guard/flink-guard/internal/terminal"
	"github.com/flink-guard/flink-guard/pkg/defaults"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/release"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// Report is all that one run found.
type Report struct {
	Results []Result
	// Unreadable is what could not be judged. A *manifest.Error is shown with its place.
	Unreadable []error
	// Unrendered is what may bring Flink resources that cannot be seen. It fails nothing.
	Unrendered []error
	// Rules describes the findings' rules, for formats that carry a catalogue.
	Rules []rule.Rule
	// FailOn is the mildest action that fails a resource: Deny or Warn.
	FailOn rule.Action
	// Live says that the resources are a cluster's, in the order of their namespaces.
	Live bool
	// Compared says that there is an old side. Only what changes is then shown, unless All is set.
	Compared bool
	// Target is the Flink version that every job was judged as moving to, if any.
	Target release.Version

	// All also shows unchanged resources and old findings. Notes shows each note, not one line for all.
	All, Notes bool
	// ShowValues shows values that could be secret.
	ShowValues bool
}

// Result is the verdict on one resource.
type Result struct {
	Ref api.Ref
	// Document is nil for a resource in a cluster.
	Document *manifest.Document
	// Removed says that the verdict is on deleting the resource. Its Document is then the old one.
	Removed bool
	Fills   []defaults.Fill
	// Plan is nil unless there is an old side, from which the resource differs.
	Plan *Plan
	// Move is set for each job and cluster if the Report has a Target.
	Move *Move
	// Before is what was found on the old side.
	Before []rule.Finding
	guard.Verdict
}

// Failed reports whether any finding that is shown is as bad as FailOn.
func (r *Report) Failed() bool {
	return slices.ContainsFunc(r.Results, func(result Result) bool {
		findings := result.Findings
		if !r.All {
			findings = result.newFindings()
		}
		return slices.ContainsFunc(findings, r.fails)
	})
}

func (r *Report) fails(f rule.Finding) bool { return f.Action == rule.Deny || f.Action == r.FailOn }

// value is the text of a key or field, as far as it may be shown.
func (r *Report) value(key, text string) string {
	if r.ShowValues {
		return text
	}
	return redact.Value(key, text)
}

func (r *Result) file() string {
	if r.Document == nil {
		return ""
	}
	return r.Document.File.Name
}

func (r *Result) locate(field api.Field) manifest.Location {
	if r.Document == nil {
		return manifest.Location{}
	}
	return r.Document.Locate(field)
}

// line is as in "orders.yaml:12".
func (r *Result) line(field api.Field) string {
	at := r.locate(field)
	return fmt.Sprintf("%s:%d", at.File, at.Line)
}

// name also says which overlay the resource comes from, as several may share its file and its name.
func (r *Result) name() string {
	if r.Document != nil && r.Document.Overlay() != "" {
		return r.Ref.String() + " in " + redact.Printable(r.Document.Overlay())
	}
	return r.Ref.String()
}

// sentence is a finding where nothing else names its resource.
func (r *Result) sentence(f rule.Finding) string {
	text := r.name() + ": " + f.String()
	if f.Denies() && r.Contact != "" {
		return text + " " + r.Contact
	}
	return text
}

const wouldDeny = "would deny"

// label is the word that a finding is shown under.
func label(f rule.Finding) string {
	if f.WouldDeny {
		return wouldDeny
	}
	return string(f.Action)
}

// output is buffered, so a format need not check each write: Flush reports the first that failed.
type output struct {
	*bufio.Writer
	terminal.Palette
}

func (o output) line(parts ...string) {
	for _, part := range parts {
		_, _ = o.WriteString(part)
	}
	_ = o.WriteByte('\n')
}

// Format is a way to write a Report. It is a flag value too.
type Format string

// Text is the format for people.
const Text Format = "text"

var formats = map[Format]func(output, *Report) error{
	Text:       writeText,
	"json":     writeJSON,
	"sarif":    writeSARIF,
	"junit":    writeJUnit,
	"github":   writeGitHub,
	"markdown": writeMarkdown,
}

// Formats lists the formats' names.
func Formats() []string {
	var names []string
	for _, format := range slices.Sorted(maps.Keys(formats)) {
		names = append(names, string(format))
	}
	return names
}

// Set accepts one of Formats.
func (f *Format) Set(name string) error {
	if formats[Format(name)] == nil {
		return fmt.Errorf("choose one of %s", strings.Join(Formats(), ", "))
	}
	*f = Format(name)
	return nil
}

func (f *Format) String() string { return string(*f) }

// Type names the value in usage texts.
func (*Format) Type() string { return "FORMAT" }

// Write writes r in a format, in colour if w is a terminal.
func (r *Report) Write(w io.Writer, format Format) error {
	out := output{Writer: bufio.NewWriterSize(w, 64<<10), Palette: terminal.PaletteFor(w)}
	return formats[format](out, r)
}
