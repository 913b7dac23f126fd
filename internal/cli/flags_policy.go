package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/flink-guard/flink-guard/internal/manifest"
	"github.com/flink-guard/flink-guard/pkg/guard"
)

// policyFlag is the path of a policy file, or empty for the default policy.
type policyFlag struct{ path string }

func (f *policyFlag) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.path, "policy", "", "policy `FILE`, the same as the webhook's (default: the standard profile)")
}

func (f *policyFlag) engine() (*guard.Guard, error) {
	if f.path == "" {
		return guard.Load(nil)
	}
	data, err := os.ReadFile(f.path)
	if err != nil {
		return nil, fmt.Errorf("reading the policy: %w", err)
	}
	engine, err := guard.Load(data)
	if err != nil {
		if syntax := manifest.Parse(f.path, data).Errors; len(syntax) > 0 {
			return nil, syntax[0] // it names the cause, where the parser has only jargon
		}
		return nil, fmt.Errorf("%s: %w", f.path, err)
	}
	return engine, nil
}
