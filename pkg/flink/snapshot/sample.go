package snapshot

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"golang.org/x/sync/errgroup"
)

const (
	// maxAllValues is shared by the operators of a job. Those that come after it is spent get headers only.
	maxAllValues = 48 << 20
	// maxAllSamples bounds headers and values together.
	maxAllSamples = 128 << 20
	readsAtOnce   = 16
)

// Sample is as little of an operator's saved state as Flink needs to judge it: the headers, which
// name each state and its serializers, and a few values. Those are users' data, and must never be shown.
type Sample struct {
	ID             ID
	MaxParallelism int
	Coordinator    []byte
	// Subtasks has one of each kind, where they do not all hold the same states.
	Subtasks []SubtaskSample
	// Partial is whether there is state of which not even the header could be cut out.
	Partial bool
}

// KeyedFormat is how the values of keyed state are laid out. The header is the same in all.
type KeyedFormat string

// The formats of keyed state.
const (
	CanonicalFormat KeyedFormat = "canonical"
	// HeapFormat also stands for RocksDB's full checkpoints on Flink 1.15, which cannot be told from it.
	HeapFormat    KeyedFormat = "heap"
	RocksDBFormat KeyedFormat = "rocksdb"
)

// SubtaskSample is cut from the state of one subtask.
type SubtaskSample struct {
	// Keyed is the start of the keyed state: its header, then its first key groups. The last of those may be cut off.
	Keyed         []byte
	Format        KeyedFormat
	FirstKeyGroup int
	// KeyGroups has the offset in Keyed of each key group from the first, or 0 for one that is empty.
	KeyGroups []int64
	// CutOff is whether the last key group is.
	CutOff bool
	// Files are those of a RocksDB database by name, if it is small.
	Files map[string][]byte

	// Operator is the header of the operator state, then the first elements of each of its Lists.
	Operator []byte
	Lists    []List
}

// List is one operator state: a list, a union list or a broadcast state, which counts as one element.
type List struct {
	Name string
	// Mode is Flink's number for how it is redistributed.
	Mode    byte
	Offsets []int64
	// Unread is whether it has elements, but the first is too large for a sample.
	Unread bool
}

// Opener opens a file of a snapshot. It may be called by several at once.
type Opener func(File) (io.ReadSeekCloser, error)

// Cut reads a _metadata file, and samples each operator. How much it reads of other
// files does not grow with the state. It parses none of what it cuts out, since only Flink can.
func Cut(metadata io.Reader, open Opener) ([]Sample, error) {
	var p plan
	if _, err := decode(metadata, &p); err != nil {
		return nil, err
	}
	c := cutter{open: open}
	c.reads.SetLimit(readsAtOnce)
	var samples []Sample
	for _, o := range p.operators {
		if o.coordinator != nil && o.coordinator.stream.size <= maxWhole {
			o.Coordinator = c.cut(o.coordinator.stream, span{0, o.coordinator.stream.size})
		}
		for _, subtask := range o.subtasks {
			var s SubtaskSample
			c.cutKeyed(&s, subtask.keyed)
			c.cutLists(&s, subtask.lists)
			o.Subtasks = append(o.Subtasks, s)
		}
		samples = append(samples, o.Sample)
	}
	if err := c.reads.Wait(); err != nil {
		return nil, err
	}
	if c.total > maxAllSamples {
		return nil, fmt.Errorf("%w: the headers of its state take more than %d MiB", ErrUnsupported, (maxAllSamples-maxAllValues)>>20)
	}
	return samples, nil
}

type cutter struct {
	open  Opener
	reads errgroup.Group
	total int64
}

type span struct{ from, to int64 }

// room is how many bytes of values the next sample may have.
func (c *cutter) room(most int64) int64 { return max(min(most, maxAllValues-c.total), 0) }

func (c *cutter) cutKeyed(s *SubtaskSample, l *layout) {
	if l == nil {
		return
	}
	s.Format, s.FirstKeyGroup = l.format, l.firstKeyGroup
	end := min(l.stream.size, l.headerSize()+c.room(maxValues))
	s.Keyed = c.cut(l.stream, span{0, end})
	s.KeyGroups, s.CutOff = l.keyGroups, end < l.stream.size
	if i := slices.IndexFunc(l.keyGroups, func(offset int64) bool { return offset >= end || offset < 0 }); i >= 0 {
		s.KeyGroups = l.keyGroups[:i]
	}
	if l.files != nil && l.databaseSize <= c.room(maxDatabase) {
		s.Files = map[string][]byte{}
		for name, file := range l.files {
			s.Files[name] = c.cut(file, span{0, file.size})
		}
	}
}

func (c *cutter) cutLists(s *SubtaskSample, l *layout) {
	if l == nil {
		return
	}
	size := l.headerSize()
	spans, room := []span{{0, size}}, c.room(maxValues)/int64(max(len(l.lists), 1))
	for _, list := range l.lists {
		kept, elements := List{Name: list.Name, Mode: list.Mode}, span{}
		for _, offset := range list.Offsets[:min(len(list.Offsets), maxElements)] {
			next := span{list.Offsets[0], l.endOf(offset)}
			if next.from <= 0 || offset < next.from || next.to < max(offset, elements.to) || next.to-next.from > room {
				break
			}
			kept.Offsets, elements = append(kept.Offsets, size+offset-next.from), next
		}
		kept.Unread = len(kept.Offsets) == 0 && len(list.Offsets) > 0
		s.Lists, spans, size = append(s.Lists, kept), append(spans, elements), size+elements.to-elements.from
	}
	s.Operator = c.cut(l.stream, spans...)
}

// cut joins parts of a stream. They are there once c.reads has been waited for.
func (c *cutter) cut(from stream, spans ...span) []byte {
	var size int64
	for _, s := range spans {
		size += s.to - s.from
	}
	if c.total += size; c.total > maxAllSamples {
		return nil
	}
	data := make([]byte, size)
	c.reads.Go(func() error {
		if from.inline != nil {
			return readSpans(data, bytes.NewReader(from.inline), 0, spans)
		}
		file, err := c.open(from.file)
		if err != nil {
			return err
		}
		defer file.Close()
		return readSpans(data, file, from.offset, spans)
	})
	return data
}

func readSpans(data []byte, file io.ReadSeeker, start int64, spans []span) error {
	for _, s := range spans {
		if _, err := file.Seek(start+s.from, io.SeekStart); err != nil {
			return err
		}
		if _, err := io.ReadFull(file, data[:s.to-s.from]); err != nil {
			return fmt.Errorf("a file of the snapshot is shorter than _metadata says, or broke off: %w", err)
		}
		data = data[s.to-s.from:]
	}
	return nil
}
