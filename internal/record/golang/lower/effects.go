package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// effects is what some code does to memory itself, and which functions of the package it calls.
type effects struct {
	change
	callees []*ast.FuncDecl
}

// sideEffects adds what n does to memory by its calls and by synchronising.
func (p *Package) sideEffects(c *change, n ast.Node) {
	e := p.scan(n, nil)
	c.merge(&e.change)
	for _, callee := range e.callees {
		c.merge(p.summary(callee))
	}
}

func (c *change) merge(other *change) {
	c.allMemory = c.allMemory || other.allMemory
	c.add(other.cells...)
}

// summary is the mod set of a function: the union over all that it can call.
func (p *Package) summary(function *ast.FuncDecl) *change {
	if p.summaries[function] != nil {
		return p.summaries[function]
	}
	c, seen := &change{}, map[*ast.FuncDecl]bool{function: true}
	for todo := []*ast.FuncDecl{function}; len(todo) > 0 && !c.allMemory; todo = todo[1:] {
		if p.direct[todo[0]] == nil {
			p.direct[todo[0]] = p.scan(todo[0].Body, todo[0])
		}
		c.merge(&p.direct[todo[0]].change)
		for _, callee := range p.direct[todo[0]].callees {
			if !seen[callee] {
				seen[callee], todo = true, append(todo, callee)
			}
		}
	}
	p.summaries[function] = c
	return c
}

// scan finds the effects of n. Its assignments count only if it is the body of a function.
func (p *Package) scan(n ast.Node, function *ast.FuncDecl) *effects {
	e := &effects{}
	ast.Inspect(n, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.ExprStmt:
			if p.NeverReturns(n) { // no caller sees what it did, unless by recover
				return false
			}
		case *ast.CallExpr:
			p.call(e, n)
		case *ast.UnaryExpr:
			e.allMemory = e.allMemory || n.Op == token.ARROW
		case *ast.SendStmt, *ast.SelectStmt, *ast.GoStmt:
			e.allMemory = true
		case *ast.RangeStmt:
			e.allMemory = e.allMemory || !p.rangesQuietly(n)
		}
		for _, target := range targetsOf(n) {
			if target != nil && function != nil && !p.isOwn(target, function) {
				p.storeTo(&e.change, target)
			}
		}
		return !e.allMemory
	})
	return e
}

// isOwn reports whether a target surely lies within a variable of a function.
func (p *Package) isOwn(target ast.Expr, function *ast.FuncDecl) bool {
	for n := range ast.Preorder(target) {
		if e, ok := n.(*ast.IndexExpr); ok && classOf(p.Info.TypeOf(e.X)) == generic { // it may be a slice
			return false
		}
	}
	v := holder(p.Info, target)
	return v != nil && declaredIn(v, function)
}

// rangesQuietly reports whether a loop gets its values without running code or receiving.
func (p *Package) rangesQuietly(s *ast.RangeStmt) bool {
	switch p.Info.TypeOf(s.X).Underlying().(type) {
	case *types.Basic, *types.Slice, *types.Array, *types.Pointer, *types.Map:
		return true
	}
	return false
}

func (p *Package) call(e *effects, call *ast.CallExpr) {
	if p.Info.Types[call.Fun].IsType() {
		return
	}
	switch callee := typeutil.Callee(p.Info, call).(type) {
	case *types.Builtin:
		switch callee.Name() {
		case "append", "copy", "clear", "delete": // append writes into spare capacity, which another slice may span
			if s, ok := p.Info.TypeOf(call.Args[0]).Underlying().(*types.Slice); ok {
				p.store(&e.change, element, "", s.Elem())
			} else if isMap(p.Info.TypeOf(call.Args[0])) {
				e.add(entries)
			} else {
				e.allMemory = true
			}
		case "close", "recover":
			e.allMemory = true
		}
	case *types.Func:
		switch name := callee.FullName(); {
		case p.Decl(callee) != nil:
			e.callees = append(e.callees, p.Decl(callee))
		case takesOnlyValues(callee), slices.Contains(readers, name), slices.Contains(observers, name):
		case slices.Contains(formatters, name) && !slices.ContainsFunc(call.Args, p.mayHaveMethods):
		case slices.Contains(byteWriters, name):
			p.store(&e.change, element, "", types.Typ[types.Byte])
		default:
			e.allMemory = true
		}
	default:
		e.allMemory = true
	}
}

func (p *Package) mayHaveMethods(e ast.Expr) bool {
	_, basic := p.Info.TypeOf(e).(*types.Basic)
	return !basic
}

// These standard functions call nothing of the user's, and do not synchronise.
var (
	purePackages = []string{"errors", "math", "math/bits", "strconv", "strings", "unicode", "unicode/utf16", "unicode/utf8"}
	formatters   = []string{"fmt.Errorf", "fmt.Sprint", "fmt.Sprintf"} // if their operands have no methods
	readers      = []string{
		"bytes.Compare", "bytes.Contains", "bytes.Equal", "bytes.HasPrefix", "bytes.HasSuffix", "bytes.Index", "bytes.IndexByte",
		"unicode/utf8.DecodeLastRune", "unicode/utf8.DecodeRune", "unicode/utf8.FullRune",
		"(*bytes.Buffer).Bytes", "(*bytes.Buffer).Len", "(*bytes.Buffer).String", "(*strings.Builder).Len", "(*strings.Builder).String",
		"(reflect.Value).Elem", "(reflect.Value).Field", "(reflect.Value).Index", "(reflect.Value).IsNil", "(reflect.Value).Type",
	}
	// These write bytes, and fields that no other package can name. Their error is always nil.
	byteWriters = []string{
		"(*bytes.Buffer).Write", "(*bytes.Buffer).WriteByte", "(*bytes.Buffer).WriteRune", "(*bytes.Buffer).WriteString",
		"(*strings.Builder).Write", "(*strings.Builder).WriteByte", "(*strings.Builder).WriteRune", "(*strings.Builder).WriteString",
	}
)

// takesOnlyValues reports whether f is of a pure package, and takes only numbers and strings.
func takesOnlyValues(f *types.Func) bool {
	for param := range f.Signature().Params().Variables() {
		if _, ok := param.Type().(*types.Basic); !ok {
			return false
		}
	}
	return f.Exported() && f.Pkg() != nil && f.Signature().Recv() == nil && slices.Contains(purePackages, f.Pkg().Path())
}
