package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

// example is the first code block of a language under a heading of docs/ci.md.
func example(t *testing.T, heading, language string) string {
	page, err := os.ReadFile(controlplane.Path("docs", "ci.md"))
	require.NoError(t, err)
	_, section, found := strings.Cut(string(page), "\n## "+heading)
	require.True(t, found, heading)
	_, block, found := strings.Cut(section, "\n```"+language+"\n")
	require.True(t, found, heading)
	block, _, _ = strings.Cut(block, "\n```")
	return block + "\n"
}

// repository is a user's Git repository, with a first commit that has no manifest.
type repository struct {
	t   *testing.T
	dir string
	// bin comes first on the PATH.
	bin string
}

func newRepository(t *testing.T) *repository {
	r := &repository{t: t, dir: t.TempDir(), bin: t.TempDir()}
	r.write(".gitignore", ".*/\n/*.md\n/flink-guard.*\n")
	r.sh("git init -q -b main && git add -A && git commit -qm start").Must(t)
	return r
}

func (r *repository) install(find func(string) (string, error), names ...string) {
	for _, name := range names {
		path, err := find(name)
		require.NoError(r.t, err)
		require.NoError(r.t, os.Symlink(path, filepath.Join(r.bin, name)))
	}
}

// sh runs a script as a CI system does, which stops at the first failure.
func (r *repository) sh(script string, env ...string) controlplane.Result {
	cmd := exec.CommandContext(r.t.Context(), "bash", "-e", "-c", script)
	cmd.Dir = r.dir
	cmd.Env = slices.Concat(os.Environ(), env, []string{
		"PATH=" + r.bin + ":" + os.Getenv("PATH"), "GOBIN=" + r.bin, "KUBECONFIG=" + cp.Kubeconfig, "GIT_CONFIG_GLOBAL=" + os.DevNull,
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	})
	return controlplane.Run(cmd)
}

func (r *repository) read(name string) string {
	text, err := os.ReadFile(filepath.Join(r.dir, name))
	require.NoError(r.t, err)
	return string(text)
}

func (r *repository) write(name, text string) {
	path := filepath.Join(r.dir, name)
	require.NoError(r.t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(r.t, os.WriteFile(path, []byte(text), 0o600))
}

// edit replaces each old text, which must be there, with the new one after it.
func (r *repository) edit(name string, oldNew ...string) {
	text := r.read(name)
	for pair := range slices.Chunk(oldNew, 2) {
		require.Contains(r.t, text, pair[0])
		text = strings.Replace(text, pair[0], pair[1], 1)
	}
	r.write(name, text)
}

// pipelines gives the documented pipelines as functions that run one for the last commit, and report whether it passed.
func (r *repository) pipelines() map[string]func() bool {
	var github []struct{ Run string }
	var gitlab map[string]struct {
		Variables map[string]string
		Script    []string
	}
	require.NoError(r.t, yaml.Unmarshal([]byte(example(r.t, "A comment", "yaml")), &github))
	require.NoError(r.t, yaml.Unmarshal([]byte(example(r.t, "GitLab", "yaml")), &gitlab))

	// These stand in for the download of flink-guard, the Git host and its CLI.
	r.install(controlplane.Binary, "flink-guard")
	r.sh(`git remote add origin "$PWD"
		printf '#!/bin/sh\nfor last; do :; done; cp "$last" comment.md' >"$GOBIN/gh" && chmod +x "$GOBIN/gh"`).Must(r.t)
	const freshRunner = "rm -rf .base *.md flink-guard.*; git worktree prune"

	return map[string]func() bool{
		"GitHub": func() bool {
			r.sh(freshRunner).Must(r.t)
			r.sh(github[0].Run, "PR=1").Must(r.t)
			assert.Contains(r.t, r.read("comment.md"), "### flink-guard")
			assert.Contains(r.t, r.read("flink-guard.sarif"), `"version": "2.1.0"`)
			return !strings.Contains(r.read("flink-guard.sarif"), `"level": "error"`)
		},
		"GitLab": func() bool {
			r.sh(freshRunner).Must(r.t)
			job := gitlab["flink-guard"]
			require.Contains(r.t, job.Script[0], "curl")
			base := strings.TrimSpace(r.sh("git rev-parse HEAD^").Must(r.t))
			result := r.sh(strings.Join(job.Script[1:], "\n"), "CHECK="+job.Variables["CHECK"], "CI_MERGE_REQUEST_DIFF_BASE_SHA="+base)
			require.Less(r.t, result.ExitCode, 2, result.Stderr)
			assert.Contains(r.t, r.read("flink-guard.xml"), "<testsuites")
			return result.ExitCode == 0
		},
	}
}

func TestTheDocumentedPipelinesWorkFromTheFirstPullRequestOn(t *testing.T) {
	r := newRepository(t)
	pipelines := r.pipelines()
	r.write("policy.yaml", "limits: {maxTaskManagers: 20}\n")
	for _, request := range []struct {
		name, manifest string
		passes         bool
	}{
		{"the first job", orders(t, "shop"), true},
		{"a change that loses state", orders(t, "shop", "last-state", "stateless"), false},
		{"a change that the policy forbids", orders(t, "shop", "parallelism: 10", "parallelism: 64"), false},
		{"the last job goes", "", true},
	} {
		if r.write("jobs/orders.yaml", request.manifest); request.manifest == "" {
			r.sh("rm -r jobs").Must(t)
		}
		r.sh("git add -A && git commit -qm change").Must(t)

		for name, run := range pipelines {
			assert.Equal(t, request.passes, run(), "%s: %s", name, request.name)
		}
	}

	var preCommit struct {
		Repos []struct {
			Hooks []struct{ Entry, Files string }
		}
	}
	require.NoError(t, yaml.Unmarshal([]byte(example(t, "pre-commit", "yaml")), &preCommit))
	hook := preCommit.Repos[0].Hooks[0]
	r.write("jobs/orders.yaml", orders(t, "shop", haLine, ""))
	assert.Regexp(t, hook.Files, "jobs/orders.yaml")
	assert.Equal(t, 1, r.sh(hook.Entry+" jobs/orders.yaml").ExitCode)
}
