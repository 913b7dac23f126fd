// Package policyfile reloads the policy of a long-running process when its file changes.
// It may import pkg/guard and the packages below it.
package policyfile

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"go.uber.org/zap"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/flink-guard/flink-guard/pkg/guard"
)

// Reading the path again follows whatever put a new file there, the kubelet's
// swap of a symbolic link included, which a watch on the file would miss.
const reloadInterval = time.Second

// File keeps an engine in step with a policy file.
type File struct {
	path string
	log  *zap.Logger

	engine   *guard.Guard
	contents []byte // as last read
	invalid  error  // why contents were refused
	reported string // the failure last logged, so that each is told once

	valid               prometheus.Gauge
	successes, failures prometheus.Counter
}

// Load reads the policy at path. With no path the default policy holds.
func Load(path string, metrics prometheus.Registerer, log *zap.Logger) (*File, error) {
	reloads := promauto.With(metrics).NewCounterVec(prometheus.CounterOpts{
		Name: "flink_guard_policy_reloads_total",
		Help: "Changes of the policy file, by whether they were taken.",
	}, []string{"result"})
	f := &File{
		path: path, log: log,
		successes: reloads.WithLabelValues("success"),
		failures:  reloads.WithLabelValues("failure"),
		valid: promauto.With(metrics).NewGauge(prometheus.GaugeOpts{
			Name: "flink_guard_policy_valid",
			Help: "1, or 0 while the policy file is broken and the last good one is in force.",
		}),
	}
	f.valid.Set(1)
	var err error
	if path == "" {
		f.engine, err = guard.Load(nil)
	} else {
		_, err = f.read()
	}
	return f, err
}

// Engine is the engine of the policy as it was loaded. Call it before Watch.
func (f *File) Engine() *guard.Guard { return f.engine }

// Watch hands use an engine for each sound change of the file, until ctx ends.
func (f *File) Watch(ctx context.Context, use func(*guard.Guard)) {
	if f.path != "" {
		wait.UntilWithContext(ctx, func(context.Context) { f.reload(use) }, reloadInterval)
	}
}

func (f *File) reload(use func(*guard.Guard)) {
	changed, err := f.read()
	switch {
	case err != nil && err.Error() != f.reported:
		f.reported = err.Error()
		f.valid.Set(0)
		f.failures.Inc()
		f.log.Error("keeping the last good policy", zap.Error(err))
	case err == nil && (changed || f.reported != ""):
		f.reported = ""
		use(f.engine)
		f.valid.Set(1)
		f.successes.Inc()
		f.log.Info("policy reloaded", zap.String("path", f.path))
	}
}

// read builds a new engine if the file has changed and is sound.
func (f *File) read() (changed bool, err error) {
	contents, err := os.ReadFile(f.path)
	if err != nil {
		return false, fmt.Errorf("reading the policy: %w", err)
	}
	if f.engine != nil && bytes.Equal(contents, f.contents) {
		return false, f.invalid
	}
	f.contents, f.invalid = contents, nil
	engine, err := guard.Load(contents)
	if err != nil {
		f.invalid = fmt.Errorf("policy %s: %w", f.path, err)
		return false, f.invalid
	}
	for _, remark := range engine.Policy().Remarks() {
		f.log.Warn(remark)
	}
	f.engine = engine
	return true, nil
}
