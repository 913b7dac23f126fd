package snapshot

import (
	"cmp"

	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// handle is what matters here of a state handle, Flink's pointer to a piece of state.
type handle struct {
	present bool
	size    int64
	// layout is nil unless the file is read for samples.
	layout *layout
}

func sized(size int64) handle { return handle{present: true, size: size} }

// Each handle starts with one of these codes. "Old" ones lack a field or two of their successor.
const (
	codeAbsent            = 0
	codeInline            = 1
	codeFile              = 2
	codeOldKeyGroups      = 3
	codeOperatorState     = 4
	codeOldRocksDB        = 5
	codeRelativeFile      = 6
	codeCanonical         = 7
	codeOldChangelog      = 8
	codeInlineChanges     = 9
	codeOldChangeFiles    = 10
	codeRocksDB           = 11
	codeKeyGroups         = 12
	codeChangeFiles       = 13
	codeChangelog         = 14
	codeFileSegment       = 15
	codeEmptyFileSegment  = 16
	codeFileMergingOpList = 17
)

// In-flight data has codes of its own, from format 6 on.
const (
	codeInput        = 1
	codeOutput       = 2
	codeMergedInput  = 3
	codeMergedOutput = 4
)

const (
	// keyGroupRangeBytes is the first key group and the number of groups.
	keyGroupRangeBytes = 8
	// maxDepth limits handles within handles. Flink nests three deep.
	maxDepth = 8
)

// unknownCode ends the reading, as the file does not say how long a handle is.
// Flink has added codes without changing the format number, so the file may be sound.
func (d *decoder) unknownCode(code byte) handle {
	d.fail(ErrUnsupported, "it is corrupt or from a Flink newer than 2.3, as the state handle at byte %d has the unknown type %d", d.offset-1, code)
	return handle{}
}

func (d *decoder) descend() {
	if d.depth++; d.depth > maxDepth {
		d.corrupt("it nests too deeply")
	}
}

func (d *decoder) ascend() { d.depth-- }

func (d *decoder) readPath() { d.path = append(d.path[:0], d.string()...) }

// stream reads a handle to plain bytes, which lie inline or in a file.
func (d *decoder) stream() handle {
	switch code := d.byte(); code {
	case codeAbsent:
		return handle{}
	case codeInline:
		d.skipString()
		return d.inline()
	case codeFile:
		size := d.size()
		d.readPath()
		return d.inFile(false, 0, size)
	case codeRelativeFile:
		d.readPath()
		size := d.size()
		return d.inFile(true, 0, size)
	case codeOldKeyGroups:
		d.descend()
		defer d.ascend()
		return d.keyGroups(HeapFormat)
	case codeFileSegment:
		offset, size := d.size(), d.size()
		d.skip(4) // scope
		d.readPath()
		d.skipString() // id
		return d.inFile(false, offset, size)
	case codeEmptyFileSegment:
		return sized(0)
	default:
		return d.unknownCode(code)
	}
}

func (d *decoder) inline() handle {
	size := int64(d.count())
	if d.plan == nil || size > maxWhole {
		d.skip(size)
		return sized(size)
	}
	return handle{present: true, size: size, layout: &layout{stream: stream{size: size, inline: append([]byte{}, d.take(int(size))...)}}}
}

// inFile is for a part of the file at d.path.
func (d *decoder) inFile(relative bool, offset, size int64) handle {
	d.needFile(relative, addSizes(offset, size))
	h := sized(size)
	if d.plan != nil {
		h.layout = &layout{stream: stream{size: size, offset: offset, file: File{Path: string(d.path), Relative: relative}}}
	}
	return h
}

// offsets reads a list of offsets. It keeps the first few if the file is read for samples.
func (d *decoder) offsets(keep int) (kept []int64) {
	n := d.count()
	for ; d.plan != nil && n > 0 && len(kept) < keep && d.err == nil; n-- {
		kept = append(kept, d.int64())
	}
	d.skip(8 * int64(n))
	return kept
}

func (d *decoder) keyGroups(format KeyedFormat) handle {
	first, offsets := d.int32(), d.offsets(workload.HighestMaxParallelism)
	h := d.stream()
	if h.present = true; h.layout != nil {
		h.layout.format, h.layout.firstKeyGroup, h.layout.keyGroups = format, first, offsets
	}
	return h
}

func (d *decoder) operatorState(managed bool) handle {
	code := d.byte()
	if code == codeAbsent {
		return handle{}
	}
	if code != codeOperatorState && code != codeFileMergingOpList {
		return d.unknownCode(code)
	}
	var lists []List
	d.each(func() {
		name := d.string()
		if _, seen := d.stateNames[string(name)]; managed && !seen {
			d.stateNames[d.keep(name)] = struct{}{}
		}
		if d.plan == nil || len(lists) > maxLists {
			d.skip(1) // how it is redistributed
			d.offsets(0)
			return
		}
		list := List{Name: string(name)} // before the next read overwrites it
		list.Mode, list.Offsets = d.byte(), d.offsets(maxElements+1)
		lists = append(lists, list)
	})
	if code == codeFileMergingOpList {
		d.skipString() // the task's folder
		d.skipString() // the shared folder
		d.skip(1)      // whether it is empty
	}
	h := d.stream()
	if h.present = true; len(lists) > maxLists {
		h.layout = nil
	} else if h.layout != nil {
		h.layout.lists = lists
	}
	return h
}

// keyedState reads a handle to keyed state. Only managed state shows the backend: raw state looks the same from all.
func (d *decoder) keyedState(managed bool) handle {
	switch code := d.byte(); code {
	case codeAbsent:
		return handle{}
	case codeCanonical:
		d.snapshot.Kind = CanonicalSavepoint
		return d.keyGroups(CanonicalFormat)
	case codeKeyGroups, codeOldKeyGroups:
		// Until Flink 1.15, RocksDB wrote its full checkpoints with these codes too.
		if managed && d.snapshot.Format >= 4 {
			d.snapshot.Backend = HashMap
		}
		h := d.keyGroups(HeapFormat)
		if code == codeKeyGroups {
			d.skipString() // id
		}
		return h
	case codeRocksDB, codeOldRocksDB:
		return d.rocksDB(code)
	case codeChangelog, codeOldChangelog:
		return d.changelog(code)
	case codeInlineChanges:
		return d.inlineChanges()
	case codeChangeFiles, codeOldChangeFiles:
		return d.changeFiles(code)
	default:
		return d.unknownCode(code)
	}
}

func (d *decoder) rocksDB(code byte) handle {
	d.snapshot.Backend = RocksDB
	d.skip(8)      // checkpoint id
	d.skipString() // backend id
	first := d.int32()
	d.skip(4) // the number of key groups
	if code == codeRocksDB {
		d.skip(8) // bytes uploaded
	}
	h := d.stream()
	if h.present = true; h.layout != nil {
		h.layout.format, h.layout.firstKeyGroup = RocksDBFormat, first
	}
	for _, shared := range [...]bool{true, false} {
		d.each(func() {
			d.snapshot.Incremental = d.snapshot.Incremental || shared
			d.rocksDBFile(&h)
		})
	}
	if code == codeRocksDB {
		d.skipString() // id
	}
	return h
}

func (d *decoder) rocksDBFile(database *handle) {
	if database.layout == nil {
		d.skipString() // its name in the database's folder
		database.size = addSizes(database.size, d.stream().size)
		return
	}
	name := string(d.string())
	file := d.stream()
	database.size = addSizes(database.size, file.size)
	database.layout.addFile(name, file)
}

func (d *decoder) changelog(code byte) handle {
	d.descend()
	defer d.ascend()
	d.snapshot.Changelog = true
	d.skip(keyGroupRangeBytes + 8) // and bytes uploaded
	h := sized(0)
	for range 2 { // the backend's last snapshot, then the changes since
		d.each(func() {
			part := d.keyedState(true)
			h.size, h.layout = addSizes(h.size, part.size), cmp.Or(h.layout, part.layout)
		})
	}
	d.skip(8) // materialization id
	if code == codeChangelog {
		d.skip(8) // checkpoint id
	}
	d.skipString() // id
	return h
}

func (d *decoder) inlineChanges() handle {
	d.skip(keyGroupRangeBytes + 16) // and the first and last sequence number
	var size int64
	d.each(func() {
		d.skip(4) // key group
		size = addSizes(size, d.skipBytes())
	})
	d.skipString() // id
	return sized(size)
}

func (d *decoder) changeFiles(code byte) handle {
	d.skip(keyGroupRangeBytes)
	d.each(func() {
		d.skip(8) // offset
		d.stream()
	})
	size := d.size() // its own share: subtasks write to the same files
	d.skip(8)        // bytes uploaded
	d.skipString()   // id
	if code == codeChangeFiles {
		d.skipString() // storage name
	}
	return sized(size)
}

func (d *decoder) inFlightData() handle {
	code := byte(codeInput)
	if d.snapshot.Format >= 6 {
		code = d.byte()
	}
	switch code {
	case codeInput, codeOutput:
		d.skip(12) // subtask, gate or partition, channel
		d.offsets(0)
		size := d.size() // its own share: channels write to the same file
		d.stream()
		return sized(size)
	case codeMergedInput, codeMergedOutput:
		d.skip(4) // subtask
		size := d.size()
		d.stream()
		d.skipBytes() // offsets
		return sized(size)
	default:
		return d.unknownCode(code)
	}
}
