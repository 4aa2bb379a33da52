package c

import (
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/sempath/sempath/internal/lang/c/syntax"
)

// layout says how the bits of a type are shared out among cells, each of which
// is one variable. It is a cell, an array, or members that leave no gap.
//
// The cells of an object are kept by columns: all the x of an array of structs
// stand together, then all the y. An index then ranges over one member, and an
// engine that loses track of it forgets nothing else.
type layout struct {
	bits     int
	cell     *syntax.Type
	elem     *layout
	len      int
	members  []member
	volatile bool // all its cells are
	padding  bool

	columns, cells int
	listed         []columnType
}

type member struct {
	*layout
	name           string
	offset, column int
}

func (m member) end() int { return m.offset + m.bits }

// memberAt returns the index of the member that holds a bit.
func (s *layout) memberAt(bit int) int {
	return sort.Search(len(s.members), func(i int) bool { return s.members[i].end() > bit })
}

func cellLayout(t *syntax.Type, volatile bool) *layout {
	return &layout{bits: t.Width(), cell: t, volatile: volatile, columns: 1, cells: 1}
}

func arrayLayout(elem *layout, length int) *layout {
	return &layout{bits: length * elem.bits, elem: elem, len: length, volatile: elem.volatile, columns: elem.columns, cells: length * elem.cells}
}

func (s *layout) add(name string, m *layout) {
	s.members = append(s.members, member{m, name, s.bits, s.columns})
	s.bits, s.columns, s.cells = s.bits+m.bits, s.columns+m.columns, s.cells+m.cells
	s.volatile = s.volatile && (m.volatile || m.padding)
}

func (s *layout) padTo(bit int) {
	for s.bits < bit {
		gap := cellLayout(syntax.Unsigned(min(bit-s.bits, 8-s.bits%8)), false)
		gap.padding = true
		s.add(".(bit "+strconv.Itoa(s.bits)+")", gap)
	}
}

type layoutKey struct {
	typ      *syntax.Type
	volatile bool
}

// layouts holds the layout of each type.
type layouts map[layoutKey]*layout

// of returns the layout of a type within something that may be volatile.
func (known layouts) of(t *syntax.Type, volatile bool) *layout {
	key := layoutKey{t, volatile || t.Volatile}
	s := known[key]
	switch {
	case s != nil:
	case t.Kind == syntax.Array:
		s = arrayLayout(known.of(t.Elem, key.volatile), t.Len)
	case t.Kind != syntax.Struct:
		s = cellLayout(t, key.volatile)
	case t.Union && len(t.Fields) > 1:
		s = known.union(t, key.volatile)
	default:
		s = &layout{volatile: true}
		for _, f := range t.Fields {
			if s.padTo(f.Offset); f.Type.Width() > 0 {
				s.add(memberName(f), known.of(f.Type, key.volatile))
			}
		}
		s.padTo(t.Width())
	}
	known[key] = s
	return s
}

func memberName(f *syntax.Field) string {
	if f.Name == "" {
		return ""
	}
	return "." + f.Name
}

// union cuts the bits wherever a cell of any member ends. If a member holds an
// array, the cells are instead all of one size, so that an index can choose one.
func (known layouts) union(t *syntax.Type, volatile bool) *layout {
	var cells []member
	grain, hasArray := gcd(t.Width(), 64), false
	var collect func(m member)
	collect = func(m member) {
		switch {
		case m.padding:
		case m.cell != nil:
			cells, grain, volatile = append(cells, m), gcd(grain, gcd(m.offset, m.bits)), volatile || m.volatile
		case m.elem != nil:
			grain, hasArray = gcd(grain, m.elem.bits), true
			collect(member{layout: m.elem, offset: m.offset})
		}
		for _, inner := range m.members {
			collect(member{layout: inner.layout, name: m.name + inner.name, offset: m.offset + inner.offset})
		}
	}
	for _, f := range t.Fields {
		collect(member{layout: known.of(f.Type, false), name: memberName(f)})
	}
	if grain = max(grain, 8); hasArray {
		return arrayLayout(cellLayout(syntax.Unsigned(grain), volatile), t.Width()/grain)
	}
	s := &layout{volatile: true}
	for s.bits < t.Width() {
		end := min(s.bits+64, t.Width())
		for _, c := range cells {
			for _, cut := range [...]int{c.offset, c.end()} {
				if cut > s.bits {
					end = min(end, cut)
				}
			}
		}
		name, typ := ".(bit "+strconv.Itoa(s.bits)+")", syntax.Unsigned(end-s.bits)
		if i := slices.IndexFunc(cells, func(c member) bool { return c.offset == s.bits && c.end() == end }); i >= 0 {
			if name = cells[i].name; cells[i].cell.Signed {
				typ = cells[i].cell
			}
		}
		s.add(name, cellLayout(typ, volatile))
	}
	return s
}

// columnType describes a column.
type columnType struct {
	*layout
	rows    int
	lengths []int  // of the arrays around it, outermost first
	path    string // such as "[].x[]"
}

// name returns the way to one cell, such as "[3].x[0]".
func (c columnType) name(row int) string {
	name, rows := c.path, c.rows
	for _, length := range c.lengths {
		rows /= length
		name = strings.Replace(name, "[]", "["+strconv.Itoa(row/rows%length)+"]", 1)
	}
	return name
}

func (s *layout) columnTypes() []columnType {
	var list func(c columnType)
	list = func(c columnType) {
		switch {
		case c.cell != nil:
			s.listed = append(s.listed, c)
		case c.elem != nil:
			list(columnType{c.elem, c.rows * c.len, append(slices.Clip(c.lengths), c.len), c.path + "[]"})
		}
		for _, m := range c.members {
			list(columnType{m.layout, c.rows, c.lengths, c.path + m.name})
		}
	}
	if s.listed == nil {
		list(columnType{layout: s, rows: 1})
	}
	return s.listed
}

// eachColumn visits the columns that have a cell between two bits. The layout's own begin at first.
func (s *layout) eachColumn(from, to, first int, visit func(column int, cell *syntax.Type)) {
	switch from, to = max(from, 0), min(to, s.bits); {
	case from >= to:
	case s.cell != nil:
		visit(first, s.cell)
	case s.elem != nil && from/s.elem.bits == (to-1)/s.elem.bits:
		s.elem.eachColumn(from%s.elem.bits, (to-1)%s.elem.bits+1, first, visit)
	case s.elem != nil:
		s.elem.eachColumn(0, s.elem.bits, first, visit)
	default:
		for _, m := range s.members {
			m.eachColumn(from-m.offset, to-m.offset, first+m.column, visit)
		}
	}
}

// cut returns a cell for some of the bits of this one.
func (s *layout) cut(bits int) *layout {
	part := *s
	part.bits, part.cell = bits, syntax.Unsigned(bits)
	return &part
}
