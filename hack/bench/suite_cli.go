package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/flink-guard/flink-guard/test/sample"
)

// manifests writes n resources, one to a file, and returns their directory.
func (b *bench) manifests(dir string, n int, resource func(i int) sample.Object) (string, error) {
	for i := range n {
		text, err := yaml.Marshal(resource(i))
		if err != nil {
			return "", err
		}
		if _, err := b.file(fmt.Sprintf("%s/%d.yaml", dir, i), text); err != nil {
			return "", err
		}
	}
	return filepath.Join(b.dir, dir), nil
}

func numbered(i int) sample.Object { return sample.Typical(fmt.Sprintf("job-%d", i)) }

// check sets the time of flink-guard check beside conftest's.
func (b *bench) check(ctx context.Context) error {
	policy, err := b.file("peer.rego", peerPolicy)
	if err != nil {
		return err
	}
	for _, size := range []struct {
		name              string
		manifests, rounds int
	}{{"1 manifest", 1, 3 * b.rounds}, {"10,000 manifests", 10_000, b.slowRounds()}} {
		dir, err := b.manifests(fmt.Sprint("check-", size.manifests), size.manifests, numbered)
		if err != nil {
			return err
		}
		took, err := compare(size.rounds,
			b.command("flink-guard", "check", dir).wallTime(ctx, "check"),
			b.command("conftest", "test", "--policy", policy, "--namespace", "peer", dir).wallTime(ctx, "conftest"))
		if err != nil {
			return err
		}
		b.report.ratio("`check` of "+size.name+", against conftest", took["check"], took["conftest"], 0.5)
	}
	return nil
}

var commandSizes = []int{1, 100, 1000}

// otherCommands times the rest of the CLI on manifests that give it work: each
// lacks its defaults, and every other one is refused.
func (b *bench) otherCommands(ctx context.Context) error {
	commands := []struct {
		line string
		exit int
	}{
		{"check -o text", 1},
		{"check -o json", 1},
		{"check -o sarif", 1},
		{"check -o junit", 1},
		{"check -o github", 1},
		{"check -o markdown", 1},
		{"check --old DIR", 0},
		{"check --flink-version v2_1", 0},
		{"preflight --no-image --no-storage", 1},
		{"explain", 0},
		{"explain -o json", 0},
		{"fix --new --diff", 0},
		{"fix --keys --diff", 0},
	}
	flawed := func(i int) sample.Object {
		o := sample.Edited(numbered(i), sample.WithoutDefaults)
		if i%2 == 0 {
			sample.WithoutHA(o)
		}
		return o
	}
	rows := make([][]string, len(commands))
	for _, n := range commandSizes {
		dir, err := b.manifests(fmt.Sprint("flawed-", n), n, flawed)
		if err != nil {
			return err
		}
		var contenders []contender
		for _, c := range commands {
			contenders = append(contenders, b.command("flink-guard", append(strings.Fields(strings.ReplaceAll(c.line, "DIR", dir)), dir)...).exiting(c.exit).wallTime(ctx, c.line))
		}
		took, err := compare(b.slowRounds(), contenders...)
		if err != nil {
			return err
		}
		for i, c := range commands {
			rows[i] = append(rows[i], took[c.line].String())
		}
	}
	for i, c := range commands {
		b.report.commands = append(b.report.commands, append([]string{"`" + c.line + "`"}, rows[i]...))
	}
	return nil
}
