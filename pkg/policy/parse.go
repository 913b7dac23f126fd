package policy

import (
	"cmp"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/flink-guard/flink-guard/pkg/flink/release"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// Parse reads a policy file strictly and compiles its custom rules.
// The error has one line for each problem in the file.
func Parse(data []byte, builtIn []rule.Rule) (*Policy, error) {
	root, err := onlyDocument(data)
	if err != nil {
		return nil, err
	}
	policy := Default()
	if root = withinValues(root); root == nil {
		return policy, nil
	}
	p := &parser{lines: map[string]int{}, ruleIDs: map[string]bool{}}
	for _, rule := range builtIn {
		p.ruleIDs[rule.ID] = true
	}
	var document Document
	p.decode(root, "", reflect.ValueOf(&document).Elem())
	oneOf(p, "apiVersion", document.APIVersion, []string{DocumentAPIVersion})
	oneOf(p, "kind", document.Kind, []string{DocumentKind})

	// Custom rules come first, so that the rest of the file may name them.
	policy.customRules = p.customRules(document.CustomRules)
	for _, custom := range policy.customRules {
		if p.ruleIDs[custom.ID] {
			policy.takenIDs = append(policy.takenIDs, custom.ID)
		}
		p.ruleIDs[custom.ID] = true
	}
	policy.base = *p.settings("", document.settingsSection).applyTo(&policy.base)
	p.checkIntervalRange("", policy.base.Limits)
	policy.Operator = p.operator(document.Operator)
	for i, entry := range document.Overrides {
		policy.overrides = append(policy.overrides, p.override(index("overrides", i), entry, &policy.base))
	}
	for i, entry := range document.Exemptions {
		policy.exemptions = append(policy.exemptions, p.exemption(index("exemptions", i), entry))
	}
	if err := p.err(); err != nil {
		return nil, err
	}
	return policy, nil
}

func (p *parser) operator(section operatorSection) Operator {
	operator := Operator{ConfigMap: section.ConfigMap, ConfigKey: section.ConfigKey}
	if section.Version != "" {
		var ok bool
		if operator.Version, ok = release.Parse(section.Version); !ok {
			p.fail("operator.version", `%q is not a release such as "1.15"`, section.Version)
		} else if !operator.Version.AtLeast(1, 10) {
			p.fail("operator.version", `%s is older than 1.10, the oldest supported release. `+
				`Quote the version: Helm and other YAML tools turn 1.10 into 1.1`, operator.Version)
		}
	}
	if section.ConfigMap != "" {
		namespace, name, _ := strings.Cut(section.ConfigMap, "/")
		if len(validation.IsDNS1123Label(namespace))+len(validation.IsDNS1123Subdomain(name)) > 0 {
			p.fail("operator.configMap", "%q is not of the form namespace/name", section.ConfigMap)
		}
	}
	oneOf(p, "operator.configKey", section.ConfigKey, ConfigKeys)
	return operator
}

func (p *parser) override(at string, entry overrideEntry, base *Settings) override {
	o := override{globs: entry.Namespaces, edits: p.settings(at, entry.settingsSection)}
	o.alone = o.edits.applyTo(base)
	if interval := entry.Limits.CheckpointInterval; interval.Min != nil || interval.Max != nil {
		p.checkIntervalRange(at, o.alone.Limits)
	}
	for i, glob := range entry.Namespaces {
		p.checkGlob(index(join(at, "namespaces"), i), glob)
	}
	if entry.NamespaceSelector != nil {
		var err error
		if o.selector, err = metav1.LabelSelectorAsSelector(entry.NamespaceSelector); err != nil {
			p.fail(join(at, "namespaceSelector"), "%v", err)
		}
	} else if len(entry.Namespaces) == 0 {
		p.fail(at, "needs namespaces or a namespaceSelector")
	}
	return o
}

func (p *parser) exemption(at string, entry exemptionEntry) Exemption {
	e := Exemption{Namespace: entry.Namespace, Name: cmp.Or(entry.Name, "*"), Rules: entry.Rules, Reason: entry.Reason}
	p.checkGlob(join(at, "namespace"), e.Namespace)
	p.checkGlob(join(at, "name"), e.Name)
	if e.limits = p.limits(join(at, "limits"), entry.Limits); len(e.Rules)+len(e.limits) == 0 {
		p.fail(join(at, "rules"), "needs at least one rule id, unless the exemption raises a limit")
	}
	for i, id := range e.Rules {
		p.checkRuleID(index(join(at, "rules"), i), id)
	}
	if lastDay, err := time.Parse(time.DateOnly, entry.Expires); err == nil {
		e.Expires = lastDay.AddDate(0, 0, 1)
	} else if e.Expires, err = time.Parse(time.RFC3339, entry.Expires); err != nil && entry.Expires != "" {
		p.fail(join(at, "expires"), "%q is not a date such as 2030-06-30 or a time such as 2030-06-30T12:00:00Z", entry.Expires)
	}
	return e
}

// checkGlob also refuses what no Kubernetes name could match, such as a regular expression.
func (p *parser) checkGlob(at, glob string) {
	const globCharacters = "abcdefghijklmnopqrstuvwxyz0123456789-.*?[]^"
	if glob == "" {
		p.fail(at, `needs a name, or "*" for all`)
	} else if _, err := path.Match(glob, ""); err != nil || glob[0] == '^' || strings.Trim(glob, globCharacters) != "" {
		p.fail(at, "%q is not a lower-case name or a glob such as dev-*", glob)
	}
}

func (p *parser) checkRuleID(at, id string) {
	if !p.ruleIDs[id] && len(p.problems) < maxProblems {
		p.failUnknown(at, "rule", id, slices.Sorted(maps.Keys(p.ruleIDs)))
	}
}

// oneOf reports whether a value is given and is among the choices.
func oneOf[T ~string](p *parser, at string, given T, choices []T) bool {
	if given == "" {
		return false
	}
	if !slices.Contains(choices, given) {
		p.fail(at, "%.64q is not one of %q", given, choices)
		return false
	}
	return true
}
