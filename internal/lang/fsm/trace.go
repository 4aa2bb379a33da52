package fsm

import (
	"encoding/binary"
	"slices"

	"github.com/sempath/sempath/lts"
)

// resolvedTrace holds, for each event of a run, the transitions that it may have meant.
type resolvedTrace struct {
	*automaton
	states []lts.Node // where the run may be now
	arcs   []arc      // of every step, one after the other
	ends   []int      // where each step's arcs end
	// period, if not 0, is how many of the last steps repeat for ever.
	period int
	// begun holds the starts if the first event was that of their arrow, and so no step.
	begun []lts.Node
}

func (a *automaton) newTrace(starts []lts.Node) *resolvedTrace {
	return &resolvedTrace{automaton: a, states: slices.Clone(starts)}
}

// take adds a step, unless no transition fits the event.
func (c *resolvedTrace) take(e event) bool {
	first := len(c.arcs)
	for _, state := range c.states {
		c.arcs = append(c.arcs, c.matching(state, e)...)
	}
	if len(c.arcs) == first {
		return false
	}
	c.states = c.states[:0]
	for _, id := range c.arcs[first:] {
		c.states = append(c.states, c.transitions[id].to)
	}
	c.states, c.ends = sortedSet(c.states), append(c.ends, len(c.arcs))
	return true
}

func (c *resolvedTrace) length() int { return len(c.ends) }

// step returns the transitions of a step, with noArc for those ruled out.
func (c *resolvedTrace) step(i int) []arc {
	if i >= c.length() {
		stem := c.length() - c.period
		i = stem + (i-stem)%c.period
	}
	if i == 0 {
		return c.arcs[:c.ends[0]]
	}
	return c.arcs[c.ends[i-1]:c.ends[i]]
}

// resolve is the backward pass. It rules out each transition from which the later events cannot follow.
func (c *resolvedTrace) resolve() {
	if len(c.arcs) == c.length() {
		return
	}
	stem := c.length() - c.period
	for changed := true; changed; {
		changed = false
		for i := c.length() - 1; i >= stem; i-- {
			changed = c.prune(i) || changed
		}
	}
	for i := min(stem, c.length()-1) - 1; i >= 0; i-- {
		c.prune(i)
	}
}

func (c *resolvedTrace) prune(i int) (changed bool) {
	var left []lts.Node // in order, as take went through the states
	for _, id := range c.step(i + 1) {
		if id != noArc {
			left = append(left, c.transitions[id].from)
		}
	}
	step := c.step(i)
	for j, id := range step {
		if _, found := slices.BinarySearch(left, c.transitions[id].to); id != noArc && !found {
			step[j], changed = noArc, true
		}
	}
	return changed
}

// possible lists the transitions that a step may have taken.
func (c *resolvedTrace) possible(i int) []arc {
	step := c.step(i)
	if len(step) == 1 {
		return step
	}
	return slices.DeleteFunc(slices.Clone(step), func(id arc) bool { return id == noArc })
}

// resolved returns the label of a step, or Silent if that is ambiguous.
func (c *resolvedTrace) resolved(i int) lts.Label {
	arcs := c.possible(i)
	label := c.transitions[arcs[0]].label
	if slices.ContainsFunc(arcs[1:], func(id arc) bool { return c.transitions[id].label != label }) {
		return lts.Silent
	}
	return label
}

// targets lists the states to which a step may have led.
func (c *resolvedTrace) targets(i int) (states []lts.Node) {
	for _, id := range c.possible(i) {
		states = append(states, c.transitions[id].to)
	}
	return sortedSet(states)
}

// path returns the labels up to the first ambiguous step, where it is cut.
func (c *resolvedTrace) path(whole bool) lts.Path {
	labels := make([]lts.Label, 0, min(c.length(), lts.MaxKept+1))
	for i := range c.length() {
		label := c.resolved(i)
		if label == lts.Silent || i == lts.MaxKept && !whole && c.period == 0 {
			return lts.Path{Prefix: labels[:min(i, lts.MaxKept)], Cut: true}
		}
		labels = append(labels, label)
	}
	if c.period == 0 && len(labels) <= lts.MaxKept {
		return lts.Path{Prefix: labels}
	}
	stem := c.length() - c.period
	return lts.NewPath(labels[:stem], labels[stem:])
}

// key spells a set of states for a map.
func key(states []lts.Node) string {
	var packed []byte
	for _, state := range states {
		packed = binary.AppendUvarint(packed, uint64(state))
	}
	return string(packed)
}
