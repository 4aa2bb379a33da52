package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// pureCall returns the path of a call of a pure function of the package, such
// as isSpace(c) or q.isEmpty(). The operands pick it, with the cells that it reads.
func (l *lowerer) pureCall(call *ast.CallExpr, callee *types.Func) *path {
	reads := l.readSet(l.Decl(callee))
	if reads == nil || classOf(l.Info.TypeOf(call)) <= generic || call.Ellipsis.IsValid() || callee.Signature().TypeParams() != nil {
		return nil
	}
	operands, name, owner := call.Args, callee.FullName(), &path{}
	if callee.Signature().Recv() != nil {
		method, ok := call.Fun.(*ast.SelectorExpr)
		if !ok || !isPlain(l.Info.Selections[method]) {
			return nil
		}
		if !takesAddress(l.Info.Selections[method]) {
			operands = append([]ast.Expr{method.X}, operands...)
		} else if owner = l.path(method.X); owner == nil || !strings.Contains(owner.key, "/*") {
			return nil // no pointer leads to it, and a variable has a new address each time that it is declared
		}
	}
	if slices.ContainsFunc(operands, func(e ast.Expr) bool { return !isScalar(l.Info.TypeOf(e)) }) {
		return nil
	}
	p := l.derive(name+"&"+owner.key, l.Info.TypeOf(call), false, operands...)
	if p != nil {
		p.viaPrivate, p.viaCells = slices.Concat(p.viaPrivate, owner.viaPrivate), slices.Concat(p.viaCells, owner.viaCells, reads.cells)
	}
	return p
}

// isPlain reports whether a selection reads no memory that its syntax does not
// show, as it does for an embedded field, or to copy a receiver from behind a pointer.
func isPlain(s *types.Selection) bool {
	if len(s.Index()) > 1 || s.Kind() == types.MethodExpr {
		return false
	}
	if s.Kind() == types.FieldVal || takesAddress(s) {
		return true
	}
	recv := s.Obj().(*types.Func).Signature().Recv()
	return recv != nil && types.Identical(s.Recv(), recv.Type())
}

// readSet returns the cells on which the results of a function depend, with its
// arguments. It returns nil unless the function writes nothing, and is sure to be deterministic.
func (p *Package) readSet(function *ast.FuncDecl) *change {
	if reads, known := p.reads[function]; known || function == nil {
		return reads
	}
	p.reads[function] = nil // also the answer to a recursive call
	if writes := p.summary(function); writes.allMemory || len(writes.cells) > 0 {
		return nil
	}
	reads := &change{}
	ast.Inspect(function.Body, func(n ast.Node) bool {
		if s, ok := n.(*ast.ExprStmt); ok && p.NeverReturns(s) {
			return false
		}
		reads.allMemory = !p.addReads(reads, n, function) || reads.allMemory
		return !reads.allMemory
	})
	if !reads.allMemory {
		p.reads[function] = reads
	}
	return p.reads[function]
}

// addReads adds the cells that one node reads. It reports false for a node that may depend on more.
func (p *Package) addReads(reads *change, n ast.Node, function *ast.FuncDecl) bool {
	switch n := n.(type) {
	case *ast.Ident:
		if v, ok := p.Info.Uses[n].(*types.Var); ok && !v.IsField() && !declaredIn(v, function) {
			p.storeTo(reads, n)
		}
	case *ast.SelectorExpr:
		s := p.Info.Selections[n]
		if s != nil && s.Kind() == types.FieldVal {
			p.storeTo(reads, n)
		}
		return s == nil || isPlain(s)
	case *ast.IndexExpr:
		if classOf(p.Info.TypeOf(n.X)) != text {
			p.storeTo(reads, n)
		}
	case *ast.StarExpr:
		if p.Info.Types[n].IsValue() {
			p.storeTo(reads, n)
		}
	case *ast.RangeStmt:
		if s, ok := p.Info.TypeOf(n.X).Underlying().(*types.Slice); ok {
			p.store(reads, element, "", s.Elem())
			return true
		}
		return classOf(p.Info.TypeOf(n.X)) == integer || classOf(p.Info.TypeOf(n.X)) == text
	case *ast.UnaryExpr:
		return n.Op != token.AND // two new values of no size may or may not have one address
	case *ast.BinaryExpr:
		return classOf(p.Info.TypeOf(n)) > generic // floating point may be fused at one call site and not at another
	case *ast.CallExpr:
		return p.addReadsOfCall(reads, n)
	}
	return true
}

func (p *Package) addReadsOfCall(reads *change, call *ast.CallExpr) bool {
	if p.Info.Types[call.Fun].IsType() {
		from := classOf(p.Info.TypeOf(call.Args[0]))
		return from > generic && from <= text
	}
	if p.calls(call, "len") {
		t := p.Info.TypeOf(call.Args[0])
		if isMap(t) {
			reads.add(entries)
		}
		return isMap(t) || classOf(t).hasLength() || arrayOf(t) != nil
	}
	callee := typeutil.StaticCallee(p.Info, call)
	if inner := p.readSet(p.Decl(callee)); inner != nil {
		reads.merge(inner)
		return true
	}
	return p.calls(call, "min", "max") || callee != nil && takesOnlyValues(callee) && classOf(p.Info.TypeOf(call)) <= text
}
