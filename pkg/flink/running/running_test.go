package running

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestWhenAJobHasStoppedCheckpointing(t *testing.T) {
	const minute = time.Minute
	for name, c := range map[string]struct {
		checkpoints Checkpoints
		want        bool
	}{
		"none in a day":              {Checkpoints{Interval: minute}, true},
		"eleven intervals ago":       {Checkpoints{Interval: 5 * minute, Last: &Checkpoint{Age: 55 * minute}}, true},
		"nine intervals ago":         {Checkpoints{Interval: 5 * minute, Last: &Checkpoint{Age: 45 * minute}}, false},
		"a short interval":           {Checkpoints{Interval: time.Second, Last: &Checkpoint{Age: 14 * minute}}, false},
		"a long pause":               {Checkpoints{Interval: time.Second, MinPause: 30 * minute, Last: &Checkpoint{Age: 40 * minute}}, false},
		"one may still be under way": {Checkpoints{Interval: minute, Timeout: time.Hour, Last: &Checkpoint{Age: 40 * minute}}, false},
		"it takes none":              {Checkpoints{}, false},
	} {
		job := Job{Age: 24 * time.Hour, Checkpoints: &c.checkpoints}
		assert.Equal(t, c.want, job.Stalled(), name)
	}
}

func TestAJobWithARestartingVertexIsNotHealthy(t *testing.T) {
	job := Job{State: Running, Vertices: []Vertex{{Running: true}}}
	assert.True(t, job.Healthy())
	job.Vertices = append(job.Vertices, Vertex{})
	assert.False(t, job.Healthy())
}
