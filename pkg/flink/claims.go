package flink

import (
	"cmp"
	"strings"
)

// Claim is a place that a workload keeps state in, and that no other may use.
type Claim struct {
	// ID is equal for claims on the same place.
	ID string
	// Where is the value that leads there.
	Where Value
	// ByJobID is true when a fixed job id tells jobs apart there, not the resource's name.
	ByJobID bool
}

// Claims are the IDs of w's StateClaims.
func (w *Workload) Claims() []string {
	var ids []string
	for _, claim := range w.StateClaims() {
		ids = append(ids, claim.ID)
	}
	return ids
}

// StateClaims are the places that w keeps state in. HA data goes under the
// resource's name alone, without its namespace; checkpoints go under the job id.
func (w *Workload) StateClaims() []Claim {
	var claims []Claim
	if ha := w.HA(); w.Is(Clusters) && ha.On() == Yes && !ha.Vendor && !w.Resource.Unresolved(w.Resource.Metadata.Name) {
		clusterID := w.Resource.Metadata.Name
		if w.Resource.Kind == KindBlueGreen {
			clusterID += blueSuffix
		}
		if dir := w.Config.Get(HAStorageDir); dir.IsGiven() {
			claims = append(claims, Claim{ID: w.placeOf(dir, clusterID), Where: dir})
		}
		if quorum := w.Config.Get(ZooKeeperQuorum); ha.Kind == HAZooKeeper && quorum.IsGiven() {
			where := w.Config.Get(ZooKeeperRoot)
			if root, known := where.Effective(); known {
				id := "zookeeper|" + w.scopeOfHost(quorum.Text) + "|" + quorum.Text + "|" + strings.Trim(root, "/") + "|" + clusterID
				claims = append(claims, Claim{ID: id, Where: where})
			}
		}
	}
	if id, dir := w.Config.Get(FixedJobID), w.Config.Get(CheckpointDir); w.Is(Jobs) && id.IsGiven() && dir.IsGiven() {
		claims = append(claims, Claim{ID: w.placeOf(dir, strings.ToLower(id.Text)), Where: id, ByJobID: true})
	}
	return claims
}

// s3Endpoints tell apart object stores that have buckets of the same name.
var s3Endpoints = [...]string{"s3.endpoint", "fs.s3a.endpoint"}

func (w *Workload) placeOf(dir Value, subdirectory string) string {
	l := ParseLocation(dir.Text)
	var endpoint, within string
	switch {
	case l.Local():
		within = w.Resource.Metadata.Namespace // a volume claim is its namespace's own
	case strings.HasPrefix(l.Scheme, "s3"):
		l.Scheme = "s3"
		if endpoint = cmp.Or(w.Config.Literal(s3Endpoints[0]).Text, w.Config.Literal(s3Endpoints[1]).Text); endpoint != "" {
			within = w.scopeOfHost(endpoint)
		}
	}
	return l.Scheme + "|" + within + "|" + endpoint + "|" + l.Authority + l.Path + "|" + subdirectory
}

// scopeOfHost is the namespace for a bare Service name, which means another host in each.
func (w *Workload) scopeOfHost(address string) string {
	if strings.Contains(address, ".") {
		return ""
	}
	return w.Resource.Metadata.Namespace
}
