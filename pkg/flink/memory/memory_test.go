package memory_test

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/pkg/flink/memory"
	"github.com/flink-guard/flink-guard/pkg/flink/release"
)

const mebibyte = 1 << 20

var flink120 = release.V(1, 20)

type config map[string]string

func (c config) get(key string) (string, bool) {
	text, ok := c[key]
	return text, ok
}

// answer is what Flink made of one configuration.
type answer struct {
	Role                                      string
	Config                                    config
	Error                                     memory.Class
	Process, Flink, Metaspace, Overhead, Heap int64
	Network, Managed                          int64
	OffHeap                                   int64 `json:"off_heap"`
	FrameworkHeap                             int64 `json:"framework_heap"`
	FrameworkOffHeap                          int64 `json:"framework_off_heap"`
	TaskHeap                                  int64 `json:"task_heap"`
	TaskOffHeap                               int64 `json:"task_off_heap"`
}

func (a answer) role() memory.Role {
	if a.Role == "jm" {
		return memory.JobManager
	}
	return memory.TaskManager
}

func recorded(t *testing.T) []answer {
	data, err := os.ReadFile("testdata/memory.jsonl")
	require.NoError(t, err)
	var answers []answer
	for line := range bytes.Lines(data) {
		var a answer
		require.NoError(t, json.Unmarshal(line, &a))
		answers = append(answers, a)
	}
	require.NotEmpty(t, answers)
	return answers
}

func TestComputeMatchesFlinksRecordedAnswers(t *testing.T) {
	for _, a := range recorded(t) {
		split, err := memory.Compute(a.role(), flink120, func(key string) (string, bool) {
			assert.True(t, slices.Contains(memory.Keys(a.role()), key), "Keys lacks %s", key)
			return a.Config.get(key)
		})
		if a.Error != "" {
			var failure *memory.Error
			if assert.ErrorAs(t, err, &failure, "%v", a.Config) {
				assert.Equal(t, a.Error, failure.Class, "%v", a.Config)
			}
			continue
		}
		require.NoError(t, err, "%v", a.Config)
		assert.Equal(t, memory.Split{
			Process: a.Process, Flink: a.Flink, Metaspace: a.Metaspace, Overhead: a.Overhead, Heap: a.Heap, OffHeap: a.OffHeap,
			FrameworkHeap: a.FrameworkHeap, FrameworkOffHeap: a.FrameworkOffHeap, TaskHeap: a.TaskHeap,
			TaskOffHeap: a.TaskOffHeap, Network: a.Network, Managed: a.Managed,
		}, split, "%v", a.Config)
	}
}

func TestErrorsShowTheSum(t *testing.T) {
	const process = "taskmanager.memory.process.size"
	for _, test := range []struct {
		config   config
		key, sum string
	}{
		{config{}, process, "nothing says how much memory the TaskManager has"},
		{config{process: "256m"}, process, "256m process memory is less than 256m metaspace + 192m JVM overhead = 448m"},
		{config{process: "512m"}, process, "64m Flink memory (512m - 256m metaspace - 192m JVM overhead) is less than " +
			"128m framework heap + 128m framework off-heap + 25.6m managed + 64m network = 345.6m"},
		{
			config{process: "4g", "taskmanager.memory.flink.size": "1g"},
			process,
			"4g process memory leaves 2816m for JVM overhead after 1g Flink memory + 256m metaspace = 1280m, " +
				"which is above the 1g of taskmanager.memory.jvm-overhead.max",
		},
		{
			config{process: "4g", "taskmanager.network.memory.max": "32m"},
			"taskmanager.network.memory.max",
			"taskmanager.memory.network.min (64m) is above taskmanager.network.memory.max (32m)",
		},
		{config{process: "hunter2"}, process, "taskmanager.memory.process.size is not a memory size such as 512m or 2g"},
	} {
		_, err := memory.Compute(memory.TaskManager, flink120, test.config.get)
		var failure *memory.Error
		require.ErrorAs(t, err, &failure)
		assert.Equal(t, test.key, failure.Key)
		assert.Equal(t, test.sum, failure.Sum)
	}
}

// Callers leave BadValue to whoever checks that values parse, so it must mean nothing else.
func TestBufferFiguresThatParseAreNoBadValue(t *testing.T) {
	for _, figures := range [][2]string{{"2048", "48k"}, {"-1", "32k"}} {
		_, err := memory.Compute(memory.TaskManager, flink120, config{
			"taskmanager.memory.process.size":     "4g",
			"taskmanager.network.numberOfBuffers": figures[0],
			"taskmanager.memory.segment-size":     figures[1],
		}.get)
		var failure *memory.Error
		require.ErrorAs(t, err, &failure)
		assert.Equal(t, memory.BadBuffers, failure.Class)
	}
}

func TestNetworkMemoryDependsOnTheVersion(t *testing.T) {
	buffers := config{"taskmanager.memory.flink.size": "40g", "taskmanager.network.numberOfBuffers": "4096"}
	plain := config{"taskmanager.memory.flink.size": "40g"}
	for _, test := range []struct {
		version   release.Version
		config    config
		mebibytes int64
	}{
		{flink120, buffers, 128},
		{release.V(2, 0), buffers, 4096},
		{release.Version{}, buffers, 4096},
		{release.V(1, 16), plain, 1024},
		{release.V(1, 17), plain, 4096},
	} {
		split, err := memory.Compute(memory.TaskManager, test.version, test.config.get)
		require.NoError(t, err)
		assert.Equal(t, test.mebibytes, split.Network/mebibyte, "%v %v", test.version, test.config)
	}
}

func TestWorkableIsTheNearestSizeThatPasses(t *testing.T) {
	const process = "taskmanager.memory.process.size"
	for name, test := range map[string]struct {
		role      memory.Role
		config    config
		mebibytes int64
	}{
		"TaskManager defaults": {memory.TaskManager, config{process: "512m"}, 982},
		"JobManager defaults":  {memory.JobManager, config{}, 577},
		"already fine":         {memory.TaskManager, config{process: "2g"}, 2048},
		"too much":             {memory.TaskManager, config{process: "8g", "taskmanager.memory.flink.size": "1g"}, 2304},
		"too little":           {memory.TaskManager, config{process: "1g", "taskmanager.memory.flink.size": "1g"}, 1472},
		"Flink size too small": {memory.TaskManager, config{process: "1g", "taskmanager.memory.flink.size": "100m"}, 0},
		"fractions over 1":     {memory.TaskManager, config{process: "4g", "taskmanager.memory.managed.fraction": "0.95"}, 0},
	} {
		size, ok := memory.Workable(test.role, flink120, test.config.get)
		assert.Equal(t, test.mebibytes != 0, ok, name)
		assert.Equal(t, test.mebibytes*mebibyte, size, name)
	}
}

var typical = config{"taskmanager.memory.process.size": "4g", "taskmanager.memory.managed.fraction": "0.3"}

func TestComputeDoesNotAllocate(t *testing.T) {
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		_, _ = memory.Compute(memory.TaskManager, flink120, typical.get)
	}))
}

func BenchmarkCompute(b *testing.B) {
	for b.Loop() {
		_, _ = memory.Compute(memory.TaskManager, flink120, typical.get)
	}
}
