package cli

import (
	"slices"
	"time"

	"github.com/flink-guard/flink-guard/internal/dryrun"

	"github.com/spf13/cobra"

	"github.com/flink-guard/flink-guard/internal/report"
	"github.com/flink-guard/flink-guard/internal/terminal"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/release"
)

type auditFlags struct {
	policy     policyFlag
	namespaces []string
	output     reportFlags
	kube       kubeFlags
}

func newAuditCommand() *cobra.Command {
	var f auditFlags
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Judge every Flink resource in a cluster",
		Long: `Audit judges the Flink resources in a cluster, and lists the most urgent findings, then all by namespace. It
only reads, and the webhook need not be installed. It uses the policy in --policy, never the installed one.

Each resource is judged as it stands. The webhook denies only new problems, so one that is denied
here can still be updated, suspended and deleted once the webhook is installed.

Exit code 0: nothing is denied. 1: something is. 2: something could not be read.`,
		Example: `  flink-guard audit
  flink-guard audit --policy strict.yaml -n payments -n search
  flink-guard audit --flink-version v2_1
  flink-guard audit --context production -o json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	f.output.register(cmd)
	f.policy.register(cmd)
	cmd.Flags().StringSliceVarP(&f.namespaces, "namespace", "n", nil, "audit only this `NAMESPACE`; may be repeated")
	cmd.Flags().BoolP("all-namespaces", "A", false, "audit every namespace, which is the default")
	cmd.MarkFlagsMutuallyExclusive("namespace", "all-namespaces")
	f.kube.register(cmd.Flags())
	return cmd
}

func (f *auditFlags) run(cmd *cobra.Command) error {
	engine, err := f.policy.engine()
	if err != nil {
		return err
	}
	options := dryrun.Options{Guard: engine, Now: time.Now()}
	if err := f.load(cmd, &options); err != nil {
		return err
	}
	fleet := options.Fleet
	resources := slices.DeleteFunc(fleet.Resources, func(r *api.Resource) bool {
		return len(f.namespaces) > 0 && !slices.Contains(f.namespaces, r.Metadata.Namespace)
	})
	if len(fleet.Absent) == len(api.Kinds) {
		say(cmd, "no Flink resource was found: the operator's CRDs are not installed")
	} else if len(resources) == 0 && len(fleet.Unreadable) == 0 {
		say(cmd, "no Flink resource was found")
	}

	run := dryrun.Live(cmd.Context(), resources, options)
	r := report.Report{Unreadable: fleet.Unreadable, Rules: engine.Rules(), Live: true}
	if target := release.Version(f.output.target); target.Known() {
		r.Results = run.Move(target)
	} else {
		r.Results = run.Audit()
		sayIdleExemptions(cmd, engine, r.Results, len(f.namespaces) == 0 && len(fleet.Unreadable) == 0)
	}
	sayGaps(cmd, run)
	return f.output.finish(cmd, r)
}

func (f *auditFlags) load(cmd *cobra.Command, options *dryrun.Options) error {
	config, _, err := f.kube.load()
	if err != nil {
		return err
	}
	watched := terminal.Is(cmd.ErrOrStderr())
	scope := clusterScope{progress: func(loaded int) {
		if watched && loaded%50 == 0 {
			cmd.PrintErrf("\x1b[Kread %d resources\r", loaded)
		} else if loaded%500 == 0 {
			say(cmd, "read %d resources", loaded)
		}
	}}
	if len(f.namespaces) > 0 {
		scope.namespaces = f.namespaces
	}
	if watched {
		defer cmd.PrintErr("\x1b[K")
	}
	return readCluster(cmd, &f.kube, config, scope, options)
}
