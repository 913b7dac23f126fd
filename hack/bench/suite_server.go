package main

import (
	"context"
	"fmt"

	"github.com/flink-guard/flink-guard/hack/bench/sample"
)

// serverCPU sets the webhook's cost per request beside OPA's and a bare server's.
func (b *bench) serverCPU(ctx context.Context) error {
	webhook, err := b.startWebhook(ctx, "--no-cluster")
	if err != nil {
		return err
	}
	opa, err := b.startOPA(ctx)
	if err != nil {
		return err
	}
	bare, err := b.startBare(ctx)
	if err != nil {
		return err
	}
	// A peer that admitted everything would be no peer.
	bad := sample.Create(sample.Edited(sample.Small("tracking"), sample.WithoutHA))
	if _, err := b.cpuPerRequest(ctx, "opa", opa, call{peerPath, bad, refused}).sample(); err != nil {
		return err
	}

	overBare := map[string]float64{"small": 3, "typical": 4, "large": 7}
	for _, body := range sample.Bodies() {
		cpu, err := compare(b.rounds,
			b.cpuPerRequest(ctx, "/validate", webhook, call{"/validate", body.JSON, admitted}),
			b.cpuPerRequest(ctx, "/mutate", webhook, call{"/mutate", body.JSON, admitted}),
			b.cpuPerRequest(ctx, "opa", opa, call{peerPath, body.JSON, admitted}),
			b.cpuPerRequest(ctx, "bare", bare, call{"/", body.JSON, admitted}))
		if err != nil {
			return err
		}
		for _, path := range []string{"/validate", "/mutate"} {
			measure := fmt.Sprintf("CPU of `%s`, %s, against ", path, kilobytes(body.JSON))
			b.report.ratio(measure+"OPA", cpu[path], cpu["opa"], 0.25)
			b.report.ratio(measure+"a bare server", cpu[path], cpu["bare"], overBare[body.Name])
		}
	}
	peak, err := webhook.peakMemory()
	b.report.memory("Peak memory under that load", peak, 64)
	return err
}
