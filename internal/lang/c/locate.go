package c

import (
	"slices"

	"github.com/sempath/sempath/internal/ir"
)

// position is an offset in bits: start, plus each index times its stride.
type position struct {
	start   int
	indices []index
}

// index is a value from 0 to below count.
type index struct {
	value
	dimension
}

func (p position) plus(q position) position {
	return position{p.start + q.start, append(slices.Clip(p.indices), q.indices...)}
}

func (p position) after(bits int) position { return position{p.start + bits, p.indices} }

// indexed adds an index that is known to be in range if it has a value at all.
func (p position) indexed(i value, d dimension) position {
	if n, ok := i.small(); ok {
		return p.after(n * d.stride)
	}
	i.span = narrowed(i.span, below(d.count))
	return p.plus(position{indices: []index{{i, d}}})
}

// last returns the greatest offset.
func (p position) last() int {
	last := p.start
	for _, i := range p.indices {
		last += (i.count - 1) * i.stride
	}
	return last
}

// in returns the offset in a unit that divides every stride.
func (p position) in(unit int) value {
	sum := zero
	for _, i := range p.indices {
		sum = exact(ir.Add, sum, exact(ir.Mul, i.value, count(i.stride/unit)))
	}
	return plus(sum, p.start/unit)
}

// piece is some bits of an access that lie in one cell, or in one of several ways.
type piece struct {
	bits   int
	column int
	row    value
	shift  int // of the bits within the cell
	ways   []way
}

// way is taken if its guard is the first to hold, or if it is the last.
type way struct {
	guard  value
	pieces []piece
}

// outside is the column of bits past the end of a block, which no defined access has.
const outside = -1

// locate finds the cells that hold some bits of an object, from the least significant up.
func locate(s *layout, at position, bits int) []piece { return locator{s, 0, zero}.locate(at, bits) }

// locator is a part of an object.
type locator struct {
	*layout
	column int
	row    value
}

func (s locator) locate(at position, bits int) []piece {
	switch {
	case at.start >= s.bits:
		return []piece{{bits: bits, column: outside}}
	case s.elem != nil:
		return s.inArray(at, bits)
	}
	m := member{layout: s.layout}
	if s.cell == nil {
		m = s.members[s.memberAt(at.start)]
	}
	switch fits := at.last()+bits <= m.end(); {
	case fits && s.cell == nil:
		return locator{m.layout, s.column + m.column, s.row}.locate(at.after(-m.offset), bits)
	case len(at.indices) > 0:
		return s.byCases(at, bits)
	case fits:
		return []piece{{bits: bits, column: s.column, row: s.row, shift: at.start}}
	}
	return s.split(at, bits, m.end()-at.start)
}

func (s locator) split(at position, bits, first int) []piece {
	return append(s.locate(at, first), s.locate(at.after(first), bits-first)...)
}

func (s locator) inArray(at position, bits int) []piece {
	size := s.elem.bits
	element, within, grain := position{start: at.start}, position{start: at.start % size}, size
	for _, i := range at.indices {
		if i.stride%size == 0 {
			element.indices = append(element.indices, i)
		} else {
			within.indices, grain = append(within.indices, i), gcd(grain, i.stride)
		}
	}
	row := element.in(size)
	if within.last()+bits > size {
		if room := grain - within.start%grain; bits > room {
			return s.split(at, bits, room)
		}
		// The other indices reach from one element into the next, as that of a byte does.
		grains, each := within.in(grain), count(size/grain)
		row = exact(ir.Add, row, exact(ir.Div, grains, each))
		within = position{start: within.start % grain}.indexed(exact(ir.Rem, grains, each), dimension{grain, size / grain})
	}
	return locator{s.elem, s.column, exact(ir.Add, exact(ir.Mul, s.row, count(s.len)), row)}.locate(within, bits)
}

// byCases parts the values of the index with the longest stride into runs that stay in one member.
func (s locator) byCases(at position, bits int) []piece {
	longest := 0
	for n, i := range at.indices {
		if i.stride > at.indices[longest].stride {
			longest = n
		}
	}
	i, rest := at.indices[longest], position{at.start, slices.Delete(slices.Clone(at.indices), longest, longest+1)}
	var ways []way
	for first, run := 0, 0; first < i.count && rest.start+first*i.stride < s.bits; first += run {
		here := rest.after(first * i.stride)
		if run = 1; s.cell == nil {
			spare := s.members[s.memberAt(here.start)].end() - here.last() - bits
			run = min(max(spare/i.stride+1, 1), i.count-first)
		}
		if run > 1 {
			here = here.indexed(plus(i.value, -first), dimension{i.stride, run})
		}
		ways = append(ways, way{exact(ir.Lt, i.value, count(first+run)), s.locate(here, bits)})
	}
	return []piece{{bits: bits, ways: ways}}
}

// maxUnrolled is the most cells of an array that get a step each when all are visited.
const maxUnrolled = 1024

// eachCell visits in order what lies between two bits of a layout, with its
// position from the first. It passes a cell's layout, cut down if the cell is.
func (l *lowerer) eachCell(s *layout, from, to, unrolled int, visit func(at position, cell *layout)) {
	var walk func(s *layout, at position)
	walk = func(s *layout, at position) {
		lo, hi := max(-at.start, 0), min(to-from-at.start, s.bits)
		switch {
		case lo >= hi:
		case s.cell != nil:
			if hi-lo < s.bits {
				s = s.cut(hi - lo)
			}
			inUse := l.inUse
			visit(at.after(lo), s)
			l.inUse = inUse
		case s.elem != nil:
			size := s.elem.bits
			for i := lo / size; i*size < hi; i++ {
				whole := hi/size - i
				if i*size < lo || whole < 2 || whole*s.elem.cells <= unrolled {
					walk(s.elem, at.after(i*size))
					continue
				}
				l.repeat(count(whole), func(n value) { walk(s.elem, at.after(i*size).indexed(n, dimension{size, whole})) })
				i += whole - 1
			}
		default:
			for _, m := range s.members[s.memberAt(lo):min(s.memberAt(hi-1)+1, len(s.members))] {
				walk(m.layout, at.after(m.offset))
			}
		}
	}
	walk(s, position{start: -from})
}
