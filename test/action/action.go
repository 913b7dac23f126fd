// Package action runs the steps of the GitHub Action as a runner would, on a pull request in a local repository.
// Of the project it imports only test/controlplane.
package action

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

// Files are contents by path. In a pull request, an empty one is deleted.
type Files map[string]string

// Runner has a pull request checked out as actions/checkout leaves it: the merge commit, and none of its parents.
type Runner struct {
	// Release is the folder that `gh release download` copies from.
	Release string
	// Env comes after a runner's own variables.
	Env []string

	t   *testing.T
	dir string
}

// gh stands in for GitHub's CLI.
const gh = `#!/bin/sh
[ "$1 $2 $4 $5" = "release download --repo your-org/flink-guard" ] && [ -n "$GH_TOKEN" ] || exit 1
while [ $# -gt 0 ]; do [ "$1" != --pattern ] || cp "$RELEASE/$2" . || exit 1; shift; done
`

// PullRequest makes one with a commit for each of changes.
func PullRequest(t *testing.T, target Files, changes ...Files) *Runner {
	t.Helper()
	r := &Runner{t: t, dir: t.TempDir()}
	r.sh("", "git init -q -b main origin && mkdir stubs").Must(t)
	require.NoError(t, os.WriteFile(filepath.Join(r.dir, "stubs", "gh"), []byte(gh), 0o700))
	for _, files := range append([]Files{target}, changes...) {
		for name, text := range files {
			path := filepath.Join(r.dir, "origin", name)
			require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
			if require.NoError(t, os.WriteFile(path, []byte(text), 0o600)); text == "" {
				require.NoError(t, os.Remove(path))
			}
		}
		r.sh("origin", "git add -A && git commit -q --allow-empty -m change && git checkout -q -B change").Must(t)
	}
	r.sh("origin", "git checkout -q -b merge main && git merge -q --no-ff -m merge change").Must(t)
	r.sh("", `git clone -q --depth 1 "file://$PWD/origin" workspace`).Must(t)
	return r
}

func (r *Runner) sh(dir, script string, env ...string) controlplane.Result {
	cmd := exec.CommandContext(r.t.Context(), "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script)
	cmd.Dir = filepath.Join(r.dir, dir)
	cmd.Env = slices.Concat(os.Environ(), []string{
		"PATH=" + filepath.Join(r.dir, "stubs") + ":" + os.Getenv("PATH"), "RELEASE=" + r.Release, "GIT_CONFIG_GLOBAL=" + os.DevNull,
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	}, env, r.Env)
	return controlplane.Run(cmd)
}

var expression = regexp.MustCompile(`\$\{\{ (.*?) \}\}`)

// Run runs the action at a ref, with inputs in YAML. It gives the result of the last step that ran, and the job's summary.
// A step that uses another action is left out.
func (r *Runner) Run(ref, with string) (last controlplane.Result, summary string) {
	t := r.t
	t.Helper()
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct {
			Steps []struct {
				If, Run string
				Env     map[string]string
			}
		}
	}
	var given map[string]string
	require.NoError(t, yaml.Unmarshal([]byte(read(t, controlplane.Path("action.yml"))), &action))
	require.NoError(t, yaml.Unmarshal([]byte(with), &given))
	values := map[string]string{"github.action_ref": ref, "github.action_repository": "your-org/flink-guard", "github.token": "token"}
	expand := func(text string) string {
		return expression.ReplaceAllStringFunc(text, func(found string) string {
			name := expression.FindStringSubmatch(found)[1]
			require.Contains(t, values, name)
			return values[name]
		})
	}
	for name, input := range action.Inputs {
		values["inputs."+name] = expand(input.Default)
	}
	for name, value := range given {
		require.Contains(t, action.Inputs, name)
		values["inputs."+name] = value
	}

	temp := t.TempDir()
	runner := []string{
		"RUNNER_TEMP=" + temp, "RUNNER_OS=" + runnerOS, "RUNNER_ARCH=" + runnerArch, "GITHUB_ACTION_PATH=" + controlplane.Path(),
		"GITHUB_EVENT_NAME=pull_request", "GITHUB_SHA=" + strings.TrimSpace(r.sh("origin", "git rev-parse merge").Must(t)),
	}
	for _, file := range []string{"GITHUB_OUTPUT", "GITHUB_PATH", "GITHUB_STEP_SUMMARY"} {
		require.NoError(t, os.WriteFile(filepath.Join(temp, file), nil, 0o600))
		runner = append(runner, file+"="+filepath.Join(temp, file))
	}
	for _, step := range action.Runs.Steps {
		require.Contains(t, []string{"", "steps.download.outputs.done != 'true'"}, step.If)
		require.NotContains(t, step.Run, "${{", "an input must not become part of a script")
		if step.Run == "" || last.ExitCode != 0 || (step.If != "" && strings.Contains(read(t, filepath.Join(temp, "GITHUB_OUTPUT")), "done=true")) {
			continue
		}
		env := slices.Clone(runner)
		for name, value := range step.Env {
			env = append(env, name+"="+expand(value))
		}
		last = r.sh("workspace", step.Run, env...)
	}
	require.Empty(t, r.sh("workspace", "git status --porcelain").Must(t))
	return last, read(t, filepath.Join(temp, "GITHUB_STEP_SUMMARY"))
}

var (
	runnerOS   = map[string]string{"linux": "Linux", "darwin": "macOS"}[runtime.GOOS]
	runnerArch = map[string]string{"amd64": "X64", "arm64": "ARM64"}[runtime.GOARCH]
)

// Example reads a file in examples/.
func Example(t *testing.T, name string) string { return read(t, controlplane.Path("examples", name)) }

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}
