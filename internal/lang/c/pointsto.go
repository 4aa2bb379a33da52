package c

import "slices"

// Points-to analysis: inclusion-based and flow-insensitive, but sensitive to
// fields and to the whole chain of calls. It has no walk of its own. Each value
// of the lowering carries its set, each store adds to that of its cells, and the
// lowering is repeated until no set grows after it was read.

// Beyond these, the targets in one array, or in one block, become one.
const (
	maxInArray = 8
	maxInBlock = 24
)

// pointsTo holds every value that a pointer can have. An integer has targets
// if it is an address, or some bytes of one. A set never changes.
type pointsTo struct {
	targets []target
	others  others
}

// others are the values that lead to no object of the program.
type others uint8

const (
	null    others = 1 << iota
	invalid        // a pointer with no value, or made of bytes that are no address
	numeric        // any integer or input, which is an address outside the program if it is followed at all
	foreign        // a constant address outside the program
	cast           // no value: it marks an integer that was converted from a pointer, and is not just some of its bytes
)

// target is a set of addresses in a block: those that lie at, or a multiple of
// step from it, in an array that arithmetic must not leave. Offsets are in bytes.
type target struct {
	*block
	array
	at, step int
	thing    int // the size of what had its address taken; 0 if that is the rest of the array
}

// array is a member of a block that is an array. The zero array is the whole block.
type array struct {
	origin, size int
	rows         [2]dimension // in which it repeats, outermost first
}

type dimension struct{ stride, count int }

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}

func (t target) room() int {
	if t.size == 0 {
		return t.typ.Size
	}
	return t.size
}

// end is the offset past the last array.
func (t target) end() int {
	end := t.origin + t.room()
	for _, row := range t.rows {
		end += row.stride * max(row.count-1, 0)
	}
	return end
}

func (t target) isExact() bool { return t.step == 0 && t.rows[0].count == 0 }

func (t target) address() int { return t.base + t.origin + t.at }

// shifted moves t by some bytes, and then by any multiple of a step.
func (t target) shifted(by, step int) target {
	if t.fn != nil { // a call compares the whole address
		return t
	}
	if t.at, t.step = t.at+by, gcd(t.step, step); t.step != 0 {
		t.at = (t.at%t.step + t.step) % t.step
	}
	return t
}

// narrowed confines t to the array of this size that starts where it points, if that can be said.
func (t target) narrowed(size int) target {
	t.thing = 0
	left, rows := t.room()-t.at, t.rows
	if t.at < 0 || left <= 0 {
		return t
	}
	if t.step != 0 {
		count, free := (left+t.step-1)/t.step, slices.Index(rows[:], dimension{})
		if t.step < size || (count-1)*t.step+size > left || free < 0 {
			return t
		}
		rows[free] = dimension{t.step, count}
	}
	return target{block: t.block, array: array{t.origin + t.at, min(size, left), rows}}
}

// widened lets t move in the whole block.
func (t target) widened() target {
	whole := target{block: t.block, at: t.at, step: t.step, thing: t.thing}
	return whole.shifted(t.origin, gcd(t.rows[0].stride, t.rows[1].stride))
}

// union holds two targets in one array.
func (t target) union(u target) target {
	if t.thing != 0 && (u.thing == 0 || u.thing > t.thing) {
		t.thing = u.thing
	}
	return t.shifted(0, gcd(u.step, u.at-t.at))
}

func (t target) covers(u target) bool {
	if t.size == 0 && t.step != 0 {
		u = u.widened()
	}
	return t.block == u.block && t.array == u.array && t.union(u) == t
}

func (p pointsTo) with(o others) pointsTo { return pointsTo{p.targets, p.others | o} }

func (p pointsTo) has(o others) bool { return p.others&o != 0 }

// join returns the union, and whether that is more than p.
func (p pointsTo) join(q pointsTo) (pointsTo, bool) {
	grown := q.others&^p.others != 0
	for _, t := range q.targets {
		if !slices.ContainsFunc(p.targets, func(old target) bool { return old.covers(t) }) {
			p.targets, grown = added(p.targets, t), true
		}
	}
	return p.with(q.others), grown
}

func (p pointsTo) or(q pointsTo) pointsTo {
	p, _ = p.join(q)
	return p
}

// added widens as it must, so that the analysis ends.
func added(targets []target, t target) []target {
	inArray, inBlock, mergedArray, mergedBlock := 0, 0, t, t.widened()
	for _, old := range targets {
		if old.block == t.block {
			inBlock, mergedBlock = inBlock+1, mergedBlock.union(old.widened())
			if old.array == t.array {
				inArray, mergedArray = inArray+1, mergedArray.union(old)
			}
		}
	}
	switch {
	case inArray >= maxInArray && (t.size != 0 || t.isArray()):
		t = mergedArray
	case inBlock >= maxInBlock:
		if t = mergedBlock; t.step == 0 {
			t = t.shifted(0, max(t.room(), 1))
		}
	}
	return append(slices.DeleteFunc(slices.Clone(targets), t.covers), t)
}

// mapped applies a function to each target.
func (p pointsTo) mapped(f func(target) target) pointsTo {
	q := pointsTo{others: p.others}
	for _, t := range p.targets {
		q = q.or(pointsTo{targets: []target{f(t)}})
	}
	return q
}

// blocks lists the blocks of the targets, each once.
func (p pointsTo) blocks() (blocks []*block) {
	for _, t := range p.targets {
		if !slices.Contains(blocks, t.block) {
			blocks = append(blocks, t.block)
		}
	}
	return blocks
}

// contents is what the cells of one column may point to.
type contents struct {
	everywhere pointsTo // stored by a variable index
	rows       map[int]pointsTo
	anywhere   pointsTo
}

// anyRow stands for a row that is not constant.
const anyRow = -1

func (c *contents) get(row int) pointsTo {
	if row == anyRow {
		return c.anywhere
	}
	return c.everywhere.or(c.rows[row])
}

func (c *contents) add(row int, p pointsTo) (grown bool) {
	if p.others == 0 && len(p.targets) == 0 {
		return false
	}
	if c.anywhere = c.anywhere.or(p); row == anyRow {
		c.everywhere, grown = c.everywhere.join(p)
		return grown
	}
	if c.rows == nil {
		c.rows = map[int]pointsTo{}
	}
	c.rows[row], grown = c.rows[row].join(p)
	return grown
}
