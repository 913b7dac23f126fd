package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/flink-guard/flink-guard/internal/evidence/jar"
	"github.com/flink-guard/flink-guard/internal/fix"
	"github.com/flink-guard/flink-guard/internal/manifest"
	"github.com/flink-guard/flink-guard/internal/preflight"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
)

// restoreFlags are those of fix --restore.
type restoreFlags struct {
	on       bool
	before   timeFlag
	output   string
	evidence preflightFlags
}

func (f *restoreFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.on, "restore", false, "start each stateful job from its latest snapshot")
	flags.Var(&f.before, "before", "with --restore, pass over snapshots since this `TIME`, such as 2027-01-02T14:00:00Z; one without a zone is UTC")
	flags.StringVarP(&f.output, "output", "o", "text", "with --restore, one of text, json")
	flags.BoolVar(&f.evidence.runJob, "run-job", false, "with --restore, tell jobs that share a directory apart by running their main methods, as preflight does: this is no sandbox")
	flags.StringArrayVar(&f.evidence.images, "image", nil, "for --run-job, read an image from an archive, given as `REF=PATH`; may be repeated")
	flags.StringArrayVar(&f.evidence.passEnv, "run-job-env", nil, "`NAME` of a variable of yours that the job may see; may be repeated")
	f.evidence.timeout = jar.DefaultTimeout
	completeWith(cmd, "output", "text", "json")
}

// check refuses flags that would have no effect.
func (f *restoreFlags) check(cmd *cobra.Command) error {
	names, format := []string{"before", "output", "run-job", "image", "run-job-env"}, "--%s has no effect without --restore"
	if f.on {
		names, format = []string{"keys", "pin"}, "--%s cannot go with --restore; run fix twice"
	}
	if at := slices.IndexFunc(names, cmd.Flags().Changed); at >= 0 {
		return fmt.Errorf(format, names[at])
	}
	return checkTextOrJSON(f.output)
}

type timeFlag time.Time

func (*timeFlag) Type() string   { return "time" }
func (*timeFlag) String() string { return "" }

func (t *timeFlag) Set(text string) error {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateTime, "2006-01-02 15:04", time.DateOnly} {
		if parsed, err := time.Parse(layout, text); err == nil && !parsed.IsZero() {
			*t = timeFlag(parsed)
			return nil
		}
	}
	return errors.New("write a time such as 2027-01-02T14:00:00Z")
}

func (f *fixFlags) runRestore(cmd *cobra.Command, paths []string) error {
	options, err := f.restore.evidence.options(cmd)
	if err != nil {
		return err
	}
	// An interrupt ends a job's JVM and removes what was unpacked. A second one ends the command at once.
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)
	cmd.SetContext(ctx)
	in, err := f.files.load(cmd, paths)
	if err != nil {
		return err
	}
	choice, jobs, err := f.findState(cmd, in, options)
	if err != nil {
		return err
	}
	edits, failures := f.apply(cmd, in.files, choice)
	edited := map[*manifest.Document]bool{}
	for _, edit := range edits {
		for _, doc := range edit.Edited {
			edited[doc] = true
		}
	}
	for _, job := range jobs {
		if job.Edits && !edited[job.Document] {
			job.Notes = append(job.Notes, "its file could not be edited, so set these values yourself")
		}
	}

	if f.restore.output == "json" {
		err = writeRestorationsJSON(cmd.OutOrStdout(), jobs)
	} else {
		// Standard output may be the manifest or the diff.
		sayRestorations(cmd, jobs, !f.diff && !slices.Contains(paths, "-"))
	}
	switch {
	case err != nil:
		return err
	case sayUnreadable(cmd, slices.Concat(in.Unreadable, failures)) != nil || slices.ContainsFunc(jobs, func(j *fix.Restoration) bool { return j.Unanswered }):
		return exitTrouble
	case slices.ContainsFunc(jobs, func(j *fix.Restoration) bool { return j.Outcome == fix.NoAnswer }):
		return exitFindings
	}
	return nil
}

func (f *fixFlags) findState(cmd *cobra.Command, in *input, options preflight.Options) (*fix.Choice, []*fix.Restoration, error) {
	show, count := options.Progress, new(atomic.Value)
	if count.Store(""); show != nil {
		options.Progress = func(text string) { show(count.Load().(string) + text) }
		defer show("")
	}
	options.NoImage = options.RunJob == nil
	evidence := preflight.New(options)
	defer evidence.Close()
	evidence.Among(in.Jobs)

	choice, jobs := fix.Restore(in.Run, fix.RestoreOptions{
		Options: f.options, Before: time.Time(f.restore.before), Sources: evidence.Provide,
		Progress: func(done, of int) { count.Store(fmt.Sprintf("%d of %d jobs: ", done, of)) },
	})
	if cmd.Context().Err() != nil {
		return nil, nil, errors.New("interrupted, and no file was changed")
	}
	return choice, jobs, nil
}

func checkTextOrJSON(output string) error {
	if output != "text" && output != "json" {
		return fmt.Errorf("--output is text or json, not %s", redact.Quote(output))
	}
	return nil
}
