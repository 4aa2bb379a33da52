package chart

import "slices"

// isFlat reports whether the chart is a state machine as it stands. Learned
// models are, and have millions of transitions, so they skip the search.
func (c *Chart) isFlat() bool {
	isComplex := func(t *Transition) bool {
		return len(t.Targets) != 1 || len(t.Actions) > 0 || t.Guard != nil && (t.Guard.Expr != nil || t.Guard.Active != nil)
	}
	return !c.Ordered && !c.Prefixes && c.Root.Kind == Plain && len(c.Vars) == 0 &&
		!slices.ContainsFunc(c.States, func(s *State) bool { return s.Parent != c.Root || s.Kind != Plain }) &&
		!slices.ContainsFunc(c.Transitions, func(t *Transition) bool { return t.Event == "" || isComplex(t) }) &&
		!slices.ContainsFunc(c.Root.Initial, isComplex)
}

// copyFlat gives a node to each state that is a start or has a transition.
func (c *Chart) copyFlat(starts []*State) *Machine {
	m, initial := &Machine{StartEvents: map[string][]int{}}, c.Root.Initial
	if len(starts) > 0 {
		initial = nil
	}
	for _, t := range initial {
		starts = append(starts, t.Targets[0])
	}
	used := map[*State]bool{}
	for _, s := range starts {
		used[s] = true
	}
	for _, t := range c.Transitions {
		used[t.Source], used[t.Targets[0]] = true, true
	}
	for _, s := range c.States {
		if used[s] {
			s.order = len(m.Nodes)
			m.Nodes, m.Configurations = append(m.Nodes, Node{Configuration: s.order}), append(m.Configurations, Configuration{s})
		}
	}
	for _, s := range starts {
		m.Starts = append(m.Starts, s.order)
	}
	for _, t := range initial {
		if t.Event != "" {
			m.StartEvents[t.Event] = append(m.StartEvents[t.Event], t.Targets[0].order)
		}
	}
	seen := make(map[Label]bool, len(c.Transitions))
	for _, t := range c.Transitions {
		if l := (Label{From: t.Source.order, To: t.Targets[0].order, Input: t.Event, Output: t.Output}); !seen[l] {
			seen[l], l.Arrow, l.Ignored = true, t, t.Ignored
			m.Arcs, m.Labels = append(m.Arcs, Arc{l.From, l.To, len(m.Labels)}), append(m.Labels, l)
		}
	}
	return m
}
