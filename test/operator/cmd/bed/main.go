// Command bed keeps a test bed running, and records scenarios on one. See docs/operator-tests.md.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/flink-guard/flink-guard/test/operator/bed"
	"github.com/flink-guard/flink-guard/test/operator/run"
	"github.com/flink-guard/flink-guard/test/operator/scenario"
)

type options struct {
	dir      string
	parallel int
	missing  bool
	steps    int
	rehearse bool
	draining context.Context // ends with SIGUSR1
}

func main() {
	var o options
	root := &cobra.Command{Use: "bed", SilenceUsage: true}
	flags := root.PersistentFlags()
	flags.StringVar(&o.dir, "recordings", scenario.Recordings(), "the folder of recordings")
	flags.IntVar(&o.parallel, "parallel", 4, "how many runs at once")
	flags.BoolVar(&o.missing, "missing", false, "record only what has no recording, or has changed since")
	flags.IntVar(&o.steps, "steps", 10, "the edits in each of the explorer's runs")
	flags.BoolVar(&o.rehearse, "rehearse", false, "turn rehearsals on in each new namespace; give it --recordings too")
	add := func(use, short string, args cobra.PositionalArgs, do func(context.Context, []string) error) {
		root.AddCommand(&cobra.Command{Use: use, Short: short, Args: args, RunE: func(c *cobra.Command, args []string) error {
			return do(c.Context(), args)
		}})
	}
	add("serve FOLDER", "Run a bed, which others attach to with FLINK_BED=FOLDER", cobra.ExactArgs(1), serve)
	add("webhook BINARY", "Move the bed to another build of the webhook", cobra.ExactArgs(1), o.attached(replaceWebhook))
	add("namespace PREFIX", "Make a namespace in which jobs can run", cobra.ExactArgs(1), o.attached(namespace))
	add("clean NAMESPACE", "Delete a namespace and its jobs at once", cobra.ExactArgs(1), o.attached(clean))
	add("record REGEXP", "Run the written scenarios of matching names", cobra.ExactArgs(1), o.attached(o.record))
	add("explore FIRST LAST", "Run the explorer on a range of seeds", cobra.ExactArgs(2), o.attached(o.explore))
	add("show REGEXP", "Tell the recordings of matching names", cobra.ExactArgs(1), o.show)

	// SIGUSR1 lets the runs under way finish, and starts no more.
	o.draining, _ = signal.NotifyContext(context.Background(), syscall.SIGUSR1)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := root.ExecuteContext(ctx)
	stop()
	if err != nil {
		os.Exit(1)
	}
}

func (o *options) attached(do func(context.Context, *bed.Bed, []string) error) func(context.Context, []string) error {
	return func(ctx context.Context, args []string) error {
		b, err := bed.Open(ctx)
		if err != nil {
			return err
		}
		defer b.Close()
		b.Rehearses = o.rehearse
		return do(ctx, b, args)
	}
}

func serve(ctx context.Context, args []string) error {
	dir, err := filepath.Abs(args[0])
	if err != nil {
		return err
	}
	b, err := bed.Start(ctx, dir)
	if err != nil {
		return err
	}
	fmt.Printf("export FLINK_BED=%s KUBECONFIG=%s\n", dir, b.Path("kubeconfig"))
	<-ctx.Done()
	return b.Close()
}

func replaceWebhook(ctx context.Context, b *bed.Bed, args []string) error {
	binary, err := filepath.Abs(args[0])
	if err != nil {
		return err
	}
	return b.ReplaceWebhook(ctx, binary)
}

func namespace(ctx context.Context, b *bed.Bed, args []string) error {
	name, err := b.NewNamespace(ctx, args[0], nil)
	fmt.Println(name)
	return err
}

func clean(ctx context.Context, b *bed.Bed, args []string) error {
	return b.DeleteNamespace(ctx, args[0])
}

func (o *options) record(ctx context.Context, b *bed.Bed, args []string) error {
	names, err := regexp.Compile(args[0])
	if err != nil {
		return err
	}
	scenarios, err := scenario.Load()
	if err != nil {
		return err
	}
	var runs errgroup.Group
	runs.SetLimit(o.parallel)
	for _, s := range scenarios {
		if !names.MatchString(s.Name) || ctx.Err() != nil {
			continue
		}
		if old, err := scenario.Read(o.dir, s.Name); o.missing && err == nil && old.Remark(s) == nil {
			continue
		}
		runs.Go(o.keep(func() (scenario.Recording, error) { return run.Scenario(ctx, b, s) }))
	}
	return runs.Wait()
}

func (o *options) explore(ctx context.Context, b *bed.Bed, args []string) error {
	first, firstErr := strconv.ParseUint(args[0], 10, 64)
	last, lastErr := strconv.ParseUint(args[1], 10, 64)
	if err := errors.Join(firstErr, lastErr); err != nil {
		return err
	}
	var runs errgroup.Group
	runs.SetLimit(o.parallel)
	for seed := first; seed <= last && ctx.Err() == nil; seed++ {
		if _, err := scenario.Read(o.dir, run.SeedName(seed)); !o.missing || err != nil {
			runs.Go(o.keep(func() (scenario.Recording, error) { return run.Explore(ctx, b, seed, o.steps) }))
		}
	}
	return runs.Wait()
}

// keep tells a run, and saves it if it went to its end.
func (o *options) keep(record func() (scenario.Recording, error)) func() error {
	return func() error {
		if o.draining.Err() != nil {
			return nil
		}
		recording, err := record()
		fmt.Print(describe(recording))
		if err != nil {
			fmt.Printf("ERROR %s: %v\n", recording.Name, err)
			return err
		}
		return recording.Save(o.dir)
	}
}

func describe(recording scenario.Recording) string {
	var text strings.Builder
	fmt.Fprintf(&text, "== %s\n%s", recording.Name, recording.Describe(recording.LiveVerdicts()))
	for _, fault := range recording.Faults(recording.LiveVerdicts()) {
		fmt.Fprintf(&text, "FAULT %s %s\n", recording.Name, fault)
	}
	return text.String()
}

func (o *options) show(_ context.Context, args []string) error {
	names, err := regexp.Compile(args[0])
	if err != nil {
		return err
	}
	for _, name := range scenario.Recorded(o.dir) {
		if !names.MatchString(name) {
			continue
		}
		recording, err := scenario.Read(o.dir, name)
		if err != nil {
			return err
		}
		fmt.Print(describe(recording))
	}
	return nil
}
