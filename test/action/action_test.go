package action

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

// release packs today's CLI under the names that make release gives. make test-release uses the real files.
func release(t *testing.T) string {
	cli, err := controlplane.Binary("flink-guard")
	require.NoError(t, err)
	pack := exec.Command("sh", "-ec", `tar -C "$1" -c flink-guard | gzip -1 >"$2"; shasum -a 256 "$2" >checksums.txt`,
		"pack", filepath.Dir(cli), "flink-guard_1.2.3_"+runtime.GOOS+"_"+runtime.GOARCH+".tar.gz")
	pack.Dir = t.TempDir()
	controlplane.Run(pack).Must(t)
	return pack.Dir
}

func TestAnnotationsPointAtFilesInThePullRequest(t *testing.T) {
	orders, files := Example(t, "application.yaml"), release(t)
	stateless := strings.Replace(orders, "upgradeMode: last-state", "upgradeMode: stateless", 1)
	other := strings.ReplaceAll(orders, "orders", "payments")
	for name, c := range map[string]struct {
		target  Files
		changes []Files
		with    string
		code    int
		prints  string
	}{
		"the first job": {
			nil, []Files{{"jobs/orders.yaml": orders}}, "paths: jobs", 0, `0 denied`,
		},
		"state is lost by the first of two commits": {
			Files{"my jobs/a,b.yaml": orders},
			[]Files{{"my jobs/a,b.yaml": stateless}, {"README": "text"}},
			"paths: ./my jobs/", 1,
			`(?m)^::error file=my jobs/a%2Cb.yaml,line=\d+,col=\d+,title=stateless-downgrade::`,
		},
		"a job moves to another of the paths": {
			Files{"a/orders.yaml": orders},
			[]Files{{"a/orders.yaml": "", "b/orders.yaml": stateless}},
			`paths: "a\nb\n"`, 1,
			`(?m)^::error file=b/orders.yaml,line=\d+,col=\d+,title=stateless-downgrade::`,
		},
		"the last job is deleted": {
			Files{"jobs/orders.yaml": orders},
			[]Files{{"jobs/orders.yaml": ""}},
			"{paths: jobs, args: --fail-on warn}", 1,
			`(?m)^::\w+ file=jobs/orders.yaml,title=stateful-delete::`,
		},
		"a job is deleted from a file that stays": {
			Files{"all.yaml": other + "---\n" + orders},
			[]Files{{"all.yaml": other}},
			"{paths: ., args: --fail-on warn}", 1,
			`(?m)^::\w+ file=all.yaml,title=stateful-delete::`,
		},
		"the finding is in a file that stays as it is": {
			Files{"jobs/orders.yaml": orders},
			[]Files{{"policy.yaml": "limits: {maxTaskManagers: 1}"}},
			"{paths: jobs, policy: policy.yaml, args: --all}", 0,
			`(?m)^::\w+ title=.* \(in jobs/orders.yaml\)$`,
		},
		"a file cannot be read": {
			nil, []Files{{"jobs/orders.yaml": orders + "\n\t- ["}}, "paths: jobs", 2, `(?m)^::error file=jobs/orders.yaml,.*title=unreadable::`,
		},
		"a path is mistyped": {
			nil, []Files{{"jobs/orders.yaml": orders}}, "paths: jbos", 2, `::error::.*jbos`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			runner := PullRequest(t, c.target, c.changes...)
			runner.Release = files
			said, summary := runner.Run("v1.2.3", c.with)
			assert.Equal(t, c.code, said.ExitCode, said.Stderr)
			assert.Regexp(t, c.prints, said.Stdout)
			assert.NotContains(t, said.Stdout+summary, "/base/")
			if c.code < 2 {
				assert.Contains(t, summary, "### flink-guard")
			}
		})
	}
}

func TestWhereTheActionGetsItsBinaryAndItsBase(t *testing.T) {
	runner := PullRequest(t, nil, Files{"jobs/orders.yaml": Example(t, "application.yaml")})
	said, _ := runner.Run("v1.2.3", "paths: jobs")
	assert.Contains(t, said.Stdout, "Cannot download that release")

	said, _ = runner.Run("main", "paths: jobs")
	assert.Contains(t, said.Must(t), "0 denied", "a ref that is no release is built")

	runner.Release, runner.Env = release(t), []string{"GITHUB_SHA=another"}
	said, _ = runner.Run("v1.2.3", "paths: jobs")
	assert.Contains(t, said.Stdout, "needs the input base")
	said, _ = runner.Run("v1.2.3", "{paths: jobs, base: main}")
	assert.Contains(t, said.Must(t), "1 of 1 ")

	sums := filepath.Join(runner.Release, "checksums.txt")
	require.NoError(t, os.WriteFile(sums, []byte(strings.Repeat("0", 64)+read(t, sums)[64:]), 0o600))
	said, _ = runner.Run("v1.2.3", "{paths: jobs, base: main}")
	assert.NotZero(t, said.ExitCode)
	assert.Contains(t, said.Stdout, "FAILED")
}
