package syntax

// atomicAccess is one of the functions in which predefined.h spells gcc's atomic
// built-ins, or nil. The first argument is the assignment that is to be made.
func (b *builder) atomicAccess(c callSite) *Expr {
	switch c.name {
	case "__builtin_atomic_new", "__builtin_atomic_old":
		b.wantArguments(c, 1)
		e := b.atomicAssignment(c)
		e.Postfix = c.name == "__builtin_atomic_old"
		return &Expr{Kind: Intrinsic, Name: "atomic_update", Type: e.Type, X: e}
	case "__builtin_atomic_if":
		b.wantArguments(c, 2)
		e, expected := b.atomicAssignment(c), b.written(b.expr(c.args[1]), c)
		if !expected.Type.same(e.Type) {
			b.refuse(c, "the expected value does not have the type of the atomic object; correct it")
		}
		return &Expr{Kind: Intrinsic, Name: "compare_exchange", Type: boolType, X: e, Y: expected}
	}
	return nil
}

func (b *builder) atomicAssignment(c callSite) *Expr {
	e := b.expr(c.args[0])
	if e.Kind != Assign && e.Kind != Update || !e.Type.Scalar() || e.Kind == Update && e.Type.Kind != Integer {
		b.unsupported(c, "this atomic operation is not on an integer", "such operations")
	}
	return e
}
