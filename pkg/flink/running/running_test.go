package running

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestWhenAJobHasStoppedCheckpointing(t *testing.T) {
	const minute = time.Minute
	old, recent := &Checkpoint{Age: 3 * time.Hour}, &Checkpoint{Age: minute}
	for name, c := range map[string]struct {
		checkpoints Checkpoints
		want        bool
	}{
		"none in a day":                         {Checkpoints{Interval: minute}, true},
		"eleven intervals ago":                  {Checkpoints{Interval: 5 * minute, Last: &Checkpoint{Age: 55 * minute}}, true},
		"nine intervals ago":                    {Checkpoints{Interval: 5 * minute, Last: &Checkpoint{Age: 45 * minute}}, false},
		"a short interval":                      {Checkpoints{Interval: time.Second, Last: &Checkpoint{Age: 14 * minute}}, false},
		"a long pause":                          {Checkpoints{Interval: time.Second, MinPause: 30 * minute, Last: &Checkpoint{Age: 40 * minute}}, false},
		"one may still be under way":            {Checkpoints{Interval: minute, Timeout: time.Hour, Last: &Checkpoint{Age: 40 * minute}}, false},
		"it has just recovered":                 {Checkpoints{Interval: minute, Last: old, Restored: recent, Failed: old}, false},
		"it recovered long ago":                 {Checkpoints{Interval: minute, Last: old, Restored: old}, true},
		"each checkpoint fails and restarts it": {Checkpoints{Interval: minute, Last: old, Restored: recent, Failed: recent}, true},
		"it takes none":                         {Checkpoints{}, false},
	} {
		job := Job{State: Running, Vertices: []Vertex{{Running: true}}, Age: 24 * time.Hour, Checkpoints: &c.checkpoints}
		assert.Equal(t, c.want, job.Stalled(0), name)
		assert.False(t, job.Stalled(math.MaxInt64), "%s, while it may be reading a backlog", name)
	}
}

func TestAJobWithARestartingVertexIsNotHealthy(t *testing.T) {
	job := Job{State: Running, Vertices: []Vertex{{Running: true}}}
	assert.True(t, job.Healthy())
	job.Vertices = append(job.Vertices, Vertex{})
	assert.False(t, job.Healthy())
}
