package lts

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Value is one input, event or output. For a program it is an integer of any
// size in its shortest decimal form; for a state machine it is a name.
type Value string

// Test is what one run is given: its inputs, then a stream of values to read,
// then a cycle of values that repeats for ever.
type Test struct {
	Name   string
	Inputs map[string]Value
	Stream []Value
	Cycle  []Value
	// Schedule names the thread that moves, each time that several can. Then
	// ScheduleCycle repeats for ever. With no entry left, the threads take turns.
	Schedule, ScheduleCycle []int

	Steps  int64 // if not 0, this test's own bound on steps
	Expect *Expect
	Pos    Pos // where the test was written
	// Go, if not empty, is the whole test: a _test.go file with a function called Name.
	Go string
}

// Expect is what a run should do.
type Expect struct {
	// Output is the whole output of a run that terminates or faults, and a
	// prefix of any other's. Nil expects nothing; empty expects no output.
	Output []Value
	End    End // the zero End expects nothing
	// States are those of a state machine after its first events, one for each.
	States []Value
}

// NumEvents counts the values of the stream and the entries of the schedule, with one turn of each cycle.
func (t Test) NumEvents() int {
	return len(t.Stream) + len(t.Cycle) + len(t.Schedule) + len(t.ScheduleCycle)
}

// Event returns the i-th value that the test offers, counting from 0, or
// false if it has run out by then.
func (t Test) Event(i int64) (Value, bool) { return nth(t.Stream, t.Cycle, i) }

// Entry is [Test.Event] for the schedule.
func (t Test) Entry(i int64) (thread int, ok bool) { return nth(t.Schedule, t.ScheduleCycle, i) }

func nth[T any](stream, cycle []T, i int64) (item T, ok bool) {
	switch rest := i - int64(len(stream)); {
	case rest < 0:
		return stream[i], true
	case len(cycle) > 0:
		return cycle[rest%int64(len(cycle))], true
	}
	return item, false
}

// String spells the inputs, stream, schedule and cycles as the -t flag takes
// them, such as "x=1 y=-2 1 0 (2 3)* @1 @2".
func (t Test) String() string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(t.Inputs)) {
		parts = append(parts, spell(name)+"="+spell(string(t.Inputs[name])))
	}
	if len(t.Stream) > 0 {
		parts = append(parts, joinEvents(t.Stream))
	}
	if len(t.Cycle) > 0 {
		parts = append(parts, "("+joinEvents(t.Cycle)+")*")
	}
	if len(t.Schedule) > 0 {
		parts = append(parts, joinThreads(t.Schedule))
	}
	if len(t.ScheduleCycle) > 0 {
		parts = append(parts, "("+joinThreads(t.ScheduleCycle)+")*")
	}
	return strings.Join(parts, " ")
}

func joinThreads(threads []int) string {
	spelled := make([]string, len(threads))
	for i, thread := range threads {
		spelled[i] = "@" + strconv.Itoa(thread)
	}
	return strings.Join(spelled, " ")
}

// Title is the test's name or, if it has none, its spelling.
func (t Test) Title() string {
	if t.Name != "" {
		return t.Name
	}
	return t.String()
}

func joinEvents(events []Value) string {
	spelled := make([]string, len(events))
	for i, event := range events {
		spelled[i] = spell(string(event))
	}
	return strings.Join(spelled, " ")
}

func spell(word string) string { return quoteIfAny(word, " ,=()*\"") }

// quoteIfAny quotes s, with Go's escapes, if it is empty, holds one of the
// special characters, or cannot be printed.
func quoteIfAny(s, special string) string {
	unprintable := func(r rune) bool { return !strconv.IsPrint(r) }
	if s == "" || strings.ContainsAny(s, special) || strings.ContainsFunc(s, unprintable) {
		return strconv.Quote(s)
	}
	return s
}
