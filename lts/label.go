package lts

import "cmp"

// Label is what one transition emits. Its meaning is held by a [Graph].
type Label int32

// The labels that every graph has.
const (
	// Silent marks a transition that emits nothing.
	Silent Label = iota
	// Epsilon pads a run that has ended.
	Epsilon
)

// Kind says what sort of transition emits a label.
type Kind uint8

// The kinds of label.
const (
	Statement Kind = iota // a statement, or a transition of a state machine
	True                  // a condition held
	False                 // a condition did not hold
	Case                  // a switch or select chose this case
	None                  // a switch matched nothing
	Entry                 // a function with no decision was called
	Fault                 // a statement or decision faulted
)

var suffixes = [...]string{
	Statement: "", True: ".T", False: ".F", Case: ".case", None: ".none", Entry: ".entry", Fault: ".fault",
}

// LabelInfo describes a label.
type LabelInfo struct {
	Site string // the name of the statement or decision: "b" for b.T
	Kind Kind
	Pos  Pos    // of the first statement that emits it
	Text string // that statement's source, on one line
	Unit int    // an index into Graph.Units
	// Lines are further lines that run only if this label is emitted, such as
	// the body of a branch. They matter where those lines have no edges of their own.
	Lines []int
	// Thread is the number of the thread in which that statement stands, or 0 if in none.
	Thread int
	// Ignored says that a sempath:ignore comment leaves the label out.
	Ignored bool
}

// Name spells the label: its site, then a suffix for its kind.
func (l LabelInfo) Name() string { return l.Site + suffixes[l.Kind] }

// Alphabet chooses the labels of which words are formed.
type Alphabet uint8

// The alphabets.
const (
	AllLabels Alphabet = iota
	Decisions          // every kind but Statement
	// Shared is for programs with threads: faults, and the steps that touch a
	// variable which one thread writes and another uses. Those may be of any kind.
	Shared
)

// Keeps reports whether labels of this kind belong to the alphabet.
func (a Alphabet) Keeps(kind Kind) bool { return a != Decisions || kind != Statement }

// String gives "all" or "decisions".
func (a Alphabet) String() string {
	return cmp.Or(map[Alphabet]string{Decisions: "decisions", Shared: "shared"}[a], "all")
}
