// Command flink-guard judges Flink resources in files and in clusters, with the engine of the webhook.
package main

import (
	"context"
	"os"

	"github.com/flink-guard/flink-guard/internal/cli"
)

func main() {
	os.Exit(cli.Run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
