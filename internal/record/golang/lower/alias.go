package lower

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// cell describes a scalar in memory for a type-based alias analysis.
type cell struct {
	kind cellKind
	// name is that of a field or a variable. A field is not known by its struct,
	// since a pointer converts to one to any struct with the same fields.
	name  string
	shape shape
}

type cellKind uint8

const (
	variable cellKind = iota
	field
	element
	pointee // it may be any of those
	inMap
)

// entries stands for all that any map holds.
var entries = cell{kind: inMap, shape: shape{class: generic}}

// shape is what no conversion of a pointer changes, short of package unsafe.
type shape struct {
	class class
	basic types.BasicKind
}

func shapeOf(t types.Type) shape {
	s := shape{class: classOf(t)}
	if s.class == integer {
		s.basic = t.Underlying().(*types.Basic).Kind()
	}
	return s
}

func (c cell) mayBe(d cell) bool {
	return c.shape == d.shape && (c.kind == pointee || d.kind == pointee || c.kind == d.kind && c.name == d.name)
}

// change is what some code may write.
type change struct {
	private   []string // the keys of paths, each with all that it holds
	cells     []cell
	allMemory bool // as after synchronisation, which shows the writes of other goroutines
}

var everything = &change{allMemory: true}

func (c *change) hitsPrivate(key string) bool {
	return slices.ContainsFunc(c.private, func(written string) bool { return startsWith(key, written) || startsWith(written, key) })
}

func (c *change) hitsCell(d cell) bool { return c.allMemory || slices.ContainsFunc(c.cells, d.mayBe) }

func (c *change) add(cells ...cell) {
	for _, d := range cells {
		if !c.allMemory && !slices.Contains(c.cells, d) {
			c.cells = append(c.cells, d)
		}
	}
}

// usesUnsafe reports whether a file may make an alias that types do not show.
// The bytes of a string as a slice, which protoc's code takes, are none.
func (p *Package) usesUnsafe(file *ast.File) (uses bool) {
	var harmless ast.Expr
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			if p.Info.Types[n.Fun].IsType() && classOf(p.Info.TypeOf(n)) != integer { // reflect gives such pointers with no import of unsafe
				uses = uses || p.Info.TypeOf(n.Args[0]).Underlying() == types.Typ[types.UnsafePointer]
			}
			if p.calls(n, "Slice") {
				if data, ok := n.Args[0].(*ast.CallExpr); ok && p.calls(data, "StringData") {
					harmless = n.Fun
				}
			}
		case *ast.Ident:
			if used := p.Info.Uses[n]; used != nil && used.Pkg() == types.Unsafe {
				uses = uses || !slices.Contains([]string{"Sizeof", "Alignof", "Offsetof", "StringData"}, used.Name())
			}
		}
		return n != harmless
	})
	return uses
}

// linksVariable reports whether //go:linkname makes a variable of the package another name for some other.
func (p *Package) linksVariable() bool {
	linked := map[string]bool{}
	for _, file := range p.Files {
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if fields := strings.Fields(comment.Text); len(fields) == 3 && fields[0] == "//go:linkname" {
					linked[fields[1]] = true
				}
			}
		}
	}
	for name, defined := range p.Info.Defs {
		if v, ok := defined.(*types.Var); ok && linked[name.Name] && v.Kind() == types.PackageVar {
			return true
		}
	}
	return false
}

// store adds a write to memory of a value of type t, with every scalar in it.
func (p *Package) store(c *change, kind cellKind, name string, t types.Type) {
	if p.unsafe || t == nil || classOf(t) == generic {
		c.allMemory = true
		return
	}
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for f := range t.Fields() {
			p.store(c, field, f.Name(), f.Type())
		}
	case *types.Array:
		p.store(c, element, "", t.Elem())
	default:
		c.add(cell{kind, name, shapeOf(t)})
	}
}

// storeTo adds an assignment to a target that is in memory.
func (p *Package) storeTo(c *change, target ast.Expr) {
	t := p.Info.TypeOf(target)
	switch e := ast.Unparen(target).(type) {
	case *ast.Ident:
		if e.Name != "_" {
			p.store(c, variable, e.Name, t)
		}
	case *ast.SelectorExpr:
		if p.Info.Selections[e] == nil {
			p.store(c, variable, e.Sel.Name, t)
		} else {
			p.store(c, field, e.Sel.Name, t)
		}
	case *ast.IndexExpr:
		indexed := p.Info.TypeOf(e.X)
		if isMap(indexed) || classOf(indexed) == generic {
			c.add(entries)
		}
		if !isMap(indexed) {
			p.store(c, element, "", t)
		}
	case *ast.StarExpr:
		p.store(c, pointee, "", t)
	}
}

func isMap(t types.Type) bool {
	_, ok := t.Underlying().(*types.Map)
	return ok
}
