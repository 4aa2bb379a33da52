package search

import (
	"math"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/record/golang/explore/api"
	"github.com/sempath/sempath/internal/record/golang/explore/linked/trial"
	"github.com/sempath/sempath/internal/record/golang/explore/mutator"
	"github.com/sempath/sempath/internal/text"
)

// bigNumber is the greatest size or count that a caller may be thought to mean.
const bigNumber = 1 << 12

var (
	aboutNil   = text.Pattern(`\bnil\b`)
	aboutTypes = text.Pattern(`interface conversion|reflect|unhashable|uncomparable`)
	aboutRange = text.Pattern(`out of range`)
)

// misuse counts the things in a sequence that a maintainer would blame for how it ended.
// Shrinking removes those that play no part, and a crash is shown only if none is left.
func (s *searcher) misuse(steps trial.Sequence, o *trial.Outcome) (count int) {
	m := s.Model
	if m.Ops[steps[0].Op].Role == api.Fuzz {
		return 0
	}
	nilMatters := aboutNil().MatchString(o.What) || o.End != trial.Panicked && o.End != trial.Died
	endless := o.End != trial.Panicked && o.End != trial.Died || strings.Contains(o.What, "stack overflow")
	blame := func(misused bool) {
		if misused {
			count++
		}
	}
	for i := range steps {
		op := m.Ops[steps[i].Op]
		blame(op.Role == api.Assign && op.Params[1].Type.Class != api.Bool && op.Params[0].Type.Elem.Constructed)
		blame(isForeignFake(op))
		blame(endless && (s.makesCycle(steps[:i+1]) || s.passesTwice(steps[:i+1])))
		// Go's habit is to panic at a bad index or a short buffer, in a function that has no other way to say so.
		last := i == len(steps)-1 && aboutRange().MatchString(o.What) && !reportsFailure(op)
		m.Walk(&steps[i], func(v *trial.Value, slot api.Slot) {
			t := m.Table[v.Type]
			blame(!slot.Receiver && op.OnVariable() && s.feedsItself(steps, steps[i].Args[0], *v, o))
			returned := v.Kind == trial.Result || v.Kind == trial.Call && m.Ops[v.Int].Own()
			blame(returned && t.IsError() && aboutNil().MatchString(o.What)) // it is most likely nil
			blame(isOfWrongType(slot, o.What))
			blame(last && slot.Op == op && !slot.Receiver && (isIndex(slot, o.What) || mutator.IsOutput(slot) && op.Name != "Read"))
			//exhaustive:ignore // the rest are what any caller might pass
			switch v.Kind {
			case trial.Zero:
				blame(nilMatters && t.Class != api.Slice && t.Class != api.Bytes && (!t.IsError() || slot.Type == slot.Op.Params[slot.Arg].Type) || t.Class == api.Struct)
			case trial.Number:
				blame(isOdd(v, t))
			case trial.Float:
				f := math.Float64frombits(uint64(v.Int))
				blame(f < 0 || f > bigNumber)
			case trial.Struct:
				blame(t.Constructed && len(t.Methods) > 0 && (!t.Whole || nilMatters) || nilMatters && leavesNil(v, t))
			case trial.Call:
				blame(isForeignFake(m.Ops[v.Int]))
			case trial.Func:
				blame(len(v.Do) > 0 && (o.End != trial.Panicked || slices.ContainsFunc(v.Do, reenters)))
				// A callback gives the same answer whatever it is asked: an index that does not fit, or a failure that is retried for ever.
				for j, result := range v.Elems {
					of := t.Results[j].Type
					zero := result.Kind == trial.Zero || result.Kind == trial.Number && result.Int == 0
					blame(!zero && (of.Class == api.Int && aboutRange().MatchString(o.What) || of.IsError() && endless))
				}
			case trial.Deref: // a copy of an object
				blame(!slot.Receiver && !t.Whole)
			}
		})
	}
	return count
}

// isOfWrongType reports whether a panic may be about the dynamic type of what is in a slot.
func isOfWrongType(slot api.Slot, what string) bool {
	declared := slot.Op.Role == api.Declare && slot.Type == slot.Op.Params[0].Type
	asserted := slot.Type.Class == api.Interface && !slot.Receiver && strings.Contains(what, "interface conversion: "+slot.Type.Name+" is")
	return !declared && (asserted || slot.Type.IsAny() && aboutTypes().MatchString(what))
}

// feedsItself reports whether an object is given itself. What it has handed out may be
// another name for it, or a view of it, and is blamed for a hang: the call waits for itself.
func (s *searcher) feedsItself(steps trial.Sequence, receiver, argument trial.Value, o *trial.Outcome) bool {
	if o.End == trial.Panicked {
		return s.related(steps, receiver, argument, isChained)
	}
	return s.related(steps, receiver, argument, anyMethod)
}

func anyMethod(op *api.Op) bool { return op.OnVariable() }

// isChained reports whether a method is a setter that seems to return its receiver.
func isChained(op *api.Op) bool {
	return op.Role == api.Method && op.Results[0].Type == op.Params[0].Type && (strings.HasPrefix(op.Name, "Set") || strings.HasPrefix(op.Name, "With"))
}

// related reports whether two values are one object, or came from one by some methods.
func (s *searcher) related(steps trial.Sequence, v, w trial.Value, by func(*api.Op) bool) bool {
	return !s.Model.Table[w.Type].Basic() && mutator.SameVariable(s.origin(steps, v, by), s.origin(steps, w, by))
}

// passesTwice reports whether the last call has one object, or views of it, as two arguments, as when it copies a buffer to itself.
func (s *searcher) passesTwice(steps trial.Sequence) bool {
	args := steps[len(steps)-1].Args
	if n := len(args) - 1; s.Model.Ops[steps[len(steps)-1].Op].Variadic && args[n].Kind == trial.List {
		args = slices.Concat(args[:n], args[n].Elems)
	}
	for i, arg := range args {
		if slices.ContainsFunc(args[:i], func(earlier trial.Value) bool { return s.related(steps, earlier, arg, anyMethod) }) {
			return true
		}
	}
	return false
}

// makesCycle reports whether the last step sets a field of an object to something that holds the object.
func (s *searcher) makesCycle(steps trial.Sequence) bool {
	last := steps[len(steps)-1]
	if s.Model.Ops[last.Op].Role != api.Assign {
		return false
	}
	holders := []int{int(api.VariableOf(last.Args[0]).Int)}
	for range steps { // a field may have been set before its value came to hold the object
		for _, step := range steps[:len(steps)-1] {
			if !step.Uses(holders...) {
				continue
			}
			holder := step.ID
			if s.Model.Ops[step.Op].Role == api.Assign {
				holder = int(api.VariableOf(step.Args[0]).Int)
			}
			if !slices.Contains(holders, holder) {
				holders = append(holders, holder)
			}
		}
	}
	return trial.Step{Args: last.Args[1:]}.Uses(holders...)
}

// origin follows a variable back through the methods that returned it.
func (s *searcher) origin(steps trial.Sequence, v trial.Value, by func(*api.Op) bool) trial.Value {
	for _, step := range slices.Backward(steps) {
		if v = api.VariableOf(v); v.Kind == trial.Result && int(v.Int) == step.ID && by(s.Model.Ops[step.Op]) {
			v = step.Args[0]
		}
	}
	return v
}

// isForeignFake reports whether an op implements an interface of another package, whose contract its callbacks do not know.
func isForeignFake(op *api.Op) bool { return op.Role == api.Fake && !op.Results[0].Type.Own }

func reenters(call trial.Value) bool { return api.VariableOf(call.Elems[0]).Kind == trial.Result }

func reportsFailure(op *api.Op) bool {
	return slices.ContainsFunc(op.Results, func(r api.Param) bool { return r.Type.IsError() || r.Type.Class == api.Bool && len(op.Results) > 1 })
}

var indexName = text.Pattern(`(?i)^([ijkn]|.*(index|idx|pos|offset|off|start|end|from|to|lo|hi))$`)

func isIndex(slot api.Slot, what string) bool {
	return slot.Type.Class == api.Int && slot.Type == slot.Op.Params[slot.Arg].Type && indexName().MatchString(slot.Name) && !strings.Contains(what, "makeslice")
}

// isOdd reports whether a number is negative, huge, or none of its type's constants.
func isOdd(v *trial.Value, t *api.Type) bool {
	switch {
	case len(t.Constants) > 1:
		return !slices.ContainsFunc(t.Constants, func(c api.Constant) bool { return c.Int == v.Int })
	case t.Class == api.Uint:
		return t.Bits > 16 && uint64(v.Int) > bigNumber
	}
	return v.Int < 0 || v.Int > bigNumber && !t.Is("time", "Duration")
}

// leavesNil reports whether a struct literal leaves out a field that may have to be set.
func leavesNil(v *trial.Value, t *api.Type) bool {
	return !t.Whole || slices.ContainsFunc(t.Fields, func(f api.Param) bool {
		needed := f.Type.Nilable() && f.Type.Class != api.Slice && f.Type.Class != api.Bytes || f.Type.Class == api.Struct
		return needed && !slices.ContainsFunc(v.Elems, func(set trial.Value) bool { return set.Field == f.Index && set.Kind != trial.Zero })
	})
}
