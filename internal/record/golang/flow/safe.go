package flow

import (
	"go/ast"
	"go/token"
	"go/types"
)

// markSafe marks the points that surely run to their end. What happens on
// both sides of such a point can be recorded by one probe.
func (g *Graph) markSafe(info *types.Info) {
	c := checker{info}
	seen := map[*Point]bool{}
	for _, d := range g.Decisions {
		d.safe = c.decides(d.Stmt)
		for _, l := range d.Labels {
			for p := l.Next; p.Next != nil && !seen[p]; p = p.Next {
				if seen[p] = true; p.Kind == RangeFrom {
					p.safe = c.runs(p.Stmt.(*ast.RangeStmt).X)
				} else {
					p.safe = c.runs(p.Stmt)
				}
			}
		}
	}
}

type checker struct{ *types.Info }

// decides reports whether a decision surely comes to an outcome.
func (c checker) decides(s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.IfStmt:
		return c.runs(s.Cond)
	case *ast.ForStmt:
		return c.runs(s.Cond)
	case *ast.RangeStmt:
		_, isSlice := c.underlying(s.X).(*types.Slice)
		return (isSlice || c.isBasic(s.X)) && c.runs(s.Key) && c.runs(s.Value)
	case *ast.SwitchStmt:
		safe := s.Tag == nil || c.isBasic(s.Tag) && c.runs(s.Tag)
		for _, clause := range s.Body.List {
			for _, e := range clause.(*ast.CaseClause).List {
				safe = safe && c.isBasic(e) && c.runs(e)
			}
		}
		return safe
	}
	return false
}

// runs reports whether a statement or expression can neither panic nor block. A
// jump is not counted so: it can leave a range over a function, which then runs on.
func (c checker) runs(root ast.Node) bool {
	if root == nil {
		return true
	}
	safe := true
	ast.Inspect(root, func(n ast.Node) bool {
		if e, ok := n.(ast.Expr); ok && (c.isConstant(e) || c.Types[e].IsType()) {
			return false
		}
		safe = safe && c.runsItself(n)
		return safe
	})
	return safe
}

func (c checker) runsItself(n ast.Node) bool {
	switch n := n.(type) {
	case nil, *ast.Ident, *ast.ParenExpr, *ast.IncDecStmt, *ast.DeclStmt, *ast.GenDecl, *ast.ValueSpec:
		return true
	case *ast.AssignStmt:
		return n.Tok == token.ASSIGN || n.Tok == token.DEFINE || c.operates(n.Lhs[0], n.Tok-token.ADD_ASSIGN+token.ADD, n.Rhs[0])
	case *ast.BinaryExpr:
		return c.operates(n.X, n.Op, n.Y)
	case *ast.UnaryExpr:
		return n.Op != token.ARROW
	case *ast.SelectorExpr:
		field := c.Selections[n]
		return field != nil && field.Kind() == types.FieldVal && !field.Indirect()
	case *ast.CallExpr:
		name, _ := n.Fun.(*ast.Ident)
		builtin, ok := c.Uses[name].(*types.Builtin)
		return ok && builtin.Name() == "len" || c.Types[n.Fun].IsType() && c.isBasic(n)
	}
	return false
}

func (c checker) operates(x ast.Expr, op token.Token, y ast.Expr) bool {
	//exhaustive:ignore // no other operator can panic
	switch op {
	case token.QUO, token.REM, token.SHL, token.SHR:
		return c.isConstant(y)
	case token.EQL, token.NEQ: // interfaces may hold what cannot be compared
		return c.isBasic(x) || c.isBasic(y) || c.Types[x].IsNil() || c.Types[y].IsNil()
	default:
		return true
	}
}

func (c checker) isConstant(e ast.Expr) bool { return c.Types[e].Value != nil }

func (c checker) isBasic(e ast.Expr) bool {
	t, ok := c.underlying(e).(*types.Basic)
	return ok && t.Kind() != types.Invalid
}

// underlying is nil where cgo has left a type unknown.
func (c checker) underlying(e ast.Expr) types.Type {
	if t := c.TypeOf(e); t != nil {
		return t.Underlying()
	}
	return nil
}
