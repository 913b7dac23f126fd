package explain

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/flink-guard/flink-guard/internal/terminal"
	"github.com/flink-guard/flink-guard/pkg/defaults"
	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// maxColumn keeps one long key or value from pushing every other line's origin off the screen.
const maxColumn = 88

// shownWhenUnset are the settings whose defaults the figures on the page rest on.
var shownWhenUnset = []config.Setting{config.TaskSlots, config.CheckpointTimeout}

type setting struct {
	key, text, origin string
	idle              bool // it is written, but has no effect
}

func (p *page) settings() {
	settings := p.configured()
	p.heading("Settings")
	lines, width := make([]string, len(settings)), 0
	for i, s := range settings {
		lines[i] = redact.Printable(s.key + ": " + s.text)
		if n := utf8.RuneCountInString(lines[i]); n <= maxColumn {
			width = max(width, n)
		}
	}
	for i, s := range settings {
		line := pad(lines[i], width)
		if s.idle {
			line = p.palette.Paint(terminal.Faint, line)
		}
		p.line("  ", line, "  ", p.palette.Paint(terminal.Faint, s.origin))
	}
}

// configured lists the settings of every layer by key, as they may be shown.
func (p *page) configured() []setting {
	var settings []setting
	for v := range p.Config.All() {
		if v.Origin == config.FromOperator && config.IsOperatorKey(v.Key) {
			continue // the operator's own business
		}
		s := setting{key: v.Key, text: v.Text, origin: p.origin(v)}
		if why := p.whyIdle(v); why != "" {
			s.origin, s.idle = s.origin+"; "+why, true
		} else if v.IsUnknown() {
			s.origin += "; not known yet"
		}
		settings = append(settings, s)
	}
	for _, name := range shownWhenUnset {
		if v := p.Config.Get(name); v.IsUnset() {
			text, _ := v.Effective()
			settings = append(settings, setting{key: v.Key, text: text, origin: v.Origin.String()})
		}
	}
	slices.SortStableFunc(settings, func(a, b setting) int { return strings.Compare(a.key, b.key) })
	for i, s := range settings {
		if !p.showValues {
			settings[i].key, settings[i].text = redact.Plain(s.key), redact.Value(s.key, s.text)
		}
	}
	return settings
}

func (p *page) origin(v config.Value) string {
	switch field := p.FieldOf(v); {
	case v.Origin == config.FromManifest:
		return p.originOf(field)
	case v.Origin != config.FromSpec:
		return v.Origin.String()
	case field == p.Field("deploymentName"):
		return "the session cluster's spec"
	default:
		return p.originOf(field) + ", as " + field.String()
	}
}

func (p *page) originOf(field api.Field) string {
	switch i := slices.IndexFunc(p.step.Plan.Fills, func(fill defaults.Fill) bool { return fill.Field == field }); {
	case i < 0:
		return p.step.Where(field)
	case p.step.Plan.Fills[i].Carried:
		return "flink-guard's default, kept"
	default:
		return "flink-guard's default"
	}
}

func (p *page) whyIdle(v config.Value) string {
	winner := p.Config.Literal(v.Key)
	if v.Option != nil {
		winner = p.Config.Get(config.Setting(v.Key))
	}
	switch {
	case winner.Origin == config.FromSpec && v.Origin != config.FromSpec:
		if field := p.FieldOf(winner); field != p.Field("deploymentName") {
			return "overridden by " + field.String()
		}
		return "overridden by the cluster's spec"
	case winner.Key != v.Key:
		return "overridden by " + winner.Key
	case winner.Origin != v.Origin || winner.Text != v.Text:
		return "overridden"
	case v.Key == string(config.TaskSlots) && p.Is(workload.SessionJob) && v.Origin == config.FromManifest:
		return "the cluster's own setting counts"
	}
	return ""
}
