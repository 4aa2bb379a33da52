package order

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/sempath/sempath/internal/record"
)

// write is a statement's change to a location such as root.last[i].
type write struct {
	root, last types.Object
	target     ast.Expr
	value      ast.Expr // of a plain assignment
	byMethod   bool
}

func (f *function) writes(within ast.Node) (writes []write) {
	add := func(w write) {
		if w.root, w.last = f.location(w.target); w.root != nil && w.last != nil {
			writes = append(writes, w)
		}
	}
	if within == nil {
		return nil
	}
	for n := range ast.Preorder(within) {
		switch n := n.(type) {
		case *ast.AssignStmt:
			for i, target := range n.Lhs {
				if n.Tok == token.ASSIGN {
					add(write{target: target, value: n.Rhs[min(i, len(n.Rhs)-1)]})
				} else if n.Tok != token.DEFINE {
					add(write{target: target})
				}
			}
		case *ast.IncDecStmt:
			add(write{target: n.X})
		case *ast.SendStmt:
			add(write{target: n.Chan})
		case *ast.ExprStmt:
			call, ok := n.X.(*ast.CallExpr)
			if !ok {
				continue
			}
			if method, ok := call.Fun.(*ast.SelectorExpr); ok && f.info.Selections[method] != nil {
				add(write{target: method.X, byMethod: true})
			} else if f.info.Types[call.Fun].IsBuiltin() && types.ExprString(call.Fun) == "delete" && len(call.Args) == 2 {
				add(write{target: &ast.IndexExpr{X: call.Args[0], Index: call.Args[1]}})
			}
		}
	}
	return writes
}

// outlives reports whether a write within scope, a loop or a function's body, is there for the next turn or call.
func (f *function) outlives(w write, scope ast.Node) bool {
	if _, isWhole := w.target.(*ast.Ident); isWhole && !w.byMethod && scope == f.Body && w.value != nil {
		scope = f.Node // a parameter is the call's own
	}
	return w.root.Pkg() == nil || w.root.Pkg().Path() != f.path || !contains(scope, w.root.Pos())
}

// collects passes a taint to the collections that scope fills one element at a time.
func (f *function) collects(scope ast.Node, taint record.Taint) {
	for _, w := range f.writes(scope) {
		call, _ := w.value.(*ast.CallExpr)
		_, isChannel := under(w.last.Type()).(*types.Chan)
		element, _ := w.target.(*ast.IndexExpr)
		fills := call != nil && types.ExprString(call.Fun) == "append" || isChannel && w.value == nil ||
			element != nil && isOrdered(f.info.TypeOf(element.X))
		if fills && f.outlives(w, scope) {
			f.taint(taint, record.TaintOrder, f.Analysis.name(w.last))
		}
	}
}

// state is what one turn of a loop leaves for the next: its loop-carried variables.
type state struct {
	*function
	assigned, byMethod map[types.Object]bool
	// overwritten has the variables that end with a value from one of the turns.
	overwritten map[types.Object]bool
}

func (f *function) stateOf(scope ast.Node, body *ast.BlockStmt) state {
	s := state{f, map[types.Object]bool{}, map[types.Object]bool{}, map[types.Object]bool{}}
	var key types.Object
	if loop, ok := scope.(*ast.RangeStmt); ok {
		key = f.objectOf(loop.Key)
	}
	for _, w := range f.writes(body) {
		element, _ := w.target.(*ast.IndexExpr)
		switch {
		case !f.outlives(w, scope):
		case element != nil && key != nil && isIdent(element.Index) && f.objectOf(element.Index) == key: // each turn has its own
		case w.byMethod:
			s.byMethod[w.last] = true
		default:
			s.assigned[w.last] = true
			if t := w.last.Type(); w.value != nil && element == nil && f.info.Types[w.value].Value == nil && !isOrdered(t) && !isError(t) {
				s.overwritten[w.last] = true
			}
		}
	}
	return s
}

func isIdent(e ast.Expr) bool {
	_, ok := e.(*ast.Ident)
	return ok
}

// firstRead returns where a turn first reads the state, other than to update it,
// or the end of the body. Whatever follows may depend on the earlier turns.
func (s state) firstRead(body *ast.BlockStmt) token.Pos {
	first := body.End()
	for n := range ast.Preorder(body) {
		reads := conditions(n)
		if assign, ok := n.(*ast.AssignStmt); ok {
			if root, _ := s.location(assign.Lhs[0]); assign.Tok == token.DEFINE || root != nil && contains(body, root.Pos()) {
				reads = assign.Rhs
			}
		}
		for _, e := range reads {
			if s.mentions(e, s.assigned) || s.asks(e) {
				first = min(first, e.Pos())
			}
		}
	}
	return first
}

// lastValueDecides reports whether a decision after the loop tests an overwritten variable.
func (s state) lastValueDecides(decision ast.Stmt) bool {
	for _, e := range conditions(decision) {
		if s.mentions(e, s.overwritten) {
			return true
		}
	}
	return false
}

func (s state) mentions(e ast.Expr, variables map[types.Object]bool) bool {
	for n := range ast.Preorder(e) {
		if id, ok := n.(*ast.Ident); ok && variables[s.info.Uses[id]] {
			return true
		}
	}
	return false
}

// asks reports whether e calls a method of something that a method has changed.
func (s state) asks(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		if call, ok := n.(*ast.CallExpr); ok {
			if method, ok := call.Fun.(*ast.SelectorExpr); ok && s.byMethod[s.objectOf(method.X)] {
				return true
			}
		}
	}
	return false
}

// conditions returns the expressions on which a decision, or one of its cases, depends.
func conditions(n ast.Node) []ast.Expr {
	var e ast.Expr
	switch n := n.(type) {
	case *ast.IfStmt:
		e = n.Cond
	case *ast.ForStmt:
		e = n.Cond
	case *ast.RangeStmt:
		e = n.X
	case *ast.SwitchStmt:
		e = n.Tag
	case *ast.CaseClause:
		return n.List
	}
	if e == nil {
		return nil
	}
	return []ast.Expr{e}
}
