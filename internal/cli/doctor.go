package cli

import (
	"cmp"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/flink-guard/flink-guard/internal/doctor"
	"github.com/flink-guard/flink-guard/internal/terminal"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/rules"
)

func newDoctorCommand() *cobra.Command {
	var (
		kube      kubeFlags
		namespace string
	)
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check that the installed webhook is sound",
		Long: `Check the webhook configurations, Service, CA bundle, certificate, policy and permissions of an
installation, and say which operator defaults it finds. Then ask for a dry run of a FlinkDeployment
that must be refused. Nothing in the cluster is changed.

Exit status: 0 if nothing is broken, 1 if something is, 2 if something could not be checked.`,
		Example: `  flink-guard doctor
  flink-guard doctor --context production --namespace payments`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			config, current, err := kube.load()
			if err != nil {
				return err
			}
			options := doctor.Options{Namespace: cmp.Or(namespace, current), Rules: rules.All(), Now: time.Now()}
			results, err := doctor.Examine(cmd.Context(), config, options)
			if err != nil {
				return err
			}
			return printDiagnosis(cmd.OutOrStdout(), results)
		},
	}
	kube.registerConnection(cmd.Flags())
	cmd.Flags().StringVarP(&namespace, "namespace", "n", "", "`NAMESPACE` of Flink jobs to send the dry run to (default the context's)")
	return cmd
}

func printDiagnosis(w io.Writer, results []doctor.Result) error {
	styles := map[doctor.Status]terminal.Style{
		doctor.OK: terminal.Green, doctor.Warning: terminal.Yellow, doctor.Unchecked: terminal.Magenta, doctor.Broken: terminal.Red,
	}
	palette, worst := terminal.PaletteFor(w), doctor.OK
	for _, r := range results {
		worst = max(worst, r.Status)
		fmt.Fprintf(w, "%s %-13s %s\n", palette.Paint(styles[r.Status], fmt.Sprintf("%-10s", r.Status)), r.Part, redact.Printable(r.Message))
		if r.Fix != "" {
			fmt.Fprintf(w, "%24s %s %s\n", "", palette.Paint(terminal.Cyan, "fix:"), redact.Printable(r.Fix))
		}
	}
	switch worst {
	case doctor.Broken:
		fmt.Fprintln(w, "\nThe installation is broken.")
		return exitFindings
	case doctor.Unchecked:
		fmt.Fprintln(w, "\nNothing was found broken, but not everything could be checked.")
		return exitTrouble
	default:
		fmt.Fprintln(w, "\nThe installation is sound.")
		return nil
	}
}
