package jar

import (
	"encoding/binary"
	"slices"

	"github.com/flink-guard/flink-guard/pkg/flink/snapshot"
)

// question is the probe's standard input. Question.java and Subtask.java read it.
func (p *probe) question() []byte {
	var q encoder
	_, properties := p.jvmOptions()
	q.bool(p.MainOnly)
	q.string(absolute(p.Jar)[0])
	q.string(p.EntryClass)
	for _, list := range [][]string{absolute(p.UserClasspath...), absolute(slices.Concat(p.Plugins...)...), p.args()} {
		q.int(len(list))
		for _, text := range list {
			q.string(text)
		}
	}
	for _, pairs := range []map[string]string{p.config(), properties} {
		q.int(len(pairs))
		for key, value := range pairs {
			q.string(key)
			q.string(value)
		}
	}
	q.int(len(p.State))
	for _, sample := range p.State {
		q.string(sample.ID.String())
		q.int(sample.MaxParallelism)
		q.bytes(sample.Coordinator)
		q.int(len(sample.Subtasks))
		for _, subtask := range sample.Subtasks {
			q.subtask(subtask)
		}
	}
	return q
}

// encoder writes what Java's DataInputStream reads.
type encoder []byte

func (e *encoder) subtask(s snapshot.SubtaskSample) {
	e.bytes(s.Keyed)
	e.string(string(s.Format))
	e.int(s.FirstKeyGroup)
	e.offsets(s.KeyGroups)
	e.bool(s.CutOff)
	e.int(len(s.Files))
	for name, content := range s.Files {
		e.string(name)
		e.bytes(content)
	}
	e.bytes(s.Operator)
	e.int(len(s.Lists))
	for _, list := range s.Lists {
		e.string(list.Name)
		e.fixed(list.Mode)
		e.offsets(list.Offsets)
		e.bool(list.Unread)
	}
}

func (e *encoder) fixed(value any)    { *e, _ = binary.Append(*e, binary.BigEndian, value) }
func (e *encoder) bool(b bool)        { e.fixed(b) }
func (e *encoder) int(n int)          { e.fixed(int32(n)) }
func (e *encoder) string(text string) { e.bytes([]byte(text)) }

func (e *encoder) bytes(data []byte) {
	e.int(len(data))
	*e = append(*e, data...)
}

func (e *encoder) offsets(offsets []int64) {
	e.int(len(offsets))
	e.fixed(offsets)
}
