package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
)

// These are the facts that the language and its library guarantee.

// assume cuts short every call in which a condition is false.
func (l *lowerer) assume(cond *ir.Expr) {
	quote := l.quote
	l.quote = ""
	l.emit(ir.Node{Action: ir.Branch, Expr: cond, Else: l.afterCall})
	l.quote = quote
}

// checks assumes the run-time checks that n is sure to make, as a step that fails one emits no label.
// It keeps to the lengths and pointers that the function asks about, since each check costs the prover time.
func (l *lowerer) checks(n ast.Node) {
	below := func(op ir.Op, index, x ast.Expr) {
		if v := l.place(x); classOf(l.Info.TypeOf(index)) == integer && v != nil && v.class.hasLength() && l.asked[v.key] {
			i := l.operand(index)
			l.assume(ir.Binary(ir.And, ir.Binary(ir.Ge, i, ir.Small(0)), ir.Binary(op, i, ir.Variable(v.length))))
		}
	}
	ast.Inspect(n, func(n ast.Node) bool {
		if e, ok := n.(ast.Expr); ok && l.Info.Types[e].Value != nil {
			return false
		}
		switch e := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.CallExpr:
			return !l.calls(e, "Sizeof", "Alignof", "Offsetof") // no constants in generic code, yet they evaluate nothing
		case *ast.BinaryExpr:
			if e.Op == token.LAND || e.Op == token.LOR {
				l.checks(e.X)
				return false
			}
		case *ast.SelectorExpr:
			if v, s := l.place(e.X), l.Info.Selections[e]; v != nil && v.class == nilable && l.asked[v.key] && s != nil && s.Kind() == types.FieldVal {
				l.assume(ir.Binary(ir.Ne, ir.Variable(v.value), ir.Small(0)))
			}
		case *ast.IndexExpr:
			below(ir.Lt, e.Index, e.X)
		case *ast.SliceExpr:
			if e.High == nil { // a higher bound may reach up to the capacity
				below(ir.Le, e.Low, e.X)
			}
		}
		return true
	})
}

var (
	searches = []string{
		"bytes.Index", "bytes.IndexByte", "strings.Index", "strings.IndexAny", "strings.IndexByte", "strings.IndexRune",
		"strings.LastIndex", "strings.LastIndexByte",
	}
	decoders = []string{
		"unicode/utf8.DecodeRune", "unicode/utf8.DecodeRuneInString", "unicode/utf8.DecodeLastRune", "unicode/utf8.DecodeLastRuneInString",
	}
)

// bounded returns a result of a standard function that its first operand's length bounds, or nil.
// If the call is sure to be made, its operands are known not to panic.
func (l *lowerer) bounded(call *ast.CallExpr, result int, sure bool) *ir.Expr {
	search := l.calls(call, searches...)
	if !search && (result != 1 || !l.calls(call, decoders...)) {
		return nil
	}
	length := l.anyLength(call.Args[0])
	if _, sliced := ast.Unparen(call.Args[0]).(*ast.SliceExpr); sliced && sure && length.Op == ir.Wrap { // it did not panic
		length = length.X
	} else if !sliced && l.place(call.Args[0]) == nil && !sure { // make may be given a negative length, and then be skipped
		length = &ir.Expr{Op: ir.Wrap, X: length, Range: new(l.lengths(nil))}
	}
	if search {
		at := l.unknown(arith.Between(arith.Of(-1), l.lengths(nil).Hi))
		l.assume(ir.Binary(ir.Le, at, length))
		return at
	}
	size := l.unknown(arith.Between(arith.Of(0), arith.Of(4)))
	l.assume(ir.Binary(ir.And, ir.Binary(ir.Le, size, length), ir.Binary(ir.Or, ir.Binary(ir.Gt, size, ir.Small(0)), ir.Binary(ir.Eq, length, ir.Small(0)))))
	return size
}
