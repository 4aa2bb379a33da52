package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// constructors are the built-in and standard functions that never return nil.
var constructors = []string{
	"new", "make", "errors.New", "fmt.Errorf", "bufio.NewReader", "bufio.NewScanner", "bufio.NewWriter",
	"bytes.NewBuffer", "bytes.NewBufferString", "bytes.NewReader", "strings.NewReader",
	"container/list.New", "context.Background", "math/big.NewInt", "time.NewTicker", "time.NewTimer",
}

// isMade reports whether e's own value is never nil, whatever the variables hold.
func (p *Package) isMade(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.FuncLit, *ast.CompositeLit:
		return true
	case *ast.Ident:
		_, declared := p.Info.Uses[e].(*types.Func)
		return declared
	case *ast.SelectorExpr: // a method value panics if it cannot be made
		return p.isMade(e.Sel)
	case *ast.UnaryExpr:
		return e.Op == token.AND
	case *ast.CallExpr:
		return p.calls(e, constructors...) || p.calls(e, "append") && len(e.Args) > 1 && !e.Ellipsis.IsValid() || p.returnsMade(e, 0)
	}
	return false
}

func (p *Package) calls(call *ast.CallExpr, names ...string) bool {
	switch callee := typeutil.Callee(p.Info, call).(type) {
	case *types.Builtin:
		return slices.Contains(names, callee.Name())
	case *types.Func:
		return slices.Contains(names, callee.FullName())
	}
	return false
}

// boxes reports whether a value of one type becomes an interface of another.
// Even a nil pointer then makes one that is not nil.
func boxes(from, to types.Type) bool {
	basic, _ := from.(*types.Basic)
	return classOf(to) == iface && classOf(from) != iface && classOf(from) != generic && (basic == nil || basic.Kind() != types.UntypedNil)
}

type result struct {
	decl  *ast.FuncDecl
	index int
}

// returnsMade reports whether a call is of a function of this package whose result at an index is never nil.
func (p *Package) returnsMade(call *ast.CallExpr, index int) bool {
	callee := typeutil.StaticCallee(p.Info, call)
	key := result{p.Decl(callee), index}
	if key.decl == nil {
		return false
	}
	if _, known := p.made[key]; !known {
		p.made[key] = false // also the answer to a recursive call
		results := callee.Origin().Signature().Results()
		p.made[key] = classOf(results.At(index).Type()).canBeNil() && p.alwaysReturnsMade(key.decl, results, index)
	}
	return p.made[key]
}

func (p *Package) alwaysReturnsMade(decl *ast.FuncDecl, results *types.Tuple, index int) bool {
	escapes, result := escaping(p.Info, decl, true), results.At(index)
	always := !escapes[result] // or a deferred call may change it
	ast.Inspect(decl.Body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.DeferStmt:
			always = always && !p.mayRecover(n.Call)
		case *ast.ReturnStmt:
			always = always && (p.givesMade(n.Results, results.Len(), index, result.Type()) ||
				len(n.Results) == results.Len() && p.staysMade(decl, n.Results[index], escapes))
		}
		return always
	})
	return always
}

// givesMade reports whether some values, for so many targets, give the one at an index a value of type t that is not nil.
func (p *Package) givesMade(values []ast.Expr, targets, index int, t types.Type) bool {
	if len(values) == targets {
		return boxes(p.Info.TypeOf(values[index]), t) || p.isMade(values[index])
	}
	if len(values) == 1 {
		call, ok := ast.Unparen(values[0]).(*ast.CallExpr)
		return ok && p.returnsMade(call, index)
	}
	return false
}

// mayRecover reports whether a deferred call may stop a panic, which makes its caller return zero values.
func (p *Package) mayRecover(deferred *ast.CallExpr) bool {
	callee := typeutil.StaticCallee(p.Info, deferred)
	var function ast.Node
	if literal, ok := deferred.Fun.(*ast.FuncLit); ok {
		function = literal
	} else if decl := p.Decl(callee); decl != nil {
		function = decl
	} else {
		return callee == nil || callee.Pkg() == nil || callee.Pkg().Path() != "sync"
	}
	for n := range ast.Preorder(function) {
		if call, ok := n.(*ast.CallExpr); ok && p.calls(call, "recover") {
			return true
		}
	}
	return false
}

// staysMade reports whether e is a local that := declares, and that is only ever given made values.
func (p *Package) staysMade(decl *ast.FuncDecl, e ast.Expr, escapes map[types.Object]bool) (declared bool) {
	v, ok := p.Info.Uses[identOf(e)].(*types.Var)
	if !ok || escapes[v] {
		return false
	}
	for n := range ast.Preorder(decl.Body) {
		for i, target := range targetsOf(n) {
			if p.Info.ObjectOf(identOf(target)) != v {
				continue
			}
			if s, ok := n.(*ast.AssignStmt); !ok || !p.givesMade(s.Rhs, len(s.Lhs), i, v.Type()) {
				return false
			}
			declared = declared || p.Info.Defs[identOf(target)] == v
		}
	}
	return declared
}
