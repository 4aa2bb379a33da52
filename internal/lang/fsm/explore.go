package fsm

import (
	"context"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/lts"
)

// walk is an earlier walk and one more transition.
type walk struct {
	before *walk // nil at a start
	last   arc
	at     lts.Node
}

func (w *walk) arcs() []arc {
	var arcs []arc
	for ; w.before != nil; w = w.before {
		arcs = append(arcs, w.last)
	}
	slices.Reverse(arcs)
	return arcs
}

func (a *automaton) labelsOf(arcs []arc) []lts.Label {
	labels := make([]lts.Label, len(arcs))
	for i, id := range arcs {
		labels[i] = a.transitions[id].label
	}
	return labels
}

// Paths lists the walks to a dead end and the walks into a cycle, breadth
// first. It leaves out those that their own events do not resolve.
func (s *Subject) Paths(ctx context.Context, limit int, _ coverage.Options) (paths []lts.Class, complete bool) {
	var queue []*walk
	for _, start := range s.starts {
		queue = append(queue, &walk{at: start})
	}
	complete = true
	arrivals := make([]int, len(s.out))
	for ; len(queue) > 0 && ctx.Err() == nil; queue = queue[1:] {
		w := queue[0]
		// Walks multiply, but those that reach a state after so many others have
		// little to add: each of the others goes on to a path too.
		if arrivals[w.at]++; arrivals[w.at]/4 > limit {
			complete = false
			continue
		}
		found, trapped := s.pathsEndingWith(w, arrivals[w.at] > 1)
		for _, path := range found {
			class, resolved := s.classOf(ctx, path)
			if complete = complete && resolved; !resolved {
				continue
			}
			if s.hides && slices.ContainsFunc(paths, func(other lts.Class) bool {
				return slices.Equal(other.Path.Prefix, class.Path.Prefix) && slices.Equal(other.Path.Cycle, class.Path.Cycle)
			}) {
				continue
			}
			if len(paths) == limit {
				return paths, false
			}
			paths = append(paths, class)
		}
		for _, id := range s.out[w.at] {
			if !trapped {
				queue = append(queue, &walk{w, id, s.transitions[id].to})
			}
		}
	}
	return paths, complete && len(queue) == 0
}

// pathsEndingWith returns the paths whose shortest spelling is this walk, and
// whether it has closed a cycle that cannot be left.
func (a *automaton) pathsEndingWith(w *walk, revisits bool) (paths []lts.Path, trapped bool) {
	if a.isDeadEnd(w.at) {
		return []lts.Path{lts.NewPath(a.labelsOf(w.arcs()), nil)}, true
	}
	if !revisits {
		return nil, false
	}
	arcs, choices := w.arcs(), false
	for stem, id := range slices.Backward(arcs) {
		from := a.transitions[id].from
		if choices = choices || len(a.out[from]) > 1; from != w.at {
			continue
		}
		trapped = trapped || !choices
		if (stem == 0 || arcs[stem-1] != w.last) && isPrimitive(arcs[stem:]) {
			paths = append(paths, lts.Path{Prefix: a.labelsOf(arcs[:stem]), Cycle: a.labelsOf(arcs[stem:])})
		}
	}
	return paths, trapped
}

// isPrimitive reports whether a cycle is not a shorter one repeated.
func isPrimitive(cycle []arc) bool {
	for period := 1; period <= len(cycle)/2; period++ {
		if len(cycle)%period == 0 && slices.Equal(cycle[period:], cycle[:len(cycle)-period]) {
			return false
		}
	}
	return true
}

// classOf finds the test for a path, and reports whether it resolves the path.
func (s *Subject) classOf(ctx context.Context, path lts.Path) (lts.Class, bool) {
	var events []event
	for _, label := range slices.Concat(path.Prefix, path.Cycle) {
		events = append(events, s.labelEvents[label])
	}
	values := s.spell(events)
	test := lts.Test{Stream: values[:len(path.Prefix)], Cycle: values[len(path.Prefix):]}
	run, _ := s.Run(ctx, test, lts.RunOptions{WholePath: true})
	resolved := !run.End.CutShort() && run.Path.Len() == min(lts.NewPath(path.Prefix, path.Cycle).Len(), lts.MaxKept) && (!run.Path.Cut || s.isDeterministic())
	return lts.Class{Path: run.Path, End: run.End, Tests: []lts.Test{test}}, resolved
}

// States returns the model itself, if it fits. Otherwise it returns the part
// nearest the start or, with tests, the part that their runs may have passed.
func (s *Subject) States(ctx context.Context, tests []lts.Test, limit int) (*lts.Graph, bool) {
	if s.graph.NumNodes()-1 <= limit {
		return s.graph, true
	}
	passed := make([]bool, len(s.edges))
	for _, test := range tests {
		c, _ := s.follow(ctx, test, lts.RunOptions{}.Bound(test))
		for _, id := range c.arcs {
			passed[s.transitions[id].label] = true
		}
	}
	g, nodes, complete := lts.NewGraph(), map[lts.Node]lts.Node{}, true
	for label := lts.Epsilon + 1; int(label) < len(s.edges); label++ {
		g.AddLabel(s.graph.Info(label))
	}
	addNode := func(n lts.Node) lts.Node {
		added := g.AddNode(s.graph.NodeName(n))
		caption, within := s.graph.Caption(n)
		g.SetCaption(added, caption, within...)
		return added
	}
	start := s.graph.Units()[0].Start
	nodes[lts.Exit], nodes[start] = lts.Exit, addNode(start)
	for todo := []lts.Node{start}; len(todo) > 0; todo = todo[1:] {
		for _, e := range s.graph.Out(todo[0]) {
			if len(tests) > 0 && e.Label != lts.Silent && !passed[e.Label] {
				continue
			}
			if _, known := nodes[e.To]; !known {
				if g.NumNodes() > limit {
					complete = false
					continue
				}
				nodes[e.To], todo = addNode(e.To), append(todo, e.To)
			}
			e.From, e.To = nodes[e.From], nodes[e.To]
			g.AddEdge(e)
		}
	}
	g.AddUnit(lts.Unit{Name: s.name, Start: nodes[start]})
	return g, complete
}
