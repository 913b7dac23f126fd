package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/flink-guard/flink-guard/internal/evidence/storage"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
)

func newStateCommand() *cobra.Command {
	var output string
	var uids []string
	cmd := &cobra.Command{
		Use:   "state PATH",
		Short: "Show the operators in a checkpoint or savepoint",
		Long: `State shows what kind of snapshot is at PATH, and each operator's id, UID, max parallelism and size.
PATH is the snapshot's folder or its _metadata file, on disk or in S3, Google Cloud Storage or Azure.
It needs no Java, and never prints the state itself. Exit code 2: the snapshot could not be read.`,
		Example: `  flink-guard state s3://flink/orders/savepoints/savepoint-3f2a1c-8be1d0c4a9f2
  flink-guard state chk-42 --uid source,count
  flink-guard state chk-42/_metadata -o json`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("state takes one path, that of a checkpoint or savepoint, and got %d", len(args))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if output != "text" && output != "json" {
				return fmt.Errorf("--output is text or json, not %s", redact.Quote(output))
			}
			s, err := readSnapshot(cmd.Context(), args[0])
			if err != nil {
				return fmt.Errorf("%s: %w", redact.Printable(redact.Plain(args[0])), err)
			}
			for _, uid := range s.NameByUID(uids...) {
				say(cmd, "no operator has the UID %s", redact.Quote(uid))
			}
			if output == "json" {
				return writeStateJSON(cmd.OutOrStdout(), s)
			}
			return writeStateText(cmd.OutOrStdout(), s)
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "text", "one of text, json")
	cmd.Flags().StringSliceVar(&uids, "uid", nil, "label the operator that has this `UID`; snapshots record none before Flink 2.0")
	completeWith(cmd, "output", "text", "json")
	return cmd
}

func readSnapshot(ctx context.Context, path string) (*snapshot.Snapshot, error) {
	metadata, err := storage.New().OpenSnapshot(ctx, path)
	if err != nil {
		return nil, err
	}
	defer metadata.Close()
	return snapshot.Read(metadata)
}
