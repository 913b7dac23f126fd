// Package cli is the flink-guard command line: one file per command, and the flags they share.
// It only wires, and may import any package of the project except pkg/admission and internal/certs.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flink-guard/flink-guard/internal/buildinfo"
	"github.com/flink-guard/flink-guard/internal/terminal"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
)

// exitCode ends a command that has already said what is wrong.
type exitCode int

const (
	exitFindings exitCode = 1 // the command did its work and found a problem
	exitTrouble  exitCode = 2 // the command could not do all of its work
)

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

// Run executes one command line and returns its exit code.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if code, said := errors.AsType[exitCode](err); said {
		return int(code)
	}
	// cobra indents its suggestions with a tab, which would be spelled out.
	fmt.Fprintln(stderr, "flink-guard:", terminal.Lines(strings.ReplaceAll(err.Error(), "\n\t", "\n  ")))
	return int(exitTrouble)
}

// say tells the user something that is no part of a command's output.
func say(cmd *cobra.Command, format string, args ...any) {
	cmd.PrintErrln("flink-guard:", redact.Printable(fmt.Sprintf(format, args...)))
}

// sayUnreadable names each input that was left out, and gives the exit code for that.
func sayUnreadable(cmd *cobra.Command, unreadable []error) error {
	for _, err := range unreadable {
		say(cmd, "%v", err)
	}
	if len(unreadable) > 0 {
		return exitTrouble
	}
	return nil
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "flink-guard",
		Short: "Catch Flink resources that will not start, or will lose state",
		Long: `flink-guard judges the resources of the Apache Flink Kubernetes operator, in files or in a cluster,
with the same rules and defaults as its admission webhook.`,
		Version:       buildinfo.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nSee '%s --help'", err, cmd.CommandPath())
	})
	root.AddCommand(
		newCheckCommand(),
		newPreflightCommand(),
		newRehearseCommand(),
		newExplainCommand(),
		newFixCommand(),
		newWaitCommand(),
		newAuditCommand(),
		newStateCommand(),
		newReportCommand(),
		newDoctorCommand(),
		newRulesCommand(),
		newVersionCommand(),
	)
	return root
}
