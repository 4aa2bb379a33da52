// Package diagram reads state machines from Graphviz DOT, Aldebaran and Mermaid.
//
// Each reader gives the same flat [Machine]: states, and transitions with one
// input and at most one output. The edge
//
//	idle -> busy [label="start, resume [ready] / ack"]
//
// is two transitions, both with the output ack. Nothing that bears on
// behaviour is dropped in silence. What can be left out at the cost of allowing
// more, such as a guard, is named in the machine's notes. What cannot, such as a
// nested or parallel state, is an error.
package diagram

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// Machine is a state machine, deterministic or not.
type Machine struct {
	File, Source string
	States       []State
	Transitions  []Transition // in the order of the file, and no two alike
	Starts       []int        // empty if the file marks none
	Notes        []string
}

// State is a state of a machine.
type State struct {
	ID      string
	Caption string // what the drawing shows, if that is not the id
	Pos     lts.Pos
}

// Transition leads from one state to another, by their indices.
type Transition struct {
	From, To      int
	Input, Output string
	Pos           lts.Pos
	Ignored       bool // a comment asks to leave it out of the score
}

// ignoreMark is what such a comment holds. It trails the edge or stands above it.
const ignoreMark = "sempath:ignore"

var readers = map[string]func(*builder) error{
	".dot": readDOT, ".gv": readDOT, ".aut": readAldebaran, ".mmd": readMermaid, ".mermaid": readMermaid,
}

// Extensions lists the endings of the files that Parse reads.
func Extensions() []string { return []string{".dot", ".gv", ".aut", ".mmd", ".mermaid"} }

// Parse reads clean text in the notation that the file's extension names.
func Parse(file, source string) (*Machine, error) {
	b := &builder{Machine: Machine{File: file, Source: source}, ids: map[string]int{}, seen: map[Transition]bool{}}
	read, ok := readers[strings.ToLower(filepath.Ext(file))]
	if !ok {
		return nil, b.at(0).Errorf("a model's name must end in one of %s", strings.Join(Extensions(), " "))
	}
	if err := read(b); err != nil {
		return nil, err
	}
	if len(b.Transitions) > maxTransitions {
		return nil, tooManyTransitions(b.at(0))
	}
	if len(b.States) == 0 {
		return nil, b.at(0).Errorf("the model has no state; draw at least one transition")
	}
	for _, r := range b.noteKinds {
		b.Notes = append(b.Notes, r.String())
	}
	return &b.Machine, nil
}

// maxTransitions is as many words as one report holds. A small file can ask for
// more, since an edge between two subgraphs stands for every pair.
const maxTransitions = 5_000_000

func tooManyTransitions(at lts.Pos) error {
	return at.Errorf("the model passes the limit of %s transitions; split it", text.Number(maxTransitions))
}

type builder struct {
	Machine
	ids       map[string]int
	seen      map[Transition]bool
	noteKinds []*noteKind
}

func (b *builder) at(line int) lts.Pos { return lts.Pos{File: b.File, Line: line} }

// state returns the index of the state with this id, adding it if it is new.
func (b *builder) state(id string, pos lts.Pos) int {
	i, ok := b.ids[id]
	if !ok {
		i = len(b.States)
		b.ids[id] = i
		b.States = append(b.States, State{ID: id, Pos: pos})
	}
	return i
}

func (b *builder) start(state int) {
	if !slices.Contains(b.Starts, state) {
		b.Starts = append(b.Starts, state)
	}
}

func (b *builder) add(t Transition) {
	key := t
	key.Pos, key.Ignored = lts.Pos{}, false
	if len(b.Transitions) <= maxTransitions && !b.seen[key] {
		b.seen[key] = true
		b.Transitions = append(b.Transitions, t)
	}
}

// noteKind is one kind of thing that is not modelled, with its first few places.
type noteKind struct {
	what     string
	examples []string
	count    int
}

func (b *builder) note(what, example string, pos lts.Pos) {
	const shown = 5
	i := slices.IndexFunc(b.noteKinds, func(r *noteKind) bool { return r.what == what })
	if i < 0 {
		i, b.noteKinds = len(b.noteKinds), append(b.noteKinds, &noteKind{what: what})
	}
	r := b.noteKinds[i]
	if r.count++; r.count <= shown {
		r.examples = append(r.examples, fmt.Sprintf("%s (line %d)", text.Excerpt(example), pos.Line))
	}
}

func (r *noteKind) String() string {
	s := r.what + ": " + strings.Join(r.examples, ", ")
	if more := r.count - len(r.examples); more > 0 {
		s += " and " + text.Number(more) + " more"
	}
	return s
}
