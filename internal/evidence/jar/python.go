package jar

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/lazy"
)

// PythonDriver is the entry class of a Python job.
const PythonDriver = "org.apache.flink.client.python.PythonDriver"

var minorVersion = lazy.Regexp(`-(\d+\.\d+)\.\d+`)

// findPython looks for an interpreter on PATH that has the PyFlink of the job's Flink.
func (p *probe) findPython(ctx context.Context) (string, error) {
	if p.EntryClass != PythonDriver || p.InPod {
		return "", nil
	}
	version := minorVersion().FindStringSubmatch(filepath.Base(p.PythonJar))
	if version == nil {
		return "", errors.New("it is in Python, and the image has no opt/flink-python jar")
	}
	for _, name := range []string{"python3", "python"} {
		// -I keeps a module in the working directory from being run.
		said, _ := exec.CommandContext(ctx, name, "-I", "-c", "import sys, pyflink.version as v; print(v.__version__, sys.executable)").Output()
		if has, path, _ := strings.Cut(strings.TrimSpace(string(said)), " "); strings.HasPrefix(has, version[1]+".") {
			return path, nil
		}
	}
	return "", fmt.Errorf("it is in Python, and the python3 on PATH has no PyFlink %s. Install apache-flink==%[1]s.* and the job's own packages", version[1])
}

// args leaves out the options that name the image's interpreter, if another is used.
func (p *probe) args() []string {
	args := slices.Clone(p.Args)
	for i := 0; p.python != "" && i+1 < len(args); i++ {
		if slices.Contains([]string{"-pyclientexec", "--pyClientExecutable", "-pyarch", "--pyArchives"}, args[i]) {
			args = slices.Delete(args, i, i+2)
			i--
		}
	}
	return args
}

var (
	pythonFrame = lazy.Regexp(`(?m)^  File "(.+)", line (\d+)`)
	// A Java exception follows Python's own, after a colon or "Caused by".
	pythonThrown = lazy.Regexp(`(?m)^(?:: |Caused by: |[\w.]+Exception: )?((?:\w+\.)*[A-Z][\w$]*(?:Error|Exception|Interrupt))(?:: |$)`)
)

// fromTraceback reads what a Python job printed as it failed.
func fromTraceback(text string) (chain []thrown, at string) {
	for _, frame := range pythonFrame().FindAllStringSubmatch(text, -1) {
		if !strings.Contains(frame[1], "-packages/") && !strings.Contains(frame[1], ".zip/") && !strings.Contains(frame[1], "/lib/python") && frame[1][0] != '<' {
			at = filepath.Base(frame[1]) + ":" + frame[2]
		}
	}
	starts := pythonThrown().FindAllStringSubmatchIndex(text, -1)
	for i, start := range starts {
		end := len(text)
		if i+1 < len(starts) {
			end = starts[i+1][0]
		}
		chain = append(chain, thrown{Class: text[start[2]:start[3]], Message: strings.TrimSpace(text[start[1]:end])})
	}
	return chain, at
}
