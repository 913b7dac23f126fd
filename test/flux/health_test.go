package flux_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/fluxcd/cli-utils/pkg/kstatus/status"
	"github.com/fluxcd/pkg/apis/kustomize"
	"github.com/fluxcd/pkg/runtime/cel"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/health/cases"
)

// check gives a case's health as one of the truths.
type check func(cases.Case) string

func readPatch(t *testing.T, name string, into any) {
	t.Chdir("../..") // paths are those of the nearest module
	text, err := os.ReadFile(controlplane.Path("deploy", "health", name))
	require.NoError(t, err)
	require.NoError(t, yaml.UnmarshalStrict(text, into))
}

// flux uses the evaluator of Flux's kustomize-controller.
func flux(t *testing.T) check {
	var patch struct {
		Spec struct {
			Wait             bool
			HealthCheckExprs []kustomize.CustomHealthCheck
		}
	}
	readPatch(t, "flux.yaml", &patch)
	evaluators := map[string]*cel.StatusEvaluator{}
	for _, each := range patch.Spec.HealthCheckExprs {
		var err error
		evaluators[each.APIVersion+each.Kind], err = cel.NewStatusEvaluator(&each.HealthCheckExpressions)
		require.NoError(t, err)
	}
	return func(c cases.Case) string {
		result, err := evaluators[c.Object.GetAPIVersion()+c.Object.GetKind()].Evaluate(t.Context(), c.Object)
		if c.Object.Object["status"] == nil && err != nil {
			return cases.Progressing // CEL cannot ask whether a variable exists. Flux goes on waiting after an error.
		}
		require.NoError(t, err, c.Name)
		switch {
		case result.Status == status.CurrentStatus && c.Truth == cases.Suspended:
			return cases.Suspended // Flux has no word for it.
		case result.Status == status.CurrentStatus:
			return cases.Healthy
		case result.Status == status.FailedStatus:
			return cases.Degraded
		}
		return cases.Progressing
	}
}

// holdToTheCases lets a check call a failed deploy progressing, and returns the lines of the statuses for which it does.
func holdToTheCases(t *testing.T, health check, excused func(cases.Case) bool) (missed []string) {
	counts := map[string]int{}
	for _, c := range append(cases.Statuses(t), cases.Recorded(t)...) {
		if c.Truth == cases.Degraded {
			c.Time = c.Time.Add(time.Hour) // It stays so.
		}
		got := health(c)
		counts[c.Truth+" -> "+got]++
		switch {
		case c.LooksWell() || excused(c):
		case c.Truth == cases.Degraded || c.Truth == cases.Doomed:
			assert.Contains(t, []string{cases.Degraded, cases.Progressing}, got, c.Name)
			if line, _, _ := strings.Cut(c.Name, ","); got == cases.Progressing && c.Namespace == nil {
				missed = append(missed, line)
			}
		default:
			assert.Equal(t, c.Truth, got, c.Name)
		}
	}
	t.Log(counts)
	return missed
}

func TestFluxHealthChecks(t *testing.T) {
	missed := holdToTheCases(t, flux(t), func(c cases.Case) bool {
		return c.Truth == cases.Suspended && c.Behind() // Flux runs no expression then.
	})
	// One is a blue/green child's failure, three need a clock, and the last two have a generation that is behind.
	assert.Equal(t, []string{"line 49", "line 54", "line 55", "line 56", "line 58", "line 59"}, missed)
}

func TestArgoCDHealthChecks(t *testing.T) {
	missed := holdToTheCases(t, argoCD(t), func(cases.Case) bool { return false })
	// One is a blue/green child's failure, and the other cannot be told from the status of an earlier spec.
	assert.Equal(t, []string{"line 49", "line 55"}, missed)
}
