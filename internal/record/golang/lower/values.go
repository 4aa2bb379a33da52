package lower

import (
	"go/ast"
	"go/types"
	"math"
	"strconv"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
)

// class says what is kept of the values of a type.
type class uint8

const (
	opaque  class = iota // nothing
	generic              // nothing: a type parameter
	boolean
	integer
	text  // a number that equal strings share, and a length
	slice // 0 if nil and otherwise 1, and a length
	iface // 0 if nil and otherwise 1
	nilable
)

func classOf(t types.Type) class {
	if t == nil {
		return opaque
	}
	if _, ok := types.Unalias(t).(*types.TypeParam); ok {
		return generic
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		switch info := t.Info(); {
		case info&types.IsBoolean != 0:
			return boolean
		case info&types.IsInteger != 0:
			return integer
		case info&types.IsString != 0:
			return text
		}
	case *types.Slice:
		return slice
	case *types.Interface:
		return iface
	case *types.Pointer, *types.Map, *types.Chan, *types.Signature:
		return nilable
	}
	return opaque
}

func (c class) canBeNil() bool  { return c >= slice }
func (c class) hasLength() bool { return c == text || c == slice }

// arrayOf returns the array that t is or points to, if any.
func arrayOf(t types.Type) *types.Array {
	if t == nil {
		return nil
	}
	if p, ok := t.Underlying().(*types.Pointer); ok {
		t = p.Elem()
	}
	array, _ := t.Underlying().(*types.Array)
	return array
}

var truth = arith.Between(arith.Of(0), arith.Of(1))

func (l *lowerer) rangeOf(t types.Type) arith.Range {
	if classOf(t) == integer {
		basic := types.Default(t).Underlying().(*types.Basic)
		return arith.Bits(uint(8*l.Sizes.Sizeof(basic)), basic.Info()&types.IsUnsigned == 0)
	}
	if classOf(t) == text {
		return arith.Between(arith.Of(0), arith.Of(math.MaxInt32))
	}
	return truth
}

// lengths is the range of len for a type, which may be nil. What takes up
// memory is far shorter than the greatest 64-bit int, so len(s)+1 cannot wrap.
func (l *lowerer) lengths(t types.Type) arith.Range {
	most := l.rangeOf(types.Typ[types.Int]).Hi
	if beyondMemory := arith.Of(1 << 60); t != nil && most.Cmp(beyondMemory) > 0 {
		if s, ok := t.Underlying().(*types.Slice); classOf(t) == text || ok && hasSize(s.Elem()) {
			most = beyondMemory
		}
	}
	return arith.Between(arith.Of(0), most)
}

// hasSize reports whether a value of type t surely takes up memory.
func hasSize(t types.Type) bool {
	s, ok := t.Underlying().(*types.Struct)
	return isScalar(t) || ok && s.NumFields() > 0 && hasSize(s.Field(0).Type())
}

// anyLength is like length, but stands a fresh variable in for what is not known.
func (l *lowerer) anyLength(e ast.Expr) *ir.Expr {
	return l.orAny(l.length(e), l.lengths(l.Info.TypeOf(e)))
}

// variable returns the one that has this key. It is none of the function's own.
func (l *lowerer) variable(key, name string) ir.VarID {
	if _, ok := l.named[key]; !ok {
		l.named[key] = l.program.AddVar(ir.Var{Name: name, Hidden: true})
	}
	return l.named[key]
}

// temporary returns a variable that the current step has not used yet.
func (l *lowerer) temporary() ir.VarID {
	l.temps++
	return l.variable(strconv.Itoa(l.temps), "")
}

func anyIn(v ir.VarID, r arith.Range) ir.Node {
	return ir.Node{Action: ir.Read, Source: ir.Havoc, Var: v, Range: r}
}

func (l *lowerer) unknown(r arith.Range) *ir.Expr {
	v := l.temporary()
	l.emit(anyIn(v, r))
	return ir.Variable(v)
}

func (l *lowerer) orAny(e *ir.Expr, r arith.Range) *ir.Expr {
	if e == nil {
		return l.unknown(r)
	}
	return e
}

func (l *lowerer) set(v ir.VarID, e *ir.Expr) {
	l.emit(ir.Node{Action: ir.Assign, Var: v, Expr: e})
}
