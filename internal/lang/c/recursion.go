package c

import (
	"slices"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

// A call of a function that is under way is often dead, as when a state's
// handler is entered again only with a constant signal, or it goes a few levels
// deep, as when an event is passed to a state's parent. So such a call is left
// out until a pass finds that interval analysis does not rule it out.

// A call that leads to itself is refused at this depth, or once the program has this many steps.
const (
	maxRecursion      = 8
	maxRecursiveSteps = 50_000
)

// mayEnter decides on a call of a function that may be under way.
func (l *lowerer) mayEnter(f *frame, at lts.Pos) bool {
	repeats := false
	for outer := f.caller; outer != nil; outer = outer.caller {
		if outer.fn == f.fn {
			f.depth++
		}
		repeats = repeats || outer.callKey == f.callKey
	}
	switch {
	case f.depth > 0 && !f.reached:
		s := l.emit(ir.Node{})
		s.phantom, s.leftOut, l.recursive = true, f.callChain, true
		return false
	case repeats && (f.depth > maxRecursion || f.tooLate):
		l.refuse(at, "this call of "+f.fn.Name+" is recursive, and constants do not keep that to a few levels", "")
		l.endless = true
		return false
	}
	return true
}

// followRecursion lets the next pass enter the recursive calls that this one may reach.
func (l *lowerer) followRecursion(start *point) {
	if !l.recursive || l.endless {
		return
	}
	var calls []*step
	points, onTheWay := search(start, true), map[*frame]bool{}
	for _, p := range points {
		if p.step.leftOut != nil {
			calls = append(calls, p.step)
			for f := p.step.frame; f != nil; f = f.caller {
				onTheWay[f] = true
			}
		}
	}
	if len(calls) == 0 {
		return
	}
	ranges := newRanges()
	for _, p := range slices.Backward(points) {
		if p.step.Action == ir.Branch && onTheWay[p.step.frame] {
			ranges.follow(p.step.Expr)
		}
	}
	ranges.followSources(points)
	l.solve(ranges, start)
	for _, s := range calls {
		if ranges.before[s] != nil {
			s.leftOut.reached, s.leftOut.tooLate, l.again = true, len(points) > maxRecursiveSteps, true
		}
	}
}
