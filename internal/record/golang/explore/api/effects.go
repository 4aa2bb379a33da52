package api

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/sempath/sempath/internal/text"
)

// These read a function's source for hints. Nothing that is claimed rests on
// them: they only choose which calls to try, and which crashes to show.

var speaksOfPanic = text.Pattern(`(?i)\bpanic(s|king)?\b`)

// MayPanic reports whether a function's name or documentation says that it may.
func MayPanic(decl *ast.FuncDecl) bool {
	if decl == nil {
		return false
	}
	doc := strings.NewReplacer("never panic", "", "not panic", "", "without panic", "").Replace(decl.Doc.Text())
	return strings.HasPrefix(strings.ToLower(decl.Name.Name), "must") && decl.Type.Results.NumFields() < 2 && decl.Recv == nil || speaksOfPanic().MatchString(doc)
}

// root returns the variable that an expression is part of, and whether it is all of it.
func (m *Model) root(e ast.Expr) (v *types.Var, whole bool) {
	for whole = true; ; whole = false {
		switch part := ast.Unparen(e).(type) {
		case *ast.Ident:
			v, _ = m.Info.Uses[part].(*types.Var)
			return v, whole
		case *ast.SelectorExpr:
			if v, ok := m.Info.Uses[part.Sel].(*types.Var); ok && v.Kind() == types.PackageVar {
				return v, whole
			}
			e = part.X
		case *ast.IndexExpr:
			e = part.X
		case *ast.StarExpr:
			e = part.X
		case *ast.UnaryExpr:
			e = part.X
		default:
			return nil, false
		}
	}
}

// targets returns what a statement assigns to.
func targets(n ast.Node) []ast.Expr {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return n.Lhs
	case *ast.IncDecStmt:
		return []ast.Expr{n.X}
	case *ast.SendStmt:
		return []ast.Expr{n.Chan}
	case *ast.UnaryExpr:
		if n.Op == token.ARROW {
			return []ast.Expr{n.X}
		}
	case *ast.CallExpr:
		if id, ok := n.Fun.(*ast.Ident); ok && len(n.Args) > 0 && (id.Name == "delete" || id.Name == "clear" || id.Name == "close") {
			return n.Args[:1]
		}
	}
	return nil
}

// anywhere reports whether some node of f, or of a function of the package that it calls, is such.
func (m *Model) anywhere(f *types.Func, seen map[*types.Func]bool, such func(ast.Node) bool) bool {
	decl := m.decls[f.Origin()]
	if decl == nil || decl.Body == nil || seen[f] {
		return false
	}
	seen[f] = true
	for n := range ast.Preorder(decl.Body) {
		if such(n) {
			return true
		}
		if call, ok := n.(*ast.CallExpr); ok {
			if callee := typeutil.StaticCallee(m.Info, call); callee != nil && m.anywhere(callee, seen, such) {
				return true
			}
		}
	}
	return false
}

// onlyReads reports whether a method leaves its receiver as it was. One of an interface does if its namesakes do.
func (m *Model) onlyReads(f *types.Func) bool {
	found := false
	for other := range m.decls {
		if other == f.Origin() || m.decls[f.Origin()] == nil && other.Name() == f.Name() {
			if found = true; m.anywhere(other, map[*types.Func]bool{}, m.writesReceiver) {
				return false
			}
		}
	}
	return found
}

func (m *Model) writesReceiver(n ast.Node) bool {
	for _, target := range targets(n) {
		if v, whole := m.root(target); v != nil && !whole && v.Kind() == types.RecvVar {
			return true
		}
	}
	return false
}

// setsPackageState reports whether a function is there to change package-level variables.
func (m *Model) setsPackageState(f *types.Func) bool {
	results, decl := f.Signature().Results(), m.decls[f]
	if decl == nil || decl.Body == nil {
		return false
	}
	global := func(e ast.Expr) bool {
		v, _ := m.root(e)
		return v != nil && v.Kind() == types.PackageVar
	}
	// One with results may still be a setter, which returns the old value or a way back.
	procedure := results.Len() == 0 || results.Len() == 1 && results.At(0).Type() == errorType
	if !procedure && !setterName().MatchString(f.Name()) {
		return false
	}
	for n := range ast.Preorder(decl.Body) {
		for _, target := range targets(n) {
			if global(target) {
				return true
			}
		}
		if call, ok := n.(*ast.CallExpr); ok && (results.Len() == 0 || setterName().MatchString(f.Name())) {
			callee := typeutil.StaticCallee(m.Info, call)
			if method, ok := call.Fun.(*ast.SelectorExpr); ok && global(method.X) && (callee == nil || !usesPool(callee)) {
				return true
			}
			if callee != nil && callee.Pkg() != nil && callee.Pkg().Path() == "sync/atomic" && len(call.Args) > 0 && global(call.Args[0]) {
				return true
			}
		}
	}
	return false
}

var setterName = text.Pattern(`^(Must)?(Set|Register|Unregister|Enable|Disable|Reset|Init|Use|Replace)([A-Z]|$)`)

func usesPool(method *types.Func) bool {
	return strings.HasPrefix(method.FullName(), "(*sync.Pool)") || strings.HasPrefix(method.FullName(), "(*sync.Once)")
}

// returnsPackageState reports whether a function hands out a package-level variable that can be changed through it.
func (m *Model) returnsPackageState(f *types.Func) bool {
	decl := m.decls[f.Origin()]
	if decl == nil || decl.Body == nil || f.Signature().Results().Len() != 1 || len(decl.Body.List) == 0 {
		return false
	}
	last, ok := decl.Body.List[len(decl.Body.List)-1].(*ast.ReturnStmt)
	if !ok || len(last.Results) != 1 {
		return false
	}
	v, _ := m.root(last.Results[0])
	return v != nil && v.Kind() == types.PackageVar && m.typeOf(f.Signature().Results().At(0).Type()).Nilable()
}
