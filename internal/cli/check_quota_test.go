package cli

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheJobsOfOneCommitAreAddedUpAgainstAQuota(t *testing.T) {
	job := func(name string) string { return named(name, orders) } // 11 CPU
	quota := func(cpu string) string {
		return "{apiVersion: v1, kind: ResourceQuota, metadata: {name: q, namespace: shop}, spec: {hard: {cpu: " + cpu + "}}}\n---\n"
	}
	suspended := edited(job("b"), "  job:\n", "  job:\n    state: suspended\n")
	elsewhere := edited(job("b"), "namespace: shop", "namespace: retail")
	stateless := func(name string) string { return edited(job(name), "last-state", "stateless") }
	for name, test := range map[string]struct {
		old, next string
		denials   int
	}{
		"both fit":                    {"", quota("22") + job("a") + job("b"), 0},
		"each fits, but not both":     {"", quota("21") + job("a") + job("b"), 2},
		"one is suspended":            {"", quota("21") + job("a") + suspended, 0},
		"one is in another namespace": {"", quota("21") + job("a") + elsewhere, 0},
		"one is added to the other":   {job("a"), quota("21") + job("a") + job("b"), 1},
		"one takes the other's place": {stateless("a"), quota("21") + stateless("b"), 0},
		"a restart asks for no more":  {job("a") + job("b"), quota("21") + job("a") + edited(job("b"), "1.4.0", "1.5.0"), 0},
	} {
		command := "check new.yaml"
		if test.old != "" {
			command += " --old old.yaml"
		}
		got := files{"old.yaml": test.old, "new.yaml": test.next}.run(t, command+" -o json")
		denials := 0
		for _, result := range got.results(t) {
			for _, f := range result.Findings {
				if f.Rule == "resource-quota" && f.Action == "deny" {
					denials++
					assert.Contains(t, f.Message, "need 11 of cpu, and the other clusters in these files add 11", name)
				}
			}
		}
		assert.Equal(t, test.denials, denials, name)
	}
}
