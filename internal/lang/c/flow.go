package c

import (
	"cmp"
	"maps"
	"slices"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/c/syntax"
	"github.com/sempath/sempath/lts"
)

// point is a place in the control flow. It starts empty, so that it can be
// jumped to early, and then gets a step or becomes the same as another point.
type point struct {
	step    *step
	same    *point
	reached bool // something leads here
}

// mark is a label that has not been numbered yet. The zero mark is silent.
type mark struct {
	site *syntax.Site
	kind lts.Kind
}

// edge is a way out of a step.
type edge struct {
	to    *point
	label mark
}

// step is a [ir.Node] in the making.
type step struct {
	ir.Node
	next, other edge // other is a Branch's way for 0
	fault       mark
	phantom     bool       // it only tells the analysis of first reads something, and then goes
	forgets     []column   // a phantom's: these have no value from here on
	leftOut     *callChain // a phantom's: it stands for this recursive call
	split       *split     // a phantom's
	merges      bool       // it writes some bits of a cell, and reads the cell only to keep the others
	updates     bool       // it is the write of ++, -- or op=
	perhaps     bool       // it is one of several writes, or of some bits, that an assignment may make
	racing      bool       // it reads what a handler writes
	unseen      bool       // it is neither a read nor a write of the source's, as when it marks stale pointers

	port  *port // of a Read
	site  *syntax.Site
	frame *frame
	order int
	id    lts.Node
}

// resolved returns the point with a step, or the exit, that p stands for.
func (p *point) resolved() *point {
	end := p
	for end.same != nil {
		end = end.same
	}
	for p != end {
		p, p.same = p.same, end
	}
	return end
}

// emit puts a step at the current point and moves on past it.
func (l *lowerer) emit(n ir.Node) *step {
	if len(l.steps) >= maxSteps {
		l.tooLarge(maxSteps, "step")
	}
	l.emitted++
	s := &step{Node: n, next: edge{to: new(point)}, site: l.site, frame: l.frame, order: len(l.steps)}
	l.steps = append(l.steps, s)
	l.at.step, l.at = s, s.next.to
	return s
}

// trial lowers something aside, and returns its steps, which do not become part of the program.
func (l *lowerer) trial(lower func()) []*step {
	at, first, inUse := l.at, len(l.steps), l.inUse
	l.at = new(point)
	lower()
	steps := slices.Clone(l.steps[first:])
	l.at, l.steps, l.inUse = at, l.steps[:first], inUse
	return steps
}

// branch leaves the current point by one of two edges. What follows is unreachable.
func (l *lowerer) branch(condition *ir.Expr, yes, no edge) {
	s := l.emit(ir.Node{Action: ir.Branch, Expr: condition})
	s.next, s.other = yes, no
	yes.to.reached, no.to.reached = true, true
}

// jump leaves the current point for another. What follows is unreachable.
func (l *lowerer) jump(to *point) { l.at.same, l.at, to.reached = to, new(point), true }

// flowInto goes on at an empty point.
func (l *lowerer) flowInto(p *point) {
	l.jump(p)
	l.at = p
}

// sign emits the label of the current statement: from its last step if every
// way through it ends there, and otherwise from a step of its own.
func (l *lowerer) sign() {
	if l.frame.fn.Library {
		return
	}
	var last *step
	if len(l.steps) > 0 {
		last = l.steps[len(l.steps)-1]
	}
	if last == nil || last.next.to != l.at || last.site != l.site || last.phantom || last.Action == ir.Branch {
		last = l.emit(ir.Node{})
	}
	last.next.label = mark{l.site, lts.Statement}
}

// reachable lists the points with steps that start leads to, in the order of those steps.
func reachable(start *point) []*point { return search(start, false) }

// search is reachable, and can take a branch on a constant one way only.
func search(start *point, foldConstants bool) []*point {
	var found []*point
	seen := map[*point]bool{}
	visit := func(p *point) {
		if p == nil {
			return
		}
		if p = p.resolved(); p.step != nil && !seen[p] {
			seen[p], found = true, append(found, p)
		}
	}
	visit(start)
	for i := 0; i < len(found); i++ {
		s := found[i].step
		folds := foldConstants && s.Action == ir.Branch && s.Expr.Op == ir.Const
		if !folds || !s.Expr.Value.IsZero() {
			visit(s.next.to)
		}
		if !folds || s.Expr.Value.IsZero() {
			visit(s.other.to)
		}
	}
	slices.SortStableFunc(found, func(a, b *point) int { return a.step.order - b.step.order })
	return found
}

// number makes the reachable steps the program's nodes.
func (l *lowerer) number(start *point) {
	points := reachable(start)
	for i, p := range points {
		p.step.id = lts.Node(i + 1)
	}
	id := func(p *point) lts.Node {
		if p == nil || p.resolved().step == nil {
			return lts.Exit
		}
		return p.resolved().step.id
	}
	labels := l.labels(points)
	l.program.Nodes = slices.Grow(l.program.Nodes, len(points))
	l.byNode = make([]port, len(points)+1)
	for _, p := range points {
		s, n := p.step, p.step.Node
		if s.port != nil {
			l.byNode[s.id] = *s.port
		}
		n.Label, n.ElseLabel, n.Fault = labels[s.next.label], labels[s.other.label], labels[s.fault]
		n.Next, n.Else, n.Pos, n.Text = id(s.next.to), id(s.other.to), s.site.Pos, s.site.Text
		if n.Action == ir.Branch && s.next.label.kind != lts.Case && (n.Label == lts.Silent || n.ElseLabel == lts.Silent) {
			n.Text = "part of " + n.Text // so that no reason takes the text for this step's condition
		}
		l.program.AddNode(n)
	}
	l.program.Entry = id(start)
}

// labels numbers the marks of these points in the order of the source.
func (l *lowerer) labels(points []*point) map[mark]lts.Label {
	labels := map[mark]lts.Label{}
	for _, p := range points {
		labels[p.step.next.label], labels[p.step.other.label], labels[p.step.fault] = 0, 0, 0
	}
	delete(labels, mark{})
	for _, m := range slices.SortedFunc(maps.Keys(labels), compareMarks) {
		labels[m] = l.program.Graph.AddLabel(lts.LabelInfo{
			Site: m.site.Name, Kind: m.kind, Pos: m.site.Pos, Text: m.site.Text, Ignored: m.site.Ignores(m.kind),
		})
	}
	return labels
}

func compareMarks(a, b mark) int {
	return cmp.Or(
		comparePos(a.site.Pos, b.site.Pos),
		len(a.site.Name)-len(b.site.Name), cmp.Compare(a.site.Name, b.site.Name), cmp.Compare(a.kind, b.kind),
	)
}
