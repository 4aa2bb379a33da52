package sites

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/sempath/sempath/internal/record/golang/explore/edit"
	"github.com/sempath/sempath/internal/text"
)

var (
	storingName = text.Pattern(`^(?i:add|clear|compareAnd|delete|insert|loadAnd|loadOr|push|put|register|remove|reset|set|store|swap|write)([A-Z]|$)`)
	cacheName   = text.Pattern(`(?i)cache|memo|pool|free|intern`)
)

// taintStores taints a trial at each statement that stores in a package-level variable. In a suite, such a test would hand
// its input to later tests and to TestMain. Counters, caches and lazy initialisation are let be, as no caller should notice them.
func taintStores(files []*edit.File, info *types.Info) {
	once := runOnce(files, info)
	for _, f := range files {
		ast.PreorderStack(f.Syntax, nil, func(n ast.Node, stack []ast.Node) bool {
			if decl, ok := n.(*ast.FuncDecl); once[n] || ok && once[info.Defs[decl.Name]] {
				return false
			}
			if slices.ContainsFunc(storedIn(n, info), func(target ast.Expr) bool {
				v := packageVariable(target, info)
				return v != nil && !isCache(v) && !isUnset(target, stack)
			}) {
				if s := listed(append(stack, n)); s != nil {
					f.Insert(s.Pos(), spell("w.Taint();"))
				}
			}
			return true
		})
	}
}

// runOnce returns the function literals, and the objects of the functions, that are given to sync.Once and its kin.
func runOnce(files []*edit.File, info *types.Info) map[any]bool {
	once := map[any]bool{}
	for _, f := range files {
		for n := range ast.Preorder(f.Syntax) {
			call, ok := n.(*ast.CallExpr)
			if !ok || len(call.Args) != 1 {
				continue
			}
			if callee := typeutil.StaticCallee(info, call); callee != nil && strings.Contains(callee.FullName(), "sync.Once") {
				if id, ok := call.Args[0].(*ast.Ident); ok && info.Uses[id] != nil {
					once[info.Uses[id]] = true
				}
				once[call.Args[0]] = true
			}
		}
	}
	return once
}

// storedIn returns what a node puts a value in. To count up or down by a constant is not that.
func storedIn(n ast.Node, info *types.Info) []ast.Expr {
	isConstant := func(e ast.Expr) bool { return info.Types[e].Value != nil }
	switch n := n.(type) {
	case *ast.AssignStmt:
		if n.Tok != token.ADD_ASSIGN && n.Tok != token.SUB_ASSIGN || !isConstant(n.Rhs[0]) {
			return n.Lhs
		}
	case *ast.CallExpr:
		switch callee := typeutil.Callee(info, n).(type) {
		case *types.Builtin:
			if slices.Contains([]string{"clear", "copy", "delete"}, callee.Name()) {
				return n.Args[:1]
			}
		case *types.Func:
			atomic := callee.Pkg() != nil && callee.Pkg().Path() == "sync/atomic"
			if !storingName().MatchString(callee.Name()) || atomic && strings.HasPrefix(callee.Name(), "Add") && isConstant(n.Args[len(n.Args)-1]) {
				return nil
			}
			if method, ok := n.Fun.(*ast.SelectorExpr); ok && callee.Signature().Recv() != nil && isReference(callee.Signature().Recv().Type()) {
				return []ast.Expr{method.X}
			} else if atomic {
				return n.Args[:1]
			}
		}
	}
	return nil
}

func isCache(v *types.Var) bool {
	return cacheName().MatchString(v.Name() + " " + types.TypeString(v.Type(), func(*types.Package) string { return "" }))
}

func isReference(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Map:
		return true
	}
	return false
}

// packageVariable returns the package-level variable, of any package but sempath's own and os, that e is or is part of.
func packageVariable(e ast.Expr, info *types.Info) *types.Var {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		// What is written to os.Stdout is dropped.
		if v, ok := info.Uses[e].(*types.Var); ok && v.Kind() == types.PackageVar && !strings.HasPrefix(v.Name(), ours) &&
			!strings.HasPrefix(v.Pkg().Path(), ours) && v.Pkg().Path() != "os" {
			return v
		}
	case *ast.SelectorExpr:
		if v := packageVariable(e.Sel, info); v != nil {
			return v
		}
		return packageVariable(e.X, info)
	case *ast.IndexExpr:
		return packageVariable(e.X, info)
	case *ast.SliceExpr:
		return packageVariable(e.X, info)
	case *ast.StarExpr:
		return packageVariable(e.X, info)
	case *ast.UnaryExpr:
		return packageVariable(e.X, info)
	}
	return nil
}

// isUnset reports whether an if around a store tests its variable for nil.
func isUnset(target ast.Expr, stack []ast.Node) bool {
	_, whole := target.(*ast.Ident)
	return whole && slices.ContainsFunc(stack, func(n ast.Node) bool {
		s, ok := n.(*ast.IfStmt)
		return ok && s.Body.Pos() <= target.Pos() && target.End() <= s.Body.End() && strings.Contains(types.ExprString(s.Cond), types.ExprString(target)+" == nil")
	})
}

// listed returns the innermost statement of a stack that another may be put before.
func listed(stack []ast.Node) ast.Node {
	for i := len(stack) - 1; i > 0; i-- {
		switch parent := stack[i-1].(type) {
		case *ast.BlockStmt:
			switch stack[i].(type) {
			case *ast.CaseClause, *ast.CommClause:
			default:
				return stack[i]
			}
		case *ast.CaseClause:
			if stack[i].Pos() > parent.Colon {
				return stack[i]
			}
		case *ast.CommClause:
			if stack[i].Pos() > parent.Colon {
				return stack[i]
			}
		}
	}
	return nil
}
