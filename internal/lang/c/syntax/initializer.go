package syntax

import (
	"slices"

	"modernc.org/cc/v4"

	"github.com/sempath/sempath/internal/arith"
)

// part is a type at a bit of the object being initialised.
type part struct {
	*Type
	offset int
}

func (p part) child(i int) part {
	if p.Kind == Array {
		return part{p.Elem, p.offset + i*p.Elem.Width()}
	}
	return part{p.Fields[i].Type, p.offset + p.Fields[i].Offset}
}

func (p part) holds(init Init) bool {
	return p.offset <= init.Offset && init.Offset < p.offset+p.Width()
}

// isInside reports whether p is a proper part of what an earlier item initialised.
func (p part) isInside(old Init) bool {
	t := old.Value.Type
	return t.Kind == Struct && p.Width() < t.Width() && old.Offset <= p.offset && p.offset < old.Offset+t.Width()
}

// cursor is the way from a pair of braces down to the part that the next item
// initialises. It is longer than one step where inner braces are left out.
type cursor []cursorStep

type cursorStep struct {
	in    part
	index int
}

func (c cursor) part() part { return c[len(c)-1].in.child(c[len(c)-1].index) }

func (c cursor) next() cursor {
	for ; len(c) > 0; c = c[:len(c)-1] {
		last := &c[len(c)-1]
		if last.index++; last.index < max(last.in.Len, len(last.in.Fields)) && !last.in.Union {
			break
		}
	}
	return c
}

// dropOtherMembers forgets what earlier items gave to the unions on the way, beyond the member that is now named.
func (c cursor) dropOtherMembers(inits []Init) []Init {
	for _, step := range c {
		if step.in.Union {
			inits = slices.DeleteFunc(inits, func(old Init) bool { return step.in.holds(old) && !step.in.child(step.index).holds(old) })
		}
	}
	return inits
}

func (b *builder) initializer(t *Type, n *cc.Initializer) []Init {
	if n.Case == cc.InitializerInitList {
		return b.braces(t, 0, n.InitializerList, nil)
	}
	if s, ok := stringFor(t, n.AssignmentExpression); ok {
		return characters(part{t, 0}, s, nil)
	}
	return b.add(nil, 0, b.converted(n.AssignmentExpression, t))
}

// braces adds to inits what a list in braces gives to the part of type t at an offset.
func (b *builder) braces(t *Type, offset int, list *cc.InitializerList, inits []Init) []Init {
	if list == nil {
		return inits
	}
	whole := part{t, offset}
	if _, isString := stringFor(t, list.Initializer.AssignmentExpression); isString || t.Scalar() {
		whole.Type = &Type{Kind: Array, Elem: t, Len: 1}
	}
	at := cursor{{whole, 0}}
	for ; list != nil; list, at = list.InitializerList, at.next() {
		if list.Designation != nil {
			at = b.designated(whole, list.Designation.DesignatorList)
			inits = at.dropOtherMembers(inits)
		}
		item := list.Initializer
		if len(at) == 0 || at.part().Width() == 0 {
			b.refuse(item, "there are more initialisers than the object holds; remove this one")
		}
		if p := at.part(); list.Designation != nil && len(at) > 1 && slices.ContainsFunc(inits, p.isInside) {
			b.refuse(item, "this overrides part of a struct's value, and compilers differ on the rest of it; assign the member afterwards")
		}
		if item.Case == cc.InitializerInitList {
			p := at.part()
			if list.Designation != nil {
				inits = slices.DeleteFunc(inits, p.holds)
			}
			inits = b.braces(p.Type, p.offset, item.InitializerList, inits)
		} else {
			at, inits = b.item(at, item.AssignmentExpression, inits)
		}
	}
	return inits
}

// item descends to the first part that an expression can initialise.
func (b *builder) item(at cursor, n cc.ExpressionNode, inits []Init) (cursor, []Init) {
	var e *Expr
	if _, isString := stringLiteral(n); !isString {
		e = b.value(n)
	}
	for ; ; at = append(at, cursorStep{at.part(), 0}) {
		p := at.part()
		if s, ok := stringFor(p.Type, n); ok {
			return at, characters(p, s, inits)
		}
		switch {
		case p.Scalar() && e == nil:
			return at, append(inits, Init{p.offset, b.converted(n, p.Type)})
		case p.Scalar() || e != nil && p.same(e.Type):
			return at, b.add(inits, p.offset, b.assignable(e, p.Type, n))
		case p.Width() == 0:
			b.refuse(n, "there are more initialisers than the object holds; remove this one")
		}
	}
}

// add appends an item. For a static object, gcc takes a compound literal as its list in braces.
func (b *builder) add(inits []Init, offset int, e *Expr) []Init {
	if e.Kind != Variable || e.Object.Name != literalName {
		return append(inits, Init{offset, e})
	}
	for _, init := range e.Object.Init {
		inits = append(inits, Init{offset + init.Offset, init.Value})
	}
	return inits
}

func (b *builder) designated(p part, list *cc.DesignatorList) (at cursor) {
	for ; list != nil; list, p = list.DesignatorList, at.part() {
		switch d := list.Designator; {
		case d.Case == cc.DesignatorField && p.lookup(d.Token2.SrcStr()) != nil:
			for _, f := range p.lookup(d.Token2.SrcStr()) {
				at = append(at, cursorStep{p, slices.Index(p.Fields, f)})
				p = at.part()
			}
		case d.Case == cc.DesignatorIndex && d.ConstantExpression2 == nil:
			i, small := b.known(d.ConstantExpression).Int64()
			if !small || i < 0 || i >= int64(p.Len) {
				b.refuse(d, "this index is outside the array; correct it")
			}
			at = append(at, cursorStep{p, int(i)})
		default:
			b.refuse(d, "sempath does not model this designator; write [INDEX] = or .MEMBER =")
		}
	}
	return at
}

// stringLiteral returns the bytes of a string, its final NUL included.
func stringLiteral(n cc.ExpressionNode) (string, bool) {
	if p, ok := unparen(n).(*cc.PrimaryExpression); ok && p.Case == cc.PrimaryExpressionString {
		s, ok := p.Value().(cc.StringValue)
		return string(s), ok
	}
	return "", false
}

func stringFor(t *Type, n cc.ExpressionNode) (string, bool) {
	s, ok := stringLiteral(n)
	return s, ok && t.Kind == Array && t.Elem.Kind == Integer && t.Elem.Bits == 8
}

func characters(p part, s string, inits []Init) []Init {
	for i := range p.Len {
		var c arith.Int
		if i < len(s) {
			c = p.Elem.Range().Wrap(arith.Of(int64(s[i])))
		}
		inits = append(inits, Init{p.offset + 8*i, constant(c, p.Elem)})
	}
	return inits
}
