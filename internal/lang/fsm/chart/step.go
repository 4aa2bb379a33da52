package chart

import (
	"cmp"
	"slices"
)

// stepper takes microsteps, as in appendix D of the SCXML recommendation. It
// changes one snapshot, and asks choose wherever the chart leaves a choice.
type stepper struct {
	*Chart
	snapshot
	chooser
	// lenient takes each guard for unknown, and runs no assignment.
	lenient bool
	fired   map[*Transition]bool // by the steps that were not lenient
	err     *stepError           // the first
}

// selected returns the transitions that take an event together: for each
// innermost state the nearest that is enabled, less those that conflict.
func (x *stepper) selected(event string) []*Transition {
	leaves := x.leaves()
	if choice := x.choice(); choice != nil {
		leaves = []*State{choice}
	}
	var chosen []*Transition
	takes := map[*State]bool{} // so that regions agree on a state that they share
	for _, s := range leaves {
		for ; s != nil; s = s.Parent {
			if _, asked := takes[s]; !asked {
				t := x.pick(x.listening(s, event))
				if takes[s] = t != nil; t != nil {
					chosen = withoutConflicts(chosen, t)
				}
			}
			if takes[s] || s.Kind == Choice {
				break
			}
		}
	}
	return chosen
}

func (x *stepper) listening(s *State, event string) []*Transition {
	if !x.Prefixes || event == "" {
		return s.out[event]
	}
	var all []*Transition
	for _, name := range Descriptors(event) {
		all = append(all, s.out[name]...)
	}
	slices.SortFunc(all, func(a, b *Transition) int { return a.order - b.order })
	return all
}

// pick chooses one enabled transition, or none if all their guards may fail.
func (x *stepper) pick(transitions []*Transition) *Transition {
	var options []*Transition
	sure := false
	for _, t := range transitions {
		truth := x.test(t.Guard, t.Pos)
		if truth != no {
			options = append(options, t)
		}
		if sure = sure || truth == yes; sure && x.Ordered {
			break
		}
	}
	if !sure {
		options = append(options, nil)
	}
	return options[x.choose(len(options))]
}

// withoutConflicts adds t. Of two transitions that leave the same state, the one
// with the inner source wins, and otherwise the earlier.
func withoutConflicts(chosen []*Transition, t *Transition) []*Transition {
	conflicts := func(other *Transition) bool {
		if len(t.Targets) == 0 || len(other.Targets) == 0 {
			return false
		}
		a, b := t.domain(), other.domain()
		return a.Contains(b) || b.Contains(a)
	}
	if slices.ContainsFunc(chosen, func(other *Transition) bool { return conflicts(other) && !other.Source.Contains(t.Source) }) {
		return chosen
	}
	return append(slices.DeleteFunc(chosen, conflicts), t)
}

// fire leaves the transitions' domains, runs their actions, and enters their targets.
func (x *stepper) fire(transitions []*Transition) {
	domains := make([]*State, len(transitions))
	for i, t := range transitions {
		if len(t.Targets) > 0 {
			domains[i] = t.domain()
		}
	}
	var leaving []*State
	for _, s := range x.active {
		if slices.ContainsFunc(domains, func(d *State) bool { return d != nil && d != s && d.Contains(s) }) {
			leaving = append(leaving, s)
			x.record(s)
		}
	}
	for _, s := range slices.Backward(leaving) {
		x.runAll(s.OnExit)
		x.active = slices.DeleteFunc(x.active, func(other *State) bool { return other == s })
	}
	for _, t := range transitions {
		x.arrow, x.goal, x.ignored = cmp.Or(x.arrow, t), cmp.Or(t.Goal, x.goal), x.ignored || t.Ignored
		if t.Output != "" {
			x.outputs = append(x.outputs, t.Output)
		}
		if x.lenient && !x.fired[t] {
			x.unfired = append(x.unfired, t)
		} else {
			x.fired[t] = true
		}
		x.runAll(t.Actions)
	}
	for i, t := range transitions {
		if domains[i] != nil {
			x.descend(domains[i], t.Targets)
		}
	}
}

// record lets the history states of s remember what is active in it.
func (x *stepper) record(s *State) {
	for _, h := range s.memories {
		kept := []*State{}
		for _, inner := range x.active {
			// To shallow history, a region is no level of its own.
			if inner != s && s.Contains(inner) && (h.Kind == DeepHistory || inner.Parent.Named() == s.Named()) {
				kept = append(kept, inner)
			}
		}
		x.history[h.slot] = kept
	}
}

// descend enters what lies within the active state s: the targets there, and
// initial states where they leave that open.
func (x *stepper) descend(s *State, targets []*State) {
	targets = slices.DeleteFunc(slices.Clone(targets), func(t *State) bool { return s.ChildToward(t) == nil })
	if len(targets) == 0 {
		targets = x.byDefault(s)
	}
	if i := slices.IndexFunc(targets, func(t *State) bool { return t.IsHistory() && t.Parent == s }); i >= 0 {
		targets = slices.Concat(targets[:i], targets[i+1:], x.recall(targets[i]))
	}
	children := s.children
	if s.Kind != Parallel {
		if len(targets) == 0 {
			return
		}
		children = []*State{s.ChildToward(targets[0])}
	}
	for _, child := range children {
		x.enter(child)
		x.descend(child, targets)
	}
}

// byDefault takes an initial transition of s, and returns its targets.
func (x *stepper) byDefault(s *State) []*State {
	if len(s.Initial) == 0 || s == x.stop {
		x.stop = nil
		return nil
	}
	t := x.pick(s.Initial)
	if t == nil {
		x.blocked = true
		return nil
	}
	if s == x.Root && x.arrow == nil {
		x.arrow = t
	}
	if t.Shallow {
		x.stop = t.Targets[0]
	}
	x.runAll(t.Actions)
	return t.Targets
}

// recall returns the states that a history state stands for.
func (x *stepper) recall(h *State) []*State {
	if kept := x.history[h.slot]; kept != nil {
		return kept
	}
	from := h
	if len(h.Initial) == 0 {
		from = h.Parent
	}
	return slices.DeleteFunc(slices.Clone(x.byDefault(from)), func(t *State) bool { return t.IsHistory() && t.Parent == h.Parent })
}

func (x *stepper) enter(s *State) {
	at, _ := slices.BinarySearchFunc(x.active, s, byOrder)
	x.active = slices.Insert(x.active, at, s)
	if s == x.goal {
		x.goal = nil
	}
	x.runAll(s.OnEntry)
	if s.Kind != Final {
		return
	}
	if s.Parent == x.Root {
		x.internal, x.external = nil, nil
		return
	}
	x.internal = append(x.internal, donePrefix+s.Parent.ID)
	for p := s.Parent.Parent; p.Kind == Parallel && x.isDone(p); p = p.Parent {
		x.internal = append(x.internal, donePrefix+p.ID)
	}
}

const donePrefix = "done.state."

func (x *stepper) isDone(s *State) bool {
	if s.Kind == Parallel {
		return !slices.ContainsFunc(s.children, func(region *State) bool { return !x.isDone(region) })
	}
	return slices.ContainsFunc(s.children, func(child *State) bool { return child.Kind == Final && x.isActive(child) })
}

func byOrder(a, b *State) int { return a.order - b.order }
