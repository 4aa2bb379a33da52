package smt

import (
	"errors"
	"maps"
	"strings"

	"github.com/sempath/sempath/internal/arith"
)

// sexpr is an atom, or else a list.
type sexpr struct {
	atom string
	list []sexpr
}

const maxNesting = 10_000

var errBabble = errors.New("gave an answer that makes no sense")

// parse reads a reply as a list of expressions. No reply that we use has strings.
func parse(reply string) ([]sexpr, error) {
	open := make([][]sexpr, 1)
	for token := range strings.FieldsSeq(strings.NewReplacer("(", " ( ", ")", " ) ").Replace(reply)) {
		last := len(open) - 1
		switch {
		case token == "(" && last < maxNesting:
			open = append(open, nil)
		case token == ")" && last > 0:
			open[last-1] = append(open[last-1], sexpr{list: open[last]})
			open = open[:last]
		case token == "(" || token == ")":
			return nil, errBabble
		default:
			open[last] = append(open[last], sexpr{atom: token})
		}
	}
	if len(open) > 1 {
		return nil, errBabble
	}
	return open[0], nil
}

// is reports whether e is a list of this length that starts with this atom.
func (e sexpr) is(head string, length int) bool {
	return len(e.list) == length && e.list[0].atom == head
}

// read makes a term of e. It returns nil if e is ill-formed, or has something
// that terms lack, such as a quantifier.
func (b *terms) read(e sexpr, bound map[string]*term) *term {
	switch v, isNumber := arith.Parse(e.atom); {
	case isNumber:
		return b.number(v)
	case e.atom == "true" || e.atom == "false":
		return b.truth(e.atom == "true")
	case len(e.list) < 2:
		return bound[e.atom]
	case e.is("let", 3):
		inner := map[string]*term{}
		maps.Copy(inner, bound)
		for _, binding := range e.list[1].list {
			if len(binding.list) != 2 {
				return nil
			}
			inner[binding.list[0].atom] = b.read(binding.list[1], bound)
		}
		return b.read(e.list[2], inner)
	}
	args := make([]*term, len(e.list)-1)
	for i := range args {
		if args[i] = b.read(e.list[i+1], bound); args[i] == nil {
			return nil
		}
	}
	switch x := args[0]; {
	case e.is("not", 2) && x.isBool:
		return b.not(x)
	case e.is("-", 2) && !x.isBool:
		return b.neg(x)
	case e.is("ite", 4) && x.isBool && args[1].isBool == args[2].isBool:
		return b.ite(x, args[1], args[2])
	}
	result := args[0]
	for _, y := range args[1:] {
		if result = b.readBinary(e.list[0].atom, result, y); result == nil {
			return nil
		}
	}
	return result
}

func (b *terms) readBinary(name string, x, y *term) *term {
	switch {
	case x.isBool != y.isBool:
		return nil
	case name == "=":
		return b.eq(x, y)
	case x.isBool && name == "and":
		return b.and(x, y)
	case x.isBool && name == "or":
		return b.or(x, y)
	case x.isBool && name == "=>":
		return b.or(b.not(x), y)
	case x.isBool:
		return nil
	case name == "<=":
		return b.le(x, y)
	case name == ">=":
		return b.le(y, x)
	case name == "<":
		return b.lt(x, y)
	case name == ">":
		return b.lt(y, x)
	}
	for o := opAdd; o <= opMod; o++ {
		if name == opNames[o] {
			// An invariant must mean the same to the solver and to us.
			if t := b.arith(o, x, y); !t.nonlinear() && (t.op != opVar || t == x || t == y) {
				return t
			}
		}
	}
	return nil
}
