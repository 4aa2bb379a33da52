package syntax

import (
	"slices"

	"modernc.org/cc/v4"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/text"
)

// MaxCells bounds the integers in a program's variables, since each becomes a
// variable of its own and is part of every state.
const MaxCells = 250_000

// TypeKind is a family of types.
type TypeKind uint8

// The families. _Bool is the unsigned integer of one bit.
const (
	Void TypeKind = iota
	Integer
	Array
	Struct
)

// Type is a type of the subset.
type Type struct {
	Kind     TypeKind
	Bits     uint
	Signed   bool
	Volatile bool
	Elem     *Type
	Len      int
	Fields   []*Field
	Cells    int // how many integers it holds
	Columns  int // how many it would hold if every array had one element

	tag string // of a struct
}

// Field is a member of a struct. An anonymous one has no Name.
type Field struct {
	Name         string
	Type         *Type
	Cell, Column int // how many of each come before it
}

var (
	voidType = &Type{}
	boolType = integer(1, false)
	intType  = integer(32, true)
)

func integer(bits uint, signed bool) *Type {
	return &Type{Kind: Integer, Bits: bits, Signed: signed, Cells: 1, Columns: 1}
}

// Range returns the values of an integer type.
func (t *Type) Range() arith.Range { return arith.Bits(t.Bits, t.Signed) }

// same reports whether two types hold the same values, qualifiers aside.
func (t *Type) same(u *Type) bool {
	return t == u || t.Kind == u.Kind && t.Bits == u.Bits && t.Signed == u.Signed && t.Len == u.Len &&
		(t.Kind != Array || t.Elem.same(u.Elem)) &&
		slices.EqualFunc(t.Fields, u.Fields, func(a, b *Field) bool { return a.Name == b.Name && a.Type.same(b.Type) })
}

// lookup returns the way to a member, which may lead through anonymous ones.
func (t *Type) lookup(name string) []*Field {
	for _, f := range t.Fields {
		if f.Name == name {
			return []*Field{f}
		}
		if f.Name == "" {
			if rest := f.Type.lookup(name); rest != nil {
				return append([]*Field{f}, rest...)
			}
		}
	}
	return nil
}

func promoted(t *Type) *Type {
	if t.Bits < intType.Bits {
		return intType
	}
	return t
}

// common applies the usual arithmetic conversions. Types of one width differ
// here only in sign, so width can stand for rank.
func common(t, u *Type) *Type {
	t, u = promoted(t), promoted(u)
	if t.Bits > u.Bits || t.Bits == u.Bits && !t.Signed {
		return t
	}
	return u
}

// typeOf translates the type of the thing that what names, or refuses it.
func (b *builder) typeOf(t cc.Type, at cc.Node, what string) *Type {
	translated, known := b.types[t]
	if !known {
		translated = b.unqualified(t, at, what)
		translated.Volatile = t.Attributes() != nil && t.Attributes().IsVolatile()
		b.types[t] = translated
	}
	return translated
}

// declaredType is typeOf with the qualifier that the parser keeps on the declarator.
func (b *builder) declaredType(d *cc.Declarator, at cc.Node, what string) *Type {
	if d.IsAtomic() {
		b.refuse(at, "%s is _Atomic, which sempath does not model; make it volatile if another thread writes it", what)
	}
	t := b.typeOf(d.Type(), at, what)
	return t.volatileIf(d.IsVolatile())
}

func (t *Type) volatileIf(volatile bool) *Type {
	if !volatile || t.Volatile {
		return t
	}
	qualified := *t
	qualified.Volatile = true
	return &qualified
}

func (b *builder) unqualified(t cc.Type, at cc.Node, what string) *Type {
	if t.VectorSize() > 0 {
		b.unsupported(at, what+" is a vector", "vectors")
	}
	b.refuseMode(t, at, what)
	switch t := t.(type) {
	case *cc.EnumType:
		return b.enumType(t, at, what)
	case *cc.ArrayType:
		return b.arrayType(t, at, what)
	case *cc.StructType:
		return b.structType(t, at, what)
	case *cc.UnionType:
		b.unsupported(at, what+" is a union", "unions")
	case *cc.PointerType, *cc.FunctionType:
		b.unsupported(at, what+" is a pointer", "pointers")
	}
	switch {
	case t.Kind() == cc.Void:
		return &Type{}
	case t.Kind() == cc.Bool:
		return integer(1, false)
	case cc.IsFloatingPointType(t) || cc.IsComplexType(t):
		b.unsupported(at, what+" is a floating-point number ("+t.Kind().String()+")", "floats")
	case !cc.IsIntegerType(t) || t.Size() > 8:
		b.unsupported(at, what+" has the type "+t.String(), "such types")
	}
	return integer(uint(t.Size())*8, cc.IsSignedInteger(t))
}

// enumType follows gcc and clang, for which an enum with no negative value is unsigned.
func (b *builder) enumType(t *cc.EnumType, at cc.Node, what string) *Type {
	if t.IsIncomplete() {
		b.refuse(at, "%s has an enum type that is never defined; define it", what)
	}
	under := t.UnderlyingType()
	if first := t.Enumerators(); len(first) > 0 {
		switch b.enums[first[0].Token.Seq()] {
		case fixedEnum:
			return b.unqualified(under, at, what)
		case packedEnum:
			b.refuse(at, "%s is a packed enum, which sempath does not model; remove the attribute, or use a type of <stdint.h>", what)
		case plainEnum:
		}
	}
	negative := slices.ContainsFunc(t.Enumerators(), func(e *cc.Enumerator) bool {
		v, ok := e.Value().(cc.Int64Value)
		return ok && v < 0
	})
	return integer(uint(under.Size())*8, negative)
}

func (b *builder) arrayType(t *cc.ArrayType, at cc.Node, what string) *Type {
	if t.IsVLA() {
		b.unsupported(at, what+" is a variable-length array", "such arrays")
	}
	if t.Len() <= 0 {
		b.refuse(at, "%s is an array with no size; give it one", what)
	}
	elem := b.typeOf(t.Elem(), at, "an element of "+what)
	if t.Len() > MaxCells {
		b.tooLarge(at, what)
	}
	cells := int(t.Len()) * elem.Cells
	if cells > MaxCells {
		b.tooLarge(at, what)
	}
	return &Type{Kind: Array, Elem: elem, Len: int(t.Len()), Cells: cells, Columns: elem.Columns}
}

func (b *builder) structType(t *cc.StructType, at cc.Node, what string) *Type {
	if t.IsIncomplete() || t.NumFields() == 0 {
		b.refuse(at, "%s is a struct with no known members; define them", what)
	}
	tag := t.Tag()
	s := &Type{Kind: Struct, tag: tag.SrcStr()}
	for i := range t.NumFields() {
		member := t.FieldByIndex(i)
		name := text.Shorten("the member "+member.Name()+" of "+what, 120)
		if member.IsBitfield() {
			b.unsupported(at, name+" is a bit-field", "bit-fields")
		}
		f := &Field{Name: member.Name(), Type: b.typeOf(member.Type(), at, name), Cell: s.Cells, Column: s.Columns}
		if d := member.Declarator(); d != nil && d.IsVolatile() {
			f.Type = b.declaredType(d, at, name)
		}
		s.Fields = append(s.Fields, f)
		s.Cells += f.Type.Cells
		s.Columns += f.Type.Columns
		if s.Cells > MaxCells {
			b.tooLarge(at, what)
		}
	}
	return s
}

func (b *builder) tooLarge(at cc.Node, what string) {
	b.refuse(at, "%s holds more than the limit of %s integers; make it smaller for the analysis, perhaps with -D", what, text.Number(MaxCells))
}
