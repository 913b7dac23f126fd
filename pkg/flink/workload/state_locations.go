package workload

import (
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
)

// StateLocation is a place that a workload keeps state in, and that no other may use.
type StateLocation struct {
	// ID is equal for two workloads that use the same place.
	ID string
	// Where is the value that leads there.
	Where config.Value
	By    Separator
}

// Separator is what tells jobs apart within a directory.
type Separator uint8

// The separators.
const (
	ByName Separator = iota
	ByJobID
	ByNothing
)

// StateLocations are the places that w keeps state in. HA data goes under the
// resource's name alone, without its namespace; checkpoints go under the job id.
func (w *Workload) StateLocations() []StateLocation {
	var locations []StateLocation
	if ha := w.HA(); w.Is(Clusters) && ha.On() == truth.Yes && !ha.Vendor && !w.Resource.Unresolved(w.Resource.Metadata.Name) {
		clusterID := w.ClusterName()
		if dir := w.Config.Get(config.HAStorageDir); dir.IsGiven() {
			locations = append(locations, StateLocation{ID: w.placeOf(dir, clusterID), Where: dir})
		}
		if quorum := w.Config.Get(config.ZooKeeperQuorum); ha.Kind == HAZooKeeper && quorum.IsGiven() {
			where := w.Config.Get(config.ZooKeeperRoot)
			if root, known := where.Effective(); known {
				id := "zookeeper|" + w.scopeOfHost(quorum.Text) + "|" + quorum.Text + "|" + strings.Trim(root, "/") + "|" + clusterID
				locations = append(locations, StateLocation{ID: id, Where: where})
			}
		}
	}
	switch id, dir := w.Config.Get(config.FixedJobID), w.Config.Get(config.CheckpointDir); {
	case !w.Is(Jobs) || !dir.IsGiven():
	case w.FlatCheckpoints():
		if !w.Batch() {
			locations = append(locations, StateLocation{ID: w.placeOf(dir, ""), Where: dir, By: ByNothing})
		}
	case id.IsGiven():
		locations = append(locations, StateLocation{ID: w.placeOf(dir, strings.ToLower(id.Text)), Where: id, By: ByJobID})
	}
	return locations
}

// FlatCheckpoints reports whether chk-N lies in the checkpoint dir itself, with no folder for the job id.
func (w *Workload) FlatCheckpoints() bool { return w.Config.Get(config.CheckpointSubdir).Is("false") }

// CheckpointLocation is the ID of w's checkpoint dir, which other jobs may share. It is empty if there is none.
func (w *Workload) CheckpointLocation() string {
	if dir := w.Config.Get(config.CheckpointDir); dir.IsGiven() {
		return w.CheckpointLocationOf(dir.Text)
	}
	return ""
}

// CheckpointLocationOf is the CheckpointLocation of a job that has dir as its checkpoint dir, as w sees it.
func (w *Workload) CheckpointLocationOf(dir string) string {
	return w.placeOf(config.Value{Text: dir}, "*")
}

// SameDirectory reports whether two spellings name one directory, as s3://bucket/ha and s3p://bucket/ha/ do.
func (w *Workload) SameDirectory(a, b string) bool {
	return w.CheckpointLocationOf(a) == w.CheckpointLocationOf(b)
}

func (w *Workload) placeOf(dir config.Value, subdirectory string) string {
	l := ParseLocation(dir.Text)
	var endpoint, within string
	switch {
	case l.Local():
		within = w.Resource.Metadata.Namespace // a volume claim is its namespace's own
	case strings.HasPrefix(l.Scheme, "s3"):
		l.Scheme = "s3"
		if endpoint = w.S3Endpoint().Text; endpoint != "" {
			within = w.scopeOfHost(endpoint)
		}
	}
	return l.Scheme + "|" + within + "|" + endpoint + "|" + l.Authority + l.Path + "|" + subdirectory
}

// S3Endpoint is the setting that says which object store w's buckets are in.
func (w *Workload) S3Endpoint() config.Value {
	for _, key := range redact.Endpoints {
		if v := w.Config.Literal(key); v.IsSet() {
			return v
		}
	}
	return w.Config.Literal(redact.Endpoints[0])
}

// scopeOfHost is the namespace for a bare Service name, which means another host in each.
func (w *Workload) scopeOfHost(address string) string {
	if strings.Contains(address, ".") {
		return ""
	}
	return w.Resource.Metadata.Namespace
}
