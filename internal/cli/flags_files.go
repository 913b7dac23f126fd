package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"

	"github.com/flink-guard/flink-guard/internal/dryrun"
	"github.com/flink-guard/flink-guard/internal/manifest"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/guard"
)

var errNoPaths = errors.New("name files or folders, or - for standard input")

// maxRepeatsSaid keeps a folder of many overlays from filling the screen.
const maxRepeatsSaid = 5

// fileFlags say what the files of check, explain and fix would be applied to.
type fileFlags struct {
	policy         policyFlag
	operatorConfig string
	namespace      string
	old            []string
	cluster        bool
	kube           kubeFlags
	// options holds what flags and the command set for the dry run. load adds the rest.
	options dryrun.Options
}

func (f *fileFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.old, "old", nil, "`PATH` of the manifests that are deployed now; may be repeated")
	flags.BoolVar(&f.cluster, "cluster", false, "read the deployed resources from a cluster; --old then only shows what was removed")
	f.policy.register(cmd)
	flags.StringVar(&f.operatorConfig, "operator-config", "", "the operator's defaults: a `FILE` with its ConfigMap, config.yaml or flink-conf.yaml")
	flags.StringVarP(&f.namespace, "namespace", "n", "", "`NAMESPACE` of resources that name none (default \"default\", or the context's with --cluster)")
	f.kube.register(flags)
}

func (f *fileFlags) registerNoDefaults(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.options.NoDefaults, "no-defaults", false, "fill nothing in, like a webhook that only validates")
}

// input is what the flags and paths come to.
type input struct {
	*dryrun.Run
	files      []*manifest.File
	engine     *guard.Guard
	unrendered []error
}

func (f *fileFlags) load(cmd *cobra.Command, paths []string) (*input, error) {
	inputs := slices.Concat(paths, f.old, []string{f.operatorConfig})
	if first := slices.Index(inputs, "-"); first >= 0 && slices.Contains(inputs[first+1:], "-") {
		return nil, errors.New("standard input can be read only once")
	}
	config, namespace, err := f.destination()
	if err != nil {
		return nil, err
	}
	options, err := f.dryRunOptions(cmd, config)
	if err != nil {
		return nil, err
	}

	operator := options.Guard.Policy().Operator
	files := manifest.Render(manifest.Load(paths, cmd.InOrStdin()))
	set := dryrun.Read(files, namespace, operator)
	sayWhatIsOdd(cmd, set)
	items := set.Items
	if len(f.old) > 0 {
		old := manifest.Render(manifest.Load(f.old, cmd.InOrStdin()))
		if err := refuseEmpty(cmd, f.old, old); err != nil {
			return nil, err
		}
		options.Old = dryrun.Read(old, namespace, operator)
		if len(options.Old.Items) == 0 && len(options.Old.Unreadable) == 0 {
			say(cmd, "no Flink resource was found under --old")
		}
		items = slices.Concat(items, options.Old.Items)
	}
	if f.cluster && len(items) > 0 {
		if err := readCluster(cmd, &f.kube, config, scopeOf(items), &options); err != nil {
			return nil, err
		}
		for _, unreadable := range options.Fleet.Unreadable {
			say(cmd, "%v", unreadable)
		}
	}
	run := dryrun.New(cmd.Context(), set, options)
	for _, remark := range run.Remarks {
		say(cmd, "%s", remark)
	}
	return &input{Run: run, files: files, engine: options.Guard, unrendered: set.Unrendered}, nil
}

func (f *fileFlags) dryRunOptions(cmd *cobra.Command, cluster *rest.Config) (options dryrun.Options, err error) {
	options = f.options
	options.Now = time.Now()
	var validateOnly bool
	options.Guard, validateOnly, err = f.policy.engineFor(cmd, cluster)
	if flag := cmd.Flags().Lookup("no-defaults"); flag != nil && !flag.Changed {
		options.NoDefaults = validateOnly
	}
	if err == nil && f.operatorConfig != "" {
		options.Operator, err = dryrun.ReadOperator(manifest.Load([]string{f.operatorConfig}, cmd.InOrStdin()), options.Guard.Policy().Operator)
	}
	return options, err
}

// refuseEmpty stops at an old side that a failed renderer may have left, as every job would then count as new
// and no state rule would run. That is a file or stream without an object, or a folder of nothing but empty files.
func refuseEmpty(cmd *cobra.Command, paths []string, files []*manifest.File) error {
	allEmpty := !slices.ContainsFunc(files, func(f *manifest.File) bool { return !f.Empty() })
	for _, file := range files {
		switch named := file.Name == manifest.Stdin || slices.Contains(paths, file.Name); {
		case !file.Empty() && file.HoldsNoObject() && (named || len(files) == 1 && len(file.Documents) == 0):
			return fmt.Errorf("--old %s holds no Kubernetes object, so the change cannot be judged. Did it fail to render? If everything is new, pass an empty folder", file.Name)
		case !file.Empty():
		case allEmpty || named:
			return fmt.Errorf("--old %s is empty, so the change cannot be judged. Did it fail to render? If everything is new, pass an empty folder", file.Name)
		case file.Text() == "":
			say(cmd, "the old file %s is empty; if it failed to render, its jobs count as new", file.Name)
		}
	}
	return nil
}

func scopeOf(items []dryrun.Item) clusterScope {
	scope := clusterScope{kinds: api.RunningKinds}
	for _, item := range items {
		scope.namespaces = append(scope.namespaces, item.Resource.Metadata.Namespace)
		if item.Resource.Kind == api.KindSnapshot {
			scope.kinds = api.Kinds
		}
	}
	return scope
}

// destination is the cluster, if one is asked for, and the namespace to fall back on.
func (f *fileFlags) destination() (config *rest.Config, namespace string, err error) {
	if f.cluster {
		config, namespace, err = f.kube.load()
	} else if f.kube.kubeconfig != "" || f.kube.overrides.CurrentContext != "" {
		err = errors.New("--kubeconfig and --context have no effect without --cluster")
	}
	return config, cmp.Or(f.namespace, namespace, "default"), err
}

func sayWhatIsOdd(cmd *cobra.Command, set *dryrun.Set) {
	if len(set.Items) == 0 && len(set.Unreadable) == 0 {
		say(cmd, "no Flink resource was found")
	}
	for _, part := range set.Unrendered {
		say(cmd, "not checked: %v", part)
	}
	repeats := set.Repeats()
	for _, repeat := range repeats[:min(len(repeats), maxRepeatsSaid)] {
		say(cmd, "%s", repeat)
	}
	if more := len(repeats) - maxRepeatsSaid; more > 0 {
		say(cmd, "and %d more resources are defined twice", more)
	}
}

func needPaths(_ *cobra.Command, paths []string) error {
	if len(paths) == 0 {
		return errNoPaths
	}
	return nil
}
