package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/internal/preflight"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/store"
)

// jobsInSight are the jobs in the files, and a way to list all others too.
type jobsInSight struct {
	inFiles []api.Ref
	all     func() store.Jobs
}

func jobsOf(in *input) jobsInSight {
	var jobs []api.Ref
	for _, step := range in.Steps {
		if r := step.Object; r != nil && r.RunSpec() != nil && r.RunSpec().Job != nil && !slices.Contains(jobs, r.Ref()) {
			jobs = append(jobs, r.Ref())
		}
	}
	return jobsInSight{jobs, in.Jobs}
}

// useStates tells the evidence whose state is where. It reads the snapshots of --state, and gives the jobs that they are for.
func useStates(ctx context.Context, evidence *preflight.Preflight, jobs jobsInSight, states []string) (given []api.Ref, err error) {
	evidence.Among(jobs.all)
	for _, text := range states {
		job, path, err := parseState(text, jobs.inFiles)
		if err == nil {
			err = evidence.UseState(ctx, job, path)
		}
		if err != nil {
			return nil, fmt.Errorf("--state: %w", err)
		}
		given = append(given, job)
	}
	return given, nil
}

// parseState reads [NAME=]PATH, where NAME may start with a namespace and a slash. A path can hold "=" too.
func parseState(text string, jobs []api.Ref) (job api.Ref, path string, err error) {
	name, path, named := strings.Cut(text, "=")
	if _, err := os.Stat(text); err == nil || strings.Contains(name, ":") || strings.HasPrefix(name, "/") || !named {
		name, path = "", text
	}
	matches := slices.DeleteFunc(slices.Clone(jobs), func(job api.Ref) bool {
		return name != "" && name != job.Name && name != job.Namespace+"/"+job.Name
	})
	switch {
	case path == "":
		return job, "", errors.New("the path is empty")
	case len(matches) == 1:
		return matches[0], path, nil
	case len(jobs) == 0:
		return job, "", errors.New("the files hold no job")
	case len(matches) == 0:
		return job, "", fmt.Errorf("the files hold no job called %s", name)
	}
	return job, "", fmt.Errorf("it could be for %d jobs; say which, as in --state %s/%s=PATH", len(matches), matches[0].Namespace, matches[0].Name)
}
