package cli

import (
	"fmt"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"

	"github.com/flink-guard/flink-guard/internal/dryrun"
	"github.com/flink-guard/flink-guard/internal/evidence/fleet"
	"github.com/flink-guard/flink-guard/internal/evidence/kube"
	"github.com/flink-guard/flink-guard/internal/evidence/objects"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
)

// clusterScope is the part of a cluster that a command is about.
type clusterScope struct {
	namespaces []string   // nil for all
	kinds      []api.Kind // nil for all
	// only reads no other namespace.
	only     bool
	progress func(loaded int)
}

// readCluster adds to options all the evidence that a cluster gives. It reads every namespace, as jobs
// in different ones can share a state directory. A user who may not do that gets the scope's namespaces.
func readCluster(cmd *cobra.Command, flags *kubeFlags, config *rest.Config, scope clusterScope, options *dryrun.Options) error {
	client, err := kube.NewClient(config)
	if err != nil {
		return err
	}
	load := fleet.LoadOptions{Kinds: scope.kinds, Operator: options.Guard.Policy().Operator, Progress: scope.progress}
	if scope.only {
		load.Namespaces = scope.namespaces
	}
	loaded, err := fleet.Load(cmd.Context(), client, load)
	if err == nil && len(loaded.Unreadable) > 0 && scope.namespaces != nil && !scope.only {
		say(cmd, "other namespaces cannot all be read, so state that is shared with them is not checked")
		load.Namespaces = scope.namespaces
		loaded, err = fleet.Load(cmd.Context(), client, load)
	}
	if err != nil {
		return fmt.Errorf("reading the cluster: %w", err)
	}
	for _, gap := range loaded.Gaps {
		say(cmd, "%v", gap)
	}
	options.Fleet, options.Objects = loaded, objects.NewLive(client, objects.LiveOptions{DryRun: true})
	options.Jobs, err = flags.jobs(config)
	return err
}

// sayGaps names the rights that the user lacked while resources were judged, each with what went unchecked.
func sayGaps(cmd *cobra.Command, run *dryrun.Run) {
	for _, gap := range run.Gaps() {
		say(cmd, "%v", gap)
	}
}
