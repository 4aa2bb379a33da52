package synth

import (
	"slices"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/while"
)

// term is one way to fill a column: a print, a tail, or nothing.
type term struct {
	size   int
	right  set // the samples on which it does what they want
	prints *expression
	tail   []*while.Stmt
}

func (t *term) statements() []*while.Stmt {
	if t.prints == nil {
		return t.tail
	}
	return []*while.Stmt{{Kind: while.Print, Expr: t.prints.form()}}
}

// column is the i-th output of every sample, or the tail of every sample.
type column struct {
	want  []int64 // undefined where a sample has no such output; nil for the tails
	terms []*term // smallest first
	known map[set]*term
}

// outputColumn starts with a constant for each output, so that every sample has a term.
func outputColumn(samples []sample, position int) *column {
	c := &column{known: map[set]*term{}}
	var silent set
	for i, s := range samples {
		c.want = append(c.want, undefined)
		if position < len(s.outputs) {
			c.want[i] = s.outputs[position]
		} else {
			silent.add(i)
		}
	}
	c.add(term{right: silent})
	for _, v := range c.want {
		if v != undefined {
			e := constant(v)
			e.values = slices.Repeat([]int64{v}, len(samples))
			c.offer(e)
		}
	}
	return c
}

func tailColumn(samples []sample, tails [][]*while.Stmt) *column {
	c := &column{known: map[set]*term{}}
	right := make([]set, len(tails))
	for i, s := range samples {
		right[s.tail].add(i)
	}
	for i, tail := range tails {
		c.add(term{size: sizeOf(tail), right: right[i], tail: tail})
	}
	return c
}

func (c *column) offer(e *expression) {
	var right set
	for i, want := range c.want {
		if e.values[i] == want && want != undefined {
			right.add(i)
		}
	}
	c.add(term{size: 1 + e.size, right: right, prints: e})
}

func (c *column) add(t term) {
	if t.right.empty() {
		return
	}
	switch known := c.known[t.right]; {
	case known == nil:
		added := t
		c.known[t.right], c.terms = &added, append(c.terms, &added)
	case t.size < known.size:
		*known = t
	}
}

func (c *column) sort() {
	slices.SortStableFunc(c.terms, func(a, b *term) int { return a.size - b.size })
}

// sizeOf counts statements, operators, variables and digits.
func sizeOf(block []*while.Stmt) (size int) {
	for _, s := range block {
		size += 1 + sizeOf(s.Body) + sizeOf(s.Else)
		for e := range s.Expr.All() {
			if e.Op == ir.Const {
				size += len(e.Value.String())
			} else {
				size++
			}
		}
	}
	return size
}
