package syntax

import (
	"slices"
	"strings"

	"modernc.org/cc/v4"
)

// The parser drops or ignores some extensions that change what a program
// means. They are found here, in the tokens of each declaration.

// enumForm is what a definition says of an enum beyond its values.
type enumForm uint8

const (
	plainEnum  enumForm = iota
	fixedEnum           // enum e : type { … }
	packedEnum          // __attribute__((packed))
)

// attribute is the name in __attribute__((name)), less its underscores.
type attribute struct {
	name  string
	token cc.Token
}

func attributes(tokens []cc.Token) (found []attribute) {
	depth := -1 // of parentheses, within __attribute__
	for _, t := range tokens {
		switch {
		case t.Ch == rune(cc.ATTRIBUTE):
			depth = 0
		case depth < 0:
		case t.Ch == '(':
			depth++
		case t.Ch == ')':
			if depth--; depth == 0 {
				depth = -1
			}
		case depth == 2:
			found = append(found, attribute{strings.Trim(t.SrcStr(), "_"), t})
		}
	}
	return found
}

// inspect looks through the parts of a declaration.
func (b *builder) inspect(parts ...cc.Node) {
	var tokens []cc.Token
	for _, part := range parts {
		tokens = append(tokens, cc.NodeTokens(part)...)
	}
	packed := false
	for _, a := range attributes(tokens) {
		switch a.name {
		case "constructor", "destructor", "cleanup":
			b.refuse(a.token, "sempath does not model the attribute %s; call the function yourself", a.name)
		case "packed":
			packed = true
		}
	}
	b.noteVolatileTags(tokens)
	for i, t := range tokens {
		if t.Ch != rune(cc.ENUM) {
			continue
		}
		head := tokens[i:]
		brace := slices.IndexFunc(head, func(t cc.Token) bool { return strings.ContainsRune("{;,()", t.Ch) })
		switch {
		case brace < 0 || head[brace].Ch != '{' || brace+1 == len(head):
		case slices.ContainsFunc(head[:brace], func(t cc.Token) bool { return t.Ch == ':' }):
			b.enums[head[brace+1].Seq()] = fixedEnum
		case packed:
			b.enums[head[brace+1].Seq()] = packedEnum
		}
	}
}

// noteVolatileTags finds each volatile struct TAG { … }. The parser makes its
// members volatile, and so those of every other object of that struct.
func (b *builder) noteVolatileTags(tokens []cc.Token) {
	volatile := false
	for i, t := range tokens {
		switch {
		case t.Ch == rune(cc.VOLATILE):
			volatile = true
		case t.Ch == ';' || t.Ch == '=':
			volatile = false
		case t.Ch == '{' && volatile:
			b.volatileTags[tokens[i-1].SrcStr()] = true
		}
	}
}

// wronglyVolatile returns the tag of such a struct within t, unless that part of t is volatile anyway.
func (b *builder) wronglyVolatile(t *Type) string {
	switch {
	case t.Volatile:
		return ""
	case t.Kind == Array:
		return b.wronglyVolatile(t.Elem)
	case b.volatileTags[t.tag] && allVolatile(t):
		return t.tag
	}
	for _, f := range t.Fields {
		if tag := b.wronglyVolatile(f.Type); tag != "" {
			return tag
		}
	}
	return ""
}

// refuseMode refuses a type whose width an attribute sets.
func (b *builder) refuseMode(t cc.Type, at cc.Node, what string) {
	if a := t.Attributes(); a != nil && (a.IsAttrSet("mode") || a.IsAttrSet("__mode__")) {
		b.refuse(at, "%s has the attribute mode, which sempath does not model; use a type of <stdint.h>", what)
	}
}

// saysVolatile reports whether a type name has that word before its first *.
func saysVolatile(n *cc.TypeName) bool {
	return slices.ContainsFunc(cc.NodeTokens(n.SpecifierQualifierList), func(t cc.Token) bool { return t.Ch == rune(cc.VOLATILE) })
}
