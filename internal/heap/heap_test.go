package heap

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestGarbageIsBoundedWhateverTheCacheHolds(t *testing.T) {
	for live, percent := range map[uint64]int{0: 400, 8 << 20: 200, 32 << 20: 50, 64 << 20: 25, 1 << 30: 20} {
		assert.Equal(t, percent, percentFor(live), live)
	}
}

func TestTheCollectorFollowsAHeapThatGrows(t *testing.T) {
	t.Setenv("GOGC", "")
	Tune()
	cache := make([]byte, 100<<20)
	assert.Eventually(t, func() bool {
		runtime.GC()
		percent := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		metrics.Read(percent)
		return percent[0].Value.Uint64() == 20
	}, time.Minute, time.Millisecond)
	runtime.KeepAlive(cache)
}
