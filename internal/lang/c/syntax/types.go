package syntax

import (
	"slices"

	"modernc.org/cc/v4"

	"github.com/sempath/sempath/internal/arith"
)

// MaxCells bounds the scalars in a program's variables, since each becomes a
// variable of its own and is part of every state.
const MaxCells = 250_000

// TypeKind is a family of types.
type TypeKind uint8

// The families. A union is a Struct whose members overlap.
const (
	Void TypeKind = iota
	Integer
	Float
	Pointer
	Array
	Struct
	Function
)

// Type is a type of the subset.
type Type struct {
	Kind        TypeKind
	Size, Align int  // in bytes
	Bits        uint // of a scalar's values
	Signed      bool
	Bool        bool
	BitField    bool
	Union       bool

	Const, Volatile bool
	Atomic          bool  // of a scalar
	Elem            *Type // of an array
	Len             int   // 0 if it is flexible or variable
	Fields          []*Field

	// What a pointer points to is translated only when it is needed, since it
	// may be the type itself, incomplete, or outside the subset.
	ToConst    bool
	ToStruct   int // its size, if it is a struct
	pointee    *Type
	declared   cc.Type
	qualifiers *qualifiers
}

// Field is a member of a struct or union. An anonymous one has no Name.
type Field struct {
	Name   string
	Type   *Type
	Offset int // in bits
}

var (
	voidType = &Type{}
	boolType = &Type{Kind: Integer, Size: 1, Align: 1, Bits: 1, Bool: true}
)

func integer(bits uint, signed bool) *Type {
	return &Type{Kind: Integer, Size: int(bits / 8), Align: 1, Bits: bits, Signed: signed}
}

// Unsigned returns the unsigned integer of any number of bits.
func Unsigned(bits int) *Type {
	t := integer(uint(bits), false)
	t.BitField = bits%8 != 0
	return t
}

// ArrayOf returns the type of an array.
func ArrayOf(elem *Type, length int) *Type {
	return &Type{Kind: Array, Size: length * elem.Size, Align: elem.Align, Elem: elem, Len: length, Const: elem.Const, Volatile: elem.Volatile}
}

// Scalar reports whether t is a number or a pointer.
func (t *Type) Scalar() bool { return t.Kind == Integer || t.Kind == Float || t.Kind == Pointer }

// Width returns the bits that t takes in memory.
func (t *Type) Width() int {
	if t.BitField {
		return int(t.Bits)
	}
	return 8 * t.Size
}

// Range returns the values of an integer, or the bits of another scalar.
func (t *Type) Range() arith.Range { return arith.Bits(t.Bits, t.Signed) }

// qualified returns t with these qualifiers too.
func (t *Type) qualified(isConst, isVolatile bool) *Type {
	if (t.Const || !isConst) && (t.Volatile || !isVolatile) {
		return t
	}
	u := *t
	u.Const, u.Volatile = t.Const || isConst, t.Volatile || isVolatile
	if t.Kind == Array {
		u.Elem = t.Elem.qualified(isConst, isVolatile)
	}
	return &u
}

// same reports whether two types hold the same values, qualifiers aside.
func (t *Type) same(u *Type) bool {
	return t == u || t.Kind == u.Kind && t.Bits == u.Bits && t.Signed == u.Signed && t.Bool == u.Bool && t.Width() == u.Width() &&
		(t.Kind != Array || t.Elem.same(u.Elem)) &&
		slices.EqualFunc(t.Fields, u.Fields, func(a, b *Field) bool { return a == b || a.Name == b.Name && a.Type.same(b.Type) })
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

// cells counts the scalars of t, or returns more than MaxCells.
func (t *Type) cells() (n int) {
	if t.Kind == Array {
		return min(min(t.Len, MaxCells+1)*t.Elem.cells(), MaxCells+1)
	}
	for _, f := range t.Fields {
		if n += f.Type.cells(); n > MaxCells {
			break
		}
	}
	return max(n, 1)
}

func allVolatile(t *Type) bool {
	return t.Volatile || t.Kind == Array && allVolatile(t.Elem) ||
		t.Kind == Struct && !slices.ContainsFunc(t.Fields, func(f *Field) bool { return !allVolatile(f.Type) })
}

// target holds the types that depend on the ABI.
type target struct {
	abi             *cc.ABI
	char, int, size *Type
	double          *Type
}

func newTarget(abi *cc.ABI) target {
	bits := func(k cc.Kind) uint { return uint(8 * abi.Types[k].Size) }
	return target{
		abi: abi, char: integer(8, abi.SignedChar), int: integer(bits(cc.Int), true), size: integer(bits(cc.Ptr), false),
		double: &Type{Kind: Float, Size: int(bits(cc.Double) / 8), Bits: bits(cc.Double)},
	}
}

func (a target) long(signed bool) *Type { return integer(uint(8*a.abi.Types[cc.Long].Size), signed) }

func (a target) pointerTo(t *Type) *Type {
	p := &Type{Kind: Pointer, Size: a.size.Size, Align: a.size.Size, Bits: a.size.Bits, ToConst: t.Const, pointee: t}
	if t.Kind == Struct {
		p.ToStruct = t.Size
	}
	return p
}

// promoted applies the integer promotions.
func (a target) promoted(t *Type) *Type {
	if t.Kind == Integer && t.Bits < a.int.Bits {
		return a.int
	}
	return t
}

// common applies the usual arithmetic conversions. Integers of one width differ
// here only in sign, so width can stand for rank.
func (a target) common(t, u *Type) *Type {
	t, u = a.promoted(t), a.promoted(u)
	if t.Kind > u.Kind || t.Kind == u.Kind && (t.Bits > u.Bits || t.Bits == u.Bits && !t.Signed) {
		return t
	}
	return u
}
