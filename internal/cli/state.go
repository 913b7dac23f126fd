package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/flink-guard/flink-guard/internal/evidence/storage"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
)

type stateFlags struct {
	output, job, namespace string
	uids                   []string
	kube                   kubeFlags
}

func newStateCommand() *cobra.Command {
	var f stateFlags
	cmd := &cobra.Command{
		Use:   "state (PATH | --job NAME)",
		Short: "List snapshots, or show the operators in one",
		Long: `If PATH is a checkpoint or savepoint, or its _metadata file, state shows its time and kind, and each
operator's id, UID, max parallelism and size. If PATH is any other folder, it lists the snapshots below it,
newest first, and says whether each is whole. --job lists those of a job in the cluster.

PATH is on disk or in S3, Google Cloud Storage or Azure. State needs no Java, and never prints the state
itself. Exit code 2: there is no snapshot, or it could not be read.`,
		Example: `  flink-guard state --job orders -n shop
  flink-guard state s3://flink/orders
  flink-guard state s3://flink/orders/savepoints/savepoint-3f2a1c-8be1d0c4a9f2
  flink-guard state chk-42 --uid source,count
  flink-guard state chk-42/_metadata -o json`,
		Args: func(cmd *cobra.Command, args []string) error {
			switch {
			case f.job != "" && len(args) > 0:
				return errors.New("state takes a path or --job, not both")
			case f.job == "" && len(args) != 1:
				return fmt.Errorf("state takes one path, or --job, and got %d paths", len(args))
			case f.job == "" && cmd.Flags().Changed("namespace"):
				return errors.New("--namespace has no effect without --job")
			}
			return checkTextOrJSON(f.output)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if f.job != "" {
				return f.listJob(cmd)
			}
			if err := f.show(cmd, args[0]); err != nil {
				return fmt.Errorf("%s: %w", redact.Printable(redact.Plain(args[0])), err)
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&f.output, "output", "o", "text", "one of text, json")
	flags.StringSliceVar(&f.uids, "uid", nil, "label the operator that has this `UID`; snapshots record none before Flink 2.0")
	flags.StringVar(&f.job, "job", "", "list the snapshots of the job in the cluster that has this `[KIND/]NAME`")
	flags.StringVarP(&f.namespace, "namespace", "n", "", "`NAMESPACE` of the job (default the context's)")
	f.kube.registerConnection(flags)
	completeWith(cmd, "output", "text", "json")
	return cmd
}

func (f *stateFlags) show(cmd *cobra.Command, path string) error {
	s, written, err := readSnapshot(cmd.Context(), path)
	if errors.Is(err, storage.ErrNoMetadata) {
		return f.listFolder(cmd, path)
	} else if err != nil {
		return err
	}
	for _, uid := range s.NameByUID(f.uids...) {
		say(cmd, "no operator has the UID %s", redact.Quote(uid))
	}
	if f.output == "json" {
		return writeStateJSON(cmd.OutOrStdout(), s, written)
	}
	return writeStateText(cmd.OutOrStdout(), s, written)
}

func readSnapshot(ctx context.Context, path string) (*snapshot.Snapshot, time.Time, error) {
	metadata, err := storage.New().OpenSnapshot(ctx, path)
	if err != nil {
		return nil, time.Time{}, err
	}
	defer metadata.Close()
	s, err := snapshot.Read(metadata)
	return s, metadata.Written, err
}
