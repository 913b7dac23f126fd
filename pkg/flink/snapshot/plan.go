package snapshot

import (
	"fmt"
	"slices"
)

const (
	// maxWhole bounds what is of no use unless it is read whole: a header, or a coordinator's state.
	maxWhole = 16 << 20
	// maxValues bounds the values of one subtask's keyed state, and those of its operator state.
	maxValues = 1 << 20
	// maxDatabase bounds a RocksDB database, whose values cannot be read without all of its files.
	maxDatabase = 4 << 20
	// maxLists bounds the operator states of one operator, and maxElements what is sampled of each.
	maxLists, maxElements = 256, 32
	// maxShapes bounds the subtasks that are sampled of one operator.
	maxShapes = 4
)

// stream is a run of bytes that lies inside _metadata, or in a file.
type stream struct {
	size   int64
	inline []byte
	file   File
	offset int64
}

// layout says where the parts of a piece of state lie.
type layout struct {
	// stream starts with the header, which names each state and its serializers.
	stream stream

	// These are for keyed state.
	format        KeyedFormat
	firstKeyGroup int
	keyGroups     []int64
	// files are those of a RocksDB database, unless databaseSize is above maxDatabase.
	files        map[string]stream
	databaseSize int64

	// lists is for operator state.
	lists []List
}

func (l *layout) addFile(name string, file handle) {
	if l.databaseSize = addSizes(l.databaseSize, file.size+entryBytes); file.layout == nil || l.databaseSize > maxDatabase {
		l.files, l.databaseSize = nil, maxDatabase+1
		return
	}
	if l.files == nil {
		l.files = map[string]stream{}
	}
	l.files[name] = file.layout.stream
}

// endOf is where the part ends that starts at an offset. Parts follow one another with no gap.
func (l *layout) endOf(start int64) int64 {
	end := l.stream.size
	next := func(offsets []int64) {
		for _, offset := range offsets {
			if offset > start {
				end = min(end, offset)
			}
		}
	}
	next(l.keyGroups)
	for _, list := range l.lists {
		next(list.Offsets)
	}
	return end
}

func (l *layout) headerSize() int64 {
	if l == nil {
		return 0
	}
	return l.endOf(0)
}

// values is how many bytes of keyed values a sample would get.
func (l *layout) values() int64 {
	switch {
	case l == nil:
		return 0
	case l.files != nil:
		return l.databaseSize
	}
	return min(l.stream.size-l.headerSize(), maxValues)
}

// plan lists what is to be cut out of a snapshot. Its methods do nothing on nil.
type plan struct{ operators []operatorPlan }

type operatorPlan struct {
	Sample
	coordinator *layout
	subtasks    []subtaskPlan
}

type subtaskPlan struct {
	// shape tells subtasks apart that hold different states, as those do that declare one only when a record comes.
	shape        string
	keyed, lists *layout
}

func (p *plan) beginOperator(o *Operator, coordinator handle) {
	if p != nil {
		sample := Sample{ID: o.ID, MaxParallelism: o.MaxParallelism, Partial: coordinator.size > maxWhole}
		p.operators = append(p.operators, operatorPlan{Sample: sample, coordinator: coordinator.layout})
	}
}

// addSubtask keeps, of each shape, the subtask that shows the most.
func (p *plan) addSubtask(keyed, lists handle) {
	if p == nil {
		return
	}
	o := &p.operators[len(p.operators)-1]
	usable := func(h handle) *layout {
		if size := h.layout.headerSize(); size > 0 && size <= maxWhole {
			return h.layout
		}
		o.Partial = o.Partial || h.size > 0
		return nil
	}
	s := subtaskPlan{keyed: usable(keyed), lists: usable(lists)}
	if s.keyed == nil && s.lists == nil {
		return
	}
	var filled []string
	if s.lists != nil {
		for _, list := range s.lists.lists {
			if len(list.Offsets) > 0 {
				filled = append(filled, list.Name)
			}
		}
	}
	slices.Sort(filled)
	s.shape = fmt.Sprint(s.keyed.headerSize(), s.lists.headerSize(), filled)

	switch i := slices.IndexFunc(o.subtasks, func(kept subtaskPlan) bool { return kept.shape == s.shape }); {
	case i >= 0 && s.keyed.values() > o.subtasks[i].keyed.values():
		o.subtasks[i] = s
	case i < 0 && len(o.subtasks) < maxShapes:
		o.subtasks = append(o.subtasks, s)
	case i < 0:
		o.Partial = true
	}
}
