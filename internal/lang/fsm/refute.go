package fsm

import (
	"context"
	"fmt"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// labelAutomaton is the subset construction over labels, from all reachable
// states at once, built on demand. It accepts the factors of the walks.
type labelAutomaton struct {
	*automaton
	root  *stateSet
	index map[string]*stateSet
}

// stateSet holds the states in which some word can end.
type stateSet struct {
	states []lts.Node
	next   map[lts.Label]*stateSet // nil until it is asked for
	counts []int64                 // by length: the ways to go on, or 0 if not known yet
}

func (a *automaton) newLabelAutomaton() *labelAutomaton {
	return &labelAutomaton{a, &stateSet{states: a.reachable}, map[string]*stateSet{}}
}

// moves says where each label leads from a set. ε leads to the set of Exit.
func (l *labelAutomaton) moves(from *stateSet) map[lts.Label]*stateSet {
	if from.next != nil {
		return from.next
	}
	targets := map[lts.Label][]lts.Node{}
	for _, state := range from.states {
		if l.isDeadEnd(state) && from != l.root {
			targets[lts.Epsilon] = []lts.Node{lts.Exit}
		}
		for _, id := range l.out[state] {
			t := &l.transitions[id]
			targets[t.label] = append(targets[t.label], t.to)
		}
	}
	from.next = make(map[lts.Label]*stateSet, len(targets))
	for label, states := range targets {
		states = sortedSet(states)
		name := key(states)
		if l.index[name] == nil {
			l.index[name] = &stateSet{states: states}
		}
		from.next[label] = l.index[name]
	}
	return from.next
}

// after returns the set in which a word ends, or nil if no walk has it.
func (l *labelAutomaton) after(word kwords.Word) *stateSet {
	at := l.root
	for i := 0; at != nil && i < len(word); i++ {
		at = l.moves(at)[word[i]]
	}
	return at
}

func (l *labelAutomaton) has(word kwords.Word) bool { return l.after(word) != nil }

// count returns the number of words of length k, up to tooMany.
func (l *labelAutomaton) count(k int) int64 { return l.countFrom(l.root, k) }

func (l *labelAutomaton) countFrom(at *stateSet, length int) int64 {
	if length == 0 {
		return 1
	}
	at.counts = append(at.counts, make([]int64, max(length+1-len(at.counts), 0))...)
	if at.counts[length] == 0 {
		var count int64
		for _, to := range l.moves(at) {
			if count += l.countFrom(to, length-1); count >= tooMany {
				break
			}
		}
		at.counts[length] = min(count, tooMany)
	}
	return at.counts[length]
}

// refute proves infeasible each word of the graph that no walk has. If the
// chart is incomplete it only says so.
func (s *Subject) refute(ctx context.Context, ledger *coverage.Ledger) {
	unproved := false
	refute := func(word kwords.Word, reason string) {
		if unproved = s.incomplete != ""; !unproved {
			ledger.Refute(word, reason)
		}
	}
	s.refuteLabels(refute)
	if s.hides {
		walks := s.newLabelAutomaton()
		for word := range ledger.Open() {
			if ctx.Err() != nil || unproved {
				break
			}
			if at := walks.after(word[:len(word)-1]); at != nil && walks.moves(at)[word[len(word)-1]] == nil {
				refute(word, s.whyNever(at.states, word[len(word)-1]))
			}
		}
	}
	if unproved {
		ledger.Note("the words that the model rules out are unknown and not infeasible, since it leaves out " + s.incomplete)
	}
}

func (a *automaton) refuteLabels(refute func(kwords.Word, string)) {
	taken, reached := make([]bool, len(a.edges)), make([]bool, a.graph.NumNodes())
	for _, state := range a.reachable {
		reached[a.shownAs[state]] = true
		for _, id := range a.out[state] {
			taken[a.transitions[id].label] = true
		}
	}
	start := a.stateNames(a.starts)
	for _, e := range a.edges[lts.Epsilon+1:] {
		if taken[e.Label] {
			continue
		}
		from := list([]string{a.graph.NodeName(e.From)}, "")
		reason := fmt.Sprintf("state %s cannot be reached from the start, %s", from, start)
		if guard := a.guards[e.Label]; reached[e.From] && guard != "" {
			reason = fmt.Sprintf("no run in state %s passes the guard %s and goes this way", from, text.Safe(text.Excerpt(guard)))
		} else if reached[e.From] {
			reason = fmt.Sprintf("in state %s the guards never lead this way", from)
		}
		refute(kwords.Word{e.Label}, reason)
	}
}

// whyNever explains that a label cannot follow a word that ends in some states.
func (a *automaton) whyNever(states []lts.Node, label lts.Label) string {
	var known []string
	for i, v := range a.vars {
		values := make([]int64, len(states))
		for j, state := range states {
			values[j] = a.values[state][i]
		}
		if low, high := slices.Min(values), slices.Max(values); low == high {
			known = append(known, fmt.Sprintf("%s = %d", v.Name, low))
		} else if low > v.Min || high < v.Max {
			known = append(known, fmt.Sprintf("%s is in %d..%d", v.Name, low, high))
		}
	}
	what := "the last step cannot follow"
	switch {
	case label == lts.Epsilon:
		what = "state " + a.stateNames(states) + " has a way out"
	case len(a.vars) == 0:
		return "the history that the earlier steps leave rules out the last"
	case a.guards[label] != "":
		what = "the step with the guard " + text.Safe(text.Excerpt(a.guards[label])) + " cannot follow"
	}
	if known == nil {
		return "whatever values the earlier steps leave, " + what
	}
	return "after the earlier steps " + text.List(known, "and") + ", and " + what
}
