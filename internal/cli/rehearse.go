package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"

	"github.com/flink-guard/flink-guard/internal/preflight"
	"github.com/flink-guard/flink-guard/pkg/flink/rehearsal"
)

func newRehearseCommand() *cobra.Command {
	var copyTo, reportTo string
	cmd := &cobra.Command{
		Use:    "rehearse",
		Short:  "Run in a rehearsal's pod, where the webhook puts it",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if copyTo != "" {
				return copySelf(copyTo)
			}
			return rehearse(cmd, reportTo)
		},
	}
	cmd.Flags().StringVar(&copyTo, "copy-to", "", "only copy this program to `FILE`, as its image has no cp")
	cmd.Flags().StringVar(&reportTo, "report-to", corev1.TerminationMessagePathDefault, "`FILE` for the result")
	return cmd
}

func copySelf(to string) error {
	name, err := os.Executable()
	if err != nil {
		return err
	}
	self, err := os.Open(name)
	if err != nil {
		return err
	}
	defer self.Close()
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o755)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, self)
	return errors.Join(err, copied.Close())
}

func rehearse(cmd *cobra.Command, reportTo string) error {
	script, err := rehearsal.DecodeScript(os.Getenv(rehearsal.ScriptVariable))
	if err != nil {
		return fmt.Errorf("reading %s: %w", rehearsal.ScriptVariable, err)
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// The volume that this program was copied to can be written even if the root file system cannot.
	scratch, err := os.MkdirTemp(filepath.Dir(self), "tmp-")
	if err == nil {
		defer os.RemoveAll(scratch)
		err = errors.Join(os.Setenv("TMPDIR", scratch), os.Unsetenv(rehearsal.ScriptVariable))
	}
	if err != nil {
		return err
	}
	findings, err := preflight.Rehearse(cmd.Context(), script, cmd.ErrOrStderr(), scratch)
	if err != nil {
		return err
	}
	for _, f := range findings {
		say(cmd, "%s. %s [%s]", f.Message, f.Fix, f.Rule)
	}
	return os.WriteFile(reportTo, rehearsal.Report(findings, script.Room), 0o600)
}
