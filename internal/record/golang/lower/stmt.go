package lower

import (
	"go/ast"
	"go/token"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
)

// statement lowers what a statement with no jump in it does to the locals.
func (l *lowerer) statement(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.AssignStmt:
		if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
			l.assign(s.Lhs, s.Rhs)
		} else {
			l.update(s.Lhs[0], s.Tok-token.ADD_ASSIGN+token.ADD, func() *ir.Expr { return l.value(s.Rhs[0]) })
		}
	case *ast.IncDecStmt:
		l.update(s.X, s.Tok-token.INC+token.ADD, func() *ir.Expr { return ir.Small(1) })
	case *ast.DeclStmt:
		for _, spec := range s.Decl.(*ast.GenDecl).Specs {
			if spec, ok := spec.(*ast.ValueSpec); ok {
				l.declare(spec)
			}
		}
	}
}

func (l *lowerer) declare(spec *ast.ValueSpec) {
	var targets []ast.Expr
	for _, name := range spec.Names {
		if targets = append(targets, name); spec.Values == nil {
			l.zero(name)
		}
	}
	if spec.Values != nil {
		l.assign(targets, spec.Values)
	}
}

func (l *lowerer) zero(name *ast.Ident) {
	if v := l.local(name); v != nil {
		l.set(v.value, ir.Small(0))
		l.set(v.length, ir.Small(0))
	}
}

// update lowers target op= operand.
func (l *lowerer) update(target ast.Expr, op token.Token, operand func() *ir.Expr) {
	if v := l.local(target); v != nil && v.class == integer {
		if result := l.arithmetic(op, ir.Variable(v.value), operand(), v.typ); result != nil {
			l.set(v.value, result)
			return
		}
	}
	l.assign([]ast.Expr{target}, nil)
}

// assign gives the targets their values, or any values unless there is one for each.
func (l *lowerer) assign(targets, values []ast.Expr) {
	var writes []ir.Node
	write := func(v ir.VarID, e *ir.Expr, r arith.Range) {
		switch {
		case e == nil:
			writes = append(writes, ir.Node{Action: ir.Read, Source: ir.Havoc, Var: v, Range: r})
			return
		case len(targets) > 1 && e.Op != ir.Const: // every value is worked out before any is assigned
			held := l.temporary()
			l.set(held, e)
			e = ir.Variable(held)
		}
		writes = append(writes, ir.Node{Action: ir.Assign, Var: v, Expr: e})
	}
	for i, target := range targets {
		v := l.local(target)
		if v == nil {
			continue
		}
		var value, length *ir.Expr
		if len(values) == len(targets) {
			if value = l.valueFor(v, values[i]); v.class.hasLength() {
				length = l.length(values[i])
			}
		}
		if v.class.hasLength() {
			write(v.length, length, l.lengths())
		}
		write(v.value, value, l.rangeOf(v.typ))
	}
	for _, n := range writes {
		l.emit(n)
	}
}

// valueFor lowers a value that is assigned to v, and perhaps converted on the way.
func (l *lowerer) valueFor(v *local, e ast.Expr) *ir.Expr {
	from := classOf(l.pkg.Info.TypeOf(e))
	switch {
	case l.pkg.Info.Types[e].IsNil():
		return ir.Small(0)
	case from == generic:
		return nil
	case v.class == iface && from != iface: // even a nil pointer makes an interface that is not nil
		return ir.Small(1)
	case v.class.canBeNil():
		return l.nilness(e)
	}
	return l.value(e)
}
