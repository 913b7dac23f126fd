package jar

import (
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
	"strconv"
	"strings"
	"syscall"

	"github.com/flink-guard/flink-guard/pkg/flink/lazy"
)

//go:embed Compile.java probe/*.java
var sources embed.FS

// quickStart are options that favour a short run. Java 8 ignores those that it does not know.
var quickStart = []string{
	"-XX:+IgnoreUnrecognizedVMOptions", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData",
	"-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote", "-Xms128m", "-Xmx1g", "-Dfile.encoding=UTF-8",
}

type java struct {
	path    string
	version int
}

var javaVersion = lazy.Regexp(`version "(?:1\.)?(\d+)`)

// ErrOtherCPU says that the machine cannot run the java that it has.
var ErrOtherCPU = errors.New("its java is built for another CPU architecture")

func findJava(ctx context.Context) (java, error) {
	name := "java"
	if home := os.Getenv("JAVA_HOME"); home != "" {
		name = filepath.Join(home, "bin", name)
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return java{}, errors.New("there is no java to run the job with. Install the version of Java that the image has, on PATH or in JAVA_HOME")
	}
	said, err := exec.CommandContext(ctx, path, "-fullversion").CombinedOutput() // which starts no JVM
	if errors.Is(err, syscall.ENOEXEC) {
		return java{}, ErrOtherCPU
	}
	found := javaVersion().FindSubmatch(said)
	if found == nil {
		return java{}, errors.New("java does not say which version it is. Check that it runs")
	}
	version, _ := strconv.Atoi(string(found[1]))
	path, err = filepath.Abs(path)
	return java{path, version}, err
}

// compile gives the folder with the probe's classes. They depend on the Flink that they are compiled against.
func (p *probe) compile(ctx context.Context) (string, error) {
	cached := filepath.Join(p.CacheDir, "probe-"+p.digest())
	if _, err := os.Stat(cached); err == nil && p.CacheDir != "" {
		return filepath.Abs(cached)
	}
	source, classes := filepath.Join(p.dir, "source"), filepath.Join(p.dir, "classes")
	if err := os.CopyFS(source, sources); err != nil {
		return "", err
	}
	if err := errors.Join(os.Rename(filepath.Join(source, "probe"), filepath.Join(source, "flinkguard")), os.Mkdir(classes, 0o700)); err != nil {
		return "", err
	}
	// This jar holds Janino. An image that has dropped it needs a JDK.
	compiler := []string{"org.codehaus.janino.SimpleCompiler", filepath.Join(source, "Compile.java"), "Compile", source, classes}
	if !slices.ContainsFunc(p.Classpath, isNamed("flink-table-runtime")) {
		compiler = []string{"com.sun.tools.javac.Main", "-nowarn", "-proc:none", "-sourcepath", source, "-d", classes, filepath.Join(source, "flinkguard", "Probe.java")}
	}
	cmd := p.command(ctx, slices.Concat(quickStart, []string{"-cp", joinPaths(p.classpath())}, compiler))
	if cmd.Run() != nil {
		return "", errors.New("the probe does not compile against this Flink. That takes Flink 1.15 to 2.3, and either lib/flink-table-runtime or a JDK 11 or later")
	}
	if p.CacheDir != "" && keep(classes, cached) {
		return filepath.Abs(cached)
	}
	return classes, nil
}

// keep copies a folder into the cache, where it appears by a rename. If that fails, the probe is only compiled again.
func keep(classes, cached string) bool {
	_ = os.MkdirAll(filepath.Dir(cached), 0o700)
	partial, err := os.MkdirTemp(filepath.Dir(cached), "partial-")
	if err != nil {
		return false
	}
	defer os.RemoveAll(partial)
	return os.CopyFS(partial, os.DirFS(classes)) == nil && os.Rename(partial, cached) == nil
}

func (p *probe) digest() string {
	hash := sha256.New()
	fmt.Fprintln(hash, p.java.version)
	names, _ := fs.Glob(sources, "probe/*")
	for _, name := range names {
		text, _ := sources.ReadFile(name)
		hash.Write(text)
	}
	for _, jar := range p.Classpath {
		if info, err := os.Stat(jar); err == nil && isNamed("flink-dist")(jar) {
			fmt.Fprintln(hash, info.Name(), info.Size())
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:16])
}

// classpath is in the order of Flink's scripts, which lets any other jar override flink-dist.
func (p *probe) classpath() []string {
	jars := absolute(p.Classpath...)
	if !p.InPod {
		// Without its SLF4J binding Log4j is never started, which saves a fifth of the time.
		jars = slices.DeleteFunc(jars, isNamed("log4j-slf4j"))
	}
	last := slices.DeleteFunc(slices.Clone(jars), func(jar string) bool { return !isNamed("flink-dist")(jar) })
	return append(slices.DeleteFunc(jars, isNamed("flink-dist")), last...)
}

func joinPaths(paths []string) string { return strings.Join(paths, string(os.PathListSeparator)) }

func isNamed(prefix string) func(path string) bool {
	return func(path string) bool { return strings.HasPrefix(filepath.Base(path), prefix) }
}

// absolute keeps paths valid in the probe's own working directory.
func absolute(paths ...string) []string {
	paths = slices.Clone(paths)
	for i, path := range paths {
		if abs, err := filepath.Abs(path); err == nil && path != "" {
			paths[i] = abs
		}
	}
	return paths
}
