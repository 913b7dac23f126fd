package image

import (
	"os"

	"golang.org/x/sys/unix"

	"github.com/flink-guard/flink-guard/pkg/flink/dist"
)

// ownerOf also grants to all what this process may really do, as groups and access lists can allow more than the bits show.
// Root learns nothing that way, and the job may run as another user.
func ownerOf(file string) dist.Owner {
	var stat unix.Stat_t
	if unix.Stat(file, &stat) != nil {
		return dist.Owner{Mode: 0o777}
	}
	owner := dist.Owner{UID: int64(stat.Uid), GID: int64(stat.Gid), Mode: int64(stat.Mode & 0o777)}
	for _, access := range []dist.Access{dist.Read, dist.Write, dist.Execute} {
		if os.Getuid() != 0 && unix.Access(file, uint32(access)) == nil {
			owner.Mode |= int64(access)
		}
	}
	return owner
}
