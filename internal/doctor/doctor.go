// Package doctor examines an installation of flink-guard through the API server, and changes
// nothing. It may import internal/evidence/cluster, pkg/policy and pkg/flink.
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/flink-guard/flink-guard/internal/evidence/kube"
	"github.com/flink-guard/flink-guard/internal/evidence/operator"
	"github.com/flink-guard/flink-guard/pkg/policy"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// Status is the health of one part of the installation. A greater one is worse.
type Status int

// The statuses.
const (
	OK Status = iota
	Warning
	Unchecked
	Broken
)

func (s Status) String() string { return [...]string{"ok", "warning", "unchecked", "broken"}[s] }

// Result is one observation about one part.
type Result struct {
	Part    string
	Status  Status
	Message string
	Fix     string // may be empty
}

// Options says how to examine.
type Options struct {
	Namespace string      // where the probe is sent
	Rules     []rule.Rule // the built-in rules, which the policy may name
	Now       time.Time
}

// Examine checks every part in turn. It fails only if it cannot start.
func Examine(ctx context.Context, config *rest.Config, options Options) ([]Result, error) {
	e := &examination{Options: options}
	config = rest.CopyConfig(config)
	config.WarningHandlerWithContext = &e.warnings
	config.QPS = -1
	var err error
	if e.api, err = dynamic.NewForConfig(config); err != nil {
		return nil, err
	}
	if e.cluster, err = kube.NewClient(config); err != nil {
		return nil, err
	}
	installations, err := e.findInstallations(ctx)
	if err != nil {
		return nil, fmt.Errorf("listing webhook configurations: %w", err)
	}
	for _, in := range installations {
		e.checkWebhooks(in)
		e.checkService(ctx, in.validator)
		e.checkCertificates(ctx, in)
		// If the policy cannot be read, assume the default one.
		installed := cmp.Or(e.checkPolicy(ctx, in), policy.Default())
		e.checkPermissions(ctx, in, installed.Operator)
		e.checkOperators(ctx, installed.Operator, operator.ParseInstalled(in.Annotations[operator.TrustAnnotation]).Trust)
		e.probe(ctx, in, installed)
		e.checkRehearsals(ctx, in)
	}
	if len(installations) > 0 {
		e.checkJobs(ctx)
	}
	return e.results, nil
}

type examination struct {
	Options
	api      dynamic.Interface
	cluster  *kube.Client
	warnings warningLog
	results  []Result
}

// part records results under one heading.
type part struct {
	name    string
	results *[]Result
}

func (e *examination) part(name string) part { return part{name, &e.results} }

// say returns the result, so that a fix can be added before the next one.
func (p part) say(status Status, format string, args ...any) *Result {
	*p.results = append(*p.results, Result{Part: p.name, Status: status, Message: fmt.Sprintf(format, args...)})
	return &(*p.results)[len(*p.results)-1]
}

func (r *Result) fix(format string, args ...any) { r.Fix = fmt.Sprintf(format, args...) }
