package c

import (
	"slices"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/c/syntax"
	"github.com/sempath/sempath/internal/text"
)

// Since each copy of a function has blocks of its own, whether a block is alive
// is known where a pointer is followed. That leaves a pointer from an earlier
// round of a loop, so those are marked as dangling when the next life begins.

// holder is a column that may point to a local and outlive it.
type holder struct {
	*block
	column int
}

func (l *lowerer) noteHolder(local *block, h holder) {
	outlives := h.Static || 0 < h.born && h.born < local.born
	if !local.Static && outlives && !slices.Contains(local.holders, h) {
		local.holders = append(local.holders, h)
		l.again = l.again || local.enteredIn == l.pass
	}
}

// scope lowers something during the lives of some locals.
func (l *lowerer) scope(locals []*syntax.Object, lower func()) {
	l.clock++
	var blocks []*block
	for _, o := range locals {
		if o.Addressed || l.mayHoldPointers(o) {
			b := l.block(o)
			b.born, blocks = l.clock, append(blocks, b)
		}
	}
	lower()
	for _, b := range blocks {
		b.born = 0
	}
}

func (l *lowerer) mayHoldPointers(o *syntax.Object) bool {
	return o.Type.Kind != syntax.Integer && o.Type.Kind != syntax.Float
}

// begin starts the lives of locals, so that none keeps a value or a pointer to it from an earlier round or call.
func (l *lowerer) begin(locals []*syntax.Object) {
	for _, o := range locals {
		if l.forget(o); !o.Addressed || l.frame.caller == nil && slices.Contains(l.entry.Body.Scope, o) {
			continue
		}
		b := l.block(o)
		b.enteredIn = l.pass
		for _, h := range b.holders {
			if h.isAlive() {
				l.markStale(h, b)
			}
		}
	}
}

func (l *lowerer) markStale(h holder, local *block) {
	c := l.storage(h.block).types[h.column]
	if c.cell.Kind != syntax.Pointer {
		return
	}
	first := len(l.steps)
	l.upTo(count(c.rows), c.rows, maxInArray, func(row value) {
		cell := piece{column: h.column, row: row}
		old := l.loadCell(h.block, cell)
		stale := choose(inRange(old, l.window(local)), count(l.freed.base), old)
		l.storeCell(h.block, cell, stale.pointing(pointsTo{targets: []target{{block: l.freed}}}))
	})
	for _, s := range l.steps[first:] {
		s.unseen = true
	}
}

// forget takes away the value of a local that may be read before it gets one.
func (l *lowerer) forget(o *syntax.Object) {
	if !o.Unsure || !o.Used {
		return
	}
	storage, s := l.storage(l.block(o)), l.emit(ir.Node{})
	s.phantom = true
	for i, c := range storage.columns {
		if c.len > 0 && !storage.types[i].padding {
			s.forgets = append(s.forgets, c)
		}
	}
}

// maxLength bounds a variable-length array, which always has the variables of its greatest length.
const maxLength = 1024

// capacity returns the type of a variable-length array at its greatest length.
func (l *lowerer) capacity(o *syntax.Object) *syntax.Type {
	if l.capacities[o] == nil {
		l.capacities[o] = syntax.ArrayOf(o.Type.Elem, 1)
	}
	return l.capacities[o]
}

// declareLength takes 0 for a length, as gcc does.
func (l *lowerer) declareLength(o *syntax.Object, e *syntax.Expr) {
	p := l.object(o.Length)
	l.lengths[l.block(o)] = p
	n := l.saved(l.value(e))
	l.undefinedUnless(exact(ir.Ge, n, zero), ir.BadLength)
	l.store(p, n)
	l.declarations = append(l.declarations, declaration{o, l.steps[len(l.steps)-1], n})
}

func (l *lowerer) lengthOf(b *block) value { return l.load(l.lengths[b]) }

// declaration is the step that gives a variable-length array its length.
type declaration struct {
	array  *syntax.Object
	step   *step
	length value
}

// fitArrays makes room for the greatest length that each array can have.
func (l *lowerer) fitArrays(start *point) {
	if len(l.declarations) == 0 {
		return
	}
	ranges := newRanges()
	for _, d := range l.declarations {
		ranges.follow(d.step.Expr)
	}
	ranges.followSources(reachable(start))
	l.solve(ranges, start)
	for _, d := range l.declarations {
		r, reached := ranges.at(d.step, d.length)
		most, small := number(r.Hi).small()
		switch {
		case !reached:
		case !r.Bounded || !small || most > maxLength:
			l.refuse(d.array.Pos, "the length of "+d.array.Name+" is not known to stay within "+text.Number(maxLength),
				"check it before the array is declared, or give the array a fixed length")
		case most > l.capacity(d.array).Len:
			l.capacities[d.array], l.again = syntax.ArrayOf(d.array.Type.Elem, most), true
		}
	}
}
