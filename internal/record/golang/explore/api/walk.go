package api

import "github.com/sempath/sempath/internal/record/golang/explore/linked/trial"

// Slot is a place for a value.
type Slot struct {
	Type *Type
	// Name is that of the parameter or the field, or of the one around it.
	Name string
	// Op and Arg say in which argument of which call it is.
	Op  *Op
	Arg int
	// Receiver says that it takes only a variable.
	Receiver bool
}

// Slot returns the place of one of the op's arguments.
func (o *Op) Slot(arg int) Slot {
	return Slot{Type: o.Params[arg].Type, Name: o.Params[arg].Name, Op: o, Arg: arg, Receiver: arg == 0 && o.OnVariable()}
}

// IsVariadic reports whether s is the whole of a variadic parameter.
func (s Slot) IsVariadic() bool {
	return s.Op.Variadic && s.Arg == len(s.Op.Params)-1 && s.Type == s.Op.Params[s.Arg].Type
}

// Of returns a slot within s.
func (s Slot) Of(t *Type) Slot {
	s.Type, s.Receiver = t, false
	return s
}

// Inner returns the place of v.Elems[i], where v is in s.
func (m *Model) Inner(s Slot, v *trial.Value, i int) Slot {
	//exhaustive:ignore // the rest have elements of one type, or none
	switch t := m.Table[v.Type]; v.Kind {
	case trial.Call:
		return m.Ops[v.Int].Slot(i)
	case trial.Func:
		return s.Of(t.Results[i].Type)
	case trial.Struct:
		field := t.Field(v.Elems[i].Field)
		s.Name = field.Name
		return s.Of(field.Type)
	case trial.Map:
		if i%2 == 0 {
			return s.Of(t.Key)
		}
	}
	return s.Of(m.Table[v.Type].Elem)
}

// IsVariable reports whether v is a variable, its address, or what it points to.
func IsVariable(v *trial.Value) bool {
	return v.Kind == trial.Result || v.Kind == trial.Param || v.Kind == trial.Deref || v.Kind == trial.Pointer && v.Elems[0].Kind == trial.Result
}

// VariableOf returns the variable whose address v is, or that it follows, or else v.
func VariableOf(v trial.Value) trial.Value {
	if IsVariable(&v) && len(v.Elems) > 0 {
		return v.Elems[0]
	}
	return v
}

// Walk calls visit on each value in a step, with its slot, parents first.
func (m *Model) Walk(step *trial.Step, visit func(*trial.Value, Slot)) {
	var walk func(*trial.Value, Slot)
	walk = func(v *trial.Value, s Slot) {
		if visit(v, s); IsVariable(v) {
			return
		}
		for i := range v.Elems {
			walk(&v.Elems[i], m.Inner(s, v, i))
		}
		for _, call := range v.Do {
			for i := range call.Elems {
				if slot := m.Ops[call.Int].Slot(i); !slot.Receiver {
					walk(&call.Elems[i], slot)
				}
			}
		}
	}
	for i := range step.Args {
		walk(&step.Args[i], m.Ops[step.Op].Slot(i))
	}
}
