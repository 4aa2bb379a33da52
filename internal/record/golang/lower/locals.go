package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"math"
	"strconv"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/record/golang/flow"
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
	switch classOf(t) {
	case integer:
		basic := types.Default(t).Underlying().(*types.Basic)
		return arith.Bits(uint(8*l.pkg.Sizes.Sizeof(basic)), basic.Info()&types.IsUnsigned == 0)
	case text:
		return arith.Between(arith.Of(0), arith.Of(math.MaxInt32))
	default:
		return truth
	}
}

func (l *lowerer) lengths() arith.Range {
	return arith.Between(arith.Of(0), l.rangeOf(types.Typ[types.Int]).Hi)
}

// local is a variable that only the function's own statements can change.
type local struct {
	typ           types.Type
	class         class
	value, length ir.VarID
}

func (l *lowerer) findLocals(f *flow.Func) {
	info := l.pkg.Info
	var declared []*types.Var
	shared := map[types.Object]bool{}
	share := func(exprs ...ast.Expr) {
		for _, e := range exprs {
			if id, ok := ast.Unparen(e).(*ast.Ident); ok {
				shared[info.Uses[id]] = true
			}
		}
	}
	nestedUntil := token.NoPos
	for n := range ast.Preorder(f.Node) {
		nested := n.Pos() < nestedUntil
		switch n := n.(type) {
		case *ast.FuncLit:
			if n != f.Node && !nested {
				nestedUntil = n.End()
			}
		case *ast.Ident:
			if v, ok := info.Defs[n].(*types.Var); ok && !nested && !v.IsField() {
				declared = append(declared, v)
			}
		case *ast.UnaryExpr:
			if n.Op == token.AND {
				share(n.X)
			}
		case *ast.SelectorExpr:
			if takesAddress(info.Selections[n]) {
				share(n.X)
			}
		case *ast.AssignStmt:
			if nested {
				share(n.Lhs...)
			}
		case *ast.IncDecStmt:
			if nested {
				share(n.X)
			}
		case *ast.RangeStmt:
			if nested {
				share(n.Key, n.Value)
			}
		}
	}
	l.locals = map[*types.Var]*local{}
	for _, v := range declared {
		if class := classOf(v.Type()); class > generic && !shared[v] {
			l.locals[v] = &local{
				typ: v.Type(), class: class,
				value:  l.program.AddVar(ir.Var{Name: v.Name(), Hidden: class != integer && class != boolean}),
				length: l.program.AddVar(ir.Var{Name: "len(" + v.Name() + ")"}),
			}
		}
	}
}

// takesAddress reports whether x.m means (&x).m.
func takesAddress(s *types.Selection) bool {
	if s == nil || s.Kind() != types.MethodVal {
		return false
	}
	_, isPointer := s.Recv().Underlying().(*types.Pointer)
	recv := s.Obj().(*types.Func).Signature().Recv()
	if isPointer || recv == nil {
		return false
	}
	_, wantsPointer := recv.Type().Underlying().(*types.Pointer)
	return wantsPointer
}

// local returns the variable that e names, if it is followed.
func (l *lowerer) local(e ast.Expr) *local {
	id, _ := ast.Unparen(e).(*ast.Ident)
	v, _ := l.pkg.Info.ObjectOf(id).(*types.Var)
	return l.locals[v]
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

func (l *lowerer) unknown(r arith.Range) *ir.Expr {
	v := l.temporary()
	l.emit(ir.Node{Action: ir.Read, Source: ir.Havoc, Var: v, Range: r})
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
