// Package order finds the words of a Go package that depend on an order which
// the run-time system picks: that of a map's elements, or of a select's cases.
//
// It is a flow-insensitive taint analysis, and gives only the package's own
// constraints, as a [record.Order]. A variable, a field (by its name), a parameter
// and a function's results are one node each. Sorting clears the taint.
//
// It proves nothing. A word that it misses can fail --baseline by chance, and
// the loss of one that it marks needlessly is shown but passes.
package order

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/sempath/sempath/internal/record"
	"github.com/sempath/sempath/internal/record/golang/flow"
	"github.com/sempath/sempath/lts"
)

// Analysis gathers the constraints of one package.
type Analysis struct {
	record.Order
	info   *types.Info
	path   string
	pos    func(token.Pos) lts.Pos
	params map[types.Object]string // the names of parameters and named results
	sorted map[types.Object]bool
}

// New starts the analysis of the package with an import path. pos spells a place as labels do.
func New(pkg *flow.Package, path string, pos func(token.Pos) lts.Pos) *Analysis {
	a := &Analysis{
		Order: *record.NewOrder(),
		info:  pkg.Info, path: path, pos: pos, params: map[types.Object]string{}, sorted: map[types.Object]bool{},
	}
	for _, file := range pkg.Files {
		ast.Inspect(file, a.declare)
	}
	for _, file := range pkg.Files {
		ast.Inspect(file, a.propagate)
	}
	return a
}

// Func returns the name by which the constraints know a function, and what they
// mean for its labels, which are numbered in the order of its decisions.
func (a *Analysis) Func(fn *flow.Func) (name string, facts []record.Unordered) {
	f := function{Analysis: a, Func: fn, name: a.funcName(fn.Node)}
	for _, d := range fn.Decisions {
		f.labels = append(f.labels, d.Labels...)
	}
	var loops []ast.Stmt
	ast.PreorderStack(fn.Body, nil, func(n ast.Node, around []ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			link(a.Calls, f.name, a.funcName(n)) // or hands it to what will
			return false
		case *ast.CallExpr:
			link(a.Calls, f.name, a.callees(n)...)
		case *ast.ReturnStmt:
			for _, result := range n.Results {
				a.assign(resultOf(f.name), result)
			}
		case *ast.RangeStmt, *ast.ForStmt:
			loops = append(loops, n.(ast.Stmt))
		case *ast.SelectStmt:
			f.choice(n, around)
		}
		return true
	})
	for _, s := range loops {
		f.loop(s)
	}
	f.sharedState()
	return f.name, f.facts
}

// nameAt names what has no name that other packages could use.
func (a *Analysis) nameAt(p token.Pos) string { return a.pos(p).String() }

func (a *Analysis) funcName(n ast.Node) string {
	if decl, ok := n.(*ast.FuncDecl); ok && a.info.Defs[decl.Name] != nil {
		return a.name(a.info.Defs[decl.Name])
	}
	return a.nameAt(n.Pos())
}

func (a *Analysis) name(o types.Object) string {
	if f, ok := o.(*types.Func); ok {
		if recv := f.Signature().Recv(); recv != nil && types.IsInterface(recv.Type()) {
			return methodName(f)
		}
		return f.Origin().FullName()
	}
	switch v, _ := o.(*types.Var); {
	case v == nil || v.Pkg() == nil:
		return ""
	case a.params[v] != "":
		return a.params[v]
	case v.IsField() || v.Parent() == v.Pkg().Scope():
		return v.Pkg().Path() + "." + v.Name()
	}
	return a.nameAt(o.Pos())
}

// methodName stands for all the methods that an interface's method may be.
func methodName(f *types.Func) string {
	return fmt.Sprintf("%s/%d", f.Name(), f.Signature().Params().Len())
}

func resultOf(function string) string       { return function + "()" }
func paramOf(function string, i int) string { return fmt.Sprint(function, "#", i) }

// source makes a source of the node at a place.
func (a *Analysis) source(sources map[record.Taint]string, what string, p token.Pos) string {
	at := a.pos(p)
	sources[record.TaintOrder.On(a.nameAt(p))] = fmt.Sprintf("%s at %s:%d", what, at.File, at.Line)
	return a.nameAt(p)
}

func (a *Analysis) mapRange(p token.Pos) string { return a.source(a.Ranges, "the map range", p) }

// taint makes from imply that each of some names has a taint.
func (a *Analysis) taint(from record.Taint, kind record.TaintKind, names ...string) {
	for _, name := range names {
		if to := kind.On(name); name != "" && to != from && !slices.Contains(a.Implies[from], to) {
			a.Implies[from] = append(a.Implies[from], to)
		}
	}
}

func link(edges map[string][]string, from string, names ...string) {
	for _, to := range names {
		if from != "" && to != "" && !slices.Contains(edges[from], to) {
			edges[from] = append(edges[from], to)
		}
	}
}
