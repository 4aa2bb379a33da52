package syntax

import (
	"slices"

	"modernc.org/cc/v4"

	"github.com/sempath/sempath/internal/arith"
)

// gcc widens an enum whose values do not fit in an int. The parser does so only
// beyond 32 bits, and on an AVR cuts such values down wherever it computes with them.

// enumType follows gcc and clang, for which an enum with no negative value is unsigned.
func (b *builder) enumType(t *cc.EnumType, at cc.Node, what string) *Type {
	if t.IsIncomplete() {
		b.refuse(at, "%s has an enum type that is never defined; define it", what)
	}
	translated := *b.basicType(t.UnderlyingType(), at, what)
	if first := t.Enumerators(); len(first) > 0 {
		switch b.enums[keyOf(first[0].Token)] {
		case fixedEnum:
			return &translated
		case packedEnum:
			b.refuse(at, "%s is a packed enum, which sempath does not model; remove the attribute, or use a type of <stdint.h>", what)
		case plainEnum:
		}
	}
	holder := b.holder(t.Enumerators())
	if translated.Signed = holder.Signed; holder.Bits > translated.Bits {
		b.refuse(at, "%s has an enum type that is wider than an int, which sempath does not model; use a type of <stdint.h>", what)
	}
	return &translated
}

// holder returns the least type, from an int's size up, that holds some enumerators.
func (b *builder) holder(all []*cc.Enumerator) *Type {
	t := integer(b.int.Bits, slices.ContainsFunc(all, func(e *cc.Enumerator) bool { return valueOf(e).Sign() < 0 }))
	for t.Bits < 64 && slices.ContainsFunc(all, func(e *cc.Enumerator) bool { return !t.Range().Contains(valueOf(e)) }) {
		t = integer(2*t.Bits, t.Signed)
	}
	return t
}

func valueOf(e *cc.Enumerator) arith.Int {
	v, _ := integerValue(e.Value())
	return v
}

func (b *builder) enumerator(e *cc.Enumerator, at cc.Node) *Expr {
	v, isInteger := integerValue(e.Value())
	switch t := b.wideEnumerators[e]; {
	case !isInteger:
		b.refuse(at, "this is not an integer constant; make it one")
	case b.int.Range().Contains(v):
		return constant(v, b.int)
	case t != nil:
		return constant(v, t)
	case b.int.Bits < 32 || !integer(32, false).Range().Contains(v):
		b.refuse(at, "this enumerator needs more than %d bits, so its type depends on the compiler; make it a const variable", b.int.Bits)
	}
	return constant(v, b.typeOf(e.Type(), nil, at, "this constant"))
}

// noteWideEnums gives types to the enumerators of file scope that do not fit in an int of 16 bits.
func (b *builder) noteWideEnums(ast *cc.AST) {
	wide := map[string]cc.Token{}
	for n := range declarations(ast) {
		for s := n.DeclarationSpecifiers; s != nil; s = s.DeclarationSpecifiers {
			if s.TypeSpecifier == nil || s.TypeSpecifier.EnumSpecifier == nil || s.TypeSpecifier.EnumSpecifier.EnumeratorList == nil {
				continue
			}
			all := s.TypeSpecifier.EnumSpecifier.Type().(*cc.EnumType).Enumerators()
			for _, e := range all {
				if !b.int.Range().Contains(valueOf(e)) {
					b.wideEnumerators[e], wide[e.Token.SrcStr()] = b.holder(all), e.Token
				}
			}
		}
		if len(wide) > 0 {
			b.refuseInTypes(wide, cc.NodeTokens(n))
		}
	}
}

// refuseInTypes looks for the uses of some enumerators in a declaration, up to its first initialiser.
func (b *builder) refuseInTypes(wide map[string]cc.Token, tokens []cc.Token) {
	depth := 0
	for _, t := range tokens {
		switch defined, isWide := wide[t.SrcStr()]; {
		case t.Ch == '{':
			depth++
		case t.Ch == '}':
			depth--
		case t.Ch == '=' && depth == 0:
			return
		case isWide && t != defined:
			b.refuse(t, "%s does not fit in an int, and sempath does not model that within another enumerator or a type; write its value here", t.SrcStr())
		}
	}
}
