package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/flink-guard/flink-guard/hack/flinkprobe"
	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/sample"
)

// preflight sets the time of flink-guard preflight beside that of crane export, on an image of Flink's real jars.
// They are all in one layer, so that reading layers side by side gains flink-guard nothing.
func (b *bench) preflight(ctx context.Context) error {
	reference, err := b.pushFlink(ctx, "1.20.1")
	if err != nil {
		return err
	}
	dir, err := b.manifests("preflight", 1, func(int) sample.Object {
		return sample.Edited(sample.Small("job"), func(o sample.Object) {
			sample.At(o, "spec")["image"] = reference
			job := sample.At(o, "spec", "job")
			// The class is in lib/, so that the jars there have to be searched.
			job["jarURI"], job["entryClass"] = "local:///opt/flink/opt/flink-sql-client-1.20.1.jar", "org.apache.flink.table.api.TableEnvironment"
		})
	})
	if err != nil {
		return err
	}
	// The image has no S3 plugin. The denial for that shows that it was read.
	look := b.command("flink-guard", "preflight", "--no-storage", dir).exiting(1)
	cache, export := filepath.Join(b.dir, "cache"), filepath.Join(b.dir, "export.tar")
	// Both sides start without their last output, and remove it at the same point, so that they find the page cache alike.
	anew := func(output string, c contender) contender {
		return contender{c.name, func() (time.Duration, error) {
			if err := os.RemoveAll(output); err != nil {
				return 0, err
			}
			return c.sample()
		}}
	}
	if err := os.Setenv("FLINK_GUARD_CACHE", cache); err != nil {
		return err
	}
	cached := look.wallTime(ctx, "cached")
	if _, err := cached.sample(); err != nil {
		return err
	}
	took, err := compare(b.rounds, anew(cache, look.wallTime(ctx, "first")), cached,
		anew(export, b.command("crane", "export", reference, export).wallTime(ctx, "crane")))
	if err != nil {
		return err
	}
	b.report.ratio("`preflight` of an image, the first time, against `crane export`", took["first"], took["crane"], 1)
	b.report.ratio("`preflight` of an image, from the cache, against `crane export`", took["cached"], took["crane"], 0.1)
	return nil
}

// pushFlink starts a registry, and gives the reference of an image in it.
func (b *bench) pushFlink(ctx context.Context, version string) (_ string, err error) {
	for _, tool := range []string{"crane", "docker-registry"} {
		if b.programs[tool], err = controlplane.Tool(tool); err != nil {
			return "", err
		}
	}
	release, err := flinkprobe.Named(version)
	if err != nil {
		return "", err
	}
	home, err := release.Home(ctx)
	if err != nil {
		return "", err
	}
	address, err := freeAddress()
	if err != nil {
		return "", err
	}
	config, err := b.file("registry.yaml", sample.JSON(sample.Object{
		"version": "0.1", "http": sample.Object{"addr": address},
		"storage": sample.Object{"filesystem": sample.Object{"rootdirectory": filepath.Join(b.dir, "registry")}},
	}))
	if err != nil {
		return "", err
	}
	ready := func() error {
		_, err := controlplane.ReadURL(ctx, "http://"+address)
		return err
	}
	if _, err := b.serve(ctx, address, ready, b.programs["docker-registry"], "serve", config); err != nil {
		return "", err
	}
	layer, reference := filepath.Join(b.dir, "flink.tar"), address+"/flink:"+version
	if err := controlplane.Run(exec.CommandContext(ctx, "tar", "-cf", layer, "-C", home, "--transform", `s,^\.,opt/flink,`, ".")).Err(); err != nil {
		return "", err
	}
	_, _, err = b.command("crane", "append", "--new_layer", layer, "--new_tag", reference).run(ctx)
	return reference, err
}
