package upgrade

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/flink-guard/flink-guard/pkg/flink/running"
)

func TestWhenAJobProvesAMaxParallelismSafe(t *testing.T) {
	restored := &running.Checkpoints{Restored: &running.Checkpoint{Age: time.Hour}, Last: &running.Checkpoint{Age: time.Minute}}
	at := func(parallelism int, maxima ...int) (vertices []running.Vertex) {
		for _, m := range maxima {
			vertices = append(vertices, running.Vertex{Parallelism: parallelism, MaxParallelism: m})
		}
		return vertices
	}
	for name, c := range map[string]struct {
		job  running.Job
		want int64
	}{
		"never restored":                      {running.Job{Vertices: at(90, 256, 256), Checkpoints: &running.Checkpoints{}}, 256},
		"restored, at Flink's default":        {running.Job{Vertices: at(2, 128, 128), Checkpoints: restored}, 128},
		"set for the whole job":               {running.Job{MaxParallelism: 720, Vertices: at(2, 720, 720), Checkpoints: restored}, 720},
		"restored from another value":         {running.Job{Vertices: at(2, 360, 360), Checkpoints: restored}, 0},
		"rescaled past Flink's default":       {running.Job{Vertices: at(90, 128, 128), Checkpoints: restored}, 0},
		"vertices differ":                     {running.Job{Vertices: at(2, 128, 360), Checkpoints: &running.Checkpoints{}}, 0},
		"no checkpoint since it was restored": {running.Job{Vertices: at(2, 128), Checkpoints: &running.Checkpoints{Restored: restored.Restored}}, 0},
		"not scheduled":                       {running.Job{}, 0},
	} {
		value, proven := provenBy(&c.job)
		assert.Equal(t, c.want, value, name)
		assert.Equal(t, c.want != 0, proven, name)
	}
}
