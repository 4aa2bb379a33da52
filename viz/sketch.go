package viz

import (
	"fmt"
	"slices"

	"github.com/sempath/sempath/lts"
)

// sketch is a graph with its silent edges contracted, and its points in the
// order in which a breadth-first walk of each unit meets them.
type sketch struct {
	graph  *lts.Graph
	points []*point
	arcs   []*arc
}

// point is a node of a sketch. Each unit has an exit of its own.
type point struct {
	node    lts.Node
	unit    int
	start   bool
	in, out []*arc // in[0] is on a shortest walk from the start
}

// arc is an edge of a sketch. A fault leads to no point.
type arc struct {
	lts.Edge
	from, to *point
	then     []lts.Label // those of the edges that were folded into it
}

func newSketch(g *lts.Graph) *sketch {
	s := sketcher{sketch: sketch{graph: g}, stands: contract(g), made: map[lts.Node]*point{}, exits: map[int]*point{}}
	for i, unit := range g.Units() {
		s.point(unit.Start, i).start = true
		s.walk()
	}
	// Dead code is drawn too, as its labels are in the report.
	for e := range g.Edges() {
		if e.Label != lts.Silent {
			s.point(e.From, g.Info(e.Label).Unit)
			s.walk()
		}
	}
	return &s.sketch
}

// contract returns, for each node, the node that stands for it: itself, unless
// it is nameless and can only go silently on.
func contract(g *lts.Graph) []lts.Node {
	const unseen, onChain = -1, -2
	stands := slices.Repeat([]lts.Node{unseen}, g.NumNodes())
	for first := range lts.Node(len(stands)) {
		var chain []lts.Node
		n := first
		for stands[n] == unseen {
			stands[n], chain = onChain, append(chain, n)
			if out := g.Out(n); len(out) == 1 && out[0].Label == lts.Silent && g.NodeName(n) == "" {
				n = out[0].To
			}
		}
		if stands[n] != onChain {
			n = stands[n]
		}
		for _, link := range chain {
			stands[link] = n
		}
	}
	return stands
}

type sketcher struct {
	sketch
	stands []lts.Node
	made   map[lts.Node]*point
	exits  map[int]*point
	walked int
}

func (s *sketcher) point(n lts.Node, unit int) *point {
	n = s.stands[n]
	p := s.made[n]
	if n == lts.Exit {
		p = s.exits[unit]
	}
	if p == nil {
		p = &point{node: n, unit: unit}
		s.points, s.made[n] = append(s.points, p), p
		if n == lts.Exit {
			s.exits[unit] = p
		}
	}
	return p
}

func (s *sketcher) walk() {
	for ; s.walked < len(s.points); s.walked++ {
		from := s.points[s.walked]
		for _, e := range s.graph.Out(from.node) {
			a := &arc{Edge: e, from: from}
			if e.To != lts.Exit || s.graph.Info(e.Label).Kind != lts.Fault {
				a.to = s.point(e.To, from.unit)
				a.to.in = append(a.to.in, a)
			}
			from.out, s.arcs = append(from.out, a), append(s.arcs, a)
		}
	}
}

// fold makes one arc of each chain that neither forks nor joins and whose
// labels are alike. It reports whether there was one.
func (s *sketch) fold(alike func(a, b lts.Label) bool) bool {
	const longest = 12 // labels on one arc
	gone := map[*point]bool{}
	for _, p := range s.points {
		if p.start || len(p.in) != 1 || len(p.out) != 1 {
			continue
		}
		in, out := p.in[0], p.out[0]
		switch {
		case in == out, out.to == nil, len(in.then)+len(out.then)+2 > longest:
			continue
		case in.Label == lts.Silent:
			in.Label, in.then = out.Label, out.then
		case out.Label == lts.Silent:
		case alike(in.Label, out.Label):
			in.then = slices.Concat(in.then, []lts.Label{out.Label}, out.then)
		default:
			continue
		}
		in.to, gone[p] = out.to, true
		out.to.in[slices.Index(out.to.in, out)] = in
	}
	s.points = slices.DeleteFunc(s.points, func(p *point) bool { return gone[p] })
	s.arcs = slices.DeleteFunc(s.arcs, func(a *arc) bool { return gone[a.from] })
	s.dropTwins()
	return len(gone) > 0
}

// dropTwins keeps one of the arcs that folding has made equal, such as those
// for all the values of a read that lead the same way.
func (s *sketch) dropTwins() {
	type key struct {
		from, to *point
		labels   string
	}
	first := map[key]*arc{}
	twin := func(a *arc) bool {
		k := key{a.from, a.to, fmt.Sprint(a.Label, a.then)}
		if first[k] == nil {
			first[k] = a
		}
		return first[k] != a
	}
	s.arcs = slices.DeleteFunc(s.arcs, twin)
	for _, p := range s.points {
		p.in, p.out = slices.DeleteFunc(p.in, twin), slices.DeleteFunc(p.out, twin)
	}
}

// excerpt is the part of a sketch that is drawn.
type excerpt struct {
	points map[*point]bool
	arcs   map[*arc]bool
	order  []*point // of arrival
	limit  int      // on points; there may be twice as many arcs
}

// trim picks what to draw: each of the seeds with the steps that lead to it,
// while there is room, and then whatever lies nearest.
func (s *sketch) trim(seeds []*arc, limit int) *excerpt {
	x := &excerpt{points: map[*point]bool{}, arcs: map[*arc]bool{}, limit: limit}
	if len(seeds) > 2*limit {
		seeds = seeds[:max(limit/4, 1)] // most cannot be drawn, so a few are drawn well
	}
	if len(seeds) > 0 {
		x.add(approach(seeds[0], limit/2)...) // from the start, if that is near
	}
	for _, seed := range seeds {
		x.add(approach(seed, 2)...)
	}
	for _, seed := range seeds {
		x.add(seed)
	}
	large, grown := len(s.points) > limit, 0
	distance := map[*point]int{}
	grow := func() {
		for ; grown < len(x.order); grown++ {
			p, known := x.order[grown], len(x.order)
			if large && distance[p] > limit/4 {
				continue // one long chain would make a ribbon of the page
			}
			for _, a := range p.out {
				x.add(a)
			}
			if len(seeds) > 0 && len(p.in) > 0 {
				x.add(p.in[0])
			}
			for _, reached := range x.order[known:] {
				distance[reached] = distance[p] + 1
			}
		}
	}
	grow()
	for _, p := range s.points {
		// A scrap of one more unit would say nothing.
		if !large || p.start && len(x.points) <= limit/2 {
			x.addPoint(p)
			grow()
		}
	}
	return x
}

// approach returns a, some steps before it, and the other outcomes of its
// decision. A state's many transitions are not outcomes of one decision.
func approach(a *arc, steps int) []*arc {
	const outcomes = 3
	arcs := []*arc{a}
	for p := a.from; len(arcs) <= steps && !p.start && len(p.in) > 0; p = p.in[0].from {
		arcs = append(arcs, p.in[0])
	}
	if len(a.from.out) <= outcomes {
		arcs = append(arcs, a.from.out...)
	}
	return arcs
}

// add draws all the arcs, or none if they do not fit.
func (x *excerpt) add(arcs ...*arc) {
	var newArcs []*arc
	var newPoints []*point
	for _, a := range arcs {
		if !x.arcs[a] && !slices.Contains(newArcs, a) {
			newArcs = append(newArcs, a)
		}
		for _, p := range []*point{a.from, a.to} {
			if p != nil && !x.points[p] && !slices.Contains(newPoints, p) {
				newPoints = append(newPoints, p)
			}
		}
	}
	if len(x.points)+len(newPoints) > x.limit || (len(x.arcs)+len(newArcs)+1)/2 > x.limit {
		return
	}
	for _, a := range newArcs {
		x.arcs[a] = true
	}
	for _, p := range newPoints {
		x.addPoint(p)
	}
}

func (x *excerpt) addPoint(p *point) {
	if !x.points[p] && len(x.points) < x.limit {
		x.points[p], x.order = true, append(x.order, p)
	}
}
