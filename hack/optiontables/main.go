// Command optiontables writes pkg/flink/option/flink.tsv from the jars of the
// releases that hack/flinkprobe lists.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/flink-guard/flink-guard/hack/flinkprobe"
	"github.com/flink-guard/flink-guard/hack/optiontables/table"
)

func main() {
	if err := generate(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func generate(ctx context.Context) error {
	var tables []table.Table
	for _, release := range flinkprobe.Releases {
		probe, err := flinkprobe.Start(ctx, release)
		if err != nil {
			return err
		}
		t, err := table.Read(probe)
		if err := errors.Join(err, probe.Close()); err != nil {
			return err
		}
		fmt.Printf("Flink %s: %d options\n", release.Name, len(t.Rows))
		tables = append(tables, t)
	}
	root, err := flinkprobe.ModuleRoot(ctx)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(root, table.Path), []byte(table.Merge(tables)), 0o644)
}
