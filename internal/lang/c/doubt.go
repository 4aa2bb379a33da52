package c

import (
	"maps"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/lang/c/syntax"
	"github.com/sempath/sempath/internal/text"
)

// A variable is in doubt if the source shows that something may write it which
// is not modelled: a DMA controller, a stub, a handler that was not named as one.
// Runs do without those writes. Proofs are made on a second lowering, the loose
// one, in which each read of such a variable may give any value.

// doubts says of each column in doubt what may write it.
type doubts map[objectColumn]string

type objectColumn struct {
	object *syntax.Object
	column int
}

// escape is a pointer in the hands of something that is not modelled.
type escape struct {
	targets []target
	writes  bool // through this pointer, and not only through those that it leads to
	cause   string
}

func (l *lowerer) escape(v value, writes bool, cause string) {
	if len(v.points.targets) > 0 {
		l.escapes = append(l.escapes, escape{v.points.targets, writes, cause})
	}
}

// escapeToRegister is told of each value that is written to a register.
func (l *lowerer) escapeToRegister(v value, t *syntax.Type) {
	if t.Kind == syntax.Pointer || v.points.has(cast) {
		l.escape(v, true, "a register is given the address at "+l.site.Name)
	}
}

func (b *block) markReadAsVolatile(pieces []piece) {
	for _, p := range pieces {
		for _, w := range p.ways {
			b.markReadAsVolatile(w.pieces)
		}
		if p.ways == nil && p.column != outside {
			b.facts[p.column].readAsVolatile = true
		}
	}
}

// asynchronous matches the functions that are likely to go on writing after they return.
var asynchronous = text.Pattern(`(?i)dma|async|_it$`)

// escapeToStub is told of each argument of a stub, whose parameter has the type t.
func (l *lowerer) escapeToStub(fn *syntax.Func, t *syntax.Type, v value, later []value) {
	if len(v.points.targets) == 0 || t.Scalar() && t.Kind != syntax.Pointer && !v.points.has(cast) {
		return
	}
	v.points.targets = slices.DeleteFunc(slices.Clone(v.points.targets), func(t target) bool { return t.fn != nil }) // see callbacks
	cause := "the stub " + fn.Name + " can reach it"
	l.escape(v, t.Kind != syntax.Pointer || !t.ToConst && asynchronous().MatchString(fn.Name), cause)
	if t.Kind != syntax.Pointer || t.ToConst || len(later) == 0 || later[0].expr == nil {
		return
	}
	// A length that comes next may go beyond what had its address taken, as in read(&frame.first, sizeof frame).
	length, known := later[0].small()
	for _, to := range v.points.targets {
		if size := length * max(t.ToStruct, 1); known && to.thing != 0 && size > to.thing && to.at+size <= to.room() && (t.ToStruct == 0 || to.isArray()) {
			to.thing = size
			l.escapes = append(l.escapes, escape{[]target{to}, true, cause})
		}
	}
}

// doubter follows the escapes of the last pass.
type doubter struct {
	*lowerer
	found    doubts
	followed map[objectColumn]bool
	run      map[*syntax.Func]bool
}

// findDoubts returns the columns in doubt that the program reads.
func (l *lowerer) findDoubts(tree *syntax.Program) doubts {
	d := doubter{l, doubts{}, map[objectColumn]bool{}, map[*syntax.Func]bool{}}
	for _, s := range tree.Suspects {
		d.unseenCode(s.Uses, "nothing calls "+s.Name+"; name it with --interrupt, or with --stub if it never runs")
	}
	for _, e := range l.escapes {
		d.follow(e)
	}
	for _, fn := range l.stubs {
		if fn.Body != nil {
			d.unseenCode(fn.Uses(), "the body of the stub "+fn.Name+" is left out")
		}
	}
	for o, b := range l.statics.blocks {
		unset := o.Exported && o.Init == nil && !slices.ContainsFunc(b.facts, func(f facts) bool { return f.written })
		for column, c := range l.layoutOf(b).columnTypes() {
			switch f := b.facts[column]; {
			case o.OutlastsReset:
				d.doubt(b, column, "it keeps its value through a reset")
			case o.Name == "errno" && len(l.stubbed) > 0:
				d.doubt(b, column, "a stub may set it")
			case unset && c.cell.Kind != syntax.Pointer && len(l.stubbed) > 0:
				d.doubt(b, column, "only the file of a stub can give it a value")
			case f.readAsVolatile && c.cell.Kind != syntax.Pointer && !b.handled && !l.volatileMemory:
				d.doubt(b, column, "it is read as a volatile; pass --volatile memory if only the program writes it")
			case l.nesting != nil && f.sharing&handlerWrites != 0:
				d.doubt(b, column, l.nesting.Name+" unmasks interrupts, so handlers may nest")
			}
		}
	}
	return d.found
}

func (d doubter) doubt(b *block, column int, cause string) {
	if key := (objectColumn{b.Object, column}); b.facts[column].readIn == d.pass && !b.isReadOnly() && d.found[key] == "" {
		d.found[key] = cause
	}
}

func (d doubter) unseenCode(uses []syntax.Use, cause string) {
	for _, u := range uses {
		b := d.block(u.Object)
		d.follow(escape{[]target{{block: b}}, false, cause})
		for column := range b.facts {
			if u.Writes {
				d.doubt(b, column, cause)
			}
		}
	}
}

// follow leaves the pointers themselves as they are, as a stub does.
func (d doubter) follow(e escape) {
	for _, t := range e.targets {
		if t.fn != nil && t.fn.Body != nil && !d.run[t.fn] && !d.called[t.fn] {
			d.run[t.fn] = true
			d.unseenCode(t.fn.Uses(), t.Name+" is handed on, and nothing here calls it; name it with --interrupt")
		}
		if len(t.facts) == 0 {
			continue
		}
		if t.Static && len(t.Refusals) == 0 {
			d.initialiseStatic(t.block)
		}
		s, from, size := d.layoutOf(t.block), t.origin, t.room()
		if t.thing != 0 {
			from, size = from+t.at, t.thing
		}
		s.eachColumn(8*from, 8*(from+size), 0, func(column int, cell *syntax.Type) {
			if e.writes && cell.Kind != syntax.Pointer {
				d.doubt(t.block, column, e.cause)
			}
			held := t.facts[column].anywhere
			if key := (objectColumn{t.Object, column}); !d.followed[key] && (cell.Kind == syntax.Pointer || held.has(cast)) {
				d.followed[key] = true
				d.follow(escape{held.targets, !cell.ToConst, e.cause})
			}
		})
	}
}

// loosened is what the loose lowering reads from a column in doubt.
func (l *lowerer) loosened(cell *syntax.Type, held pointsTo) value {
	if cell.Kind == syntax.Pointer {
		l.refuse(l.site.Pos, "a pointer in doubt may lead anywhere", "")
	}
	return l.input(cell).pointing(held)
}

// note names the variables, by cause.
func (d doubts) note() string {
	names := map[string][]string{}
	for key, cause := range d {
		names[cause] = append(names[cause], key.object.Name)
	}
	var parts []string
	for _, cause := range slices.Sorted(maps.Keys(names)) {
		slices.Sort(names[cause])
		parts = append(parts, listOfSome(slices.Compact(names[cause]))+" ("+cause+")")
	}
	return "What is not modelled may write these, so a word that only their values rule out is unknown: " + strings.Join(parts[:min(len(parts), maxRefusals)], "; ") + "."
}
