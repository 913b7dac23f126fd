package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/value"
)

// Plan is what applying one changed resource will do.
type Plan struct {
	// Action is Create, Update or Delete.
	Action string `json:"action"`
	// Effect is a short sentence, such as "the job restarts".
	Effect   string `json:"effect"`
	Restarts bool   `json:"restarts"`
	// Starts is also true of a resume.
	Starts bool `json:"-"`
	// StartsFrom names the state that the job starts from, if the change starts it.
	StartsFrom string `json:"startsFrom,omitempty"`
	// Before and After are nil where the size is unknown.
	Before *Size `json:"before,omitzero"`
	After  *Size `json:"after,omitzero"`
}

// The actions of a Plan.
const (
	Create = "create"
	Update = "update"
	Delete = "delete"
)

// Size is what a resource's pods request together.
type Size struct {
	Pods   int64   `json:"pods"`
	CPU    float64 `json:"cpu"`
	Memory float64 `json:"memory"` // bytes
}

func (s *Size) add(other *Size) {
	s.Pods, s.CPU, s.Memory = s.Pods+other.Pods, s.CPU+other.CPU, s.Memory+other.Memory
}

var measures = [...]string{"pods", "CPU", "memory"}

// figures has the text of each of the measures.
func (s *Size) figures() [len(measures)]string {
	if s == nil {
		return [...]string{"?", "?", "?"}
	}
	memory := "0"
	if s.Memory > 0 {
		memory = value.RoughMemory(int64(min(s.Memory, 1<<62)))
	}
	return [...]string{fmt.Sprint(s.Pods), strconv.FormatFloat(math.Round(s.CPU*1000)/1000, 'f', -1, 64), memory}
}

const arrow = " → "

// sizes has "5 → 9" for a measure that changes, and "5" for one that does not.
func (p *Plan) sizes() [len(measures)]string {
	sizes := p.After.figures()
	for i, before := range p.Before.figures() {
		if before != sizes[i] {
			sizes[i] = before + arrow + sizes[i]
		}
	}
	return sizes
}

// growth names only the measures that change.
func (p *Plan) growth() string {
	var parts []string
	for i, size := range p.sizes() {
		if strings.Contains(size, arrow) {
			parts = append(parts, measures[i]+" "+size)
		}
	}
	return strings.Join(parts, ", ")
}

func (p *Plan) String() string {
	text := p.Effect
	if p.StartsFrom != "" && p.Action == Create {
		text += ", and starts from " + p.StartsFrom
	} else if p.StartsFrom != "" {
		text += ", from " + p.StartsFrom
	}
	if growth := p.growth(); growth != "" {
		text += "; " + growth
	}
	return text
}
