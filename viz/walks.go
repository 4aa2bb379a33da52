package viz

import (
	"slices"
	"strings"

	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// eventOf spells a transition "a -coin-> b" as "coin", where a drawing shows the rest.
func eventOf(g *lts.Graph, e lts.Edge, name string) string {
	rest, leaves := strings.CutPrefix(name, g.NodeName(e.From)+" -")
	if event, enters := strings.CutSuffix(rest, "-> "+g.NodeName(e.To)); leaves && enters {
		return event
	}
	return name
}

// walks spells the words of a state machine as states and events in turn, which
// names each state once and keeps a box narrow.
type walks struct {
	graph *lts.Graph
	edges map[lts.Label]lts.Edge
	short map[string]string
}

// The words of a state machine in one rank: so many fit a slide, or so many where some must go anyway.
const (
	mostWalks    = 12
	trimmedWalks = 9
	walkWidth    = 18 // in characters
)

func newWalks(g *lts.Graph, drawn []lts.Label) *walks {
	w := &walks{graph: g, edges: map[lts.Label]lts.Edge{}}
	for e := range g.Edges() {
		w.edges[e.Label] = e
	}
	var all []string
	for _, label := range drawn {
		all = append(all, w.state(w.edges[label].From), w.event(label), w.state(w.edges[label].To))
	}
	w.short = abridgeApart(all, 2*walkWidth+4)
	return w
}

func (w *walks) state(n lts.Node) string {
	caption, _ := w.graph.Caption(n)
	return caption
}

func (w *walks) event(label lts.Label) string {
	return eventOf(w.graph, w.edges[label], w.graph.Info(label).Name())
}

func (w *walks) lines(word kwords.Word) (lines []markup) {
	const mostSteps = 4
	state := func(n lts.Node) {
		for _, line := range fold(w.short[w.state(n)], walkWidth) {
			lines = append(lines, line.bold())
		}
	}
	for i, label := range word {
		switch e := w.edges[label]; {
		case len(word) > mostSteps && i >= mostSteps/2 && i < len(word)-mostSteps/2:
			if i == mostSteps/2 {
				lines = append(lines, plain("⋮"))
			}
		case label == lts.Epsilon:
			lines = append(lines, plain("ε"))
		default:
			if i == 0 || len(word) > mostSteps && i == len(word)-mostSteps/2 || w.edges[word[i-1]].To != e.From {
				state(e.From)
			}
			lines = append(lines, fold("↓ "+w.short[w.event(label)], walkWidth+2)...)
			state(e.To)
		}
	}
	return lines
}

// path spells a path by the states that it passes.
func (w *walks) path(path lts.Path) string {
	targets := func(labels []lts.Label) (s string) {
		for _, label := range labels[:min(len(labels), 50)] {
			s += " → " + w.state(w.edges[label].To)
		}
		return s
	}
	labels := slices.Concat(path.Prefix, path.Cycle)
	if len(labels) == 0 {
		return ""
	}
	s := w.state(w.edges[labels[0]].From) + targets(path.Prefix)
	if len(path.Cycle) > 0 {
		s += " (" + strings.TrimSpace(targets(path.Cycle)) + ")^ω"
	}
	return s
}
