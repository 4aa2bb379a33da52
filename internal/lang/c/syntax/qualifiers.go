package syntax

import "modernc.org/cc/v4"

// The parser puts const and volatile on the wrong level of a pointer, loses them
// in casts and lets them leak between declarations, so they are read here from
// the syntax.

// qualifiers are those of a type and, if it is a pointer, of what it points to.
// An array has those of its elements, and a function those of its result.
type qualifiers struct {
	isConst, isVolatile, isAtomic bool
	pointee                       *qualifiers
}

var unqualified = new(qualifiers)

func (q *qualifiers) add(n *cc.TypeQualifier) {
	q.isConst = q.isConst || n != nil && n.Case == cc.TypeQualifierConst
	q.isVolatile = q.isVolatile || n != nil && n.Case == cc.TypeQualifierVolatile
	q.isAtomic = q.isAtomic || n != nil && n.Case == cc.TypeQualifierAtomic
}

// addSpecifier takes over the qualifiers of a typedef, or notes the members of a struct.
func (b *builder) addSpecifier(q *qualifiers, n *cc.TypeSpecifier) {
	switch {
	case n == nil:
	case n.Case == cc.TypeSpecifierTypeName && b.typedefs[n.Token.SrcStr()] != nil:
		named := b.typedefs[n.Token.SrcStr()]
		*q = qualifiers{q.isConst || named.isConst, q.isVolatile || named.isVolatile, q.isAtomic || named.isAtomic, named.pointee}
	case n.Case == cc.TypeSpecifierAtomic:
		q.isAtomic, q.pointee = true, b.qualifiersOfName(n.AtomicTypeSpecifier.TypeName).pointee
	case n.Case == cc.TypeSpecifierStructOrUnion:
		for list := n.StructOrUnionSpecifier.StructDeclarationList; list != nil; list = list.StructDeclarationList {
			b.noteMembers(list.StructDeclaration)
		}
	}
}

func (b *builder) specified(list *cc.DeclarationSpecifiers) *qualifiers {
	q := new(qualifiers)
	for ; list != nil; list = list.DeclarationSpecifiers {
		q.add(list.TypeQualifier)
		b.addSpecifier(q, list.TypeSpecifier)
	}
	return q
}

func (b *builder) listed(list *cc.SpecifierQualifierList) *qualifiers {
	q := new(qualifiers)
	for ; list != nil; list = list.SpecifierQualifierList {
		q.add(list.TypeQualifier)
		b.addSpecifier(q, list.TypeSpecifier)
	}
	return q
}

func (q *qualifiers) behind(stars *cc.Pointer) *qualifiers {
	for ; stars != nil; stars = stars.Pointer {
		q = &qualifiers{pointee: q}
		for list := stars.TypeQualifiers; list != nil; list = list.TypeQualifiers {
			q.add(list.TypeQualifier)
		}
	}
	return q
}

func (q *qualifiers) through(d *cc.Declarator) *qualifiers {
	if d == nil {
		return q
	}
	direct := d.DirectDeclarator
	for direct.DirectDeclarator != nil {
		direct = direct.DirectDeclarator
	}
	return q.behind(d.Pointer).through(direct.Declarator)
}

func (q *qualifiers) throughAbstract(d *cc.AbstractDeclarator) *qualifiers {
	if d == nil {
		return q
	}
	q = q.behind(d.Pointer)
	for direct := d.DirectAbstractDeclarator; direct != nil; direct = direct.DirectAbstractDeclarator {
		q = q.throughAbstract(direct.AbstractDeclarator)
	}
	return q
}

func (b *builder) qualifiersOfName(n *cc.TypeName) *qualifiers {
	return b.listed(n.SpecifierQualifierList).throughAbstract(n.AbstractDeclarator)
}

func (b *builder) noteMembers(n *cc.StructDeclaration) {
	q := b.listed(n.SpecifierQualifierList)
	for list := n.StructDeclaratorList; list != nil; list = list.StructDeclaratorList {
		if d := list.StructDeclarator.Declarator; d != nil {
			b.declarators[d] = q.through(d)
		}
	}
	for list := n.SpecifierQualifierList; list != nil && n.StructDeclaratorList == nil; list = list.SpecifierQualifierList {
		if s := list.TypeSpecifier; s != nil && s.StructOrUnionSpecifier != nil {
			b.anonymous[s.StructOrUnionSpecifier.Type()] = q
		}
	}
}

func (b *builder) noteDeclaration(n *cc.Declaration) {
	q := b.specified(n.DeclarationSpecifiers)
	for list := n.InitDeclaratorList; list != nil; list = list.InitDeclaratorList {
		b.noteDeclarator(list.InitDeclarator.Declarator, q)
	}
}

func (b *builder) noteDeclarator(d *cc.Declarator, specified *qualifiers) {
	q := specified.through(d)
	if b.declarators[d] = q; d.IsTypename() {
		b.typedefs[d.Name()] = q
	}
	if d.Type().Kind() != cc.Function {
		return
	}
	var params []*qualifiers
	for list := parameterList(d); list != nil; list = list.ParameterList {
		p := list.ParameterDeclaration
		q := b.specified(p.DeclarationSpecifiers).through(p.Declarator).throughAbstract(p.AbstractDeclarator)
		if params = append(params, q); p.Declarator != nil {
			b.declarators[p.Declarator] = q
		}
	}
	b.parameters[d] = params
}

// parameterList returns the list that is nearest to a function's name.
func parameterList(d *cc.Declarator) (list *cc.ParameterList) {
	for direct := d.DirectDeclarator; direct != nil; {
		if direct.ParameterTypeList != nil {
			list = direct.ParameterTypeList.ParameterList
		}
		if direct.Declarator != nil {
			direct = direct.Declarator.DirectDeclarator
		} else {
			direct = direct.DirectDeclarator
		}
	}
	return list
}
