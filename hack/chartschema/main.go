// Command chartschema writes the chart's values.schema.json: values.schema.yaml with the policy
// file's schema under "policy". Run it from the repository's root. It imports no package of this module.
package main

import (
	_ "embed"
	"errors"
	"log"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"sigs.k8s.io/yaml"
)

//go:embed values.schema.yaml
var valuesSchema []byte

func main() {
	if err := write("charts/flink-guard/values.schema.json", "docs/policy.schema.json"); err != nil {
		log.Fatal(err)
	}
}

func write(path, policyPath string) error {
	valuesJSON, valuesErr := yaml.YAMLToJSON(valuesSchema)
	policyJSON, policyErr := os.ReadFile(policyPath)
	var values, policy map[string]any
	if err := errors.Join(valuesErr, policyErr, json.Unmarshal(valuesJSON, &values), json.Unmarshal(policyJSON, &policy)); err != nil {
		return err
	}
	delete(policy, "$schema")
	delete(policy, "$id")
	values["properties"].(map[string]any)["policy"] = policy
	merged, err := json.Marshal(values, json.Deterministic(true), jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(merged, '\n'), 0o644)
}
