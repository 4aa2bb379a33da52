package chart

import (
	"context"
	"fmt"
	"slices"

	"github.com/sempath/sempath/internal/text"
)

// addDeadLabels gives each transition that no run takes a label with no arc, so
// that the report shows it. It tries every configuration with the guards left
// open, and then begins at each state that is in none.
func (f *flattener) addDeadLabels(ctx context.Context, slots int) {
	f.lenient = true
	entered := f.entered()
	try := func(at snapshot) {
		var taken []*Transition
		at.progress = progress{}
		for _, input := range f.inputsAt(at) {
			for _, end := range f.macrostep(at, func() { f.take(input) }) {
				if len(end.unfired) > 0 {
					f.label(f.configuration(at), input, end)
					taken = append(taken, end.unfired...)
				}
			}
			f.err, f.chooser = nil, chooser{} // no run comes this way
		}
		for _, t := range taken {
			f.fired[t] = true
		}
	}
	for _, at := range f.examples {
		if len(f.fired) < len(f.Transitions) && ctx.Err() == nil {
			try(at)
		}
	}
	for _, t := range f.Transitions {
		if !f.fired[t] && !entered[t.Source] && t.Source.Kind != Choice && ctx.Err() == nil {
			ends := f.begin(t.Source, slots)
			f.err, f.chooser = nil, chooser{}
			if i := slices.IndexFunc(ends, func(s snapshot) bool { return s.isActive(t.Source) }); i >= 0 {
				try(ends[i])
			}
		}
	}
}

func (f *flattener) entered() map[*State]bool {
	entered := map[*State]bool{}
	for _, at := range f.examples {
		for _, s := range at.active {
			entered[s] = true
		}
	}
	return entered
}

// noteUnused names the lines whose transitions are part of no label, dead or not.
func (f *flattener) noteUnused() {
	used := map[int]bool{}
	for t := range f.fired {
		used[t.Pos.Line] = true
	}
	var lines []string
	for _, t := range f.Transitions {
		if !used[t.Pos.Line] {
			used[t.Pos.Line], lines = true, append(lines, fmt.Sprintf("from %s (line %d)", text.Excerpt(t.Source.Named().ID), t.Pos.Line))
		}
	}
	f.note("these transitions are in no word, since others always come first, or what they wait for never happens", lines, "")
}

// noteStops names the composite states in which a run stops, though some of their states are never entered.
func (f *flattener) noteStops() {
	entered, stops := f.entered(), map[*State]bool{}
	for _, at := range f.examples {
		for _, s := range at.leaves() {
			stops[s] = true
		}
	}
	var names []string
	for _, s := range f.States {
		if stops[s] && slices.ContainsFunc(s.children, func(child *State) bool { return !entered[child] && child.Kind != Choice }) {
			names = append(names, fmt.Sprintf("%s (line %d)", text.Excerpt(s.Named().ID), s.Pos.Line))
		}
	}
	f.note("these composite states mark no initial state, so an arrow into one stops there", names, "; mark one to go on into it")
}

func (f *flattener) note(what string, examples []string, advice string) {
	const shown = 5
	if len(examples) > shown {
		examples = append(examples[:shown], text.Number(len(examples)-shown)+" more")
	}
	if len(examples) > 0 {
		f.Notes = append(f.Notes, what+": "+text.List(examples, "and")+advice)
	}
}
