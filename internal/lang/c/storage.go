package c

import (
	"strconv"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/c/syntax"
	"github.com/sempath/sempath/internal/text"
)

// storage is the variables of an object. All copies of a function share them,
// unless one copy calls another.
type storage struct {
	name    string
	types   []columnType
	columns []column
}

type storageKey struct {
	object    *syntax.Object
	depth     int
	inHandler bool
}

// column is consecutive variables. A volatile one has none, and nor has padding
// or a constant one until they are needed.
type column struct {
	first ir.VarID
	len   int
}

// variable is what the lowering knows of a variable beyond its name.
type variable struct {
	typ   *syntax.Type
	block *block // one of those that share it; nil for a temporary
}

func (l *lowerer) addVar(v ir.Var, about variable) ir.VarID {
	if len(l.vars) == syntax.MaxCells {
		panic(abort{l.site.Pos.Errorf("the variables hold more than the limit of %s integers; make the arrays smaller for the analysis, perhaps with -D",
			text.Number(syntax.MaxCells))})
	}
	l.vars = append(l.vars, about)
	return l.program.AddVar(v)
}

// unique returns name, with #2, #3… if it has been given out before.
func (l *lowerer) unique(name string) string {
	if l.names[name]++; l.names[name] > 1 {
		return name + "#" + strconv.Itoa(l.names[name])
	}
	return name
}

func (l *lowerer) hiddenVar(name string) ir.VarID {
	return l.addVar(ir.Var{Name: l.unique(name), Hidden: true}, variable{})
}

// temporary returns a variable that is free until the current statement ends.
func (l *lowerer) temporary() ir.VarID {
	if l.inUse == len(l.temps) {
		l.temps = append(l.temps, l.hiddenVar("tmp"+strconv.Itoa(l.inUse+1)))
	}
	l.inUse++
	return l.temps[l.inUse-1]
}

// scratch returns a hidden place for the value of an expression.
func (l *lowerer) scratch(e *syntax.Expr) place {
	if e.Type.Scalar() {
		s := &storage{types: l.layouts.of(e.Type, false).columnTypes(), columns: []column{{l.temporary(), 1}}}
		return place{block: &block{Object: unnamed, typ: e.Type, facts: make([]facts, 1), temporary: s}, typ: e.Type}
	}
	if l.scratches[e] == nil {
		l.scratches[e] = &syntax.Object{Type: e.Type, Align: e.Type.Align}
	}
	b := l.block(l.scratches[e])
	b.born = 1 // an array within it may decay
	return place{block: b, typ: e.Type}
}

var unnamed = new(syntax.Object)

// object returns the place of an object.
func (l *lowerer) object(o *syntax.Object) place {
	b := l.block(o)
	return place{block: b, typ: b.typ, volatile: b.typ.Volatile}
}

func (l *lowerer) layoutOf(b *block) *layout { return l.layouts.of(b.typ, false) }

// isInput reports whether each read of a column takes a value from the stream.
// A pointer that the program defines is always kept, as the world cannot choose among its objects.
func (l *lowerer) isInput(b *block, c columnType) bool {
	return c.volatile && b.Name != "" && b.phase != storing && (b.External || c.cell.Kind != syntax.Pointer && !l.volatileMemory && !b.handled)
}

// storage returns the variables of a block, which it gets at its first use.
func (l *lowerer) storage(b *block) *storage {
	if b.temporary != nil {
		return b.temporary
	}
	if l.inHandler && b.Name != "" {
		l.learn(&b.handled)
	}
	if b.Static {
		l.initialiseStatic(b)
		l.report(b.Refusals...)
	}
	key := storageKey{b.Object, b.depth, b.inHandler}
	s := l.storages[key]
	if s == nil {
		s = &storage{types: l.layoutOf(b).columnTypes(), columns: make([]column, len(b.facts))}
		l.storages[key] = s
		for i, c := range s.types {
			if !l.isInput(b, c) && !b.isConstant(i) && !c.padding {
				l.column(b, s, i)
			}
		}
	}
	return s
}

// column returns a column of a block, with its variables.
func (l *lowerer) column(b *block, s *storage, i int) column {
	if s.columns[i].len > 0 {
		return s.columns[i]
	}
	if s.name == "" {
		s.name = l.nameOf(b)
	}
	c := s.types[i]
	s.columns[i] = column{ir.VarID(len(l.vars)), c.rows}
	for row := range c.rows {
		v := ir.Var{Name: s.name + c.name(row), Hidden: b.Name == "" || c.padding || b.Func != nil && b.Func.Library}
		// A pointer is looked at, with a value or not, when what it may point to starts a new life.
		v.Preset, v.Initial = b.Static || c.padding || c.cell.Kind == syntax.Pointer, b.facts[i].initialAt(row)
		if c.cell.Kind == syntax.Float {
			v.Float = widthOf(c.cell)
		}
		l.addVar(v, variable{c.cell, b})
	}
	return s.columns[i]
}

func (l *lowerer) nameOf(b *block) string {
	switch {
	case b.Name == "":
		return l.unique("tmp")
	case l.isPointee(b):
		return b.Name // its cells are named as the parameter's would be
	case b.Func != nil && b.Func != l.entry:
		return l.unique(b.Func.Name + "." + b.Name)
	}
	return l.unique(b.Name)
}
