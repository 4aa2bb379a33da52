package smt

import (
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/analysis"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// guard is the condition on which a run comes to some point. It remembers the
// last fork, so that the two arms of an if can be joined on its condition alone.
type guard struct {
	holds  *term
	before *guard
	fork   *term
}

// flow is the runs that come to some point, with their state there.
type flow struct {
	*guard
	store store
}

// encoder executes a program symbolically. Flows that meet are joined, so its
// terms grow with the size of the program and not with the number of its paths.
type encoder struct {
	*terms
	program *ir.Program
	*layout
	work int64 // in slots copied, roughly
}

// layout is the order in which a program is swept.
type layout struct {
	*analysis.CFG
	sources map[lts.Label][]lts.Node
}

func newLayout(p *ir.Program) *layout {
	l := &layout{analysis.NewCFG(p), map[lts.Label][]lts.Node{}}
	for _, at := range l.Order {
		for e := range p.Edges(at) {
			if from := l.sources[e.Label]; len(from) == 0 || from[len(from)-1] != at {
				l.sources[e.Label] = append(from, at)
			}
		}
	}
	return l
}

func reversePostorder[V comparable](start V, successors func(V) []V) []V {
	var order []V
	seen := map[V]bool{}
	var visit func(V)
	visit = func(v V) {
		if seen[v] {
			return
		}
		seen[v] = true
		for _, next := range slices.Backward(successors(v)) {
			visit(next)
		}
		order = append(order, v)
	}
	visit(start)
	slices.Reverse(order)
	return order
}

func (c *encoder) always(s store) flow { return flow{&guard{holds: c.yes}, s} }

func (c *encoder) narrow(g *guard, condition *term) *guard {
	if condition == c.yes {
		return g
	}
	return &guard{c.and(g.holds, condition), g, condition}
}

// step calls each with every edge that f can take from a node, and returns the
// variable for what the node reads, if it does.
func (c *encoder) step(at lts.Node, f flow, each func(lts.Label, lts.Node, flow)) (event *term) {
	n := &c.program.Nodes[at]
	e := c.terms.step(n, f.store)
	c.work += int64(64 + len(f.store))
	leave := func(label lts.Label, to lts.Node, g *guard) {
		if g.holds != c.no {
			each(label, to, flow{g, e.after})
		}
	}
	succeeds := c.narrow(f.guard, e.ok)
	leave(n.Label, n.Next, c.narrow(succeeds, e.taken))
	if n.Action == ir.Branch {
		leave(n.ElseLabel, n.Else, c.narrow(succeeds, c.not(e.taken)))
	}
	if n.Fault != lts.Silent {
		leave(n.Fault, lts.Exit, c.narrow(f.guard, c.not(e.ok)))
	}
	return e.event
}

// join merges flows of which no run is in two.
func (c *encoder) join(flows []flow) flow {
	var rest []flow
	for _, f := range flows {
		for f.before != nil {
			i := slices.IndexFunc(rest, func(g flow) bool { return g.before == f.before && opposite(g.fork, f.fork) })
			if i < 0 {
				break
			}
			f = flow{f.before, c.choose(f.fork, f.store, rest[i].store)}
			rest = slices.Delete(rest, i, i+1)
		}
		rest = append(rest, f)
	}
	joined := rest[0]
	for _, f := range rest[1:] {
		joined = flow{&guard{holds: c.or(joined.holds, f.holds)}, c.choose(f.holds, f.store, joined.store)}
	}
	return joined
}

func (c *encoder) choose(condition *term, then, otherwise store) store {
	chosen := make(store, len(then))
	for slot := range chosen {
		chosen[slot] = c.ite(condition, then[slot], otherwise[slot])
	}
	c.work += int64(len(chosen))
	return chosen
}

// reading is a value that a run takes from its stream, if it comes that way.
type reading struct{ when, event *term }

// spelling is one way in which runs emit a word.
type spelling struct {
	holds *term
	reads []reading // in order
}

// place is a node, and how many labels of a word were emitted on the way to it.
type place struct {
	at      lts.Node
	matched int
}

// spell returns the condition on which the runs of f emit w, starting with
// their next step. A loop that emits nothing is taken to change every variable.
func (c *encoder) spell(w kwords.Word, from lts.Node, f flow) spelling {
	labels, start := w.Unpadded(), place{at: from}
	done := func(p place) bool { return p.matched == len(labels) && (len(labels) == len(w) || p.at == lts.Exit) }
	follow := func(p place, label lts.Label, to lts.Node) (place, bool) {
		if label == lts.Silent {
			return place{to, p.matched}, p != start
		}
		return place{to, p.matched + 1}, p.matched < len(labels) && label == labels[p.matched]
	}
	successors := func(p place) (next []place) {
		for e := range c.program.Edges(p.at) {
			if to, ok := follow(p, e.Label, e.To); ok && !done(p) {
				next = append(next, to)
			}
		}
		return next
	}
	order := reversePostorder(start, successors)
	passed, loops := map[place]bool{}, map[place]bool{}
	for _, p := range order {
		passed[p] = true
		for _, to := range successors(p) {
			if passed[to] {
				loops[to] = true
			}
		}
	}

	s := spelling{holds: c.no}
	arrivals := map[place][]flow{start: {f}}
	if len(loops) > 0 {
		arrivals[start] = []flow{{c.narrow(f.guard, c.boolean()), f.store}}
	}
	for _, p := range order {
		if loops[p] {
			// A jump can enter the loop elsewhere, so only the start's guard is sure to hold.
			arrivals[p] = []flow{c.anyState(f)}
		}
		if len(arrivals[p]) == 0 {
			continue
		}
		here := c.join(arrivals[p])
		if done(p) {
			s.holds = c.or(s.holds, here.holds)
		} else if p.at != lts.Exit {
			event := c.step(p.at, here, func(label lts.Label, at lts.Node, next flow) {
				if to, ok := follow(p, label, at); ok {
					arrivals[to] = append(arrivals[to], next)
				}
			})
			if event != nil {
				s.reads = append(s.reads, reading{here.holds, event})
			}
		}
	}
	return s
}

// anyState returns a flow in any state. It is switched on by a new variable, so
// that a run can be in just one of the flows that are joined.
func (c *encoder) anyState(f flow) flow {
	s := make(store, len(f.store))
	for slot, t := range f.store {
		s[slot] = c.variableLike(t)
	}
	return flow{c.narrow(f.guard, c.boolean()), s}
}

func (b *terms) variableLike(t *term) *term {
	if t.isBool {
		return b.boolean()
	}
	return b.integer(arith.Range{})
}
