package fsm

import (
	"encoding/binary"
	"slices"

	"github.com/sempath/sempath/lts"
)

// course holds, for each event of a run, the transitions that it may have meant.
type course struct {
	*automaton
	states []lts.Node  // where the run may be now
	labels []lts.Label // of every step, one after the other
	ends   []int       // where each step's labels end
	// period, if not 0, is how many of the last steps repeat for ever.
	period int
}

func (a *automaton) newCourse(starts []lts.Node) *course {
	return &course{automaton: a, states: slices.Clone(starts)}
}

// take adds a step, unless no transition fits the event.
func (c *course) take(e event) bool {
	first := len(c.labels)
	for _, state := range c.states {
		c.labels = append(c.labels, c.fitting(state, e)...)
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

func (c *course) length() int { return len(c.ends) }

// step returns the transitions of a step, with Silent for those ruled out.
func (c *course) step(i int) []lts.Label {
	if i >= c.length() {
		stem := c.length() - c.period
		i = stem + (i-stem)%c.period
	}
	if i == 0 {
		return c.labels[:c.ends[0]]
	}
	return c.labels[c.ends[i-1]:c.ends[i]]
}

// settle rules out each transition from which the later events cannot follow.
func (c *course) settle() {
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

func (c *course) prune(i int) (changed bool) {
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
func (c *course) possible(i int) []lts.Label {
	step := c.step(i)
	if len(step) == 1 {
		return step
	}
	return slices.DeleteFunc(slices.Clone(step), func(l lts.Label) bool { return l == lts.Silent })
}

// settled returns the transition that a step took, or Silent if that is in doubt.
func (c *course) settled(i int) lts.Label {
	if labels := c.possible(i); len(labels) == 1 {
		return labels[0]
	}
	return lts.Silent
}

// path returns the labels up to the first step in doubt, where it is cut.
func (c *course) path(whole bool) lts.Path {
	labels := make([]lts.Label, 0, min(c.length(), lts.MaxKept+1))
	for i := range c.length() {
		label := c.settled(i)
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
