package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/flink-guard/flink-guard/internal/dryrun"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
)

// shortNames are those of the operator's CRDs.
var shortNames = map[string]api.Kind{
	"flinkdep": api.KindDeployment, "sessionjob": api.KindSessionJob, "flinkbgdep": api.KindBlueGreen, "flinksnp": api.KindSnapshot,
}

// kindNamed reads a resource type as kubectl does. It is empty for any other word.
func kindNamed(word string) api.Kind {
	word = strings.TrimSuffix(strings.ToLower(word), "."+api.Group)
	for _, kind := range api.Kinds {
		if word == strings.ToLower(string(kind)) || word == kind.Plural() {
			return kind
		}
	}
	return shortNames[word]
}

// liveNames reads arguments as names in a cluster, or gives nil if any is a file or looks like one.
// A Ref has no namespace yet, and no kind if none was named.
func liveNames(args []string) []api.Ref {
	var refs []api.Ref
	common := kindNamed(args[0])
	for i, arg := range args {
		if _, err := os.Lstat(arg); err == nil {
			return nil
		}
		if i == 0 && common != "" && len(args) > 1 {
			continue
		}
		ref := api.Ref{Kind: common, Name: arg}
		if word, name, typed := strings.Cut(arg, "/"); typed && kindNamed(word) != "" {
			ref = api.Ref{Kind: kindNamed(word), Name: name}
		}
		if len(validation.IsDNS1123Subdomain(ref.Name)) > 0 || slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(ref.Name)) {
			return nil
		}
		refs = append(refs, ref)
	}
	return refs
}

// loadLive reads the named resources from the cluster.
func (f *fileFlags) loadLive(cmd *cobra.Command, names []api.Ref) (*dryrun.Run, error) {
	if len(f.old) > 0 {
		return nil, fmt.Errorf("there is no file %s to compare with --old", names[0].Name)
	}
	f.cluster = true
	var options dryrun.Options
	config, namespace, err := f.destination()
	if err == nil {
		if options, err = f.dryRunOptions(cmd, config); err != nil {
			return nil, err
		}
		err = readCluster(cmd, &f.kube, config, clusterScope{namespaces: []string{namespace}, only: true}, &options)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is no file, so it was looked up in the cluster: %w", names[0].Name, err)
	}

	var resources []*api.Resource
	var missing []error
	for _, name := range names {
		before := len(resources)
		for _, r := range options.Fleet.Resources {
			if r.Metadata.Name == name.Name && (name.Kind == "" || r.Kind == name.Kind) {
				resources = append(resources, r)
			}
		}
		if len(resources) == before {
			missing = append(missing, fmt.Errorf("found no file and no %s named %q in namespace %q", cmp.Or(name.Kind, "Flink resource"), name.Name, namespace))
		}
	}
	run := dryrun.Live(cmd.Context(), resources, options)
	if len(missing) > 0 {
		run.Unreadable = slices.Concat(options.Fleet.Unreadable, missing)
	}
	return run, nil
}
