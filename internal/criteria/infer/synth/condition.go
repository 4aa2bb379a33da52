package synth

import (
	"cmp"

	"github.com/sempath/sempath/internal/ir"
)

// condition is the smallest one that holds on its samples. It is a comparison
// of x and y, or a conjunction or disjunction of p and q.
type condition struct {
	op       ir.Op
	size     int
	x, y     *expression
	p, q     *condition
	holds    set
	opposite *condition
}

func (c *condition) form() *ir.Expr {
	switch {
	case c.p != nil:
		return ir.Binary(c.op, c.p.form(), c.q.form())
	case c.x.literal:
		return ir.Binary(c.op.Mirrored(), c.y.form(), c.x.form())
	default:
		return ir.Binary(c.op, c.x.form(), c.y.form())
	}
}

// withOpposite completes c. A negation costs nothing, as it only turns operators round.
func withOpposite(c condition, all *set) *condition {
	not := c
	not.holds, not.opposite = all.minus(&c.holds), &c
	if c.p != nil {
		not.op, not.p, not.q = ir.Or, c.p.opposite, c.q.opposite
	} else {
		not.op = c.op.Negated()
	}
	c.opposite = &not
	return &c
}

// conditions enumerates the ways to part the samples, by size. It holds one of
// each pair of opposites.
type conditions struct {
	*meter
	bank   *bank
	all    set
	bySize [][]*condition
	known  map[set]bool
}

func newConditions(m *meter, b *bank, all set) *conditions {
	return &conditions{meter: m, bank: b, all: all, bySize: make([][]*condition, 1), known: map[set]bool{all: true}}
}

// grow adds the conditions of the next size, and reports whether the effort
// sufficed for all of them.
func (cs *conditions) grow() bool {
	size := len(cs.bySize)
	cs.bySize = append(cs.bySize, nil)
	for _, pair := range []func(left, right int) bool{cs.conjoin, cs.compare} {
		for left := 1; left <= size-1-left; left++ {
			if !pair(left, size-1-left) {
				return false
			}
		}
	}
	return true
}

func (cs *conditions) conjoin(left, right int) bool {
	for i, p := range cs.bySize[left] {
		partners := cs.bySize[right]
		if left == right {
			partners = partners[i+1:]
		}
		for _, q := range partners {
			for _, pair := range [...][2]*condition{{p, q}, {p, q.opposite}, {p.opposite, q}, {p.opposite, q.opposite}} {
				cs.keep(conjunction(pair[0], pair[1]))
			}
			if cs.spent() {
				return false
			}
		}
	}
	return true
}

func (cs *conditions) compare(left, right int) bool {
	for i, x := range cs.bank.bySize[left] {
		partners := cs.bank.bySize[right]
		if left == right {
			partners = partners[i+1:]
		}
		for _, y := range partners {
			if cs.spend(1); cs.spent() {
				return false
			}
			if x.literal && y.literal {
				continue
			}
			cs.spend(len(x.values))
			if ordered, defined := order(x.values, y.values); defined {
				cs.keep(condition{op: ir.Lt, size: left + right + 1, x: x, y: y, holds: ordered[0]})
				cs.keep(condition{op: ir.Gt, size: left + right + 1, x: x, y: y, holds: ordered[2]})
				cs.keep(condition{op: ir.Eq, size: left + right + 1, x: x, y: y, holds: ordered[1]})
			}
		}
	}
	return true
}

// order sorts the samples into those where x is less than, equal to and greater than y.
func order(x, y []int64) (ordered [3]set, defined bool) {
	for i, v := range x {
		if v == undefined || y[i] == undefined {
			return ordered, false
		}
		ordered[1+cmp.Compare(v, y[i])].add(i)
	}
	return ordered, true
}

func (cs *conditions) keep(c condition) {
	const work, bytes = 16, 400
	cs.spend(work)
	key := c.holds
	if !key.has(0) {
		key = cs.all.minus(&key)
	}
	if !cs.known[key] {
		cs.known[key] = true
		cs.hold(bytes)
		cs.bySize[c.size] = append(cs.bySize[c.size], withOpposite(c, &cs.all))
	}
}

func conjunction(p, q *condition) condition {
	return condition{op: ir.And, size: p.size + q.size + 1, p: p, q: q, holds: p.holds.and(&q.holds)}
}

// both returns p && q, whatever its size.
func (cs *conditions) both(p, q *condition) *condition {
	return withOpposite(conjunction(p, q), &cs.all)
}

// only returns a condition that holds on one sample and on no other of among.
func (cs *conditions) only(sample int, among set) (c *condition) {
	for v, values := range cs.bank.inputs {
		value := constant(values[sample])
		equal := condition{op: ir.Eq, size: 2 + value.size, x: &expression{op: ir.Load, leaf: int64(v)}, y: value}
		for i, other := range values {
			if other == values[sample] {
				equal.holds.add(i)
			}
		}
		if among.within(&equal.holds) {
			continue
		}
		among = among.and(&equal.holds)
		if next := withOpposite(equal, &cs.all); c == nil {
			c = next
		} else {
			c = cs.both(c, next)
		}
	}
	return c
}
