package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// path is an access path: a variable, and then fields, subscripts and
// dereferences. It is private if only the function's own assignments to it, or
// to what holds it, can change it. Otherwise it is in memory.
type path struct {
	key string // such as "3/*/next/*/n"; equal keys are the same storage at any one time
	typ types.Type
	// cell is where it lies, if it is in memory.
	cell *cell
	// These pick the storage: the private paths and the cells that hold its pointers and subscripts.
	viaPrivate []string
	viaCells   []cell
	derived    bool // it is no storage but the result of an operation, whose operands pick it
}

// below returns the steps by which p goes on from another path, if it is or starts with that.
func (p *path) below(other *path) (steps []string, ok bool) {
	if !startsWith(p.key, other.key) {
		return nil, false
	}
	return strings.Split(p.key[len(other.key):], "/")[1:], true
}

func startsWith(key, prefix string) bool {
	rest, ok := strings.CutPrefix(key, prefix)
	return ok && (rest == "" || rest[0] == '/')
}

// movedBy reports whether p may name other storage after a change.
func (p *path) movedBy(c *change) bool {
	return slices.ContainsFunc(p.viaPrivate, c.hitsPrivate) || slices.ContainsFunc(p.viaCells, c.hitsCell)
}

// changedBy reports whether p may have another value after a change.
func (p *path) changedBy(c *change) bool {
	if p.cell != nil {
		return p.movedBy(c) || c.hitsCell(*p.cell)
	}
	return p.movedBy(c) || c.hitsPrivate(p.key)
}

// isPrivate reports whether no write to memory can change p.
func (p *path) isPrivate() bool {
	return p.cell == nil && len(p.viaCells) == 0
}

// step returns the path one step on, in a cell if it is in memory.
func (p *path) step(name string, t types.Type, c *cell) *path {
	return &path{p.key + "/" + name, t, c, slices.Clip(p.viaPrivate), slices.Clip(p.viaCells), false}
}

// pickedBy notes that the value of another path says which storage p is.
func (p *path) pickedBy(other *path) *path {
	p.viaPrivate, p.viaCells = append(p.viaPrivate, other.viaPrivate...), append(p.viaCells, other.viaCells...)
	if other.cell == nil {
		p.viaPrivate = append(p.viaPrivate, other.key)
	} else if other.cell.shape.class > generic { // an array is where it is, whatever it holds
		p.viaCells = append(p.viaCells, *other.cell)
	}
	return p
}

// deref returns what p points to, or p itself if it is no pointer.
func (p *path) deref() *path {
	pointer, ok := p.typ.Underlying().(*types.Pointer)
	if !ok {
		return p
	}
	return p.step("*", pointer.Elem(), &cell{pointee, "", shapeOf(pointer.Elem())}).pickedBy(p)
}

// path returns the access path that e is, or nil.
func (l *lowerer) path(e ast.Expr) *path {
	if _, known := l.paths[e]; !known {
		l.paths[e] = l.resolve(e)
	}
	return l.paths[e]
}

func (l *lowerer) resolve(e ast.Expr) *path {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return l.path(e.X)
	case *ast.Ident:
		if v, ok := l.Info.ObjectOf(e).(*types.Var); ok && !v.IsField() && e.Name != "_" {
			return l.root(v)
		}
	case *ast.StarExpr:
		if p := l.path(e.X); p != nil && classOf(p.typ) == nilable {
			return p.deref()
		}
	case *ast.SelectorExpr:
		selection := l.Info.Selections[e]
		if selection == nil { // of another package
			return l.path(e.Sel)
		}
		if p := l.path(e.X); p != nil && selection.Kind() == types.FieldVal {
			return p.fields(selection.Index())
		}
	case *ast.IndexExpr:
		return l.element(e)
	case *ast.BinaryExpr:
		return l.comparison(e.Op, e.X, e.Y)
	case *ast.CallExpr:
		return l.result(e)
	}
	return nil
}

func (l *lowerer) root(v *types.Var) *path {
	if l.roots[v] == nil {
		l.roots[v] = &path{key: strconv.Itoa(len(l.roots)), typ: v.Type()}
		if !declaredIn(v, l.fn.Node) || l.escapes[v] {
			l.roots[v].cell = &cell{variable, v.Name(), shapeOf(v.Type())}
		}
	}
	return l.roots[v]
}

func declaredIn(v types.Object, n ast.Node) bool {
	return v.Parent() != nil && v.Parent() != v.Pkg().Scope() && n.Pos() <= v.Pos() && v.Pos() < n.End()
}

// fields spells out a selection, with the embedded fields on its way.
func (p *path) fields(indices []int) *path {
	for _, i := range indices {
		p = p.deref()
		holder, ok := p.typ.Underlying().(*types.Struct)
		if !ok {
			return nil
		}
		f := holder.Field(i)
		var c *cell
		if p.cell != nil {
			c = &cell{field, f.Name(), shapeOf(f.Type())}
		}
		p = p.step(strconv.Itoa(i), f.Type(), c)
	}
	return p
}

// element is always in memory, even in a private array, since two subscripts may be equal.
func (l *lowerer) element(e *ast.IndexExpr) *path {
	base := l.path(e.X)
	if base == nil || !classOf(base.typ).hasLength() && arrayOf(base.typ) == nil {
		return nil
	}
	base = base.deref()
	t := l.Info.TypeOf(e)
	c := &cell{element, "", shapeOf(t)}
	if constant := l.Info.Types[e.Index].Value; constant != nil {
		return base.step("["+constant.ExactString()+"]", t, c).pickedBy(base)
	}
	if index := l.path(e.Index); index != nil && classOf(index.typ) == integer {
		return base.step("[$"+url.PathEscape(index.key)+"]", t, c).pickedBy(base).pickedBy(index)
	}
	return nil
}

// entriesOf returns the path of what a map holds, or nil. It is followed as a string is, for its length.
func (l *lowerer) entriesOf(e ast.Expr) *path {
	if p := l.path(e); p != nil && isMap(p.typ) {
		return p.step(entriesStep, types.Typ[types.String], &entries).pickedBy(p)
	}
	return nil
}

const entriesStep = "#"

// holder returns the variable within whose own storage e lies, or nil if a pointer or a slice leads to e.
func holder(info *types.Info, e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return info.ObjectOf(e)
	case *ast.SelectorExpr:
		if s := info.Selections[e]; s != nil && !s.Indirect() {
			return holder(info, e.X)
		}
	case *ast.IndexExpr:
		if t := info.TypeOf(e.X); t != nil && classOf(t) <= generic { // an array, or it may be one
			return holder(info, e.X)
		}
	}
	return nil
}

// escaping is an escape analysis: it finds the variables of a function of
// which an address is taken, or to which a function literal assigns. What is
// given to a deferred call alone can change only after the last label, and
// escapes only if atExit is set.
func escaping(info *types.Info, function ast.Node, atExit bool) map[types.Object]bool {
	escapes := map[types.Object]bool{}
	escape := func(exprs ...ast.Expr) {
		for _, e := range exprs {
			escapes[holder(info, e)] = true
		}
	}
	nestedUntil, deferred := token.NoPos, map[ast.Node]bool{}
	ast.Inspect(function, func(n ast.Node) bool {
		switch n := n.(type) {
		case nil:
		case *ast.DeferStmt:
			for _, e := range append([]ast.Expr{n.Call.Fun}, n.Call.Args...) {
				_, literal := e.(*ast.FuncLit)
				address, _ := e.(*ast.UnaryExpr)
				deferred[e] = !atExit && n.Pos() >= nestedUntil && (literal || address != nil && identOf(address.X) != nil)
			}
		case *ast.FuncLit:
			if n != function && n.Pos() >= nestedUntil {
				nestedUntil = n.End()
			}
		case *ast.UnaryExpr:
			if n.Op == token.AND && !deferred[n] {
				escape(n.X)
			}
		case *ast.SliceExpr:
			if classOf(info.TypeOf(n.X)) <= generic {
				escape(n.X)
			}
		case *ast.SelectorExpr:
			if takesAddress(info.Selections[n]) {
				escape(n.X)
			}
		default:
			if n.Pos() < nestedUntil {
				escape(targetsOf(n)...)
			}
		}
		return !deferred[n]
	})
	return escapes
}

// targetsOf lists what a statement assigns to. Some may be nil.
func targetsOf(n ast.Node) []ast.Expr {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return n.Lhs
	case *ast.IncDecStmt:
		return []ast.Expr{n.X}
	case *ast.RangeStmt:
		return []ast.Expr{n.Key, n.Value}
	}
	return nil
}

// takesAddress reports whether x.m means (&x).m.
func takesAddress(s *types.Selection) bool {
	if s == nil || s.Kind() != types.MethodVal {
		return false
	}
	_, isPointer := s.Recv().Underlying().(*types.Pointer)
	recv := s.Obj().(*types.Func).Signature().Recv()
	if isPointer || recv == nil {
		return false
	}
	_, wantsPointer := recv.Type().Underlying().(*types.Pointer)
	return wantsPointer
}
