package fsm

import (
	"encoding/binary"
	"slices"

	"github.com/sempath/sempath/lts"
)

// resolvedTrace holds, for each event of a run, the transitions that it may have meant.
type resolvedTrace struct {
	*automaton
	states []lts.Node  // where the run may be now
	labels []lts.Label // of every step, one after the other
	ends   []int       // where each step's labels end
	// period, if not 0, is how many of the last steps repeat for ever.
	period int
}

func (a *automaton) newTrace(starts []lts.Node) *resolvedTrace {
	return &resolvedTrace{automaton: a, states: slices.Clone(starts)}
}

// take adds a step, unless no transition fits the event.
func (c *resolvedTrace) take(e event) bool {
	first := len(c.labels)
	for _, state := range c.states {
		c.labels = append(c.labels, c.matching(state, e)...)
	}
	if len(c.labels) == first {
		return false
	}
	c.states = c.states[:0]
	for _, label := range c.labels[first:] {
		c.states = append(c.states, c.transitions[label].to)
	}
	c.states, c.ends = sortedSet(c.states), append(c.ends, len(c.labels))
	return true
}

func (c *resolvedTrace) length() int { return len(c.ends) }

// step returns the transitions of a step, with Silent for those ruled out.
func (c *resolvedTrace) step(i int) []lts.Label {
	if i >= c.length() {
		stem := c.length() - c.period
		i = stem + (i-stem)%c.period
	}
	if i == 0 {
		return c.labels[:c.ends[0]]
	}
	return c.labels[c.ends[i-1]:c.ends[i]]
}

// resolve is the backward pass. It rules out each transition from which the later events cannot follow.
func (c *resolvedTrace) resolve() {
	if len(c.labels) == c.length() {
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
	for _, label := range c.step(i + 1) {
		if label != lts.Silent {
			left = append(left, c.transitions[label].from)
		}
	}
	step := c.step(i)
	for j, label := range step {
		if _, found := slices.BinarySearch(left, c.transitions[label].to); label != lts.Silent && !found {
			step[j], changed = lts.Silent, true
		}
	}
	return changed
}

// possible lists the transitions that a step may have taken.
func (c *resolvedTrace) possible(i int) []lts.Label {
	step := c.step(i)
	if len(step) == 1 {
		return step
	}
	return slices.DeleteFunc(slices.Clone(step), func(l lts.Label) bool { return l == lts.Silent })
}

// resolved returns the transition that a step took, or Silent if that is ambiguous.
func (c *resolvedTrace) resolved(i int) lts.Label {
	if labels := c.possible(i); len(labels) == 1 {
		return labels[0]
	}
	return lts.Silent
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
