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

func hasAttribute(tokens []cc.Token, names ...string) bool {
	return slices.ContainsFunc(attributes(tokens), func(a attribute) bool { return slices.Contains(names, a.name) })
}

// inspect looks through the parts of a declaration, and reports whether it is weak.
func (b *builder) inspect(parts ...cc.Node) (weak bool) {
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
		case "weak":
			weak = true
		}
	}
	for i, t := range tokens {
		if t.Ch != rune(cc.ENUM) {
			continue
		}
		head := tokens[i:]
		brace := slices.IndexFunc(head, func(t cc.Token) bool { return strings.ContainsRune("{;,()", t.Ch) })
		switch {
		case brace < 0 || head[brace].Ch != '{' || brace+1 == len(head):
		case slices.ContainsFunc(head[:brace], func(t cc.Token) bool { return t.Ch == ':' }):
			b.enums[keyOf(head[brace+1])] = fixedEnum
		case packed:
			b.enums[keyOf(head[brace+1])] = packedEnum
		}
	}
	return weak
}

// tokenKey is the same for a token in every unit that includes its file.
type tokenKey struct {
	file, text string
	offset     int
}

func keyOf(t cc.Token) tokenKey { return tokenKey{t.Position().Filename, t.SrcStr(), offset(t)} }

// refuseMode refuses a type whose width an attribute sets.
func (b *builder) refuseMode(t cc.Type, at cc.Node, what string) {
	if a := t.Attributes(); a != nil && (a.IsAttrSet("mode") || a.IsAttrSet("__mode__")) {
		b.refuse(at, "%s has the attribute mode, which sempath does not model; use a type of <stdint.h>", what)
	}
}
