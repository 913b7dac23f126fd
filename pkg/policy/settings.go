// Package policy reads the policy file, and says which settings and exemptions apply where.
// It may import pkg/rule and the packages under pkg/flink.
package policy

import (
	"github.com/flink-guard/flink-guard/pkg/flink/release"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// Policy is a policy file, checked and compiled. It never changes once made.
type Policy struct {
	Operator Operator

	base        Settings
	overrides   []override
	exemptions  []Exemption
	customRules []rule.Rule
	takenIDs    []string
}

// Default returns the policy of an empty file.
func Default() *Policy {
	return &Policy{base: Settings{
		Profile: rule.Standard,
		Mode:    ModeEnforce,
		Defaults: Defaults{
			Formula:           FormulaFlink,
			MinMaxParallelism: 128,
			HAStorageDir:      "{checkpointDir}/ha/{namespace}",
			ServiceAccount:    "flink",
		},
	}}
}

// Settings is what the policy asks of one namespace. Callers must not change it.
type Settings struct {
	Profile  rule.Profile
	Mode     Mode
	Rules    map[string]rule.Action // by rule id; wins over the profile
	Limits   rule.Limits
	Defaults Defaults
	// Contact ends each denial.
	Contact string
}

// Mode says whether denials are real.
type Mode string

// The modes.
const (
	ModeEnforce Mode = "enforce"
	ModeWarn    Mode = "warn"
)

// Defaults says what is filled in. An empty string fills nothing.
type Defaults struct {
	Formula           Formula
	MinMaxParallelism int64
	HAStorageDir      string // may hold {checkpointDir} and {namespace}
	ServiceAccount    string
}

// Formula derives a max parallelism from a job's parallelism.
type Formula string

// The formulas.
const (
	FormulaFlink     Formula = "flink"
	FormulaChecklist Formula = "checklist"
	FormulaNone      Formula = "none"
)

// Operator is what the policy says of the Flink operator. A zero field is left to discovery.
type Operator struct {
	Version   release.Version
	ConfigMap string // namespace/name
	ConfigKey string // the entry that the operator mounts
}

// CustomRules are the policy's own rules.
func (p *Policy) CustomRules() []rule.Rule { return p.customRules }

// TakenIDs are the ids that both a custom and a built-in rule have, as happens when a release adds a rule.
// Both rules run. Wherever the policy names such an id, it means its own rule.
func (p *Policy) TakenIDs() []string { return p.takenIDs }

// Remarks say what is odd about a valid policy.
func (p *Policy) Remarks() (remarks []string) {
	for _, id := range p.takenIDs {
		remarks = append(remarks, "the custom rule "+id+" has the id of a built-in rule; both run, but the policy can set or exempt the built-in one only once yours has another id")
	}
	return remarks
}
