package memory

import (
	"sort"
	"strconv"

	"github.com/flink-guard/flink-guard/pkg/flink/release"
	"github.com/flink-guard/flink-guard/pkg/flink/value"
)

const (
	mebibyte = 1 << 20
	// mostMebibytes is 16 TiB, more than any node has.
	mostMebibytes = 1 << 24
)

// Workable gives the whole-MiB process size, nearest the configured one, that
// passes with the other settings as they are: the smallest if none is
// configured. It reports false if no process size can.
func Workable(role Role, version release.Version, get func(key string) (string, bool)) (processSize int64, ok bool) {
	processKey := settingsOf[role].process.key
	failureAt := func(mebibytes int) *Error {
		_, err := compute(role, version, func(key string) (string, bool) {
			if key == processKey {
				return strconv.Itoa(mebibytes) + "m", true
			}
			return get(key)
		})
		return err
	}
	text, _ := get(processKey)
	given, _ := value.Memory(text)
	nearest := int(min((given/(mebibyte/2)+1)/2, mostMebibytes))

	// The sizes that pass are one range, with too little below and too much above.
	switch err := failureAt(nearest); {
	case err == nil:
	case err.surplus:
		nearest = max(0, sort.Search(nearest, func(size int) bool {
			err := failureAt(size)
			return err != nil && err.surplus
		})-1)
	default:
		nearest = sort.Search(mostMebibytes, func(size int) bool {
			err := failureAt(size)
			return err == nil || err.surplus
		})
	}
	if failureAt(nearest) != nil {
		return 0, false
	}
	return int64(nearest) * mebibyte, true
}
