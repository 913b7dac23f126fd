package main

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/flink-guard/flink-guard/test/sample"
)

// linear is the most that ten times the input may cost: ten times, and a margin
// for sorting, processor caches and noise. Quadratic work would show as 100.
const linear = 13

// Each of these adds n awkward things to a resource.
var growingRequests = []struct {
	input  string
	answer string
	add    func(o sample.Object, i int)
}{
	{"Unknown keys", admitted, func(o sample.Object, i int) {
		sample.Config(o)[fmt.Sprintf("tracking.input.depot-%d.topic", i)] = "scans"
	}},
	{"Near misses of known keys", admitted, func(o sample.Object, i int) {
		sample.Config(o)["execution.checkpointing.interval"+strconv.FormatInt(int64(i), 36)] = "30s"
	}},
	{"Keys that are prefixes of others, on Flink 2", refused, func(o sample.Object, i int) {
		sample.At(o, "spec")["flinkVersion"] = "v2_0"
		sample.Config(o)[fmt.Sprintf("tracking.depot-%d", i/2)+strings.Repeat(".topic", i%2)] = "scans"
	}},
	{"Variables that hold a password", admitted, func(o sample.Object, i int) {
		sample.AddVariables(o, sample.Object{"name": fmt.Sprintf("DEPOT_%d_PASSWORD", i), "value": "correct-horse"})
	}},
}

// growth checks that cost follows size on the inputs most likely to break that.
func (b *bench) growth(ctx context.Context) error {
	webhook, err := b.startWebhook(ctx, "--no-cluster")
	if err != nil {
		return err
	}
	for _, g := range growingRequests {
		err := b.grow(g.input, 500, func(name string, n int) (contender, error) {
			o := sample.Typical("tracking")
			for i := range n {
				g.add(o, i)
			}
			// As an update, so that old and new findings have to be matched too.
			body := sample.Update(sample.Running(sample.Typical("tracking")), func(next sample.Object) { next["spec"] = o["spec"] })
			if g.answer == admitted {
				body = sample.Update(sample.Running(o), sample.NewImage)
			}
			return b.cpuPerRequest(ctx, name, webhook, call{"/validate", body, g.answer}), nil
		})
		if err != nil {
			return err
		}
	}
	return b.grow("`check` of manifests that all share their state", 200, func(name string, n int) (contender, error) {
		dir, err := b.manifests("twins-"+name, n, func(i int) sample.Object {
			o := sample.Small("tracking")
			sample.At(o, "metadata")["namespace"] = fmt.Sprintf("team-%d", i)
			return o
		})
		return b.command("flink-guard", "check", dir).exiting(1).cpuTime(ctx, name), err
	})
}

func (b *bench) grow(input string, size int, prepare func(name string, n int) (contender, error)) error {
	once, err := prepare("once", size)
	if err != nil {
		return err
	}
	tenfold, err := prepare("tenfold", 10*size)
	if err != nil {
		return err
	}
	cpu, err := compare(b.slowRounds(), once, tenfold)
	if err != nil {
		return fmt.Errorf("%s: %w", input, err)
	}
	ratio := cpu["tenfold"].over(cpu["once"])
	b.report.growth = append(b.report.growth,
		[]string{input, strconv.Itoa(size), cpu["once"].String(), cpu["tenfold"].String(), times(ratio), outcome(ratio <= linear)})
	return nil
}
