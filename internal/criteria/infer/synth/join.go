package synth

import (
	"slices"

	"github.com/sempath/sempath/internal/ir"
)

// joiner finds an expression x op y + c for an output, where x and y are in the
// bank and c is any constant. As x decides what y must be, y is looked up. That
// reaches twice the size that enumeration does.
type joiner struct {
	*bank
	byShape map[uint64]*expression // the smallest of those that differ by a constant
}

func newJoiner(b *bank) joiner {
	j := joiner{b, map[uint64]*expression{}}
	for _, e := range slices.Concat(b.bySize...) {
		if key, defined := j.shape(e.values); defined && j.byShape[key] == nil {
			j.byShape[key] = e
		}
	}
	return j
}

func (j joiner) shape(values []int64) (key uint64, defined bool) {
	for i, v := range values {
		j.scratch[i] = apply(ir.Sub, v, values[0])
	}
	return hash(j.scratch, false), !slices.Contains(j.scratch, undefined)
}

// join returns the smallest such expression with the wanted values, or nil.
func (j joiner) join(want []int64) *expression {
	best, needed := j.shifted(want), make([]int64, len(want))
	// Most of the bank is of its largest size, and one operand of that size is enough.
	for _, x := range slices.Concat(j.bySize[:len(j.bySize)-1]...) {
		if best != nil && x.size+2 >= best.size || j.failure() != nil {
			break
		}
		for _, op := range []ir.Op{ir.Add, ir.Sub, ir.Mul} {
			if !operand(needed, op, x.values, want) {
				continue
			}
			if y := j.shifted(needed); y != nil && (best == nil || x.size+y.size+1 < best.size) {
				best = combined(op, x, y)
			}
		}
	}
	return best
}

// operand fills y so that x op y is what is wanted, if that can be.
func operand(y []int64, op ir.Op, x, want []int64) bool {
	for i := range y {
		//exhaustive:ignore the guess is checked below
		switch op {
		case ir.Add:
			y[i] = apply(ir.Sub, want[i], x[i])
		case ir.Sub:
			y[i] = apply(ir.Sub, x[i], want[i])
		default:
			y[i] = apply(ir.Div, want[i], x[i])
		}
		if apply(op, x[i], y[i]) != want[i] {
			return false
		}
	}
	return true
}

// shifted returns a constant, an expression of the bank, or their sum, with the values; or nil.
func (j joiner) shifted(values []int64) *expression {
	if exact := j.find(values, false); exact != nil {
		return exact
	}
	key, defined := j.shape(values)
	e := j.byShape[key]
	if !defined || e == nil {
		return nil
	}
	offset := apply(ir.Sub, values[0], e.values[0])
	switch {
	case !slices.EqualFunc(e.values, values, func(v, want int64) bool { return apply(ir.Add, v, offset) == want }):
		return nil
	case slices.Min(values) == slices.Max(values):
		return constant(values[0])
	case offset < 0:
		return combined(ir.Sub, e, constant(-offset))
	default:
		return combined(ir.Add, e, constant(offset))
	}
}

// combined returns x op y without its values, and x + (y + c) as x + y + c.
func combined(op ir.Op, x, y *expression) *expression {
	if op == ir.Add && (y.op == ir.Add || y.op == ir.Sub) {
		return combined(y.op, combined(op, x, y.x), y.y)
	}
	return &expression{op: op, size: x.size + y.size + 1, x: x, y: y}
}
