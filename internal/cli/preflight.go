package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/flink-guard/flink-guard/internal/evidence/jar"
	"github.com/flink-guard/flink-guard/internal/preflight"
	"github.com/flink-guard/flink-guard/internal/report"
	"github.com/flink-guard/flink-guard/internal/terminal"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/guard"
)

// preflightFlags are those that preflight has besides check's.
type preflightFlags struct {
	images, states             []string
	noImage, noStorage, runJob bool
	passEnv                    []string
	timeout                    time.Duration
	log                        string
}

func newPreflightCommand() *cobra.Command {
	var check checkFlags
	var own preflightFlags
	cmd := &cobra.Command{
		Use:   "preflight PATH|-...",
		Short: "Check manifests, and the images, buckets and state that they name",
		Long: `Preflight is check with more evidence. It reads each job's image from its registry, looks for its buckets,
and opens the snapshot that it would start from. With --run-job it also tries the job: it runs
the main method, and lets Flink restore each operator from a sample of that state.

It only reads, with your own credentials. But a job's main method may write, as when it creates a table.
What it could not reach is listed as not checked.
Image layers are cached in your cache folder, or in FLINK_GUARD_CACHE.

Exit code 0: all admitted. 1: something is denied. 2: something could not be read, or an image,
bucket or snapshot gave no answer and nothing is denied.`,
		Example: `  flink-guard preflight job.yaml --cluster
  flink-guard preflight job.yaml --image registry.example.com/orders:42=orders.tar
  flink-guard preflight job.yaml --state s3://state/savepoints/savepoint-1a2b3c-4d5e --run-job`,
		Args: needPaths,
		RunE: func(cmd *cobra.Command, paths []string) error { return own.run(cmd, &check, paths) },
	}
	check.register(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&own.images, "image", nil, "read an image from a docker save archive or an OCI layout, given as `REF=PATH`; may be repeated")
	flags.StringArrayVar(&own.states, "state", nil, "the snapshot that a job starts from, as `[NAME=]PATH`; may be repeated")
	flags.BoolVar(&own.noImage, "no-image", false, "read no image")
	flags.BoolVar(&own.noStorage, "no-storage", false, "read no bucket, and no snapshot but those of --state")
	flags.BoolVar(&own.runJob, "run-job", false, "try each job under your own java. Its main method runs with your rights, and may write")
	flags.StringArrayVar(&own.passEnv, "run-job-env", nil, "`NAME` of a variable of yours that the job may see; may be repeated")
	flags.DurationVar(&own.timeout, "run-job-timeout", jar.DefaultTimeout, "how long the trial of one job may take")
	flags.StringVar(&own.log, "run-job-log", "", "write what the job prints, which may hold secrets and state, to this `FILE`")
	return cmd
}

func (f *preflightFlags) run(cmd *cobra.Command, check *checkFlags, paths []string) error {
	options, err := f.options(cmd)
	if err != nil {
		return err
	}
	if f.log != "" {
		log, err := os.OpenFile(f.log, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
		if err != nil {
			return err
		}
		defer log.Close()
		options.RunJob.Log = log
	}
	evidence := preflight.New(options)
	defer evidence.Close()

	// An interrupt ends the job's JVM and removes what was unpacked. A second one ends the command at once.
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)
	cmd.SetContext(ctx)

	var given []api.Ref
	var judged bool
	err = check.run(cmd, paths, func(in *input) (_ func(*guard.Sources), err error) {
		given, err = useStates(ctx, evidence, jobsOf(in), f.states)
		judged = err == nil
		return evidence.Provide, err
	})
	if ctx.Err() != nil {
		return errors.New("interrupted, so not everything was checked")
	}
	if !judged {
		return err
	}
	for _, line := range evidence.Opened() {
		if check.output.format == report.Text {
			fmt.Fprintln(cmd.OutOrStdout(), redact.Printable(line))
		} else {
			say(cmd, "%s", line)
		}
	}
	for _, reference := range evidence.UnusedImages() {
		say(cmd, "--image %s was not used: no resource that was checked has that image", reference)
	}
	for _, job := range given {
		if !evidence.StateWasUsed(job) {
			say(cmd, "--state was not used: %s is unchanged, or starts without state", job)
		}
	}
	return err
}

func (f *preflightFlags) options(cmd *cobra.Command) (preflight.Options, error) {
	options := preflight.Options{NoImage: f.noImage, NoStorage: f.noStorage, Images: map[string]string{}, CacheDir: layerCache()}
	switch {
	case f.noImage && (f.runJob || len(f.images) > 0):
		return options, errors.New("--no-image cannot go with --image or --run-job")
	case !f.runJob && (len(f.passEnv) > 0 || f.log != "" || cmd.Flags().Changed("run-job-timeout")):
		return options, errors.New("--run-job-env, --run-job-log and --run-job-timeout have no effect without --run-job")
	case f.timeout <= 0:
		return options, errors.New("--run-job-timeout must be above 0")
	case strings.Contains(strings.Join(f.passEnv, ""), "="):
		return options, errors.New("--run-job-env takes only a variable's name; set its value in your environment")
	case f.runJob:
		options.RunJob = &preflight.RunOptions{PassEnv: f.passEnv, Timeout: f.timeout}
	}
	for _, text := range f.images {
		reference, path, _ := strings.Cut(text, "=")
		if reference == "" || path == "" {
			return options, fmt.Errorf("--image %s: write REF=PATH, where REF is the image as the manifest names it", text)
		}
		if _, err := os.Stat(path); err != nil {
			return options, fmt.Errorf("--image: %w", err)
		}
		options.Images[reference] = path
	}
	if stderr := cmd.ErrOrStderr(); terminal.Is(stderr) && os.Getenv("TERM") != "dumb" {
		// The line is cleared, and written with wrapping off so that the next one can clear all of it.
		options.Progress = func(text string) { fmt.Fprintf(stderr, "\r\x1b[K\x1b[?7l%s\x1b[?7h\r", redact.Printable(text)) }
	}
	return options, nil
}

// layerCache is "" if the user has no cache folder.
func layerCache() string {
	if dir := os.Getenv("FLINK_GUARD_CACHE"); dir != "" {
		return filepath.Join(dir, "layers")
	}
	if dir, err := os.UserCacheDir(); err == nil {
		return filepath.Join(dir, "flink-guard", "layers")
	}
	return ""
}
