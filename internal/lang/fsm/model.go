// Package fsm makes a state machine a subject, with tests and logs as its runs.
//
// A label is a transition, and L^k is the factors of the walks from the start,
// padded with ε at a dead end. All-k-words is then (k-1)-switch coverage.
//
// An event names a transition by its input. If several match, the run is
// ambiguous, and has several candidate states:
//
//	a -x-> b -y-> d      x     covers nothing yet
//	a -x-> c -z-> d      x y   covers "a -x-> b" and "b -y-> d"
//
// A step is resolved when every walk that matches the run's events takes the same
// transition there, and a word counts when all its steps are resolved. Two
// engines find those steps and are held to agree: a plain one for tests, which
// goes forward and then back, and one for logs, which needs no history.
//
// A run that meets an event that no transition takes is nonconforming. It is
// faulted, and is not padded. Time, data and guards are not modelled.
package fsm

import (
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/lang/fsm/diagram"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// AnyStart, given as a start, lets the runs of logs begin in any state.
const AnyStart = "any"

// Subject is a state machine.
type Subject struct {
	*automaton
	name   string
	notes  []string
	midway bool // the runs of logs may begin in any state
}

var _ interface {
	coverage.Subject
	coverage.PathFinder
	coverage.Terminator
	coverage.Generator
	coverage.Tracer
	coverage.Explorer
} = (*Subject)(nil)

// Load reads a model from a file; see [New] for the starts.
func Load(path string, starts ...string) (*Subject, error) {
	source, err := text.ReadFile(path)
	if err != nil {
		return nil, err
	}
	machine, err := diagram.Parse(path, source)
	if err != nil {
		return nil, err
	}
	return New(machine, starts...)
}

// New returns the subject for a machine. Each of startNames is [AnyStart], or the
// id or caption of a state that takes the place of the machine's own start.
func New(m *diagram.Machine, startNames ...string) (*Subject, error) {
	s := &Subject{name: m.File, notes: slices.Clone(m.Notes), midway: slices.Contains(startNames, AnyStart)}
	var starts []int
	for _, name := range startNames {
		if name == AnyStart {
			continue
		}
		start, err := findState(m, name)
		if err != nil {
			return nil, err
		}
		starts = append(starts, start)
	}
	switch {
	case len(starts) > 0:
	case len(m.Starts) > 0:
		starts = m.Starts
	case s.midway:
		for _, t := range m.Transitions {
			starts = append(starts, t.From)
		}
		s.notes = append(s.notes, "no start is marked, so tests too may begin in any state")
	}
	if len(starts) == 0 {
		return nil, lts.Pos{File: m.File}.Errorf("no start state is marked; name it with --start (the states are %s)", stateIDs(m))
	}
	s.automaton = newAutomaton(m, starts)
	if len(s.starts) > 1 && !s.midway {
		s.notes = append(s.notes, "a run may begin in "+s.stateNames(s.starts)+"; --start picks one")
	}
	return s, nil
}

func findState(m *diagram.Machine, name string) (int, error) {
	var captioned []int
	for i, state := range m.States {
		if state.ID == name {
			return i, nil
		}
		if state.Caption == name && name != "" {
			captioned = append(captioned, i)
		}
	}
	if len(captioned) == 1 {
		return captioned[0], nil
	}
	return 0, lts.Pos{File: m.File}.Errorf("no one state is called %q; give --start one of %s", name, stateIDs(m))
}

func stateIDs(m *diagram.Machine) string {
	ids := make([]string, len(m.States))
	for i, state := range m.States {
		ids[i] = state.ID
	}
	return list(ids, "and")
}

// list spells names for a message: "a, b or c".
func list(names []string, conjunction string) string {
	const shown = 30
	var safe []string
	for _, name := range names[:min(len(names), shown)] {
		safe = append(safe, text.Safe(text.Shorten(name, 80)))
	}
	if len(names) > shown {
		safe = append(safe, text.Number(len(names)-shown)+" more")
	}
	return text.List(safe, conjunction)
}

// Describe has a note for each thing in the file that is not modelled.
func (s *Subject) Describe() coverage.Description {
	return coverage.Description{Name: s.name, Kind: "model", NamedEvents: true, Notes: s.notes}
}

// Graph has a node for each state and an edge for each transition.
func (s *Subject) Graph() *lts.Graph { return s.graph }

// Check refuses inputs. An event that the model lacks is a failure of the run.
func (s *Subject) Check(test lts.Test) error {
	if len(test.Inputs) > 0 {
		return test.Pos.Errorf(`a model has no inputs, only events; put double quotes around an event that holds a =`)
	}
	return nil
}
