// Command flink-guard judges Flink resources in files and in clusters, with the engine of the webhook.
package main

import (
	"context"
	"os"
	"runtime/debug"

	"github.com/flink-guard/flink-guard/internal/cli"
)

func main() {
	// Most of what a run allocates stays in use to its end, so collecting often frees little.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(200)
	}
	os.Exit(cli.Run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
