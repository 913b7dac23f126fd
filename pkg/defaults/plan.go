// Package defaults decides which values to fill into a resource, and which to
// carry over from its old version. Its Plan is data that becomes a JSON patch, an
// edit in memory or an edit of a file. It imports pkg/policy and pkg/flink.
package defaults

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink"
	"github.com/flink-guard/flink-guard/pkg/policy"
)

// The keys that can be filled, as the defaulted and skip-defaults annotations name them.
const (
	HAStorageDir   = string(flink.HAStorageDir)
	MaxParallelism = string(flink.MaxParallelism)
	ServiceAccount = "spec.serviceAccount"
)

// Keys lists every key that can be filled.
var Keys = []string{HAStorageDir, MaxParallelism, ServiceAccount}

// Fill is one value to add.
type Fill struct {
	Key, Value string
	Field      flink.Field
	// Carried is true for a value that the old object already had.
	Carried bool
}

// Plan is everything to change in a resource. The zero Plan changes nothing.
type Plan struct {
	Fills []Fill
	// Withdrawn are configuration keys that we filled and now take back.
	Withdrawn []Withdrawal

	object *flink.Resource
	// What the defaulted and state-max-parallelism annotations must hold.
	defaulted, record string
}

// Withdrawal is a flat configuration key to remove.
type Withdrawal struct{ Key, Because string }

// For plans the defaults of a Create or an Update.
func For(req policy.Request, p *policy.Policy) Plan {
	if !defaultable(req) {
		return Plan{}
	}
	w := flink.Resolve(req.Object, req.Surroundings)
	if !w.Is(flink.Runnable) {
		return Plan{}
	}
	annotations := req.Object.Annotations()
	pl := planner{
		w: w, surroundings: req.Surroundings, settings: p.For(req.Object.Metadata.Namespace, req.Surroundings),
		skipped: flink.SplitList(annotations.SkipDefaults), merges: req.Merges,
		plan: Plan{object: req.Object, record: annotations.StateMaxParallelism},
	}
	if req.Operation == policy.Create {
		pl.create()
	} else {
		pl.update(w.Edited(req.Old))
	}
	slices.Sort(pl.listed)
	pl.plan.defaulted = strings.Join(slices.Compact(pl.listed), ",")
	return pl.plan
}

func defaultable(req policy.Request) bool {
	if (req.Operation != policy.Create && req.Operation != policy.Update) || req.Canary() {
		return false
	}
	// A child gets its values from the parent's template, and any other would differ from it.
	if _, isChild := req.Object.BlueGreenParent(); isChild {
		return false
	}
	return req.Operation == policy.Create || !req.Old.Terminating()
}

// Apply is r, the resource that was planned for, with the plan carried out.
func (p Plan) Apply(r *flink.Resource) *flink.Resource {
	if p.object == nil {
		return r
	}
	spec := *r.RunSpec()
	for _, withdrawn := range p.Withdrawn {
		spec.FlinkConfiguration = withoutFlatKey(spec.FlinkConfiguration, withdrawn.Key)
	}
	for _, fill := range p.Fills {
		if fill.Key == ServiceAccount {
			spec.ServiceAccount = &fill.Value
		} else {
			spec.FlinkConfiguration = spec.FlinkConfiguration.With(fill.Key, fill.Value)
		}
	}
	applied := r.WithRunSpec(&spec)
	if annotations := r.Annotations(); r.Metadata.Annotations != nil || cmp.Or(p.defaulted, p.record) != "" {
		annotations.Defaulted, annotations.StateMaxParallelism = p.defaulted, p.record
		applied.Metadata.Annotations = &annotations
	}
	return applied
}

func withoutFlatKey(c flink.Configuration, key string) flink.Configuration {
	return c.Without(func(e flink.Entry) bool { return e.Key == key && !e.Nested })
}

// Warnings announce what the user did not write. A carried value was announced when it was filled.
func (p Plan) Warnings() []string {
	var warnings []string
	for _, fill := range p.Fills {
		if !fill.Carried {
			warnings = append(warnings, fill.Field.String()+": filled with "+flink.Quote(fill.Value)+", "+reasons[fill.Key])
		}
	}
	for _, withdrawn := range p.Withdrawn {
		warnings = append(warnings, "the default for "+withdrawn.Key+" is withdrawn: "+withdrawn.Because)
	}
	return warnings
}

var reasons = map[string]string{
	HAStorageDir:   "because high availability cannot start without it",
	MaxParallelism: "the most this job can scale to once it has state",
	ServiceAccount: "because the operator requires one",
}
