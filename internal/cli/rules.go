package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/agnivade/levenshtein"
	"github.com/spf13/cobra"

	"github.com/flink-guard/flink-guard/internal/terminal"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/policy"
	"github.com/flink-guard/flink-guard/pkg/rule"
	"github.com/flink-guard/flink-guard/pkg/rules"
)

func newRulesCommand() *cobra.Command {
	var flag policyFlag
	var namespace string
	cmd := &cobra.Command{
		Use:   "rules [ID]",
		Short: "List the rules, or describe one",
		Long: `Rules lists every rule with its action. Given the ID that ends a finding, in square brackets, it says
why that rule exists, shows an example and gives the fix.`,
		Example: `  flink-guard rules
  flink-guard rules last-state-without-ha
  flink-guard rules --policy policy.yaml -n dev-search`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeRuleID,
		RunE: func(cmd *cobra.Command, args []string) error {
			engine, err := flag.engine()
			if err != nil {
				return err
			}
			settings := engine.Policy().For(namespace, nil)
			if len(args) == 0 {
				return listRules(cmd.OutOrStdout(), engine, settings)
			}
			r, err := findRule(engine.Rules(), args[0])
			if err != nil {
				return err
			}
			return describeRule(cmd.OutOrStdout(), engine, r, settings)
		},
	}
	flag.register(cmd)
	cmd.Flags().StringVarP(&namespace, "namespace", "n", "", "show the actions that the policy's overrides give this `NAMESPACE`")
	return cmd
}

// findRule answers a word such as "memory" with the rules about it, and a typo with the nearest id.
func findRule(all []rule.Rule, id string) (rule.Rule, error) {
	var related []string
	for _, r := range all {
		if r.ID == id {
			return r, nil
		}
		if strings.Contains(strings.ToLower(r.ID+" "+r.Summary), strings.ToLower(id)) {
			related = append(related, r.ID)
		}
	}
	if len(related) > 0 {
		return rule.Rule{}, fmt.Errorf("there is no rule %q; these mention it: %s", id, strings.Join(related, ", "))
	}
	nearest := slices.MinFunc(all, func(a, b rule.Rule) int {
		return levenshtein.ComputeDistance(a.ID, id) - levenshtein.ComputeDistance(b.ID, id)
	})
	return rule.Rule{}, fmt.Errorf("there is no rule %q; the nearest is %s", id, nearest.ID)
}

func completeRuleID(_ *cobra.Command, args []string, _ string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	if len(args) == 0 {
		for _, r := range rules.All() {
			ids = append(ids, cobra.CompletionWithDesc(r.ID, r.Summary))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

func listRules(w io.Writer, engine *guard.Guard, settings *policy.Settings) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "RULE\tCLASS\tACTION\tSUMMARY")
	for _, r := range engine.Rules() {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", r.ID, r.Class, actionUnder(engine, settings, &r), redact.Printable(r.Summary))
	}
	return table.Flush()
}

func describeRule(w io.Writer, engine *guard.Guard, r rule.Rule, settings *policy.Settings) error {
	palette := terminal.PaletteFor(w)
	var page strings.Builder
	fmt.Fprintf(&page, "%s: %s\n\n", palette.Paint(terminal.Bold, r.ID), redact.Printable(r.Summary))
	fmt.Fprintf(&page, "Class %s. Action: %s (minimal: %s, standard: %s, strict: %s)\n", r.Class, actionUnder(engine, settings, &r),
		r.Action(rule.Minimal), r.Action(rule.Standard), r.Action(rule.Strict))
	for _, section := range [][2]string{{"Why", r.Why}, {"Example", rules.Example(r.ID)}, {"Fix", r.Fix}} {
		if section[1] != "" {
			fmt.Fprintf(&page, "\n%s\n  %s\n", palette.Paint(terminal.Bold, section[0]), terminal.Lines(section[1]))
		}
	}
	_, err := io.WriteString(w, page.String())
	return err
}

func actionUnder(engine *guard.Guard, settings *policy.Settings, r *rule.Rule) string {
	atAdmission, inCI := engine.Strongest(r, settings, false), engine.Strongest(r, settings, true)
	if atAdmission != inCI {
		return fmt.Sprintf("%s (%s in check)", atAdmission, inCI)
	}
	return string(atAdmission)
}
