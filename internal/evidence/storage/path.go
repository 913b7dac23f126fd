package storage

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/lazy"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

type store uint8

const (
	storeDisk store = iota
	storeS3
	storeGCS
	storeAzure
)

func storeOf(scheme string) (store, bool) {
	switch scheme {
	case "", "file":
		return storeDisk, true
	case "s3", "s3a", "s3p":
		return storeS3, true
	case "gs":
		return storeGCS, true
	case "abfs", "abfss", "wasb", "wasbs":
		return storeAzure, true
	}
	return 0, false
}

// place is a bucket. Only Azure's paths have a host.
type place struct {
	store        store
	host, bucket string
}

// bucketName allows nothing that an SDK could take for a host, a port, an ARN or a query.
var bucketName = lazy.Regexp(`^[A-Za-z0-9][A-Za-z0-9._-]{0,254}$`)

// split reads a path as Flink does, except that one on this machine may start with a drive or two slashes.
func split(text string) (scheme, authority, rest string) {
	l := workload.ParseLocation(text)
	if l.Scheme == "" || filepath.VolumeName(text) != "" {
		return "", "", strings.TrimSpace(text)
	}
	return l.Scheme, l.Authority, l.Path
}

// parse gives a bucket and a key, or a local path. Its errors do not repeat the path, which may hold a secret.
func parse(text string) (where place, key string, err error) {
	scheme, authority, rest := split(text)
	kind, known := storeOf(scheme)
	where = place{store: kind, bucket: authority}
	switch {
	case !known:
		return where, "", fmt.Errorf("flink-guard cannot read %.20s: paths", scheme)
	case kind == storeDisk && authority != "" && authority != "localhost":
		return where, "", errors.New("the path has a host; a local one starts with file:///")
	case scheme == "file" && rest == "": // the root, whose slash split has trimmed
		return place{}, "/", nil
	case kind == storeDisk:
		return place{}, path.Clean(rest), nil
	case kind == storeAzure:
		where.bucket, where.host, _ = strings.Cut(strings.ToLower(authority), "@")
	}
	if !bucketName().MatchString(where.bucket) {
		return where, "", errors.New("the path names no valid bucket")
	}
	return where, path.Clean("/" + rest)[1:], nil
}

// IsLocal reports whether a path is on the local disk.
func IsLocal(text string) bool {
	scheme, _, _ := split(text)
	return scheme == "" || scheme == "file"
}

// Dir is the directory that a path lies in.
func Dir(text string) string {
	text = strings.TrimRight(strings.TrimSpace(text), "/")
	_, _, rest := split(text)
	return text[:len(text)-len(rest)] + path.Dir(rest)
}

// prefixOf is what the keys in a directory start with.
func prefixOf(dir string) string {
	if dir == "" {
		return ""
	}
	return strings.TrimSuffix(dir, "/") + "/"
}

// listed makes an entry of a key or a common prefix. The directory's own marker is none.
func listed(prefix, key string) (Entry, bool) {
	name, isDir := strings.CutSuffix(strings.TrimPrefix(key, prefix), "/")
	return Entry{Name: name, Dir: isDir}, name != ""
}

// Key is equal for two spellings of one path, such as s3://bucket/dir and s3a://bucket//dir/.
func Key(text string) string {
	where, key, err := parse(text)
	if err != nil {
		return text
	}
	account, _, _ := strings.Cut(where.host, ".")
	return fmt.Sprint(where.store, "|", account, "|", where.bucket, "|", key)
}
