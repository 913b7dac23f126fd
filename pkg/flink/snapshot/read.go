package snapshot

import (
	"errors"
	"io"
	"maps"
	"slices"

	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// Read returns one of these errors, wrapped, or the reader's own.
var (
	// ErrCutOff is for a file that ends too soon. Flink cannot restore from it.
	ErrCutOff = errors.New("the file is cut off")
	// ErrCorrupt is for a file that Flink did not write like this.
	ErrCorrupt = errors.New("the file is corrupt")
	// ErrUnsupported is for a file that may be sound, but is too new, too old or too large for Read.
	ErrUnsupported = errors.New("flink-guard cannot read this file")
)

const (
	fileMagic        = 0x4960672D
	masterStateMagic = 0xC96B1696 - 1<<32
)

// These limits bound memory whatever the file holds. The first two are far beyond any real job.
const (
	maxOperators = 20_000
	maxNameBytes = 4 << 20
	maxFileBytes = 12 << 20
	// entryBytes is what keeping a name or path costs on top of its text.
	entryBytes = 80
)

// decoder builds a Snapshot as it goes through the file.
type decoder struct {
	input
	snapshot Snapshot
	// files gives the place of each path in snapshot.Files.
	files                map[string]int
	path                 []byte
	stateNames           map[string]struct{} // of the operator being read
	nameBytes, fileBytes int
	depth                int
	// plan is nil unless the file is read for samples.
	plan *plan
}

// Read reads a _metadata file in one pass. It skips the state that lies inline,
// by seeking if r is an io.Seeker, and uses a few megabytes however large the file is.
func Read(r io.Reader) (*Snapshot, error) { return decode(r, nil) }

func decode(r io.Reader, plan *plan) (*Snapshot, error) {
	d := &decoder{input: newInput(r), files: map[string]int{}, stateNames: map[string]struct{}{}, plan: plan}
	d.header()
	d.each(d.masterState)
	seen := map[ID]bool{}
	d.each(func() {
		o := d.operator()
		if seen[o.ID] {
			d.corrupt("an operator is listed twice")
		}
		if seen[o.ID] = true; len(seen) > maxOperators {
			d.fail(ErrUnsupported, "it has more than %d operators", maxOperators)
		}
		d.snapshot.Operators = append(d.snapshot.Operators, o)
	})
	if d.snapshot.Format >= 4 {
		d.properties()
	}
	if d.err != nil {
		return nil, d.err
	}
	snapshot := d.snapshot // a copy, so that the decoder can be freed
	return &snapshot, nil
}

func (d *decoder) header() {
	if d.int32() != fileMagic {
		d.fail(ErrCorrupt, "it does not start as the _metadata of a checkpoint or savepoint does")
	}
	switch d.snapshot.Format = d.int32(); {
	case d.snapshot.Format < 1:
		d.corrupt("its format number is %d", d.snapshot.Format)
	case d.snapshot.Format < OldestFormat:
		d.fail(ErrUnsupported, "format %d is from Flink 1.10 or older", d.snapshot.Format)
	case d.snapshot.Format > NewestFormat:
		d.fail(ErrUnsupported, "format %d is newer than format %d of Flink 2.3. Upgrade flink-guard", d.snapshot.Format, NewestFormat)
	}
	d.snapshot.CheckpointID = d.int64()
	if d.snapshot.CheckpointID < 0 {
		d.corrupt("the checkpoint id is negative")
	}
}

func (d *decoder) masterState() {
	if d.int32() != masterStateMagic {
		d.corrupt("a master state has the wrong marker")
	}
	length := int64(d.count())
	end := d.offset + length
	d.skip(4) // the hook's own version
	d.snapshot.MasterStates = append(d.snapshot.MasterStates, d.keep(d.string()))
	d.skipBytes()
	if d.offset != end {
		d.corrupt("a master state has the wrong length")
	}
}

func (d *decoder) operator() Operator {
	var o Operator
	if d.snapshot.Format >= 5 {
		o.Name, o.UID = d.keep(d.string()), d.keep(d.string())
	}
	copy(o.ID[:], d.take(len(o.ID)))
	o.Parallelism, o.MaxParallelism = d.int32(), d.int32()
	if min(o.Parallelism, o.MaxParallelism-1) < 0 || max(o.Parallelism, o.MaxParallelism) > workload.HighestMaxParallelism {
		d.corrupt("an operator's parallelism or max parallelism is out of range")
	}
	coordinator := d.stream()
	o.HasCoordinatorState = o.add(coordinator)
	d.plan.beginOperator(&o, coordinator)

	subtasks := d.int32()
	if subtasks < -1 || subtasks > o.Parallelism {
		d.corrupt("an operator has more subtasks than its parallelism")
	}
	o.Finished, o.Subtasks = subtasks == -1, max(subtasks, 0)
	for i := 0; i < subtasks && d.err == nil; i++ {
		d.subtask(&o)
	}
	o.StateNames = slices.Sorted(maps.Keys(d.stateNames))
	if len(d.stateNames) > 0 {
		d.stateNames = map[string]struct{}{}
	}
	return o
}

func (d *decoder) subtask(o *Operator) {
	index := d.int32()
	if max(index, -index-1) >= o.Parallelism {
		d.corrupt("a subtask's index is out of range")
	}
	if index < 0 {
		o.FinishedSubtasks++
		return
	}
	// Each kind of state comes twice: managed by a backend, then raw.
	var lists, keyed [2]handle
	for i := range lists {
		if d.int32() != 0 {
			lists[i] = d.operatorState(i == 0)
			o.add(lists[i])
		}
	}
	for i := range keyed {
		keyed[i] = d.keyedState(i == 0)
		o.HasKeyedState = o.add(keyed[i]) || o.HasKeyedState
	}
	d.plan.addSubtask(keyed[0], lists[0])
	for range 2 { // input, then output
		d.each(func() { o.HasInFlightData = o.add(d.inFlightData()) })
	}
}

// add counts h towards the operator's state, and reports whether it is present.
func (o *Operator) add(h handle) bool {
	o.Size = addSizes(o.Size, h.size)
	o.HasAnyState = o.HasAnyState || h.present
	return h.present
}

// keep copies a name out of the buffer.
func (d *decoder) keep(name []byte) string {
	if d.nameBytes += len(name) + entryBytes; d.nameBytes > maxNameBytes+2*maxOperators*entryBytes {
		d.fail(ErrUnsupported, "its names take more than %d MiB", maxNameBytes>>20)
	}
	return string(name)
}

// needFile notes that the first size bytes of the file at d.path are needed.
func (d *decoder) needFile(relative bool, size int64) {
	if i, listed := d.files[string(d.path)]; listed {
		d.snapshot.Files[i].Size = max(d.snapshot.Files[i].Size, size)
		return
	}
	if d.snapshot.MoreFiles || d.fileBytes+len(d.path) > maxFileBytes {
		d.snapshot.MoreFiles = true
		return
	}
	d.fileBytes += len(d.path) + entryBytes
	file := File{Path: string(d.path), Relative: relative, Size: size}
	d.files[file.Path] = len(d.snapshot.Files)
	d.snapshot.Files = append(d.snapshot.Files, file)
}
