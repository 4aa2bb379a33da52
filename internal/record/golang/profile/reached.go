package profile

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/sempath/sempath/internal/record"
	"github.com/sempath/sempath/internal/record/golang/flow"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// evidence works out, from the recorded words, which statements of a function were reached.
//
// A label shows only that its branch was entered: what follows may panic, or block
// until the process ends. So a statement further on needs a later event: the next
// label in a word, the end of the call, or a decision that has no other way to it.
type evidence struct {
	fn      *flow.Func
	file    *token.File
	labels  map[*flow.Label]recorded
	words   *kwords.Set
	reached map[ast.Node]bool // the statements, and the bodies and clauses that a label opens
}

// recorded is a label as the recording has it.
type recorded struct {
	record.Label
	id       lts.Label
	restarts bool // it may end a call of a handler
	overlaps bool // the next label of its words may come from another call, at any time
}

func (e *evidence) ran(labels ...lts.Label) bool { return e.words.Has(labels) }

func (e *evidence) gather() {
	entry, first := way(e.fn.Entry)
	into := map[*flow.Point][][]*flow.Point{} // the ways to each decision that were entered
	decided := map[*flow.Point]bool{}
	for _, d := range e.fn.Decisions {
		for _, l := range d.Labels {
			if e.ran(e.labels[l].id) {
				decided[d] = true
				points, stop := way(l.Next)
				into[stop] = append(into[stop], points)
				e.enter(l)
				e.mark(e.surelyPassed(l))
			}
		}
	}
	if len(decided) > 0 {
		e.reached[e.fn.Body] = true
		e.mark(entry)
	}
	for d := range decided {
		if e.reached[d.Stmt] = true; d != first && len(into[d]) > 0 {
			e.mark(slices.DeleteFunc(slices.Clone(into[d][0]), func(p *flow.Point) bool {
				return slices.ContainsFunc(into[d], func(other []*flow.Point) bool { return !slices.Contains(other, p) })
			}))
		}
	}
}

// way lists the points from p up to and with the next that has no single successor.
// That stop is nil in a loop with no decision.
func way(p *flow.Point) (points []*flow.Point, stop *flow.Point) {
	for seen := map[*flow.Point]bool{}; !seen[p]; p = p.Next {
		if seen[p], points = true, append(points, p); p.Next == nil {
			return points, p
		}
	}
	return points, nil
}

func (e *evidence) mark(points []*flow.Point) {
	for _, p := range points {
		if p.Stmt != nil {
			e.reached[p.Stmt] = true
		}
	}
}

// enter marks the body or clause that a label opens, which may be empty.
func (e *evidence) enter(l *flow.Label) {
	var opened ast.Node = l.Clause
	switch s := l.Decision.Stmt.(type) {
	case *ast.IfStmt:
		if opened = s.Else; l.Kind == lts.True {
			opened = s.Body
		}
	case *ast.ForStmt:
		if l.Kind == lts.True {
			opened = s.Body
		}
	case *ast.RangeStmt:
		if l.Kind == lts.True {
			opened = s.Body
		}
	}
	e.reached[opened] = true
}

// surelyPassed returns as much of the way after a label that ran as is known to have been reached.
func (e *evidence) surelyPassed(label *flow.Label) []*flow.Point {
	l := e.labels[label]
	points, stop := way(label.Next)
	entry, _ := way(e.fn.Entry)
	comm, _ := label.Clause.(*ast.CommClause)
	opensWithComm := comm != nil && comm.Comm != nil // which is over when the label is emitted
	arrived := l.Final || e.ran(l.id, lts.Epsilon)
	if stop != nil && stop.Kind == flow.Decide && !l.overlaps {
		arrived = arrived || slices.ContainsFunc(stop.Labels, func(next *flow.Label) bool { return e.ran(l.id, e.labels[next].id) })
	}
	// The flow here was built without types, so it runs on past a call that never
	// returns, such as log.Fatal. The recorded one does not: its lines stop there.
	// In a handler, such a call leads to the first decision of the next call.
	if l.Next == record.End || l.Next == record.Nowhere || l.restarts {
		points = points[:e.lastListed(l, points, entry)+1]
	}
	if arrived {
		return points
	}
	for i, p := range points {
		if p.Kind != flow.Pass && (i > 0 || !opensWithComm) {
			return points[:i+1]
		}
	}
	return points
}

// lastListed returns the index of the first call on a way that may be where it really ends, or else the last index.
func (e *evidence) lastListed(l recorded, points, entry []*flow.Point) int {
	line := func(p token.Pos) int { return e.file.PositionFor(p, false).Line }
	last := -1 // the last point that is surely on the recorded way
	taken := map[int]bool{}
	for i, p := range slices.Concat(entry, points) {
		if p.Stmt == nil || p.Kind == flow.Decide || p.Kind == flow.RangeFrom {
			continue
		}
		if start := line(p.Stmt.Pos()); !taken[start] && slices.Contains(l.Lines, start) {
			last = i - len(entry)
		}
		for n := line(p.Stmt.Pos()); n <= line(p.Stmt.End()); n++ {
			taken[n] = true
		}
	}
	for i := max(last, 0); i < len(points); i++ {
		if s, ok := points[i].Stmt.(*ast.ExprStmt); ok {
			if _, isCall := ast.Unparen(s.X).(*ast.CallExpr); isCall {
				return i
			}
		}
	}
	return len(points) - 1
}

// entered reports whether control came to the start of a block.
func (e *evidence) entered(b block) bool {
	if b.first != nil {
		return e.started(b.first)
	}
	clause, _ := b.within.(ast.Stmt)
	return e.reached[b.within] || slices.ContainsFunc(e.fn.Bypasses[clause], func(s *ast.BranchStmt) bool { return e.reached[s] })
}

// started looks into a statement that has no point of its own at its start.
func (e *evidence) started(stmt ast.Stmt) bool {
	var inner ast.Stmt
	switch s := stmt.(type) {
	case *ast.LabeledStmt:
		inner = s.Stmt
	case *ast.BlockStmt:
		if len(s.List) > 0 {
			inner = s.List[0]
		}
	case *ast.IfStmt:
		inner = s.Init
	case *ast.SwitchStmt:
		inner = s.Init
	case *ast.TypeSwitchStmt:
		inner = s.Init
	case *ast.ForStmt:
		if inner = s.Init; inner == nil && s.Cond == nil {
			inner = s.Body
		}
	}
	return e.reached[stmt] || inner != nil && e.started(inner)
}
