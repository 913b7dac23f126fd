// Command flink-guard judges Flink resources in files and in clusters, with the engine of the webhook.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/flink-guard/flink-guard/internal/cli"
)

const (
	// hangUpGrace is how long a command may take to clear up once its terminal has closed.
	hangUpGrace = 5 * time.Second
	exitHungUp  = 2
)

func main() {
	// Most of what a run allocates stays in use to its end, so collecting often frees little.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(200)
	}
	ctx := untilHangUp()
	code := cli.Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	if ctx.Err() != nil {
		code = exitHungUp
	}
	os.Exit(code)
}

// untilHangUp keeps a closed terminal from ending the process on the spot, which would leave temporary
// files and child processes behind. It ends every command's context instead.
func untilHangUp() context.Context {
	if signal.Ignored(syscall.SIGHUP) { // as under nohup
		return context.Background()
	}
	// It is never released, as a closing terminal may hang up twice.
	ctx, _ := signal.NotifyContext(context.Background(), syscall.SIGHUP)
	context.AfterFunc(ctx, func() { time.AfterFunc(hangUpGrace, func() { os.Exit(exitHungUp) }) })
	return ctx
}
