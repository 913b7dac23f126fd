package cli

import (
	"errors"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/flink-guard/flink-guard/internal/evidence/reach"
	"github.com/flink-guard/flink-guard/internal/report"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/release"
	"github.com/flink-guard/flink-guard/pkg/guard"
)

// checkFlags are the flags of check, which preflight takes too.
type checkFlags struct {
	files  fileFlags
	output reportFlags
}

func newCheckCommand() *cobra.Command {
	var check checkFlags
	cmd := &cobra.Command{
		Use:   "check [PATH|-]...",
		Short: "Judge manifests as the webhook would",
		Long: `Check fills in the defaults in memory and applies the rules, as the webhook would.

It reads YAML and JSON from files, folders and standard input, and judges the resources together: a
session job with its cluster, a job with its Namespace and the operator's ConfigMap. A folder with a
kustomization is rendered first, with no fetch from the network.

With --old or --cluster it judges the change, which is how it finds state that is about to be lost.
It then shows only the resources that change, what will happen to them, and the findings that are new.

Exit code 0: nothing is denied. 1: something is. 2: something could not be read.`,
		Example: `  flink-guard check jobs/
  helm template orders ./chart | flink-guard check -
  flink-guard check job.yaml --old <(git show main:job.yaml)
  flink-guard check jobs/ --cluster --old base/jobs/ -o markdown
  flink-guard check jobs/ --flink-version v2_1
  flink-guard check --policy policy.yaml`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return checkPolicyAlone(cmd, check.files.policy)
			}
			return check.run(cmd, paths, nil)
		},
	}
	check.register(cmd)
	return cmd
}

func (f *checkFlags) register(cmd *cobra.Command) {
	f.output.register(cmd)
	f.files.registerNoDefaults(cmd)
	f.files.register(cmd)
}

// run judges the files and writes the report. slow, which may be nil, gives more sources of evidence
// once the files are loaded. Those are asked only about resources that change, unless --all is given.
func (f *checkFlags) run(cmd *cobra.Command, paths []string, slow func(*input) (func(*guard.Sources), error)) error {
	target := release.Version(f.output.target)
	f.files.options.All, f.files.options.Baseline = f.output.all, !target.Known()
	in, err := f.files.load(cmd, paths)
	if err != nil {
		return err
	}
	r := report.Report{Unreadable: in.Unreadable, Unrendered: in.unrendered, Rules: in.engine.Rules(), Compared: in.Compared()}
	if target.Known() {
		if slow != nil {
			return errors.New("--flink-version needs no image or state; use it with check")
		}
		r.Results = in.Move(target)
		sayGaps(cmd, in.Run)
		return f.output.finish(cmd, r)
	}

	var sources func(*guard.Sources)
	if slow != nil {
		// A reader that leaves early, as head does, must not end the process before it has removed its temporary files.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
		if sources, err = slow(in); err != nil {
			return err
		}
	}
	r.Results = in.Judge(sources)
	sayIdleExemptions(cmd, in.engine, r.Results, false)
	sayGaps(cmd, in.Run)
	err = f.output.finish(cmd, r)
	if slices.ContainsFunc(r.Results, unanswered) && !slices.ContainsFunc(r.Results, denied) && (err == nil || errors.Is(err, exitFindings)) {
		say(cmd, "an image, a bucket or a snapshot gave no answer, so this is no pass")
		return exitTrouble
	}
	if !f.files.cluster && slices.ContainsFunc(r.Results, deniedUpdate) {
		say(cmd, "files do not show what is live; if a denied change is already applied, or reverts one that failed, check it with --cluster")
	}
	return err
}

// sayIdleExemptions names those that do nothing. all says that the results are of every resource there is.
func sayIdleExemptions(cmd *cobra.Command, engine *guard.Guard, results []report.Result, all bool) {
	refs := make([]api.Ref, len(results))
	for i, result := range results {
		refs[i] = result.Ref
	}
	for _, remark := range engine.Policy().IdleExemptions(refs, all, time.Now()) {
		say(cmd, "%s", remark)
	}
}

func denied(r report.Result) bool { return !r.Allowed() }

func unanswered(r report.Result) bool {
	return slices.ContainsFunc(r.Unchecked, func(f lookup.Failure) bool { return reach.IsUnanswered(f.Err) })
}

func deniedUpdate(r report.Result) bool {
	return r.Plan != nil && r.Plan.Action == report.Update && !r.Allowed()
}

func checkPolicyAlone(cmd *cobra.Command, flag policyFlag) error {
	if flag.path == "" {
		return errNoPaths
	}
	engine, err := flag.engine()
	if err != nil {
		return err
	}
	for _, remark := range append(engine.Policy().Remarks(), engine.Policy().IdleExemptions(nil, false, time.Now())...) {
		say(cmd, "%s", remark)
	}
	say(cmd, "%s is a valid policy; no PATH was given, so no manifest was checked", flag.path)
	return nil
}
