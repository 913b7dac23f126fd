package dist

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

// FlinkUser is the id of the user and the group "flink", who own DefaultHome in the official image.
const FlinkUser = 9999

// Owner is whom a file belongs to, with its permission bits.
type Owner struct{ UID, GID, Mode int64 }

// Access is a set of permission bits.
type Access int64

// The kinds of access.
const (
	Execute Access = 1 << iota
	Write
	Read
)

// User is whom a process runs as.
type User struct {
	UID    int64
	Groups []int64
	// Overrides says that permissions do not bind it, as they do not bind root.
	Overrides bool
}

// Account finds a user as a container runtime does, from the form "name-or-id[:group]". An id that
// /etc/passwd lacks is in the group 0. It is false for a name that the image does not have.
func (i *Image) Account(text string) (User, bool) {
	name, group, _ := strings.Cut(text, ":")
	uid, err := strconv.ParseInt(name, 10, 64)
	user, found := User{UID: uid, Groups: []int64{0}}, err == nil || name == "" || name == "root"
	for _, row := range i.table("/etc/passwd") {
		if row[0] == name || row[2] == name {
			name, user, found = row[0], User{UID: number(row[2]), Groups: []int64{number(row[3])}}, true
			break
		}
	}
	if gid, err := strconv.ParseInt(group, 10, 64); err == nil {
		user.Groups = append(user.Groups, gid)
	}
	for _, row := range i.table("/etc/group") {
		if row[0] == group || (name != "" && slices.Contains(strings.Split(row[3], ","), name)) {
			user.Groups = append(user.Groups, number(row[2]))
		}
	}
	return user, found
}

// table gives the rows of /etc/passwd or /etc/group, each with at least four columns.
func (i *Image) table(file string) (rows [][]string) {
	text, _ := i.Text(file)
	for line := range strings.Lines(text) {
		if row := strings.Split(strings.TrimSpace(line), ":"); len(row) >= 4 {
			rows = append(rows, row)
		}
	}
	return rows
}

func number(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return n
}

// Barrier is the file, or the directory above it, whose permissions keep a user from it. It is "" if none do.
// What does not exist yet needs the access to the directory that it would be made in.
func (i *Image) Barrier(user User, file string, access Access) string {
	if user.Overrides {
		return ""
	}
	for file = i.Resolve(file); i.Kind(file) == Missing && file != path.Dir(file); {
		file = path.Dir(file)
	}
	for ; file != path.Dir(file); file, access = path.Dir(file), Execute {
		owner := i.Owner(file)
		granted := owner.Mode
		if owner.UID == user.UID {
			granted |= owner.Mode >> 6
		}
		if slices.Contains(user.Groups, owner.GID) {
			granted |= owner.Mode >> 3
		}
		if Access(granted)&access != access {
			return file
		}
	}
	return ""
}
