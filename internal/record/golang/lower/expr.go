package lower

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
)

// Each method here returns nil for an expression of which nothing is known.
// No place that is read can change within a step, so the order of evaluation does not matter.

var operators = map[token.Token]ir.Op{
	token.ADD: ir.Add, token.SUB: ir.Sub, token.MUL: ir.Mul, token.QUO: ir.Div, token.REM: ir.Rem,
	token.AND: ir.BitAnd, token.OR: ir.BitOr, token.XOR: ir.BitXor, token.SHL: ir.Shl, token.SHR: ir.Shr,
	token.EQL: ir.Eq, token.NEQ: ir.Ne, token.LSS: ir.Lt, token.LEQ: ir.Le, token.GTR: ir.Gt, token.GEQ: ir.Ge,
	token.LAND: ir.And, token.LOR: ir.Or,
}

// operand is like value, but stands a fresh variable in for what is not known.
func (l *lowerer) operand(e ast.Expr) *ir.Expr { return l.known(l.value(e), e) }

func (l *lowerer) known(value *ir.Expr, e ast.Expr) *ir.Expr {
	return l.orAny(value, l.rangeOf(l.Info.TypeOf(e)))
}

// value lowers a bool, an integer or a string.
func (l *lowerer) value(e ast.Expr) *ir.Expr {
	tv := l.Info.Types[e]
	class := classOf(tv.Type)
	switch {
	case class != boolean && class != integer && class != text:
		return nil
	case tv.Value != nil:
		return l.literal(tv.Value, class)
	}
	switch e := e.(type) {
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
		if v := l.place(e); v != nil {
			return ir.Variable(v.value)
		}
	case *ast.ParenExpr:
		return l.value(e.X)
	case *ast.UnaryExpr:
		return l.unary(e, tv.Type)
	case *ast.BinaryExpr:
		if v := l.place(e); v != nil && e.Op == token.NEQ {
			return ir.Unary(ir.Not, ir.Variable(v.value))
		} else if v != nil {
			return ir.Variable(v.value)
		}
		return l.binary(e, tv.Type)
	case *ast.CallExpr:
		if v := l.place(e); v != nil {
			return ir.Variable(v.value)
		}
		if bounded := l.bounded(e, 0, false); bounded != nil {
			return bounded
		}
		if class == integer && l.calls(e, "cap", "copy", "min", "max") {
			return l.builtin(e)
		}
		if l.calls(e, "len") {
			return l.anyLength(e.Args[0])
		}
		if l.Info.Types[e.Fun].IsType() && classOf(l.Info.TypeOf(e.Args[0])) == class {
			return l.convert(e.Args[0], tv.Type)
		}
	}
	return nil
}

// builtin lowers cap, copy, min or max of integers.
func (l *lowerer) builtin(call *ast.CallExpr) *ir.Expr {
	pick := func(op ir.Op, x, y *ir.Expr) *ir.Expr {
		return &ir.Expr{Op: ir.Cond, X: ir.Binary(op, x, y), Y: x, Z: y}
	}
	length := func(i int) *ir.Expr { return l.anyLength(call.Args[i]) }
	switch {
	case l.calls(call, "cap"):
		return pick(ir.Ge, l.unknown(l.lengths(nil)), l.hold(length(0)))
	case len(call.Args) != 2: // also copy(f())
		return nil
	case l.calls(call, "copy"):
		return pick(ir.Le, l.hold(length(0)), l.hold(length(1)))
	case l.calls(call, "min"):
		return pick(ir.Le, l.hold(l.operand(call.Args[0])), l.hold(l.operand(call.Args[1])))
	}
	return pick(ir.Ge, l.hold(l.operand(call.Args[0])), l.hold(l.operand(call.Args[1])))
}

func (l *lowerer) isEmptyString(e ast.Expr) bool {
	c := l.Info.Types[e].Value
	return c != nil && c.Kind() == constant.String && constant.StringVal(c) == ""
}

func (l *lowerer) literal(c constant.Value, class class) *ir.Expr {
	switch {
	case class == boolean && c.Kind() == constant.Bool:
		return ir.Number(arith.OfBool(constant.BoolVal(c)))
	case class == text && c.Kind() == constant.String:
		s := constant.StringVal(c)
		if _, ok := l.strings[s]; !ok {
			l.strings[s] = int64(len(l.strings))
		}
		return ir.Small(l.strings[s])
	case class == integer:
		if n, ok := arith.Parse(constant.ToInt(c).ExactString()); ok {
			return ir.Number(n)
		}
	}
	return nil
}

func (l *lowerer) wrap(e *ir.Expr, t types.Type) *ir.Expr {
	r := l.rangeOf(t)
	return &ir.Expr{Op: ir.Wrap, X: e, Range: &r}
}

func (l *lowerer) convert(e ast.Expr, to types.Type) *ir.Expr {
	x := l.value(e)
	if classOf(to) != integer {
		return x
	}
	from, into := l.rangeOf(l.Info.TypeOf(e)), l.rangeOf(to)
	if into.Contains(from.Lo) && into.Contains(from.Hi) {
		return l.known(x, e)
	}
	if x == nil {
		return nil
	}
	return l.wrap(x, to)
}

func (l *lowerer) unary(e *ast.UnaryExpr, t types.Type) *ir.Expr {
	x := l.value(e.X)
	switch {
	case x == nil:
		return nil
	case e.Op == token.NOT:
		return ir.Unary(ir.Not, x)
	case e.Op == token.SUB:
		return l.wrap(ir.Unary(ir.Neg, x), t)
	case e.Op == token.XOR:
		return l.wrap(complement(x), t)
	case e.Op == token.ADD:
		return x
	}
	return nil
}

func complement(x *ir.Expr) *ir.Expr { return ir.Binary(ir.Sub, ir.Small(-1), x) }

func (l *lowerer) binary(e *ast.BinaryExpr, t types.Type) *ir.Expr {
	op := operators[e.Op]
	if op.Compares() {
		return l.compare(op, e.X, e.Y)
	}
	x, y := l.value(e.X), l.value(e.Y)
	switch {
	case x == nil && y == nil, classOf(t) == text:
		return nil
	case op == ir.And || op == ir.Or:
		return ir.Binary(op, l.known(x, e.X), l.known(y, e.Y))
	}
	return l.arithmetic(e.Op, l.known(x, e.X), y, t)
}

// arithmetic lowers x op y in the integer type t. y may be nil.
func (l *lowerer) arithmetic(tok token.Token, x, y *ir.Expr, t types.Type) *ir.Expr {
	op := operators[tok]
	isConstant := y != nil && y.Op == ir.Const
	switch {
	case op == ir.Div || op == ir.Rem:
		if !isConstant || y.Value.IsZero() {
			return nil
		}
	case op == ir.Shl || op == ir.Shr:
		if !isConstant || y.Value.Sign() < 0 || y.Value.Cmp(arith.Of(ir.MaxShift)) > 0 {
			return nil
		}
	case y == nil && tok != token.AND:
		return nil
	case y == nil:
		y = l.unknown(l.rangeOf(t))
	case tok == token.AND_NOT:
		op, y = ir.BitAnd, complement(y)
	}
	result := ir.Binary(op, x, y)
	if op == ir.Add || op == ir.Sub || op == ir.Mul || op == ir.Shl || op == ir.Div && y.Value.Sign() < 0 {
		return l.wrap(result, t)
	}
	return result
}

func (l *lowerer) compare(op ir.Op, a, b ast.Expr) *ir.Expr {
	info := l.Info
	if info.Types[a].IsNil() || l.isEmptyString(a) && (op == ir.Eq || op == ir.Ne) {
		a, b = b, a
	}
	if info.Types[b].IsNil() {
		if v := l.place(a); v != nil && v.class == slice && l.asked[v.key] { // a nil slice is empty
			l.assume(ir.Binary(ir.Or, ir.Binary(ir.Ne, ir.Variable(v.value), ir.Small(0)), ir.Binary(ir.Eq, ir.Variable(v.length), ir.Small(0))))
		}
		if v, held := l.place(a), l.placeOf(l.entriesOf(a)); v != nil && held != nil { // and so is a nil map
			l.assume(ir.Binary(ir.Or, ir.Binary(ir.Ne, ir.Variable(v.value), ir.Small(0)), ir.Binary(ir.Eq, ir.Variable(held.length), ir.Small(0))))
		}
		if x := l.nilness(a); x != nil {
			return ir.Binary(op, x, ir.Small(0))
		}
		return nil
	}
	class := classOf(info.TypeOf(a))
	if class != classOf(info.TypeOf(b)) || class == text && op != ir.Eq && op != ir.Ne {
		return nil
	}
	// The prover does not relate a string's identity to its length, so choose the one that its other tests use.
	if v := l.place(a); v != nil && l.isEmptyString(b) && !l.spelled[v.key] {
		return ir.Binary(op, ir.Variable(v.length), ir.Small(0))
	}
	x, y := l.value(a), l.value(b)
	if x == nil && y == nil {
		return nil
	}
	// What is not known may equal a constant or not, which tells nothing.
	if (op == ir.Eq || op == ir.Ne) && (x == nil && info.Types[b].Value != nil || y == nil && info.Types[a].Value != nil) {
		return nil
	}
	if (op == ir.Eq || op == ir.Ne) && x != nil && y != nil {
		return l.remembered(ir.Binary(op, x, y), a, b)
	}
	return ir.Binary(op, l.known(x, a), l.known(y, b))
}

// nilness gives 0 for nil and 1 for anything else.
func (l *lowerer) nilness(e ast.Expr) *ir.Expr {
	if v := l.place(e); v != nil && v.class.canBeNil() {
		return ir.Variable(v.value)
	}
	if l.isMade(e) {
		return ir.Small(1)
	}
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && l.calls(call, byteWriters...) {
		return ir.Small(0)
	}
	return nil
}

// length lowers len(e). That of a channel can change at any time.
func (l *lowerer) length(e ast.Expr) *ir.Expr {
	if held := l.placeOf(l.entriesOf(e)); held != nil {
		return ir.Variable(held.length)
	}
	tv := l.Info.Types[e]
	switch {
	case tv.IsNil():
		return ir.Small(0)
	case arrayOf(tv.Type) != nil:
		return ir.Small(arrayOf(tv.Type).Len())
	case !classOf(tv.Type).hasLength():
		return nil
	case tv.Value != nil && tv.Value.Kind() == constant.String:
		return ir.Small(len(constant.StringVal(tv.Value)))
	}
	if v := l.place(e); v != nil {
		return ir.Variable(v.length)
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.CompositeLit:
		if !slices.ContainsFunc(e.Elts, func(e ast.Expr) bool { _, keyed := e.(*ast.KeyValueExpr); return keyed }) {
			return ir.Small(len(e.Elts))
		}
	case *ast.SliceExpr:
		return l.sliceLength(e)
	case *ast.CallExpr:
		if l.calls(e, "make") {
			return l.value(e.Args[1])
		}
		if l.calls(e, "append") && e.Ellipsis.IsValid() {
			return l.totalLength(e.Args[0], e.Args[1])
		}
		if l.calls(e, "append") {
			return ir.Binary(ir.Add, l.anyLength(e.Args[0]), ir.Small(len(e.Args)-1))
		}
		if l.Info.Types[e.Fun].IsType() && isBytes(tv.Type) && isBytes(l.Info.TypeOf(e.Args[0])) {
			return l.length(e.Args[0])
		}
	case *ast.BinaryExpr:
		return l.totalLength(e.X, e.Y)
	}
	return nil
}

func (l *lowerer) totalLength(x, y ast.Expr) *ir.Expr {
	return ir.Binary(ir.Add, l.anyLength(x), l.anyLength(y))
}

// isBytes reports whether t is a string or a slice of bytes. A conversion among those keeps the length.
func isBytes(t types.Type) bool {
	s, ok := t.Underlying().(*types.Slice)
	return classOf(t) == text || ok && shapeOf(s.Elem()) == shape{integer, types.Byte}
}

// sliceLength lowers len(x[low:high]). Bounds that make it negative panic, so it may as well wrap.
func (l *lowerer) sliceLength(e *ast.SliceExpr) *ir.Expr {
	var high *ir.Expr
	if e.High == nil {
		high = l.length(e.X)
	} else {
		high = l.value(e.High)
	}
	if high == nil {
		return nil
	}
	if e.Low != nil {
		low := l.value(e.Low)
		if low == nil {
			return nil
		}
		high = ir.Binary(ir.Sub, high, low)
	}
	if high.Op == ir.Const {
		return high
	}
	return &ir.Expr{Op: ir.Wrap, X: high, Range: new(l.lengths(l.Info.TypeOf(e)))}
}
