package upgrade

import (
	"path"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// ShortJobID is how many digits of a job id the name of a savepoint has.
const ShortJobID = 6

func isHex(text string) bool { return strings.Trim(text, "0123456789abcdef") == "" }

// IsJobID reports whether text is a job id as Flink writes one.
func IsJobID(text string) bool { return len(text) == 32 && isHex(text) }

// JobIDIn is as much of a job id as the path of a snapshot shows. It goes by Flink's names:
// <job id>/chk-7, and savepoint-<six digits of the job id>-<random>.
func JobIDIn(snapshot string) string {
	dir, name := path.Split(strings.TrimSuffix(workload.ParseLocation(snapshot).Path, "/_metadata"))
	if strings.HasPrefix(name, "chk-") && IsJobID(path.Base(dir)) {
		return path.Base(dir)
	}
	if parts := strings.Split(name, "-"); len(parts) > 2 && parts[0] == "savepoint" && len(parts[1]) == ShortJobID && isHex(parts[1]) {
		return parts[1]
	}
	return ""
}

func takenBy(jobID, snapshot string) bool {
	shown := JobIDIn(snapshot)
	return shown != "" && strings.HasPrefix(jobID, shown)
}
