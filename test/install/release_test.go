//go:build release

package install_test

import (
	"crypto/x509"
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/crane"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/test/action"
	"github.com/flink-guard/flink-guard/test/controlplane"
)

const version = "9.8.7-test"

func shell(dir, script string, args ...string) controlplane.Result {
	cmd := exec.Command("bash", append([]string{"-eo", "pipefail", "-c", script, "test"}, args...)...)
	cmd.Dir = dir
	return controlplane.Run(cmd)
}

func startRegistry(t *testing.T) string {
	tool, err := controlplane.Tool("docker-registry")
	require.NoError(t, err)
	ports, err := controlplane.FreePorts(1)
	require.NoError(t, err)
	address := "127.0.0.1:" + ports[0]
	registry := exec.CommandContext(t.Context(), tool, "serve", writeFile(t, "registry.yaml",
		fmt.Sprintf("{version: 0.1, http: {addr: '%s'}, storage: {filesystem: {rootdirectory: '%s'}}}", address, t.TempDir())))
	require.NoError(t, registry.Start())
	t.Cleanup(func() { _ = registry.Wait() }) // The test's context has ended it.
	controlplane.Eventually(t, func() error {
		_, err := controlplane.ReadURL(t.Context(), "http://"+address+"/v2/")
		return err
	})
	return address
}

// unpack pulls one platform of an image, checks what a pod relies on, and gives its folder of binaries.
func unpack(t *testing.T, reference, arch string, machine elf.Machine) string {
	image, err := crane.Pull(reference, crane.WithPlatform(&v1.Platform{OS: "linux", Architecture: arch}))
	require.NoError(t, err)
	root := t.TempDir()
	untar := exec.Command("tar", "-xp", "-C", root)
	untar.Stdin = mutate.Extract(image)
	controlplane.Run(untar).Must(t)

	config, err := image.ConfigFile()
	require.NoError(t, err)
	dockerfile := shell(controlplane.Path(), "cat Dockerfile").Must(t)
	assert.Equal(t, arch, config.Architecture)
	assert.Contains(t, dockerfile, fmt.Sprintf("\nENV %s\nUSER %s\n", config.Config.Env[0], config.Config.User))
	assert.Contains(t, dockerfile, fmt.Sprintf("\nENTRYPOINT %q\n", config.Config.Entrypoint))
	assert.Empty(t, shell(root, "find . -mindepth 1 ! -perm -o=r; find usr ! -perm -o=x").Must(t), "any user can run it")
	roots := shell(root, "cat etc/ssl/certs/ca-certificates.crt").Must(t)
	assert.True(t, x509.NewCertPool().AppendCertsFromPEM([]byte(roots)))

	bin := filepath.Join(root, "usr", "local", "bin")
	for _, name := range []string{"webhook", "flink-guard"} {
		binary, err := elf.Open(filepath.Join(bin, name))
		require.NoError(t, err)
		assert.Equal(t, machine, binary.Machine)
		assert.Nil(t, binary.Section(".interp"), "%s is static", name)
		require.NoError(t, binary.Close())
	}
	return bin
}

// TestRelease releases the last commit, without the edits since, from a clone to a registry on loopback.
func TestRelease(t *testing.T) {
	registry, clone := startRegistry(t)+"/team", t.TempDir()
	require.NoError(t, shell(controlplane.Path(), `git clone -q --no-tags . "$1"; mkdir -p bin/tools "$1/bin"; ln -s "$PWD/bin/tools" "$1/bin/"`, clone).Err(),
		"this test needs a Git clone of the project")
	assert.Contains(t, shell(clone, "make release").Stderr, "no version tag")
	shell(clone, "git tag v"+version).Must(t)
	assert.Contains(t, shell(clone, "make release REGISTRY=team/images").Stderr, "must be a host")
	shell(clone, `make release REGISTRY="$1"`, registry).Must(t)

	dist := filepath.Join(clone, "dist")
	want := []string{"flink-guard-" + version + ".tgz", "flink-guard_" + version + "_image.tar"}
	for _, file := range []string{"linux_amd64.tar.gz", "linux_arm64.tar.gz", "darwin_amd64.tar.gz", "darwin_arm64.tar.gz", "windows_amd64.zip"} {
		platform, _, _ := strings.Cut(file, ".")
		want = append(want, "flink-guard_"+version+"_"+file, "flink-guard_"+version+"_"+platform+".spdx.json")
	}
	want = append(want, "webhook_"+version+"_linux_amd64.spdx.json", "webhook_"+version+"_linux_arm64.spdx.json")
	assert.ElementsMatch(t, want, strings.Fields(strings.ReplaceAll(shell(dist, "sha256sum --check checksums.txt").Must(t), ": OK", "")))
	assert.Empty(t, shell(dist, "grep -L k8s.io/client-go *.spdx.json || true").Must(t), "each SBOM lists the modules")

	pushed := strings.Fields(shell(dist, "cat pushed.txt").Must(t))
	require.Len(t, pushed, 2)
	image := registry + "/flink-guard:" + version
	digest, err := crane.Digest(image)
	require.NoError(t, err)
	assert.Equal(t, registry+"/flink-guard@"+digest, pushed[0])
	assert.Contains(t, shell(dist, "tar -xOf *_image.tar index.json").Must(t), digest)
	bin := map[string]string{"amd64": unpack(t, image, "amd64", elf.EM_X86_64), "arm64": unpack(t, image, "arm64", elf.EM_AARCH64)}[runtime.GOARCH]
	t.Setenv(controlplane.BinariesVariable, bin)

	t.Run("the image's binaries pass the demo", func(t *testing.T) {
		assert.Contains(t, cp.CLI("", "version").Must(t), "flink-guard v"+version+" ")
		assert.Contains(t, shell(controlplane.Path(), "go run ./hack/demo").Must(t), filepath.Join(bin, "webhook"))
	})
	t.Run("the chart installs and names the image", func(t *testing.T) {
		pulled := t.TempDir()
		cp.Helm("", "pull", "oci://"+registry+"/charts/flink-guard", "--version", version, "--plain-http", "--destination", pulled).Must(t)
		shell(pulled, `cmp "$1" "$2/$1"`, want[0], dist).Must(t)
		useChart(t, filepath.Join(pulled, want[0]))
		in := install(t, "")
		assert.Equal(t, image, in.podSpec().Containers[0].Image)
		in.start(2)
		in.awaitGuarding()
		assert.Contains(t, cp.CLI("", "doctor").Must(t), "The installation is sound")
	})
	t.Run("the action downloads the CLI", func(t *testing.T) {
		runner := action.PullRequest(t, nil, action.Files{"jobs/a.yaml": action.Example(t, "refused/memory-budget.yaml")})
		runner.Release = dist
		said, _ := runner.Run("v"+version, "paths: jobs")
		assert.Equal(t, 1, said.ExitCode, said.Stderr)
		assert.Regexp(t, `(?m)^::error file=jobs/a.yaml,line=\d+,.*memory-budget`, said.Stdout)
	})
}

func TestReleaseWorkflowIsWellFormed(t *testing.T) {
	actionlint, err := controlplane.Tool("actionlint")
	require.NoError(t, err)
	page, err := os.ReadFile(controlplane.Path("docs", "release.md"))
	require.NoError(t, err)
	_, example, found := strings.Cut(string(page), "```yaml\n")
	require.True(t, found)
	example, _, _ = strings.Cut(example, "```")

	// As a local action, its inputs and its own file are checked too.
	shell(t.TempDir(), `git init -q; mkdir -p .github/workflows; cp "$2/action.yml" .; cp "$2"/.github/workflows/* .github/workflows
		sed 's|your-org/flink-guard@.*|./|' <<<"$3" >.github/workflows/example.yaml; "$1"`, actionlint, controlplane.Path(), example).Must(t)
}
