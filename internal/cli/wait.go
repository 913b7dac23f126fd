package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/flink-guard/flink-guard/internal/evidence/kube"
	"github.com/flink-guard/flink-guard/internal/terminal"
	"github.com/flink-guard/flink-guard/internal/wait"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/health"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
)

type waitFlags struct {
	kube      kubeFlags
	namespace string
	timeout   time.Duration
}

func newWaitCommand() *cobra.Command {
	var f waitFlags
	cmd := &cobra.Command{
		Use:   "wait [KIND/]NAME...",
		Short: "Follow a deploy until it has worked or failed",
		Long: `Follow deployments, session jobs and blue/green deployments until the spec that they have now runs.
Where the job can be asked, it must also run for 30 seconds without a restart, and complete a checkpoint
if it takes any. If a deploy fails, say why, and print the way back. Nothing in the cluster is changed.

Exit status: 0 if each runs well or is suspended as asked, 1 if one has failed, 2 if the time is up
or a resource cannot be found.`,
		Example: `  kubectl apply -f orders.yaml && flink-guard wait orders
  flink-guard wait sessionjob/orders flinkbgdep/payments --namespace shop --timeout 30m`,
		Args: cobra.MinimumNArgs(1),
		RunE: f.run,
	}
	f.kube.register(cmd.Flags())
	cmd.Flags().StringVarP(&f.namespace, "namespace", "n", "", "`NAMESPACE` of the resources (default the context's)")
	cmd.Flags().DurationVar(&f.timeout, "timeout", 15*time.Minute, "how long to wait; allow for one checkpoint interval")
	return cmd
}

func (f *waitFlags) run(cmd *cobra.Command, args []string) error {
	deadline := time.Now().Add(f.timeout)
	waiter, refs, err := f.find(cmd, args)
	if err != nil {
		return err
	}
	var (
		printing sync.Mutex
		all      sync.WaitGroup
		codes    []error
	)
	waiter.Progress = func(ref api.Ref, v health.Verdict) {
		printing.Lock()
		defer printing.Unlock()
		say(cmd, "%s: %s", ref, situation(v))
	}
	for _, ref := range refs {
		all.Go(func() {
			result := waiter.For(cmd.Context(), ref, deadline)
			if cmd.Context().Err() != nil {
				return
			}
			printing.Lock()
			defer printing.Unlock()
			codes = append(codes, printResult(cmd.OutOrStdout(), ref, result))
		})
	}
	all.Wait()
	if slices.Contains(codes, error(exitFindings)) {
		return exitFindings
	}
	return cmp.Or(context.Cause(cmd.Context()), cmp.Or(codes...))
}

// find looks every name up before the wait begins, so that a mistyped one costs no time.
func (f *waitFlags) find(cmd *cobra.Command, args []string) (*wait.Waiter, []api.Ref, error) {
	names, err := waitNames(args)
	if err != nil {
		return nil, nil, err
	}
	config, namespace, err := f.kube.load()
	if err != nil {
		return nil, nil, err
	}
	namespace = cmp.Or(f.namespace, namespace)
	client, err := kube.NewClient(config)
	if err != nil {
		return nil, nil, err
	}
	waiter := &wait.Waiter{}
	if waiter.Jobs, err = f.kube.jobs(config); err != nil {
		return nil, nil, err
	}
	if waiter.Fleet, err = wait.LiveFleet(cmd.Context(), client, namespace); err != nil {
		return nil, nil, fmt.Errorf("reading the cluster: %w", err)
	}
	var refs []api.Ref
	for _, name := range names {
		name.Namespace = namespace
		found, err := waiter.Find(cmd.Context(), name)
		if err != nil {
			return nil, nil, err
		}
		refs = append(refs, slices.DeleteFunc(found, func(ref api.Ref) bool { return slices.Contains(refs, ref) })...)
	}
	return waiter, refs, nil
}

// waitNames also reads what kubectl apply -o name prints.
func waitNames(args []string) ([]api.Ref, error) {
	var names []api.Ref
	for _, arg := range args {
		ref := api.Ref{Name: arg}
		if word, name, typed := strings.Cut(arg, "/"); typed {
			if ref = (api.Ref{Kind: kindNamed(word), Name: name}); !slices.Contains(api.RunningKinds, ref.Kind) {
				return nil, fmt.Errorf("%s is not a kind to wait for: use flinkdeployment, flinksessionjob or flinkbluegreendeployment", redact.Quote(word))
			}
		}
		if len(validation.IsDNS1123Subdomain(ref.Name)) > 0 {
			return nil, fmt.Errorf("%s is not the name of a resource", redact.Quote(ref.Name))
		}
		names = append(names, ref)
	}
	return names, nil
}

// situation words a verdict that is not final.
func situation(v health.Verdict) string {
	text := v.Reason
	if v.Cause != "" {
		text += " (" + v.Cause + ")"
	}
	switch {
	case v.Hold > 0 && v.Phase == health.Failed:
		text += "; waiting to see whether this passes"
	case v.Hold > 0:
		text += "; waiting to see whether this lasts"
	}
	return text
}

// printResult returns the exit code for one resource.
func printResult(w io.Writer, ref api.Ref, r wait.Result) (code error) {
	palette := terminal.PaletteFor(w)
	outcome := palette.Paint(terminal.Green, r.Phase.String())
	switch {
	case r.TimeUp:
		outcome, code = palette.Paint(terminal.Yellow, "time is up"), exitTrouble
	case r.Phase == health.Failed:
		outcome, code = palette.Paint(terminal.Red, r.Phase.String()), exitFindings
	}
	fmt.Fprintf(w, "%s: %s: %s\n", redact.Printable(ref.String()), outcome, redact.Printable(r.Reason))
	for _, line := range [][2]string{{"cause:", r.Cause}, {"note:", r.Caveat}, {"way back:", r.WayBack}} {
		if line[1] != "" {
			fmt.Fprintf(w, "  %s %s\n", palette.Paint(terminal.Cyan, line[0]), redact.Printable(line[1]))
		}
	}
	return code
}
