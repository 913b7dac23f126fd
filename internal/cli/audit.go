package cli

import (
	"errors"
	"slices"
	"time"

	"k8s.io/client-go/rest"

	"github.com/flink-guard/flink-guard/internal/dryrun"

	"github.com/spf13/cobra"

	"github.com/flink-guard/flink-guard/internal/report"
	"github.com/flink-guard/flink-guard/internal/terminal"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/release"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

type auditFlags struct {
	policy     policyFlag
	oldPolicy  policyFlag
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
only reads, and the webhook need not be installed. It uses the installed policy, unless --policy gives another.

Each resource is judged as it stands. The webhook denies only new problems, so one that is denied
here can still be updated, suspended and deleted once the webhook is installed.

Exit code 0: nothing is denied. 1: something is. 2: something could not be read.`,
		Example: `  flink-guard audit
  flink-guard audit --policy strict.yaml -n payments -n search
  flink-guard audit --policy values.yaml --old-policy installed
  flink-guard audit --flink-version v2_1
  flink-guard audit --context production -o json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	f.output.register(cmd)
	f.policy.register(cmd)
	cmd.Flags().StringVar(&f.oldPolicy.path, "old-policy", "", "show only what is judged more strictly than under this `FILE`, or under the word installed")
	cmd.MarkFlagsMutuallyExclusive("old-policy", "flink-version")
	cmd.Flags().StringSliceVarP(&f.namespaces, "namespace", "n", nil, "audit only this `NAMESPACE`; may be repeated")
	cmd.Flags().BoolP("all-namespaces", "A", false, "audit every namespace, which is the default")
	cmd.MarkFlagsMutuallyExclusive("namespace", "all-namespaces")
	f.kube.register(cmd.Flags())
	return cmd
}

func (f *auditFlags) run(cmd *cobra.Command) error {
	config, _, err := f.kube.load()
	if err != nil {
		return err
	}
	engine, _, err := f.policy.engineFor(cmd, config)
	if err != nil {
		return err
	}
	earlier, err := f.earlierEngine(cmd, config)
	if err != nil {
		return err
	}
	options := dryrun.Options{Guard: engine, Now: time.Now()}
	if err := f.load(cmd, config, &options); err != nil {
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
	if earlier != nil {
		options.Guard = earlier
		keepStricter(r.Results, dryrun.Live(cmd.Context(), resources, options).Audit())
		say(cmd, "showing only what is judged more strictly than under the old policy. A stored resource is never blocked for what it already has")
	}
	sayGaps(cmd, run)
	return f.output.finish(cmd, r)
}

// earlierEngine is that of --old-policy, or nil.
func (f *auditFlags) earlierEngine(cmd *cobra.Command, config *rest.Config) (*guard.Guard, error) {
	switch f.oldPolicy.path {
	case "":
		return nil, nil
	case "installed":
		engine, _, err := installedEngine(cmd.Context(), config)
		if engine == nil && err == nil {
			err = errors.New("--old-policy installed: flink-guard is not installed")
		}
		return engine, err
	}
	return f.oldPolicy.engine()
}

// keepStricter drops each finding that the same resource had before, with an action at least as strong.
func keepStricter(results, before []report.Result) {
	for i := range results {
		results[i].Findings = slices.DeleteFunc(results[i].Findings, func(f rule.Finding) bool {
			return slices.ContainsFunc(before[i].Findings, func(old rule.Finding) bool {
				return old.Rule == f.Rule && old.Identity == f.Identity && old.Action.Severity() >= f.Action.Severity() && (old.Blocks() || !f.Blocks())
			})
		})
	}
}

func (f *auditFlags) load(cmd *cobra.Command, config *rest.Config, options *dryrun.Options) error {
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
