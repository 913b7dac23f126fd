package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/flink-guard/flink-guard/internal/fix"
	"github.com/flink-guard/flink-guard/internal/manifest"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
)

// restartsNamed is how many of the resources that will restart are named.
const restartsNamed = 3

type fixFlags struct {
	files   fileFlags
	options fix.Options
	diff    bool
	restore restoreFlags
}

func newFixCommand() *cobra.Command {
	var f fixFlags
	cmd := &cobra.Command{
		Use:   "fix PATH|-... (--new | --old PATH | --cluster | --keys | --restore)",
		Short: "Write defaults or restore paths into manifests, or update old keys",
		Long: `Fix edits your files in place, and keeps their comments and order.

It writes the values that the webhook would fill in. A guessed max parallelism can keep a live job from
restoring its state, so fix must be told what is deployed. With --new, resources were never deployed and
get fresh defaults. With --old or --cluster, they get only the values that they already have there.

--pin asks a running job that has no max parallelism which one its state has, and writes that down if
it is proven safe. Applying it restarts the job once.

--keys renames old spellings, and keys that Flink 2 cannot nest. It renames a key only if every setting
keeps its value. Applying a renamed key restarts the job.

--restore finds each stateful job's latest snapshot, and writes its path and a max parallelism that fits.
A job that --cluster or --old shows to exist also gets a new savepointRedeployNonce. If a snapshot may be
another job's, it lists the candidates and writes nothing. So give it all of your jobs at once.

Standard input is written to standard output. Exit code 1: --restore left a stateful job without an
answer. 2: something could not be read or edited.`,
		Example: `  flink-guard fix --new job.yaml
  flink-guard fix --cluster --diff jobs/
  flink-guard fix --cluster --pin jobs/
  flink-guard fix --keys jobs/
  flink-guard fix --restore --cluster orders.yaml
  flink-guard fix --restore --before 2027-01-02T14:00:00Z jobs/`,
		Args: needPaths,
		RunE: f.run,
	}
	cmd.Flags().BoolVar(&f.options.New, "new", false, "resources without an old version were never deployed")
	cmd.Flags().BoolVar(&f.options.Keys, "keys", false, "rename keys to their current spellings")
	cmd.Flags().BoolVar(&f.options.Pin, "pin", false, "with --cluster, set the max parallelism of a job that has none, if that is proven safe")
	cmd.Flags().BoolVar(&f.diff, "diff", false, "print the changes, and write nothing")
	registerShowValues(cmd, &f.options.ShowValues)
	f.restore.register(cmd)
	f.files.register(cmd)
	return cmd
}

func (f *fixFlags) run(cmd *cobra.Command, paths []string) error {
	f.options.Cluster, f.options.Namespace = f.files.cluster, f.files.namespace != ""
	if err := f.restore.check(cmd); err != nil {
		return err
	} else if f.restore.on {
		return f.runRestore(cmd, paths)
	}
	f.options.Defaults = f.options.New || len(f.files.old) > 0 || f.files.cluster
	if !f.options.Defaults && !f.options.Keys {
		return errors.New("a guessed default can break a live job: pass --new if these jobs were never deployed, else --cluster or --old PATH")
	}
	if f.options.Pin && !f.files.cluster {
		return errors.New("--pin needs --cluster, as only the running job can prove a max parallelism safe")
	}
	in, err := f.files.load(cmd, paths)
	if err != nil {
		return err
	}
	choice := fix.Choose(in.Run, f.options)
	for _, why := range choice.Skipped {
		say(cmd, "%s", why)
	}
	edits, failures := f.apply(cmd, in.files, choice)
	failures = slices.Concat(in.Unreadable, choice.Failures, failures)
	switch {
	case len(failures) > 0 || slices.ContainsFunc(edits, func(e manifest.Edit) bool { return len(e.Hunks) > 0 }):
	case f.options.Keys:
		say(cmd, "nothing to change")
	default:
		say(cmd, "nothing to add")
	}
	sayRestarts(cmd, choice.Restarts(edits))
	return sayUnreadable(cmd, failures)
}

// apply gives the edits that it has made.
func (f *fixFlags) apply(cmd *cobra.Command, files []*manifest.File, choice *fix.Choice) (made []manifest.Edit, failures []error) {
	interrupted := cmd.Context()
	if !f.diff {
		// A signal waits until the file in hand is saved, so that no temporary file is left. It is caught
		// for the whole loop: one let through between two files could end the process as the next is begun.
		var release context.CancelFunc
		interrupted, release = signal.NotifyContext(interrupted, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer release()
		context.AfterFunc(interrupted, release) // a second signal does not wait
	}
	for i, edit := range choice.Edit(files) {
		if interrupted.Err() != nil {
			failures = append(failures, errInterrupted)
			break
		}
		for _, refusal := range edit.Refusals {
			failures = append(failures, refusal)
		}
		if err := f.write(cmd, files[i].Name, edit, choice); err != nil {
			failures = append(failures, err)
		} else {
			made = append(made, edit)
		}
	}
	return made, failures
}

var errInterrupted = errors.New("interrupted; each file is either fixed or as it was")

func (f *fixFlags) write(cmd *cobra.Command, name string, edit manifest.Edit, choice *fix.Choice) error {
	var output []byte
	switch {
	case f.diff:
		output = choice.Diff(name, edit)
	case name == manifest.Stdin:
		output = edit.Content
	case len(edit.Hunks) > 0:
		if err := fix.Save(name, edit.Content); err != nil {
			return err
		}
		if !f.restore.on { // which has its own
			output = choice.Summary(name, edit)
		}
	}
	if f.restore.output == "json" {
		return nil
	}
	_, err := cmd.OutOrStdout().Write(output)
	return err
}

func sayRestarts(cmd *cobra.Command, restarts []api.Ref) {
	if len(restarts) == 0 {
		return
	}
	var names []string
	for _, ref := range restarts[:min(len(restarts), restartsNamed)] {
		names = append(names, ref.String())
	}
	text := strings.Join(names, ", ")
	if more := len(restarts) - len(names); more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	say(cmd, "applying this restarts %s once; check --old or --cluster shows from which state", text)
}
