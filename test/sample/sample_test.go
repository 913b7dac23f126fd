package sample

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestBodiesHaveTheSizesThatTheTargetsName(t *testing.T) {
	want := map[string]int{"small": 1_900, "typical": 28_000, "large": 330_000}
	for _, body := range Bodies() {
		assert.InEpsilon(t, want[body.Name], len(body.JSON), 0.04, body.Name)
	}
}
