package syntax

import (
	"modernc.org/cc/v4"

	"github.com/sempath/sempath/internal/text"
)

// maxSize keeps offsets in bits far from overflow. It is more than MaxCells of the widest scalar.
const maxSize = 1 << 26

// typeOf translates the type of the thing that what names, or refuses it.
func (b *builder) typeOf(t cc.Type, q *qualifiers, at cc.Node, what string) *Type {
	if t.VectorSize() > 0 {
		b.unsupported(at, what+" is a vector", "vectors")
	}
	b.refuseMode(t, at, what)
	if q == nil {
		q = unqualified
	}
	var translated *Type
	switch t := t.(type) {
	case *cc.ArrayType:
		return b.arrayType(t, q, at, what)
	case *cc.FunctionType:
		return &Type{Kind: Function, declared: t, qualifiers: q}
	case *cc.PointerType:
		if t.Undecay().Kind() != cc.Ptr { // a parameter that is declared as an array or a function
			q = &qualifiers{pointee: q}
		}
		translated = b.pointerTo(voidType)
		translated.pointee, translated.declared, translated.qualifiers = nil, t.Elem(), q.pointee
		translated.ToConst = q.pointee != nil && q.pointee.isConst
		if k := t.Elem().Kind(); (k == cc.Struct || k == cc.Union) && !t.Elem().IsIncomplete() {
			translated.ToStruct = int(t.Elem().Size())
		}
	case *cc.EnumType:
		translated = b.enumType(t, at, what)
	case *cc.StructType:
		translated = b.recordType(t, at, what)
	case *cc.UnionType:
		translated = b.recordType(t, at, what)
	default:
		translated = b.basicType(t, at, what)
	}
	if q.isAtomic {
		if !translated.Scalar() {
			b.unsupported(at, what+" is an _Atomic struct", "such structs")
		}
		atomic := *translated
		translated, atomic.Atomic = &atomic, true
	}
	return translated.qualified(q.isConst, q.isVolatile)
}

func (b *builder) declaredType(d *cc.Declarator, at cc.Node, what string) *Type {
	return b.typeOf(d.Type(), b.declarators[d], at, what)
}

func (b *builder) namedType(n *cc.TypeName, at cc.Node, what string) *Type {
	return b.typeOf(n.Type(), b.qualifiersOfName(n), at, what)
}

// pointee returns the type that a pointer points to.
func (b *builder) pointee(t *Type, at cc.Node) *Type {
	if t.pointee == nil {
		if array, ok := t.declared.(*cc.ArrayType); ok && array.IsVLA() {
			b.unsupported(at, "this points to an array of variable length", "such pointers")
		}
		t.pointee = b.typeOf(t.declared, t.qualifiers, at, "what this points to")
	}
	return t.pointee
}

func (b *builder) basicType(t cc.Type, at cc.Node, what string) *Type {
	size := int(t.Size())
	switch kind := t.Kind(); {
	case kind == cc.Void:
		return voidType
	case kind == cc.Bool:
		return boolType
	case kind == cc.Float || kind == cc.Double || kind == cc.LongDouble && size <= 8:
		return &Type{Kind: Float, Size: size, Align: t.Align(), Bits: uint(8 * size)}
	case !cc.IsIntegerType(t) || size > 8:
		b.unsupported(at, what+" has the type "+kind.String(), "such types")
	}
	translated := integer(uint(size)*8, cc.IsSignedInteger(t))
	if translated.Align = t.Align(); t.Kind() == cc.Char {
		translated.Signed = b.char.Signed
	}
	return translated
}

func (b *builder) arrayType(t *cc.ArrayType, q *qualifiers, at cc.Node, what string) *Type {
	if inner, ok := t.Elem().(*cc.ArrayType); ok && inner.IsVLA() {
		b.unsupported(at, what+" has rows of variable length", "such arrays")
	}
	elem := b.typeOf(t.Elem(), q, at, "an element of "+what)
	if t.Len() > maxSize || t.Len()*int64(elem.Size) > maxSize {
		b.tooLarge(at, what)
	}
	return ArrayOf(elem, max(int(t.Len()), 0))
}

// record is what the parser's structs and unions have in common.
type record interface {
	cc.Type
	NumFields() int
	FieldByIndex(int) *cc.Field
}

func (b *builder) recordType(t record, at cc.Node, what string) *Type {
	if t.NumFields() == 0 {
		b.refuse(at, "%s is a struct with no known members; define them", what)
	}
	if known := b.records[t.FieldByIndex(0)]; known != nil && known.Size == int(t.Size()) {
		return known
	}
	if t.Size() > maxSize {
		b.tooLarge(at, what)
	}
	s := &Type{Kind: Struct, Union: t.Kind() == cc.Union, Size: int(t.Size()), Align: t.Align()}
	for i := range t.NumFields() {
		member := t.FieldByIndex(i)
		if member.IsBitfield() && member.Name() == "" {
			continue
		}
		name := text.Shorten("the member "+member.Name()+" of "+what, 120)
		f := &Field{Name: member.Name(), Offset: 8*int(member.Offset()) + member.OffsetBits()}
		if d := member.Declarator(); d != nil {
			f.Type = b.declaredType(d, at, name)
		} else {
			f.Type = b.typeOf(member.Type(), b.anonymous[member.Type()], at, name)
		}
		if member.IsBitfield() {
			narrow := *f.Type
			narrow.Bits, narrow.BitField = uint(member.ValueBits()), true
			f.Type = &narrow
		}
		s.Fields = append(s.Fields, f)
	}
	b.records[t.FieldByIndex(0)] = s
	return s
}

func (b *builder) tooLarge(at cc.Node, what string) {
	b.refuse(at, "%s holds more than the limit of %s integers; make it smaller for the analysis, perhaps with -D", what, text.Number(MaxCells))
}
