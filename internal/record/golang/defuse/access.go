package defuse

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/sempath/sempath/internal/rank"
	"github.com/sempath/sempath/internal/text"
)

// variables numbers the access paths of a function, such as c, c.door and c.door.open.
// A subscript is no part of a path, so all the elements of a slice are one with it.
type variables struct {
	numbers  map[pathKey]int
	parents  []int                // by number, or none
	byObject map[*types.Var][]int // the paths that end in a variable or a field
}

const none = -1

// pathKey is a path's parent and where its last name is declared. The symbol of
// a type switch is another object in each clause, but has one position.
type pathKey struct {
	parent   int
	declared token.Pos
	name     string
}

func newVariables() variables {
	return variables{numbers: map[pathKey]int{}, byObject: map[*types.Var][]int{}}
}

func (b *builder) number(key pathKey, object *types.Var, v rank.Var) int {
	n, known := b.numbers[key]
	if !known {
		n = len(b.flow.Vars)
		b.numbers[key], b.parents, b.flow.Vars = n, append(b.parents, key.parent), append(b.flow.Vars, v)
		b.byObject[object] = append(b.byObject[object], n)
	}
	return n
}

// operand is the temporary that holds what a loop ranges over.
func (b *builder) operand(s *ast.RangeStmt) int {
	return b.number(pathKey{none, s.Pos(), ""}, nil, rank.Var{})
}

// maxName bounds the characters of a name in a reason.
const maxName = 40

// path returns the number of the path that e names, or none.
func (b *builder) path(e ast.Expr) int {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return b.path(e.X)
	case *ast.StarExpr:
		return b.path(e.X)
	case *ast.IndexExpr:
		return b.path(e.X)
	case *ast.Ident:
		if v, ok := b.Info.ObjectOf(e).(*types.Var); ok && !v.IsField() && e.Name != "_" {
			status := types.Identical(v.Type(), errorType) || e.Name == "ok"
			return b.number(pathKey{none, v.Pos(), e.Name}, v, rank.Var{Name: e.Name, Shared: !within(v, b.fn.Node), Status: status})
		}
	case *ast.SelectorExpr:
		if s := b.Info.Selections[e]; s != nil && s.Kind() == types.FieldVal {
			field, parent := s.Obj().(*types.Var).Origin(), b.path(e.X)
			shared := s.Indirect() || parent == none || b.flow.Vars[parent].Shared
			if parent != none {
				b.flow.Vars[parent].Holder = true
			}
			return b.number(pathKey{parent, field.Pos(), field.Name()}, field, rank.Var{Name: text.Shorten(b.Text(e), maxName), Shared: shared})
		}
	}
	return none
}

var errorType = types.Universe.Lookup("error").Type()

func within(v *types.Var, n ast.Node) bool { return n.Pos() <= v.Pos() && v.Pos() < n.End() }

func include(list *[]int, v int) {
	if v != none && !slices.Contains(*list, v) {
		*list = append(*list, v)
	}
}

func (b *builder) read(at int, exprs ...ast.Expr) {
	var visit func(n ast.Node) bool
	visit = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.CallExpr:
			b.call(at, n)
			if len(n.Args) == 1 && b.isIndex(n.Args[0]) && len(b.receiver(n)) > 0 && b.Info.Types[n].IsValue() { // as in list.At(i)
				ast.Inspect(n.Fun, visit)
				return false
			}
		case *ast.UnaryExpr:
			if s := &b.flow.Steps[at]; n.Op == token.ARROW && s.Role == "" {
				s.Role = rank.Waits
			}
		case *ast.IndexExpr:
			// To pick the element of this turn is no use of the index: every turn does that.
			if b.isIndex(n.Index) {
				ast.Inspect(n.X, visit)
				return false
			}
		case *ast.SelectorExpr:
			include(&b.flow.Steps[at].Reads, b.path(n))
			ast.Inspect(n.X, visit)
			return false
		case *ast.Ident:
			include(&b.flow.Steps[at].Reads, b.path(n))
		}
		return true
	}
	for _, e := range exprs {
		if e != nil {
			ast.Inspect(e, visit)
		}
	}
}

func (b *builder) isIndex(e ast.Expr) bool {
	id, ok := e.(*ast.Ident)
	return ok && b.indices[b.Info.ObjectOf(id)]
}

func (b *builder) write(at int, targets ...ast.Expr) {
	for _, e := range targets {
		switch e := ast.Unparen(e).(type) {
		case *ast.IndexExpr, *ast.StarExpr: // the rest of it stays, so this is an update
			b.read(at, e)
		case *ast.SelectorExpr:
			b.read(at, e.X)
		}
		include(&b.flow.Steps[at].Writes, b.path(e))
	}
}

// writeBelow makes a step that replaces c write c.door too.
func (b *builder) writeBelow() {
	children := make([][]int, len(b.parents))
	for v, parent := range b.parents {
		if parent != none {
			children[parent] = append(children[parent], v)
		}
	}
	for i := range b.flow.Steps {
		s := &b.flow.Steps[i]
		for j := 0; j < len(s.Writes); j++ {
			if v := s.Writes[j]; !slices.Contains(s.Reads, v) {
				s.Writes = append(s.Writes, children[v]...)
			}
		}
	}
}

// dropUnpaired keeps the recording small: it leaves out the callees' writes that
// no step reads, and the variables that no step writes and no decision tests.
func (b *builder) dropUnpaired() {
	matters, read := make([]bool, len(b.flow.Vars)), make([]bool, len(b.flow.Vars))
	for _, s := range b.flow.Steps {
		for _, v := range slices.Concat(s.Writes, s.MayWrite) {
			matters[v] = true
		}
		for _, v := range s.Reads {
			matters[v] = matters[v] || len(s.Out) > 1 && !b.flow.Vars[v].Holder
		}
		for _, v := range slices.Concat(s.Reads, s.MayRead, s.Writes) {
			read[v] = true
		}
	}
	var kept []rank.Var
	numbers := make([]int, len(b.flow.Vars))
	for v, described := range b.flow.Vars {
		if numbers[v] = none; matters[v] && read[v] {
			numbers[v], kept = len(kept), append(kept, described)
		}
	}
	b.flow.Vars = kept
	for i := range b.flow.Steps {
		s := &b.flow.Steps[i]
		for _, list := range []*[]int{&s.Reads, &s.Writes, &s.MayRead, &s.MayWrite} {
			for j, v := range *list {
				(*list)[j] = numbers[v]
			}
			*list = slices.DeleteFunc(*list, func(v int) bool { return v == none })
		}
	}
}
