package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"

	"github.com/flink-guard/flink-guard/internal/evidence/kube"
	"github.com/flink-guard/flink-guard/internal/manifest"
	"github.com/flink-guard/flink-guard/pkg/guard"
)

// policyFlag is the path of a policy file. If it is empty, the installed policy holds, or else the default one.
type policyFlag struct{ path string }

func (f *policyFlag) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.path, "policy", "", "policy `FILE`, or the chart's values file (default: the cluster's policy if one is read, else the standard profile)")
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

// engineFor also looks in the cluster, if config is not nil, and then says which policy it has chosen.
// validateOnly is true of an installed webhook that fills nothing in.
func (f *policyFlag) engineFor(cmd *cobra.Command, config *rest.Config) (engine *guard.Guard, validateOnly bool, err error) {
	if engine, err = f.engine(); err != nil || config == nil {
		return engine, false, err
	}
	if f.path != "" {
		say(cmd, "using the policy in %s", f.path)
		return engine, false, nil
	}
	installed, installation, err := installedEngine(cmd.Context(), config)
	switch {
	case err != nil:
		say(cmd, "using the default policy, so the webhook may judge otherwise: %v. Pass --policy", err)
	case installed == nil:
		say(cmd, "using the default policy, as flink-guard is not installed")
	default:
		engine = installed
		say(cmd, "using the installed policy, in the ConfigMap %s", installation.Annotations[kube.PolicyAnnotation])
	}
	return engine, installation.ValidateOnly, nil
}

// installedEngine is nil if flink-guard is not installed.
func installedEngine(ctx context.Context, config *rest.Config) (engine *guard.Guard, installation kube.Installation, err error) {
	client, err := kube.NewClient(config)
	if err == nil {
		installation, err = kube.FindInstallation(ctx, client)
	}
	if apierrors.IsForbidden(err) {
		return nil, installation, errors.New("you may not list the webhook configurations, which lead to the installed policy")
	} else if err != nil || installation.Annotations == nil {
		return nil, installation, err
	}
	text, err := installation.Policy(ctx, client)
	if err == nil {
		engine, err = guard.Load(text)
	}
	if apierrors.IsForbidden(err) {
		err = errors.New("you may not get it")
	}
	if err != nil {
		err = fmt.Errorf("the installed policy in the ConfigMap %s cannot be read: %w", installation.Annotations[kube.PolicyAnnotation], err)
	}
	return engine, installation, err
}
