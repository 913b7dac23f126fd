package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flink-guard/flink-guard/internal/report"
	"github.com/flink-guard/flink-guard/pkg/flink/option"
	"github.com/flink-guard/flink-guard/pkg/flink/release"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// reportFlags say how verdicts are written, and which of them fail the command.
type reportFlags struct {
	format report.Format
	failOn threshold
	target flinkVersion

	all, notes, noNotes, showValues bool
}

func (f *reportFlags) register(cmd *cobra.Command) {
	f.format, f.failOn = report.Text, threshold(rule.Deny)
	cmd.Flags().VarP(&f.format, "output", "o", "one of "+strings.Join(report.Formats(), ", "))
	cmd.Flags().Var(&f.failOn, "fail-on", "exit 1 on any finding this bad: deny or warn")
	cmd.Flags().Var(&f.target, "flink-version", "judge every job as if it moved to this Flink, such as v2_1")
	cmd.Flags().BoolVar(&f.all, "all", false, "also show unchanged resources, old findings and notes")
	cmd.Flags().BoolVar(&f.notes, "notes", false, "show each note, not one line for all")
	cmd.Flags().BoolVar(&f.noNotes, "no-notes", false, "leave notes out altogether")
	cmd.MarkFlagsMutuallyExclusive("notes", "no-notes")
	registerShowValues(cmd, &f.showValues)
	completeWith(cmd, "output", report.Formats()...)
	completeWith(cmd, "fail-on", string(rule.Deny), string(rule.Warn))
}

func registerShowValues(cmd *cobra.Command, show *bool) {
	cmd.Flags().BoolVar(show, "show-values", false, "also print values that could be secret")
}

func completeWith(cmd *cobra.Command, flag string, values ...string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}

// finish writes the report, and gives the command's exit code.
func (f *reportFlags) finish(cmd *cobra.Command, r report.Report) error {
	r.FailOn, r.Target = rule.Action(f.failOn), release.Version(f.target)
	r.All, r.Notes, r.ShowValues = f.all, f.notes || f.all, f.showValues
	if f.noNotes {
		for i := range r.Results {
			r.Results[i].Findings = slices.DeleteFunc(slices.Clone(r.Results[i].Findings), func(f rule.Finding) bool { return f.Action == rule.Note })
		}
	}
	if err := r.Write(cmd.OutOrStdout(), f.format); err != nil {
		return err
	}
	if err := sayUnreadable(cmd, r.Unreadable); err != nil {
		return err
	}
	if r.Failed() {
		return exitFindings
	}
	return nil
}

type threshold rule.Action

func (t *threshold) Set(name string) error {
	if action := rule.Action(name); action != rule.Deny && action != rule.Warn {
		return errors.New("choose deny or warn")
	}
	*t = threshold(name)
	return nil
}

func (t *threshold) String() string { return string(*t) }
func (*threshold) Type() string     { return "ACTION" }

type flinkVersion release.Version

func (v *flinkVersion) Set(text string) error {
	version, ok := release.Parse(text)
	if !ok || !option.Exact(version) {
		newest := option.For(release.Version{}).Version()
		return fmt.Errorf("choose a Flink version from v1_15 to %s", newest.Enum())
	}
	*v = flinkVersion(version)
	return nil
}

func (v *flinkVersion) String() string {
	if !release.Version(*v).Known() {
		return ""
	}
	return release.Version(*v).String()
}

func (*flinkVersion) Type() string { return "VERSION" }
