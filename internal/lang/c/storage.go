package c

import (
	"strconv"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/c/syntax"
	"github.com/sempath/sempath/internal/text"
)

// storage is the variables of an object, by columns: all the x of an array of
// structs stand together, then all the y. An index then ranges over one
// member, and an engine that loses track of it forgets nothing else.
type storage struct {
	columns  []column
	constant []arith.Int // the value of a static integer that nothing writes; it has no column
	frozen   bool        // every variable keeps its initial value
}

// column is consecutive variables. A volatile one has none.
type column struct {
	first ir.VarID
	len   int
}

// variable is what the lowering knows of a variable beyond its name.
type variable struct {
	typ    *syntax.Type
	static bool
	unsure bool         // see syntax.Object
	owner  *syntax.Func // of a local; nil for a temporary
}

func (l *lowerer) addVar(v ir.Var, about variable) ir.VarID {
	if len(l.vars) == syntax.MaxCells {
		l.refuse(l.site.Pos, "the variables hold more than the limit of %s integers; make the arrays smaller for the analysis, perhaps with -D",
			text.Number(syntax.MaxCells))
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

// scratch returns a hidden place for a value of any type but void.
func (l *lowerer) scratch(t *syntax.Type) place {
	plain := withoutVolatile(t)
	if t.Kind == syntax.Integer {
		return whole(&storage{columns: []column{{l.temporary(), 1}}}, plain)
	}
	return l.allocate(plain, ir.Var{Name: "tmp", Hidden: true}, variable{})
}

func withoutVolatile(t *syntax.Type) *syntax.Type {
	plain := *t
	plain.Volatile, plain.Fields = false, nil
	if t.Elem != nil {
		plain.Elem = withoutVolatile(t.Elem)
	}
	for _, f := range t.Fields {
		field := *f
		field.Type = withoutVolatile(f.Type)
		plain.Fields = append(plain.Fields, &field)
	}
	return &plain
}

// allocate adds variables like the template for every integer of a type.
func (l *lowerer) allocate(t *syntax.Type, template ir.Var, about variable) place {
	s := new(storage)
	var addColumns func(t *syntax.Type, length int, volatile bool)
	addColumns = func(t *syntax.Type, length int, volatile bool) {
		switch volatile = volatile || t.Volatile; t.Kind {
		case syntax.Array:
			addColumns(t.Elem, length*t.Len, volatile)
		case syntax.Struct:
			for _, f := range t.Fields {
				addColumns(f.Type, length, volatile)
			}
		default:
			if about.typ = t; volatile {
				length = 0
			}
			s.columns = append(s.columns, column{ir.VarID(len(l.vars)), length})
			for range length {
				l.addVar(template, about)
			}
		}
	}
	addColumns(t, 1, false)
	p := whole(s, t)
	names := cellNames(t, l.unique(template.Name), nil)
	for i, cell := range cells(p) {
		if !cell.volatile {
			l.program.Vars[cell.reference().Var].Name = names[i]
		}
	}
	return p
}

func cellNames(t *syntax.Type, name string, names []string) []string {
	if t.Kind == syntax.Integer {
		return append(names, name)
	}
	for i := range t.Len {
		names = cellNames(t.Elem, name+"["+strconv.Itoa(i)+"]", names)
	}
	for _, f := range t.Fields {
		if f.Name == "" {
			names = cellNames(f.Type, name, names)
		} else {
			names = cellNames(f.Type, name+"."+f.Name, names)
		}
	}
	return names
}

// object returns the place of an object, which gets its variables at its first use.
func (l *lowerer) object(o *syntax.Object) place {
	s, known := l.storages[o]
	switch {
	case known && s == nil:
		l.notConstant(o)
	case known:
		return whole(s, o.Type)
	}
	l.storages[o] = nil // until its initialiser is known
	initial := l.initialValues(o)
	if o.Static && !o.Written && o.Type.Kind == syntax.Integer && !o.Type.Volatile {
		l.storages[o] = &storage{constant: initial}
		return whole(l.storages[o], o.Type)
	}
	name := o.Name
	if o.Func != nil && o.Func != l.frame.root().fn {
		name = o.Func.Name + "." + name
	}
	p := l.allocate(o.Type, ir.Var{Name: name, Preset: o.Static}, variable{static: o.Static, unsure: o.Unsure, owner: o.Func})
	if o.Static {
		for i, cell := range cells(p) {
			if !cell.volatile {
				l.program.Vars[cell.reference().Var].Initial = initial[i]
			}
		}
	}
	p.frozen, l.storages[o] = o.Static && !o.Written, p.storage
	return p
}

// initialValues folds the initialiser of a static object.
func (l *lowerer) initialValues(o *syntax.Object) []arith.Int {
	if !o.Static {
		return nil
	}
	values := make([]arith.Int, o.Type.Cells)
	for _, init := range o.Init {
		before := l.at
		v := l.value(init.Value)
		if l.at != before || v.expr == nil {
			l.notConstant(o)
		}
		x, ok := v.constant()
		if !ok {
			l.notConstant(o)
		}
		values[init.Cell] = x
	}
	return values
}

func (l *lowerer) notConstant(o *syntax.Object) {
	l.refuse(o.Pos, "the initialiser of %s is not constant, or is undefined as 1 << 31 is; correct it", o.Name)
}
