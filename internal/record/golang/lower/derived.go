package lower

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/sempath/sempath/internal/ir"
)

// This is value numbering. An expression that the IR cannot spell, such as
// p == q or strings.HasPrefix(s, "-"), has the same value for as long as its
// operands do. So it gets a path of its own, which they pick.

// derive returns the path of an operation on paths and constants, or nil.
func (l *lowerer) derive(operation string, t types.Type, commutes bool, operands ...ast.Expr) *path {
	p := &path{typ: t, derived: true}
	var keys []string
	for _, e := range operands {
		if tv := l.Info.Types[e]; tv.Value != nil {
			keys = append(keys, fmt.Sprint(l.typeNumber(tv.Type), " ", tv.Value.ExactString()))
			continue
		}
		if _, compares := ast.Unparen(e).(*ast.BinaryExpr); compares { // == and != share a path
			return nil
		}
		operand := l.path(e)
		if operand == nil || operand.cell != nil && operand.cell.shape.class <= generic { // no cell stands for a whole struct
			return nil
		}
		keys = append(keys, "$"+operand.key)
		p.pickedBy(operand)
	}
	if commutes {
		slices.Sort(keys)
	}
	p.key = "(" + operation + " " + strings.Join(keys, ",") + ")" // so it lies below no variable, whatever its package's path
	return p
}

// typeNumber tells types apart, as their names do not: each block may declare its own T.
func (l *lowerer) typeNumber(t types.Type) int {
	if i := slices.IndexFunc(l.numbered, func(known types.Type) bool { return types.Identical(known, t) }); i >= 0 {
		return i
	}
	l.numbered = append(l.numbered, t)
	return len(l.numbered) - 1
}

// comparison returns the path of a comparison, with != taken as ==, unless the IR can spell it.
func (l *lowerer) comparison(op token.Token, x, y ast.Expr) *path {
	class, equality := classOf(l.Info.TypeOf(x)), op == token.EQL || op == token.NEQ
	switch {
	case !operators[op].Compares(), l.Info.Types[x].IsNil(), l.Info.Types[y].IsNil():
		return nil
	case class == classOf(l.Info.TypeOf(y)) && (class == boolean || class == integer || class == text && equality):
		return nil
	case !isScalar(l.Info.TypeOf(x)) || !isScalar(l.Info.TypeOf(y)):
		return nil
	case equality:
		op = token.EQL
	}
	return l.derive(op.String(), types.Typ[types.Bool], equality, x, y)
}

func isScalar(t types.Type) bool {
	_, basic := t.Underlying().(*types.Basic)
	return basic || classOf(t) > generic
}

// equality returns the path of x == y for integers or strings. The IR can
// spell that, but the prover's intervals soon forget that it was false. If it is
// tested again, a flag remembers: this is predicate abstraction.
func (l *lowerer) equality(x, y ast.Expr) *path {
	if class := classOf(l.Info.TypeOf(x)); class != integer && class != text || class != classOf(l.Info.TypeOf(y)) {
		return nil
	}
	return l.derive("equal", types.Typ[types.Bool], true, x, y)
}

// remembered ties the comparison of x and y to its flag, if it has one.
func (l *lowerer) remembered(comparison *ir.Expr, x, y ast.Expr) *ir.Expr {
	p := l.equality(x, y)
	if p == nil || l.byKey[p.key] == nil || p.changedBy(l.volatile) {
		return comparison
	}
	flag, equal := ir.Variable(l.byKey[p.key].value), ir.Binary(ir.Eq, comparison.X, comparison.Y)
	both := ir.Binary(ir.And, equal, flag)
	l.assume(ir.Binary(ir.Or, both, ir.Unary(ir.Not, ir.Binary(ir.Or, flag, equal))))
	if comparison.Op == ir.Ne {
		return ir.Unary(ir.Not, both)
	}
	return both
}

// observers are the standard methods whose result depends on nothing but the receiver's own bits.
var observers = []string{
	"(reflect.Value).Kind", "(reflect.Value).IsValid", "(reflect.Value).CanAddr", "(reflect.Value).CanSet", "(reflect.Value).NumField",
	"(time.Time).IsZero", "(go/token.Pos).IsValid",
}

// result returns the path of a call that is a function of its operands alone.
func (l *lowerer) result(call *ast.CallExpr) *path {
	callee := typeutil.StaticCallee(l.Info, call)
	if callee == nil || callee.Signature().Results().Len() != 1 || classOf(l.Info.TypeOf(call)) > text {
		return nil
	}
	if method, ok := call.Fun.(*ast.SelectorExpr); ok && slices.Contains(observers, callee.FullName()) {
		if types.Identical(l.Info.TypeOf(method.X), callee.Signature().Recv().Type()) && len(call.Args) == 0 {
			return l.derive(callee.FullName(), l.Info.TypeOf(call), false, method.X)
		}
	} else if takesOnlyValues(callee) {
		return l.derive(callee.FullName(), l.Info.TypeOf(call), false, call.Args...)
	} else if l.Decl(callee) != nil {
		return l.pureCall(call, callee)
	}
	return nil
}
