// Package flinkprobe installs real Flink releases and puts questions to them,
// through the small Java program in java/. It serves the option-table generator
// and the tests in test/flink, and of the project imports only internal/evidence/jar and from pkg/flink.
package flinkprobe

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/flink-guard/flink-guard/pkg/flink/release"
)

// Releases are those with an option table, oldest first. To support a new one,
// add it here and run `make option-tables`.
var Releases = []Release{
	{Name: "1.15.4", install: pip},
	{Name: "1.16.3", install: pip},
	{Name: "1.17.2", install: pip},
	{Name: "1.18.1", install: conda, Judge: true},
	{Name: "1.19.0", install: conda, Judge: true},
	{Name: "1.20.1", install: conda, Judge: true},
	{Name: "2.0.2", install: pip},
	{Name: "2.1.0", install: conda, Judge: true},
	{Name: "2.2.0", install: conda},
	{Name: "2.3.0", install: pip},
}

// Release is one Flink release.
type Release struct {
	Name string
	// Judge is whether `make test-flink` runs it without being asked.
	Judge bool
	// Lib has jars that an image adds to Flink's own.
	Lib     []string
	install func(name, dir string) (command []string)
}

// Both installers fetch the Flink project's own apache-flink-libraries package.
func conda(name, dir string) []string {
	return []string{
		"micromamba", "create", "--yes", "--quiet", "--no-deps", "--override-channels",
		"--channel", "conda-forge", "--prefix", dir, "apache-flink-libraries=" + name,
	}
}

func pip(name, dir string) []string {
	return []string{
		"python3", "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile", "--no-cache-dir",
		"--target", dir, "apache-flink-libraries==" + name,
	}
}

// Version is the minor release.
func (r Release) Version() release.Version {
	version, _ := release.Parse(r.Name)
	return version
}

// Named finds the release with the given name, such as "1.20.1".
func Named(name string) (Release, error) {
	i := slices.IndexFunc(Releases, func(r Release) bool { return r.Name == name })
	if i < 0 {
		return Release{}, fmt.Errorf("no Flink release %q is listed in hack/flinkprobe", name)
	}
	return Releases[i], nil
}

// Home installs the release under bin/flink unless it is there, and returns the
// folder that holds its lib, opt and plugins. Several processes may call it at once.
func (r Release) Home(ctx context.Context) (string, error) {
	root, err := ModuleRoot(ctx)
	if err != nil {
		return "", err
	}
	dir := filepath.Join(root, "bin", "flink", r.Name)
	if err := installOnce(ctx, dir, func(into string) []string { return r.install(r.Name, into) }); err != nil {
		return "", fmt.Errorf("installing Flink %s: %w", r.Name, err)
	}
	return filepath.Join(dir, "pyflink"), nil
}

func installOnce(ctx context.Context, dir string, command func(into string) []string) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o750); err != nil {
		return err
	}
	lock := flock.New(dir + ".lock")
	if _, err := lock.TryLockContext(ctx, 200*time.Millisecond); err != nil {
		return err
	}
	defer func() { _ = lock.Unlock() }()
	if _, err := os.Stat(dir); err == nil {
		return nil
	}
	// The rename keeps an interrupted download from passing for a release.
	partial := dir + ".partial"
	if err := os.RemoveAll(partial); err != nil {
		return err
	}
	if _, err := run(ctx, command(partial)...); err != nil {
		return err
	}
	return os.Rename(partial, dir)
}

// Jars installs the release if need be, and lists the jars of its class path.
func (r Release) Jars(ctx context.Context) ([]string, error) {
	home, err := r.Home(ctx)
	if err != nil {
		return nil, err
	}
	lib, _ := filepath.Glob(filepath.Join(home, "lib", "*.jar"))
	python, _ := filepath.Glob(filepath.Join(home, "opt", "flink-python*.jar"))
	if len(lib) == 0 {
		return nil, fmt.Errorf("%s holds no lib/*.jar", home)
	}
	return slices.Concat(lib, python, r.Lib), nil
}

// ModuleRoot is the folder that holds go.mod.
func ModuleRoot(ctx context.Context) (string, error) {
	goMod, err := run(ctx, "go", "env", "GOMOD")
	return filepath.Dir(goMod), err
}

func run(ctx context.Context, command ...string) (string, error) {
	var complaints strings.Builder
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Stderr = &complaints
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", command[0], err, &complaints)
	}
	return strings.TrimSpace(string(output)), nil
}
