package flinkprobe

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Maven installs artifacts, each written GROUP:NAME:VERSION, under bin/flink unless they are there, and lists their jars.
func Maven(ctx context.Context, withDependencies bool, artifacts ...string) ([]string, error) {
	root, err := ModuleRoot(ctx)
	if err != nil {
		return nil, err
	}
	var dependencies strings.Builder
	exclusions := ""
	if !withDependencies {
		exclusions = "<exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>"
	}
	for _, artifact := range artifacts {
		parts := strings.Split(artifact, ":")
		fmt.Fprintf(&dependencies, "<dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version>%s</dependency>", parts[0], parts[1], parts[2], exclusions)
	}
	pom := "<project><modelVersion>4.0.0</modelVersion><groupId>test</groupId><artifactId>test</artifactId><version>1</version><dependencies>" +
		dependencies.String() + "</dependencies></project>"
	dir := filepath.Join(root, "bin", "flink", fmt.Sprintf("maven-%.6x", sha256.Sum256([]byte(pom))))
	if err := os.MkdirAll(filepath.Dir(dir), 0o750); err != nil {
		return nil, err
	}
	if err := os.WriteFile(dir+".pom", []byte(pom), 0o600); err != nil {
		return nil, err
	}
	err = installOnce(ctx, dir, func(into string) []string {
		return []string{"mvn", "--quiet", "--batch-mode", "--file", dir + ".pom", "dependency:copy-dependencies", "-DincludeScope=runtime", "-DoutputDirectory=" + into}
	})
	if err != nil {
		return nil, fmt.Errorf("installing %v: %w", artifacts, err)
	}
	return filepath.Glob(filepath.Join(dir, "*.jar"))
}

// PyFlink installs as much of a release's Python package as building a graph takes, and gives the folder with its python3.
func (r Release) PyFlink(ctx context.Context) (string, error) {
	root, err := ModuleRoot(ctx)
	if err != nil {
		return "", err
	}
	dir := filepath.Join(root, "bin", "flink", "python-"+r.Name)
	// A virtual environment can be renamed, as long as only its interpreter is used.
	const script = `python3 -m venv "$0" && "$0/bin/python3" -m pip install --quiet --no-deps "apache-flink==$1" py4j==0.10.9.7 cloudpickle ruamel.yaml typing_extensions`
	err = installOnce(ctx, dir, func(into string) []string { return []string{"sh", "-c", script, into, r.Name} })
	return filepath.Join(dir, "bin"), err
}
