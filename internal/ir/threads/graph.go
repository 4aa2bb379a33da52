package threads

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"github.com/sempath/sempath/lts"
)

// maxPlaces bounds the product of the threads' control flows.
const maxPlaces = 20_000

// product is the points of control that the threads can be at together, if any guard may hold.
type product struct {
	*System
	places []control // by node; that of lts.Exit is unused
	nodes  map[string]lts.Node
}

// newProduct returns nil if there are too many places.
func (s *System) newProduct() *product {
	p := &product{System: s, places: make([]control, 1), nodes: map[string]lts.Node{}}
	p.node(s.start())
	for at := lts.Node(1); int(at) < len(p.places); at++ {
		if len(p.places) > cmp.Or(s.MaxPlaces, maxPlaces) {
			return nil
		}
		for _, t := range s.ready(p.places[at]) {
			s.successors(p.places[at].at[t], func(to lts.Node) lts.Node { return p.after(at, t, to) })
		}
	}
	return p
}

func (p *product) node(c control) lts.Node {
	if c.ended() {
		return lts.Exit
	}
	if len(p.ready(control{c.at, nobody})) == 1 {
		c.holder = nobody // which makes no difference
	}
	key := binary.AppendVarint(nil, int64(c.holder))
	for _, n := range c.at {
		key = binary.AppendUvarint(key, uint64(n))
	}
	if _, known := p.nodes[string(key)]; !known {
		p.nodes[string(key)], p.places = lts.Node(len(p.places)), append(p.places, c)
	}
	return p.nodes[string(key)]
}

// after returns the place that a thread's step leads to.
func (p *product) after(place lts.Node, t int, to lts.Node) lts.Node {
	c := control{at: slices.Clone(p.places[place].at)}
	p.advance(&c, t, to, p.uninterrupted(c.at[t], to))
	return p.node(c)
}

// lines says where the threads of a place are.
func (s *System) lines(c control) string {
	var lines []string
	for _, t := range s.ready(control{c.at, nobody}) {
		lines = append(lines, strconv.Itoa(s.Nodes[c.at[t]].Pos.Line))
	}
	return "lines " + strings.Join(lines, " ‖ ")
}

// Interleavings returns a graph that allows every sequence of labels that a run
// can have. It is the product of the control flows if that is small enough.
func (s *System) Interleavings() *lts.Graph {
	p := s.newProduct()
	if p == nil {
		return s.byLastStep()
	}
	g := s.newGraph(len(p.places), p.node(s.start()))
	for place := lts.Node(1); int(place) < len(p.places); place++ {
		mayDeadlock := true
		for _, t := range s.ready(p.places[place]) {
			from := p.places[place].at[t]
			mayDeadlock = mayDeadlock && s.Sites[from].Guard != nil
			for e := range s.Edges(from) {
				if e.From = place; !s.isFault(e) {
					e.To = p.after(place, t, e.To)
				}
				g.AddEdge(e)
			}
		}
		if mayDeadlock {
			g.AddEdge(s.deadlockEdge(place))
		}
	}
	return g
}

func (s *System) newGraph(nodes int, start lts.Node) *lts.Graph {
	g := s.Graph.Labels()
	for g.NumNodes() < nodes {
		g.AddNode("")
	}
	g.AddUnit(lts.Unit{Name: s.Name, Pos: lts.Pos{File: s.Name}, Start: start})
	return g
}

func (s *System) isFault(e lts.Edge) bool { return s.Graph.Info(e.Label).Kind == lts.Fault }

func (s *System) deadlockEdge(from lts.Node) lts.Edge {
	n := s.deadlock()
	return lts.Edge{From: from, To: lts.Exit, Label: n.Fault, Pos: n.Pos, Text: n.Text}
}

// byLastStep is a graph that knows only where the thread that moved last is.
// The engines must then refute the words that the others' control flow rules out.
func (s *System) byLastStep() *lts.Graph {
	threads, nodes := lts.Node(len(s.Threads)), lts.Node(len(s.Nodes))
	// Besides each step there are a node before it from which others may move, one for
	// any step of each thread, one for any step of the others, and one for any at all.
	before := func(n lts.Node) lts.Node { return nodes + n }
	anyOf := func(t int) lts.Node { return 2*nodes + lts.Node(t) }
	anyBut := func(t int) lts.Node { return 2*nodes + threads + lts.Node(t) }
	anyAtAll := 2 * (nodes + threads)
	g := s.newGraph(int(anyAtAll)+1, anyAtAll)
	link := func(from, to lts.Node) { g.AddEdge(lts.Edge{From: from, To: to}) }

	for from := lts.Node(1); from < nodes; from++ {
		t := s.Sites[from].Thread
		for e := range s.Edges(from) {
			switch to := e.To; {
			case !s.isStep(from):
				continue
			case s.isFault(e), s.uninterrupted(from, to):
			case s.isStep(to):
				e.To = before(to)
				link(before(to), to)
				link(before(to), anyBut(t))
				link(anyOf(t), to)
			default: // a fork or a join, after which some thread is at a step that no edge leads to
				e.To = anyAtAll
			}
			g.AddEdge(e)
		}
		if s.Sites[from].Guard != nil {
			g.AddEdge(s.deadlockEdge(before(from)))
		}
		if next := s.Nodes[from].Next; !s.isStep(from) && s.isStep(next) {
			link(anyOf(t), next)
		}
	}
	for t, thread := range s.Threads {
		if link(anyAtAll, anyOf(t)); s.isStep(thread.Entry) {
			link(anyOf(t), thread.Entry)
		}
		for other := 1; t != 0 && other < len(s.Threads); other++ {
			if other != t {
				link(anyBut(t), anyOf(other))
			}
		}
	}
	if link(anyAtAll, lts.Exit); s.Deadlock != lts.Silent {
		g.AddEdge(s.deadlockEdge(anyAtAll))
	}
	return g
}

// Flow returns the control flow for a person: the threads side by side, from
// their fork to their join. Its paths are not those of runs.
func (s *System) Flow() *lts.Graph {
	g := s.newGraph(len(s.Nodes), s.Threads[0].Entry)
	joins := map[lts.Node]lts.Node{lts.Exit: lts.Exit}
	for at, site := range s.Sites {
		if site.Children != nil {
			joins[lts.Node(at)] = g.AddNode("join")
		}
	}
	add := func(t int, e lts.Edge) {
		if e.To == lts.Exit && !s.isFault(e) {
			e.To = joins[s.Threads[t].Fork]
		}
		g.AddEdge(e)
	}
	for at, site := range s.Sites {
		for e := range s.Edges(lts.Node(at)) {
			for _, child := range site.Children {
				add(child, lts.Edge{From: e.From, To: s.Threads[child].Entry, Pos: e.Pos, Text: e.Text})
			}
			if site.Children != nil {
				e.From = joins[e.From]
			}
			add(site.Thread, e)
		}
		if site.Guard != nil {
			g.AddEdge(lts.Edge{From: lts.Node(at), Label: s.Deadlock, Pos: s.Nodes[at].Pos, Text: s.Nodes[at].Text})
		}
	}
	return g
}
