package synth

import (
	"math"
	"slices"
	"strconv"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
)

// undefined is the value of an expression that divides by zero or leaves 64
// bits. Such an expression can still serve the samples on which it does not.
const undefined = math.MinInt64

var arithmetic = []ir.Op{ir.Add, ir.Sub, ir.Mul, ir.Div, ir.Rem}

// expression is the smallest one that has its values.
type expression struct {
	op      ir.Op
	literal bool // a constant, perhaps negated
	size    int
	x, y    *expression
	leaf    int64   // the constant, or the variable
	values  []int64 // on each sample
}

func (e *expression) form() *ir.Expr {
	//exhaustive:ignore the bank makes no other op but binary ones
	switch e.op {
	case ir.Const:
		return ir.Small(e.leaf)
	case ir.Load:
		return ir.Variable(ir.VarID(e.leaf))
	case ir.Neg:
		return ir.Unary(ir.Neg, e.x.form())
	default:
		return ir.Binary(e.op, e.x.form(), e.y.form())
	}
}

func digits(v int64) int { return len(strconv.FormatInt(v, 10)) }

// constant returns v without its values. A minus sign counts as a symbol.
func constant(v int64) *expression {
	if v < 0 {
		return &expression{op: ir.Neg, literal: true, size: digits(v), x: constant(-v)}
	}
	return &expression{op: ir.Const, literal: true, size: digits(v), leaf: v}
}

// bank enumerates expressions by size, and keeps one of all that have the same
// values on the samples: any other could be replaced by it wherever it stands.
type bank struct {
	*meter
	inputs    [][]int64 // by variable, then by sample
	constants []int64
	bySize    [][]*expression
	byValues  map[uint64]*expression
	scratch   []int64
}

func newBank(m *meter, samples int, inputs [][]int64, constants []int64) *bank {
	return &bank{
		meter: m, inputs: inputs, constants: constants,
		bySize: make([][]*expression, 1), byValues: map[uint64]*expression{}, scratch: make([]int64, samples),
	}
}

// grow adds the expressions of the next size, and reports whether the effort
// sufficed for all of them.
func (b *bank) grow() bool {
	size := len(b.bySize)
	b.bySize = append(b.bySize, nil)
	for v := 0; size == 1 && v < len(b.inputs); v++ {
		copy(b.scratch, b.inputs[v])
		b.keep(expression{op: ir.Load, size: 1, leaf: int64(v)})
	}
	for _, c := range b.constants {
		if digits(c) == size {
			for i := range b.scratch {
				b.scratch[i] = c
			}
			b.keep(*constant(c))
		}
	}
	for _, x := range b.bySize[size-1] {
		for i, v := range x.values {
			b.scratch[i] = -v // which leaves undefined as it is
		}
		if b.keep(expression{op: ir.Neg, literal: x.literal, size: size, x: x}); b.spent() {
			return false
		}
	}
	for left := size - 2; left >= 1; left-- {
		if !b.combine(left, size-1-left) {
			return false
		}
	}
	return true
}

func (b *bank) combine(left, right int) bool {
	for i, x := range b.bySize[left] {
		for j, y := range b.bySize[right] {
			if b.spend(1); b.spent() {
				return false
			}
			if x.literal && y.literal {
				continue
			}
			mirrored := left < right || left == right && i > j
			for _, op := range arithmetic {
				if mirrored && (op == ir.Add || op == ir.Mul) {
					continue
				}
				for k, v := range x.values {
					b.scratch[k] = apply(op, v, y.values[k])
				}
				b.keep(expression{op: op, size: left + right + 1, x: x, y: y})
			}
		}
	}
	return true
}

// keep adds e, whose values are in b.scratch, unless they are known.
func (b *bank) keep(e expression) {
	const overhead = 16 // of a look-up, in operations on values
	b.spend(len(b.scratch) + overhead)
	// Two literals are never combined, so a literal cannot stand for what is not one.
	if b.find(b.scratch, e.literal) != nil {
		return
	}
	kept := e
	kept.values = slices.Clone(b.scratch)
	b.hold(8 * (len(b.scratch) + overhead))
	b.byValues[hash(kept.values, e.literal)] = &kept
	b.bySize[e.size] = append(b.bySize[e.size], &kept)
}

func (b *bank) find(values []int64, literal bool) *expression {
	if e := b.byValues[hash(values, literal)]; e != nil && e.literal == literal && slices.Equal(e.values, values) {
		return e
	}
	return nil
}

func hash(values []int64, literal bool) uint64 {
	h := uint64(1)
	if literal {
		h = 2
	}
	for _, v := range values {
		h = (h ^ uint64(v)) * 0x9E3779B97F4A7C15
		h ^= h >> 29
	}
	return h
}

func apply(op ir.Op, x, y int64) int64 {
	if x == undefined || y == undefined {
		return undefined
	}
	//exhaustive:ignore any other panics
	switch op {
	case ir.Sub:
		y = -y
		fallthrough
	case ir.Add:
		if sum := x + y; (sum > x) == (y > 0) {
			return sum
		}
	case ir.Mul:
		if product, fits := arith.Mul64(x, y); fits {
			return product
		}
	case ir.Div:
		if y != 0 {
			return x / y
		}
	case ir.Rem:
		if y != 0 {
			return x % y
		}
	default:
		panic("synth: no arithmetic for " + op.Symbol())
	}
	return undefined
}
