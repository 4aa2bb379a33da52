package syntax

import "modernc.org/cc/v4"

// root returns the expression in whose object e designates a part.
func root(e *Expr) *Expr {
	for e.Kind == Member || e.Kind == Index {
		e = e.X
	}
	return e
}

// expose notes that a pointer to what e designates is made.
func expose(e *Expr) {
	if o := root(e).Object; o != nil {
		o.Addressed = true
	}
}

func (b *builder) decayed(e *Expr) *Expr {
	if e.Type.Kind != Array {
		return e
	}
	expose(e)
	return &Expr{Kind: Decay, Type: b.pointerTo(e.Type.Elem), X: e}
}

func (b *builder) address(n cc.ExpressionNode) *Expr {
	if star, ok := unparen(n).(*cc.UnaryExpression); ok && star.Case == cc.UnaryExpressionDeref {
		return b.value(star.CastExpression)
	}
	e := b.expr(n)
	switch {
	case e.Kind == FuncAddress:
		return e
	case !isDesignator(root(e)) || e.Type.BitField:
		b.refuse(n, "this has no address; store it in a variable first")
	}
	expose(e)
	return &Expr{Kind: Address, Type: b.pointerTo(e.Type), X: e}
}

func isDesignator(e *Expr) bool { return Variable <= e.Kind && e.Kind <= Deref }

// deref is *e. That of a function is the pointer again, to which it would decay.
func (b *builder) deref(e *Expr, at cc.Node) *Expr {
	if e.Type.Kind != Pointer {
		b.refuse(at, "a pointer is needed here; correct it")
	}
	t := b.pointee(e.Type, at)
	switch {
	case t.Kind == Function:
		return e
	case t.Kind == Void:
		return convert(e, voidType)
	case e.Kind == Address && e.X.Kind == Variable && e.X.Type == t:
		return e.X
	}
	return &Expr{Kind: Deref, Type: t, X: e}
}

// stride returns the bytes between the things that a pointer may point to. For void it is 1, as in gcc.
func (b *builder) stride(pointer *Type, at cc.Node) int { return max(b.pointee(pointer, at).Size, 1) }

func (b *builder) offset(pointer, by *Expr, sign int, at cc.Node) *Expr {
	return &Expr{Kind: Offset, Type: pointer.Type, X: pointer, Y: b.wantInteger(by, at), Scale: sign * b.stride(pointer.Type, at)}
}

func (b *builder) subscript(n *cc.PostfixExpression) *Expr {
	array, index := b.expr(n.PostfixExpression), b.expr(n.ExpressionList)
	if array.Type.Kind == Integer {
		array, index = index, array
	}
	switch {
	case array.Type.Kind != Array && array.Type.Kind != Pointer || index.Type.Kind != Integer:
		b.refuse(n, "only an array or a pointer can be indexed, and only by an integer; correct it")
	case array.Type.Kind == Array && !array.IsOpenEnded():
		return &Expr{Kind: Index, Type: array.Type.Elem, X: array, Y: index}
	}
	return b.deref(b.offset(b.decayed(array), index, 1, n), n)
}

// IsOpenEnded reports whether the array e may be longer than its type says: it
// is flexible or variable, or a last member of one element behind a pointer.
func (e *Expr) IsOpenEnded() bool {
	if e.Type.Len != 1 || e.Kind != Member {
		return e.Type.Len == 0
	}
	fields := e.X.Type.Fields
	return root(e).Kind == Deref && (e.X.Type.Union || e.Field == fields[len(fields)-1])
}
