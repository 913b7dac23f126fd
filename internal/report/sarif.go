package report

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/internal/buildinfo"
	"github.com/flink-guard/flink-guard/internal/manifest"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// The part of SARIF 2.1.0 that code scanning reads.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		ColumnKind  string            `json:"columnKind"`
		Results     []sarifResult     `json:"results"`
	}
	sarifDriver struct {
		Name           string      `json:"name"`
		Version        string      `json:"version"`
		InformationURI string      `json:"informationUri"`
		Rules          []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID               string    `json:"id"`
		ShortDescription sarifText `json:"shortDescription,omitzero"`
		FullDescription  sarifText `json:"fullDescription,omitzero"`
		Help             sarifText `json:"help,omitzero"`
	}
	sarifInvocation struct {
		Successful    bool          `json:"executionSuccessful"`
		Notifications []sarifResult `json:"toolExecutionNotifications,omitempty"`
	}
	sarifResult struct {
		RuleID    string          `json:"ruleId,omitempty"`
		Level     string          `json:"level"`
		Message   sarifText       `json:"message"`
		Locations []sarifLocation `json:"locations,omitempty"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifLocation struct {
		Physical sarifPhysical  `json:"physicalLocation,omitzero"`
		Logical  []sarifLogical `json:"logicalLocations,omitempty"`
	}
	sarifPhysical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region sarifRegion `json:"region,omitzero"`
	}
	sarifRegion struct {
		Line   int `json:"startLine"`
		Column int `json:"startColumn,omitzero"`
	}
	sarifLogical struct {
		Name string `json:"fullyQualifiedName"`
		Kind string `json:"kind"`
	}
)

var sarifLevels = map[rule.Action]string{rule.Deny: "error", rule.Warn: "warning", rule.Note: "note"}

func writeSARIF(out output, r *Report) error {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Invocations: []sarifInvocation{sarifInvocationOf(r)}}
	run.Tool.Driver = sarifDriver{Name: "flink-guard", Version: buildinfo.Version(), InformationURI: "https://github.com/flink-guard/flink-guard"}

	catalogue := make(map[string]rule.Rule, len(r.Rules))
	for _, rule := range r.Rules {
		catalogue[rule.ID] = rule
	}
	described := map[string]bool{}
	for _, result := range r.narrowed().results {
		logical := []sarifLogical{{Name: result.Ref.Namespace + "/" + string(result.Ref.Kind) + "/" + result.Ref.Name, Kind: "resource"}}
		for _, f := range result.Findings {
			if rule := catalogue[f.Rule]; !described[f.Rule] {
				described[f.Rule] = true
				run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{f.Rule, sarifText{rule.Summary}, sarifText{rule.Why}, sarifText{rule.Fix}})
			}
			at := result.locate(f.Field)
			run.Results = append(run.Results, sarifResult{
				RuleID: f.Rule, Level: sarifLevels[f.Action], Message: sarifMessage(result.sentence(f)),
				Locations: []sarifLocation{{Physical: physical(fileURI(at.File), at.Position), Logical: logical}},
			})
		}
	}
	return out.json(sarifLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{run}})
}

func sarifInvocationOf(r *Report) sarifInvocation {
	invocation := sarifInvocation{Successful: len(r.Unreadable) == 0}
	for i, u := range takenApart(slices.Concat(r.Unreadable, r.Unrendered)) {
		notification := sarifResult{Level: "error", Message: sarifMessage(u.Message)}
		if i >= len(r.Unreadable) {
			notification.Level = "warning"
		}
		if u.File != "" {
			notification.Locations = []sarifLocation{{Physical: physical(fileURI(u.File), manifest.Position{Line: u.Line})}}
		}
		invocation.Notifications = append(invocation.Notifications, notification)
	}
	return invocation
}

// sarifMessage keeps a user's text from becoming a link, which SARIF writes as [text](target).
func sarifMessage(text string) sarifText { return sarifText{strings.ReplaceAll(text, "](", `\](`)} }

func physical(uri string, at manifest.Position) sarifPhysical {
	location := sarifPhysical{Region: sarifRegion(at)}
	location.Artifact.URI = uri
	return location
}

func fileURI(name string) string {
	if name == "" {
		return ""
	}
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(name))}
	if filepath.IsAbs(name) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return uri.String()
}
