// Package image stands in for Flink's container images. It owns the test job, the class path of
// each Flink release and the JVM options that make one cheap to start. Of the project it imports
// only hack/flinkprobe and test/controlplane.
package image

import (
	"archive/zip"
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/flink-guard/flink-guard/hack/flinkprobe"
	"github.com/flink-guard/flink-guard/test/controlplane"
)

//go:embed java
var sources embed.FS

// oldest is the release that the Java sources are compiled against, so that one jar runs on all.
const oldest = "v1_19"

// The tags of the images that lack something. Any other has it all.
const (
	Missing  = "missing" // never pulls
	NoJar    = "no-jar"
	NoPlugin = "no-plugin"
)

const passThrough = "#!/bin/sh\nexec \"$@\"\n"

// Images holds what has been built, in a folder that outlasts a run.
type Images struct {
	dir      string
	mu       sync.Mutex
	archives sync.Map // the class data archives that this process has begun to write
}

// Build compiles the Java sources, unless an earlier run has.
func Build(ctx context.Context) (*Images, error) {
	digest := sha256.New()
	err := fs.WalkDir(sources, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := sources.ReadFile(path)
		digest.Write(text)
		return err
	})
	if err != nil {
		return nil, err
	}
	i := &Images{dir: controlplane.Path("bin", "flink", fmt.Sprintf("images-%x", digest.Sum(nil)[:4]))}
	if _, err := os.Stat(i.JobJar()); err == nil {
		return i, nil
	}
	jars, err := distribution(ctx, oldest)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(os.RemoveAll(i.dir), os.CopyFS(i.dir, sources)); err != nil {
		return nil, err
	}
	if err := errors.Join(i.compile(ctx, "runtime", jars), i.compile(ctx, "plugin", jars), os.WriteFile(i.script(), []byte(passThrough), 0o700)); err != nil {
		return nil, err
	}
	return i, i.compile(ctx, "job", jars, "--main-class", "Counter")
}

func (i *Images) compile(ctx context.Context, name string, classPath []string, jarFlags ...string) error {
	dir := filepath.Join(i.dir, "java", name)
	files, _ := filepath.Glob(filepath.Join(dir, "*.java"))
	// Inline concatenation spares every JVM the start-up of invokedynamic.
	javac := slices.Concat([]string{"-nowarn", "-proc:none", "-XDstringConcat=inline", "-cp", strings.Join(classPath, ":")}, files)
	if err := controlplane.Run(exec.CommandContext(ctx, "javac", javac...)).Err(); err != nil {
		return err
	}
	jar := slices.Concat([]string{"--create", "--file", filepath.Join(i.dir, name+".jar")}, jarFlags, []string{"-C", dir, "."})
	return controlplane.Run(exec.CommandContext(ctx, "jar", jar...)).Err()
}

// JobJar holds the test jobs. The sources in java/job describe their arguments and their output.
func (i *Images) JobJar() string { return filepath.Join(i.dir, "job.jar") }

// PluginJar serves s3: paths from a local folder.
func (i *Images) PluginJar() string { return filepath.Join(i.dir, "plugin.jar") }

func (i *Images) script() string { return filepath.Join(i.dir, "pass-through.sh") }

// Files says where on this machine each file of an image is. It has the test job at each of jobJars.
func (i *Images) Files(ctx context.Context, flinkVersion string, jobJars []string, noPlugin bool) (map[string]string, error) {
	jars, err := i.ClassPath(ctx, flinkVersion)
	if err != nil {
		return nil, err
	}
	files := map[string]string{"/docker-entrypoint.sh": i.script(), "/opt/flink/bin/kubernetes-jobmanager.sh": i.script()}
	lib, err := filepath.Glob(filepath.Join(filepath.Dir(jars[0]), "*.jar"))
	for _, jar := range lib {
		files["/opt/flink/lib/"+filepath.Base(jar)] = jar
	}
	for _, path := range jobJars {
		files[path] = i.JobJar()
	}
	if !noPlugin {
		files["/opt/flink/plugins/s3/"+strings.Replace(filepath.Base(jars[0]), "flink-dist", "flink-s3-fs-presto", 1)] = i.PluginJar()
	}
	return files, err
}

// ClassPath installs the release for a flinkVersion such as v1_20, if need be, and lists its jars.
func (i *Images) ClassPath(ctx context.Context, flinkVersion string) ([]string, error) {
	i.mu.Lock()
	defer i.mu.Unlock()
	jars, err := distribution(ctx, flinkVersion)
	if err != nil {
		return nil, err
	}
	rpc := filepath.Join(i.dir, "rpc-"+flinkVersion+".jar")
	if _, err := os.Stat(rpc); err != nil {
		if err := unpack(jars[0], "flink-rpc-akka.jar", rpc); err != nil {
			return nil, err
		}
	}
	return append(jars, rpc, filepath.Join(i.dir, "runtime.jar")), nil
}

// distribution lists flink-dist, and then the jars for logging and SQL.
func distribution(ctx context.Context, flinkVersion string) ([]string, error) {
	minor := strings.ReplaceAll(strings.TrimPrefix(flinkVersion, "v"), "_", ".") + "."
	at := slices.IndexFunc(flinkprobe.Releases, func(r flinkprobe.Release) bool { return strings.HasPrefix(r.Name, minor) })
	if at < 0 {
		return nil, fmt.Errorf("there is no Flink release for flinkVersion %q", flinkVersion)
	}
	home, err := flinkprobe.Releases[at].Home(ctx)
	if err != nil {
		return nil, err
	}
	if home, err = filepath.EvalSymlinks(home); err != nil {
		return nil, err
	}
	var jars []string
	for _, pattern := range []string{"flink-dist*.jar", "log4j*.jar", "flink-table-*.jar"} {
		found, _ := filepath.Glob(filepath.Join(home, "lib", pattern))
		jars = append(jars, found...)
	}
	return jars, nil
}

func unpack(archive, name, to string) error {
	reader, err := zip.OpenReader(archive)
	if err != nil {
		return err
	}
	defer reader.Close()
	content, err := fs.ReadFile(reader, name)
	if err != nil {
		return err
	}
	return os.WriteFile(to, content, 0o600)
}
