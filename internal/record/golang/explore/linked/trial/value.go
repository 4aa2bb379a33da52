// Package trial is what the coordinator and its workers say to each other:
// sequences of calls, and what came of them.
package trial

import "slices"

// Kind is the form of a Value.
type Kind uint8

// The kinds. The first group serves for arguments and for snapshots of results.
const (
	Zero    Kind = iota // the type's zero value
	Number              // Int is a bool or an integer
	Float               // Int has its bits
	Text                // a string or a slice of bytes
	List                // a slice or an array of Elems; in a snapshot Int is its length, and Elems may be fewer
	Map                 // Elems are keys and values in turn; in a snapshot Int is its length, and Elems may be none
	Struct              // Elems are some fields, each with its Index
	Pointer             // to Elems[0]

	Result // result Index of the step whose ID is Int
	Deref  // what Elems[0] points to
	Call   // the one result of op Int on Elems
	Func   // a callback that logs its call as Text, makes the calls in Do, and returns Elems
	Param  // parameter Int of the callback around it

	Opaque  // not nil, and nothing more is known
	Instant // a time, Int nanoseconds after the start of the test
	Unknown // not the same from run to run, or not looked at
)

// Value is an expression, or a snapshot of a result.
type Value struct {
	Kind  Kind
	Type  int // in the API's table; a snapshot has it only for what an interface holds
	Index int // of a result
	Field int // its place, if it is in a struct
	Int   int64
	Text  string
	Elems []Value
	Do    []Value
}

// Step is one statement of a test.
type Step struct {
	ID   int // by which later steps name its results
	Op   int
	Args []Value
	Go   bool // it runs in a goroutine of its own, and its results are dropped
	// Check marks a step that was added at the end only to look at the state.
	Check bool
}

// Sequence is a test with no assertions.
type Sequence []Step

// Walk calls visit on v and on all the values within it, parents first.
func (v *Value) Walk(visit func(*Value)) {
	visit(v)
	for i := range v.Elems {
		v.Elems[i].Walk(visit)
	}
	for i := range v.Do {
		v.Do[i].Walk(visit)
	}
}

// Walk calls visit on every value of the sequence.
func (s Sequence) Walk(visit func(*Value)) {
	for _, step := range s {
		for i := range step.Args {
			step.Args[i].Walk(visit)
		}
	}
}

// Uses reports whether the step names a result of one of some steps.
func (s Step) Uses(ids ...int) (found bool) {
	Sequence{s}.Walk(func(v *Value) { found = found || v.Kind == Result && slices.Contains(ids, int(v.Int)) })
	return found
}

// Size says how much there is to read in the sequence.
func (s Sequence) Size() int {
	size := 16 * len(s)
	s.Walk(func(v *Value) {
		size += 2 + len(v.Text)
		if v.Kind == Number {
			for n := v.Int; n != 0; n /= 10 {
				size++
			}
		}
	})
	return size
}

// Clone returns a copy that shares nothing.
func (s Sequence) Clone() Sequence {
	clone := append(Sequence(nil), s...)
	for i := range clone {
		clone[i].Args = cloneAll(clone[i].Args)
	}
	return clone
}

// Clone returns a copy that shares nothing.
func (v Value) Clone() Value {
	v.Elems, v.Do = cloneAll(v.Elems), cloneAll(v.Do)
	return v
}

func cloneAll(values []Value) []Value {
	values = append([]Value(nil), values...)
	for i := range values {
		values[i] = values[i].Clone()
	}
	return values
}

// Equal reports whether two snapshots are the same.
func (v Value) Equal(w Value) bool {
	if !v.sameNode(w) {
		return false
	}
	for i := range v.Elems {
		if !v.Elems[i].Equal(w.Elems[i]) {
			return false
		}
	}
	return true
}

func (v Value) sameNode(w Value) bool {
	return v.Kind == w.Kind && v.Type == w.Type && v.Int == w.Int && v.Text == w.Text && len(v.Elems) == len(w.Elems)
}

// Meet returns what two snapshots agree on.
func (v Value) Meet(w Value) Value {
	if !v.sameNode(w) {
		return Value{Kind: Unknown, Field: v.Field}
	}
	elems := v.Elems
	v.Elems = nil
	for i := range elems {
		v.Elems = append(v.Elems, elems[i].Meet(w.Elems[i]))
	}
	return v
}
