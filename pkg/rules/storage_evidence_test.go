package rules_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
	"github.com/flink-guard/flink-guard/pkg/flink/store"
	"github.com/flink-guard/flink-guard/pkg/flink/upgrade"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/rule"
	"github.com/flink-guard/flink-guard/test/flinktest"
)

// oneBucket is s3://state. It has snapshots by the path or directory that leads to them.
type oneBucket map[string]*store.Snapshot

func (oneBucket) Bucket(_ context.Context, dir store.Place) (struct{}, error) {
	return struct{}{}, map[string]error{"s3://typo/x": lookup.ErrAbsent, "s3://locked/x": errors.New("refused")}[dir.Path]
}

func (oneBucket) File(context.Context, store.Place) (struct{}, error) {
	return struct{}{}, lookup.ErrAbsent
}

func (b oneBucket) StartingPoint(_ context.Context, key upgrade.SnapshotKey) (*store.Snapshot, error) {
	if key.Path == "" && b[key.Under] == nil {
		return nil, lookup.ErrUnknown
	}
	if b[key.Path+key.Under] == nil {
		return nil, lookup.ErrAbsent
	}
	return b[key.Path+key.Under], nil
}

// Latest takes what is in the checkpoint dir for the job's own, and what is in the savepoint dir for anyone's.
func (b oneBucket) Latest(context.Context, store.Search) (*store.Latest, error) {
	if own := b[checkpoints]; own != nil {
		return &store.Latest{Snapshot: own, Newest: own}, nil
	} else if b[savepoints] != nil {
		return &store.Latest{Candidates: []*store.Snapshot{b[savepoints]}, Doubt: "it is shared"}, nil
	}
	return nil, lookup.ErrAbsent
}

func (oneBucket) LatestPath(context.Context, *workload.Workload) (string, error) {
	return "", lookup.ErrUnknown
}

func (oneBucket) Gaps(_ context.Context, of store.SnapshotOf) (gaps store.Gaps, _ error) {
	if of.Stored.Snapshot != nil {
		for _, file := range of.Stored.Snapshot.Files {
			gaps.Missing = append(gaps.Missing, file.Path)
		}
	}
	return gaps, nil
}

const sp, checkpoints, savepoints = "s3://state/sp", "s3://state/checkpoints", "s3://state/savepoints"

func TestRulesOnTheStorage(t *testing.T) {
	taken := func(day int, uid string, lost ...snapshot.File) *store.Snapshot {
		return &store.Snapshot{
			Dir: fmt.Sprint("s3://state/found-", day), Written: time.Date(2026, 1, day, 0, 0, 0, 0, time.UTC),
			Snapshot: &snapshot.Snapshot{Operators: []snapshot.Operator{{ID: snapshot.IDOf(uid), HasAnyState: true}}, Files: lost},
		}
	}
	restore, incomplete := flinktest.Job("initialSavepointPath: '"+sp+"'"), taken(1, "a", snapshot.File{Path: "s3://state/shared/7.sst"})
	const newImage, redeploy = "spec: {image: 'orders:2'}", "spec: {job: {savepointRedeployNonce: 1}}"

	for name, c := range map[string]struct {
		bucket oneBucket
		// update, if set, is a patch on top of patch.
		patch, update, want string
	}{
		"sound":       {},
		"no bucket":   {patch: flinktest.Config("state.savepoints.dir: 's3://typo/x'"), want: `deny bucket-missing: "s3://typo" does not exist`},
		"no access":   {patch: flinktest.Config("state.savepoints.dir: 's3://locked/x'"), want: `warn not-checked: the bucket "s3://locked": refused`},
		"no such jar": {patch: flinktest.Job("jarURI: 's3://state/o.jar'"), want: "deny job-file: there is no jar"},

		"a savepoint":  {bucket: oneBucket{sp: taken(1, "a")}, patch: restore},
		"no savepoint": {patch: restore, want: "deny restore-path: there is no snapshot"},
		"a rewind": {
			bucket: oneBucket{sp: taken(1, "a"), checkpoints: taken(3, "a")}, update: "spec: {job: {savepointRedeployNonce: 1, initialSavepointPath: '" + sp + "'}}",
			want: `warn savepoint-redeploy: rewinds it by 2d to "s3://state/sp"`,
		},
		"not read again":      {patch: restore, update: newImage},
		"read for a redeploy": {patch: restore, update: redeploy, want: "deny restore-path: there is no snapshot"},
		"damaged":             {bucket: oneBucket{sp: {Damage: snapshot.ErrCutOff}}, patch: restore, want: "deny restore-path: Flink cannot read"},
		"incomplete":          {bucket: oneBucket{sp: incomplete}, patch: restore, want: "deny restore-path: (1 of 1), such as 7.sst"},
		"while it runs":       {bucket: oneBucket{checkpoints: incomplete}, update: newImage, want: "warn restore-path: upgradeMode: savepoint"},

		"state left behind": {bucket: oneBucket{checkpoints: taken(2, "a")}, want: `deny newer-state: starts empty, but "s3://state/found-2" holds its state of 2026-01-02`},
		"perhaps its own":   {bucket: oneBucket{savepoints: taken(2, "a")}, want: "warn newer-state: may be its own: it is shared"},
		"acknowledged": {
			bucket: oneBucket{checkpoints: taken(2, "a")}, patch: "metadata: {annotations: {flink-guard.io/acknowledge: 'newer-state: starting afresh'}}",
			want: "warn newer-state: (acknowledged)",
		},
		"an old savepoint": {bucket: oneBucket{sp: taken(1, "a"), checkpoints: taken(2, "a")}, patch: restore, want: "deny newer-state: from a snapshot of 2026-01-01"},
		"the newest":       {bucket: oneBucket{sp: taken(3, "a"), checkpoints: taken(2, "a")}, patch: restore},
		"another job's":    {bucket: oneBucket{sp: taken(1, "a"), checkpoints: taken(2, "b")}, patch: restore},
		"deployed already": {bucket: oneBucket{checkpoints: taken(2, "a")}, update: newImage},
		"stateless":        {bucket: oneBucket{checkpoints: taken(2, "a")}, patch: flinktest.Job("upgradeMode: stateless")},
	} {
		t.Run(name, func(t *testing.T) {
			request := guard.Request{Operation: rule.Create, Object: flinktest.File(t, flinktest.Application, jobInImage, c.patch, c.update)}
			if c.update != "" {
				request.Operation, request.Old = rule.Update, flinktest.File(t, flinktest.Application, jobInImage, c.patch)
			}
			assertAdded(t, c.want, addedBy(t, guard.Sources{Stores: c.bucket}, request))
		})
	}
}
