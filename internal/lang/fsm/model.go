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
// faulted, and is not padded.
//
// A statechart is flattened first, by package chart. Its variables and history
// are hidden in the automaton's states, so several transitions may share a
// label, and a step is resolved as soon as its label is.
package fsm

import (
	"cmp"
	"context"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/lang/fsm/chart"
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
	// incomplete names what the chart leaves out, if that leaves no proof.
	incomplete string
}

var _ interface {
	coverage.Subject
	coverage.PathFinder
	coverage.Terminator
	coverage.Generator
	coverage.Tracer
	coverage.Explorer
} = (*Subject)(nil)

// Options say how to read a model.
type Options struct {
	diagram.Options
	// Starts are each [AnyStart], or the id or caption of a state that takes the
	// place of the chart's own start.
	Starts []string
	Memory int64 // in bytes, for flattening the chart
}

// Open reads a model from a file.
func Open(ctx context.Context, path string, opts Options) (*Subject, error) {
	source, err := text.ReadFile(path)
	if err != nil {
		return nil, err
	}
	c, err := opts.Parse(path, source)
	if err != nil {
		return nil, err
	}
	return newSubject(ctx, c, opts)
}

// New returns the subject for a chart; see [Options] for the starts.
func New(c *chart.Chart, starts ...string) (*Subject, error) {
	return newSubject(context.Background(), c, Options{Starts: starts})
}

func newSubject(ctx context.Context, c *chart.Chart, opts Options) (*Subject, error) {
	s := &Subject{name: c.File, notes: slices.Clone(c.Notes), midway: slices.Contains(opts.Starts, AnyStart), incomplete: c.Incomplete}
	var starts []*chart.State
	for _, name := range opts.Starts {
		if name == AnyStart {
			continue
		}
		start, err := findState(c, name)
		if err != nil {
			return nil, err
		}
		starts = append(starts, start)
	}
	if c.StartIsGuessed && len(starts) == 0 {
		s.incomplete = cmp.Or(s.incomplete, "its start, which --start gives")
	}
	switch {
	case len(starts) > 0, len(c.Root.Initial) > 0, c.Root.Kind == chart.Parallel:
	case s.midway && len(c.Transitions) > 0:
		for _, t := range c.Transitions {
			if t.Source.Kind != chart.Choice && (len(starts) == 0 || starts[len(starts)-1] != t.Source) {
				starts = append(starts, t.Source)
			}
		}
		s.notes = append(s.notes, "no start is marked, so tests too may begin in any state")
	default:
		return nil, lts.Pos{File: c.File}.Errorf("no start state is marked; name it with --start (the states are %s)", stateIDs(c))
	}
	m, err := c.Flatten(ctx, starts, cmp.Or(opts.Memory, coverage.DefaultMemory))
	if err != nil {
		return nil, err
	}
	s.automaton, s.notes = newAutomaton(c, m), append(s.notes, m.Notes...)
	if len(s.nodesOf(s.starts)) > 1 && !s.midway {
		s.notes = append(s.notes, "a run may begin in "+s.stateNames(s.starts)+"; --start picks one")
	}
	return s, nil
}

func findState(c *chart.Chart, name string) (*chart.State, error) {
	var captioned []*chart.State
	for _, state := range c.States {
		if state.ID == name && name != "" {
			return state, nil
		}
		if state.Caption == name && name != "" {
			captioned = append(captioned, state)
		}
	}
	if len(captioned) == 1 {
		return captioned[0], nil
	}
	return nil, lts.Pos{File: c.File}.Errorf("no one state is called %q; give --start one of %s", name, stateIDs(c))
}

func stateIDs(c *chart.Chart) string {
	var ids []string
	for _, state := range c.States {
		if state.ID != "" {
			ids = append(ids, state.ID)
		}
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
