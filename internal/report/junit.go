package report

import (
	"cmp"
	"encoding/xml"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

type (
	junitSuites struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}
	junitSuite struct {
		junitCounts
		Cases []junitCase `xml:"testcase"`
	}
	junitCounts struct {
		Name     string `xml:"name,attr"`
		Tests    int    `xml:"tests,attr"`
		Failures int    `xml:"failures,attr"`
		Errors   int    `xml:"errors,attr"`
	}
	junitCase struct {
		Name      string        `xml:"name,attr"`
		ClassName string        `xml:"classname,attr"`
		File      string        `xml:"file,attr,omitempty"`
		Line      int           `xml:"line,attr,omitempty"`
		Failure   *junitProblem `xml:"failure"`
		Error     *junitProblem `xml:"error"`
		Output    string        `xml:"system-out,omitempty"`
	}
	junitProblem struct {
		Message string `xml:"message,attr"`
		Type    string `xml:"type,attr,omitempty"`
		Text    string `xml:",chardata"`
	}
)

// writeJUnit makes a suite of each file or namespace, and a case of each resource.
func writeJUnit(out output, r *Report) error {
	all := junitSuites{junitCounts: junitCounts{Name: "flink-guard"}}
	group := func(r *Result) string { return cmp.Or(r.file(), r.Ref.Namespace) }
	for results := range runs(r.narrowed().results, group) {
		cases := make([]junitCase, len(results))
		for i := range results {
			cases[i] = r.junitCase(&results[i])
		}
		all.add(group(&results[0]), cases)
	}
	for i, u := range takenApart(r.Unreadable) {
		problem := &junitProblem{Message: redact.Printable(u.Message), Text: redact.Printable(r.Unreadable[i].Error())}
		all.add(cmp.Or(u.File, "cluster"), []junitCase{{Name: "can be read", File: redact.Printable(u.File), Line: u.Line, Error: problem}})
	}

	out.line(strings.TrimSpace(xml.Header))
	encoder := xml.NewEncoder(out)
	encoder.Indent("", "  ")
	err := encoder.Encode(all)
	out.line()
	return cmp.Or(err, out.Flush())
}

func (s *junitSuites) add(name string, cases []junitCase) {
	suite := junitSuite{junitCounts: junitCounts{Name: redact.Printable(name), Tests: len(cases)}, Cases: cases}
	for i := range cases {
		cases[i].ClassName = suite.Name
		if cases[i].Failure != nil {
			suite.Failures++
		}
		if cases[i].Error != nil {
			suite.Errors++
		}
	}
	s.Tests, s.Failures, s.Errors = s.Tests+suite.Tests, s.Failures+suite.Failures, s.Errors+suite.Errors
	s.Suites = append(s.Suites, suite)
}

func (r *Report) junitCase(result *Result) junitCase {
	c := junitCase{Name: redact.Printable(result.name()), File: redact.Printable(result.file())}
	if result.Document != nil {
		c.Line = result.Document.Position().Line
	}
	var failing, others []string
	for _, f := range result.Findings {
		if !r.fails(f) {
			others = append(others, result.plainLine(f))
			continue
		}
		if failing = append(failing, result.plainLine(f)); c.Failure == nil {
			c.Failure = &junitProblem{Message: problem(f), Type: f.Rule}
		}
	}
	if c.Failure != nil {
		if result.Contact != "" && !result.Allowed() {
			failing = append(failing, redact.Printable(result.Contact))
		}
		c.Failure.Text = strings.Join(failing, "\n")
	}
	c.Output = strings.Join(others, "\n")
	return c
}

func (r *Result) plainLine(f rule.Finding) string {
	line := redact.Printable(string(f.Action) + ": " + f.String())
	if r.Document == nil {
		return line
	}
	return place(r.locate(f.Field)) + line
}
