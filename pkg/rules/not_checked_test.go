package rules_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/test/flinktest"
)

type unreachable struct{ workload.UnknownFleet }

func (unreachable) Resource(context.Context, api.Ref) (*api.Resource, error) {
	return nil, errors.New("the API server did not answer")
}

func TestAFailedLookUpIsReportedAndDeniesNothing(t *testing.T) {
	verdict := review(t, guard.Request{Object: flinktest.Stored(t, flinktest.SessionJob), Sources: guard.Sources{Fleet: unreachable{}}})
	assert.True(t, verdict.Allowed(), text(verdict))
	assert.Contains(t, text(verdict), `warn could not check FlinkDeployment "shop/orders": the API server did not answer. `+
		"Try again; if it lasts, tell whoever runs flink-guard [not-checked]")
}
