package diagram

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/lang/fsm/chart"
	"github.com/sempath/sempath/internal/text"
)

var dotDigraph = text.Pattern(`(?i)\bdigraph\b`)

type dotReader struct {
	*builder
	*dotGraph
	links      []link
	usage      map[*dotNode]*usage
	clusters   map[*dotNode]*scope // the innermost in which each node is drawn
	composites map[*scope]*composite
	states     map[*dotNode]*chart.State
}

// link is an edge that is a part of the model, turned the way that its arrow points.
type link struct {
	dotEdge
	shown      string
	tail, head *scope // the clusters at which it is cut off
}

// usage is what the links say of a node.
type usage struct {
	entered, left bool
	labelled      bool // a link that leaves it has a label
	marksStart    bool
}

func readDOT(b *builder, source string) error {
	b.commentForm = "// %s"
	g, err := parseDOT(b, source)
	if err != nil {
		return err
	}
	if g.rest.kind != endOfFile {
		b.note("only the first graph of the file is read", "another follows", g.rest.pos)
	}
	for _, e := range g.replaced {
		b.note("Graphviz draws one edge where a strict graph or a key repeats it, so these are left out", e.from.id+" -> "+e.to.id+" "+g.text(e), e.pos)
	}
	if root := g.scopes[0]; root.compound && (root.node.shape == "mrecord" || root.node.style == "rounded") &&
		slices.ContainsFunc(g.nodes, func(n *dotNode) bool { return n.id == "init" && n.shape == "point" }) {
		b.dialect = stateless
	}
	if slices.ContainsFunc(g.nodes, func(n *dotNode) bool { return n.isPyTransitionsCurrent() }) || slices.ContainsFunc(g.scopes, (*scope).isPyTransitionsCurrent) {
		b.dialect = pyTransitions
	}
	r := &dotReader{builder: b, dotGraph: g, states: map[*dotNode]*chart.State{}}
	r.placeNodes()
	r.findLinks()
	r.findComposites()
	r.findStartMarks()
	r.addStates()
	r.findRegions()
	for _, l := range r.links {
		r.addLink(l)
	}
	r.findCurrent()
	return b.err
}

var legendName = text.Pattern(`(?i)^(cluster)?[\s_]*(legend\w*|key)[\s:]*$`)

// transparent is the colour of the loop on which state-machine-cat hangs a choice's caption.
var transparent = text.Pattern(`^(?:transparent|#[0-9a-f]{6}0[01])$`)

// findLinks leaves out the edges that only explain or arrange the drawing.
func (r *dotReader) findLinks() {
	inLegend, byName := map[*scope]bool{}, map[string]*scope{}
	for _, s := range r.scopes[1:] {
		if inLegend[s] = inLegend[s.parent]; !inLegend[s] && (legendName().MatchString(s.name) || legendName().MatchString(s.text())) {
			inLegend[s] = true
			r.note("a legend is no part of the model", cmp.Or(s.text(), s.name), s.pos)
		}
		if s.isCluster() {
			byName[s.name] = s
		}
	}
	// Graphviz cuts an edge off only at a cluster that holds that end and not the other.
	cutAt := func(name string, end, other *dotNode) *scope {
		if s := byName[name]; s != nil && r.clusters[end].within(s) && !r.clusters[other].within(s) {
			return s
		}
		return nil
	}
	var links []link
	for _, e := range r.edges {
		l := link{dotEdge: e, shown: r.text(e), tail: cutAt(e.ltail, e.from, e.to), head: cutAt(e.lhead, e.to, e.from)}
		if e.dir == "back" {
			l = l.reversed()
		}
		switch {
		case inLegend[l.from.scopes[0]] && inLegend[l.to.scopes[0]]:
		case (strings.Contains(l.style, "invis") || l.from == l.to && l.class != "" && transparent().MatchString(l.color)) && !l.from.isNamedAsStart():
			r.note("invisible edges are not transitions", l.from.id+" -> "+l.to.id, l.pos)
		case (l.from.shape == "note" || l.to.shape == "note" || l.dir == "none") && l.shown == "":
			r.note("lines to notes, and bare lines with no arrowhead, are not transitions", l.from.id+" -> "+l.to.id, l.pos)
		default:
			if links = append(links, l); l.dir == "both" {
				links = append(links, l.reversed())
			}
		}
	}
	r.links, r.usage = joinHalves(links), map[*dotNode]*usage{}
	for _, l := range r.links {
		r.use(l)
	}
}

// holdsNoEvent reports whether a link is bare, or one of those that pytransitions merged into it was.
func (l link) holdsNoEvent() bool {
	return strings.TrimSpace(l.shown) == "" || slices.Contains(strings.Split(l.shown, " | "), "")
}

// joinHalves makes one link of two that meet at an unseen point, the first with
// no arrowhead. That is how a note or a bend is put on an edge.
func joinHalves(links []link) []link {
	into, from := map[*dotNode][]int{}, map[*dotNode][]int{}
	for i, l := range links {
		if l.to.isBlank() {
			into[l.to] = append(into[l.to], i)
		}
		if l.from.isBlank() {
			from[l.from] = append(from[l.from], i)
		}
	}
	second := map[int]bool{}
	for i, l := range links {
		if l.arrowhead == "none" && l.head == nil && len(into[l.to]) == 1 && len(from[l.to]) == 1 {
			if j := from[l.to][0]; j != i && links[j].arrowhead != "none" && links[j].tail == nil && (l.holdsNoEvent() || links[j].holdsNoEvent()) {
				first, next := l, links[j]
				if second[j] = true; l.holdsNoEvent() {
					l = next
				}
				l.from, l.tail, l.to, l.head = first.from, first.tail, next.to, next.head
			}
		}
		links[i] = l
	}
	joined := links[:0]
	for i, l := range links {
		if !second[i] {
			joined = append(joined, l)
		}
	}
	return joined
}

func (l link) reversed() link {
	l.from, l.to, l.tail, l.head = l.to, l.from, l.head, l.tail
	return l
}

func (r *dotReader) use(l link) {
	for _, n := range []*dotNode{l.from, l.to} {
		if r.usage[n] == nil {
			r.usage[n] = &usage{}
		}
	}
	from, to := r.usage[l.from], r.usage[l.to]
	if l.tail == nil {
		from.left, from.labelled = true, from.labelled || l.shown != ""
	}
	to.entered = to.entered || l.head == nil
}

var startWord = text.Pattern(`(?i)^[\s_]*(start|init|initial|entry|begin)[\s_]*$`)

// startSigns tell a mark that points at the start from a state, the surest first.
var startSigns = []func(*dotNode, *usage) bool{
	func(n *dotNode, _ *usage) bool { return n.isNamedAsStart() },
	func(n *dotNode, _ *usage) bool { return n.isBlank() },
	func(n *dotNode, u *usage) bool {
		return !u.labelled && startWord().MatchString(cmp.Or(strings.TrimSpace(n.text()), n.id))
	},
}

// findStartMarks lets the surest sign decide, in the graph and in each composite state.
func (r *dotReader) findStartMarks() {
	decided := map[*composite]bool{}
	for _, marks := range startSigns {
		found := map[*composite]bool{}
		for _, n := range r.nodes {
			u, in := r.usage[n], r.around(r.clusters[n])
			if u != nil && u.left && !u.entered && !decided[in] && (in == nil || in.node != n) && marks(n, u) {
				u.marksStart, found[in] = true, true
			}
		}
		for in := range found {
			decided[in] = true
		}
	}
}

func (r *dotReader) addLink(l link) {
	label := l.shownLabel()
	a := arrow{
		from: r.states[l.from], to: r.states[l.to], label: l.shown, pos: l.pos,
		stacked: label.kind == markup && !tableRow().MatchString(label.text),
		ignored: r.ignored[l.pos.Line] || r.ignored[l.lastLine],
	}
	if (l.tail != nil || l.head != nil) && !r.scopes[0].compound {
		r.note("lhead and ltail are read as arrows to and from a composite state, but Graphviz draws them so only with compound=true", cmp.Or(l.ltail, l.lhead), l.pos)
	}
	if c := r.composites[l.head]; c != nil {
		if a.to == nil || c.initial || c.state.Kind == chart.Parallel || l.to.isBlank() {
			a.to = c.state
		} else {
			r.note("these clusters mark no initial state, so an edge to one enters the node that it names", l.head.name+" at "+l.to.id, l.pos)
		}
	}
	switch in := r.around(r.clusters[l.from]); {
	case r.composites[l.tail] != nil:
		a.from = r.composites[l.tail].state
	case r.usage[l.from].marksStart:
		a.from, a.initial = r.stateOf(in), true
		for a.from != r.Root && a.from.ChildToward(a.to) == nil {
			a.from = a.from.Parent
		}
	case in != nil && in.node == l.from && a.from.ChildToward(a.to) != nil && l.holdsNoEvent():
		// pytransitions draws the initial arrow from the point that stands for the state, merged with any others.
		if r.arrows = append(r.arrows, arrow{from: a.from, to: a.to, initial: true, pos: a.pos}); a.isBare() {
			return
		}
	}
	if a.from != nil && a.to != nil {
		r.arrows = append(r.arrows, a)
	}
}

// findCurrent takes the one red state for the start, if none is marked. So
// looplab/fsm and pytransitions draw the current one.
func (r *dotReader) findCurrent() {
	if slices.ContainsFunc(r.arrows, func(a arrow) bool { return a.initial && a.from == r.Root }) {
		return
	}
	var red []*chart.State
	for _, n := range r.nodes {
		if n.color == "red" && r.states[n] != nil && !n.isBlank() {
			red = append(red, r.states[n])
		}
	}
	for _, s := range r.scopes {
		if c := r.composites[s]; c != nil && s.isPyTransitionsCurrent() && !slices.ContainsFunc(red, c.state.Contains) {
			red = append(slices.DeleteFunc(red, func(outer *chart.State) bool { return outer.Contains(c.state) }), c.state)
		}
	}
	if len(red) > 1 && !slices.ContainsFunc(red[1:], func(s *chart.State) bool { return !chart.Orthogonal(s, red[0]) }) {
		red = []*chart.State{chart.CommonAncestor(red...)}
	}
	if len(red) == 1 {
		r.startAtCurrent(red[0], red[0].Pos, r.dialect == pyTransitions || r.scopes[0].name == "fsm")
	}
}
