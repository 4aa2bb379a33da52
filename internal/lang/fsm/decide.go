package fsm

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// shortestEvents is how many events of witnesses are replayed before any word must share a longer one.
var shortestEvents = 500_000

// Decide refutes the words that no walk has, and gives every other
// word a test that resolves it. A word that no test resolves is a walk
// all the same, so it stays unknown, with a note.
func (s *Subject) Decide(ctx context.Context, ledger *coverage.Ledger) {
	opts := ledger.Options()
	s.refute(ctx, ledger)
	if s.countWords(opts.K) > coverage.MaxWords {
		return // the report will be refused
	}
	// The list is taken first, so that a word which a longer witness happens to
	// show still gets its shortest.
	first, all := firstOpen(ledger)
	if all && len(first) == 0 {
		return
	}
	d := decider{search: s.newSearch(ctx, opts.Memory), ledger: ledger, walks: s.newLabelAutomaton()}
	for _, word := range first {
		if ctx.Err() != nil || d.events > shortestEvents {
			all = false
			break
		}
		d.decide(word)
	}
	if !all && ctx.Err() == nil {
		if d.unresolved = (tally{}); s.isDeterministic() {
			d.extender = s.newExtender(opts.K)
		}
		for word := range ledger.Open() {
			if ctx.Err() != nil {
				break
			}
			d.decide(word)
		}
	}
	d.note()
}

// firstOpen lists as many open words as can get their shortest witness, and says whether those are all.
func firstOpen(ledger *coverage.Ledger) (words []kwords.Word, all bool) {
	events := 0
	for word := range ledger.Open() {
		if events += len(word.Unpadded()); events > shortestEvents {
			return words, false
		}
		words = append(words, word)
	}
	return words, true
}

// decider gives words their witnesses.
type decider struct {
	*search
	ledger   *coverage.Ledger
	walks    *labelAutomaton
	extender *extender // nil while witnesses are the shortest
	events   int       // of the witnesses so far

	// observer searches with events that name their targets, for the words that need those.
	observer   *search
	observed   string // the first such witness
	unresolved tally
}

// tally counts words of length k, and keeps something to show of the first.
type tally struct {
	count   int
	example string
}

func (t *tally) add(example string) { t.count, t.example = t.count+1, cmp.Or(t.example, example) }

func (d *decider) decide(word kwords.Word) {
	events, found := d.witness(word)
	if !found {
		if d.walks.has(word) && d.ctx.Err() == nil {
			d.decideByTargets(word)
		}
		return
	}
	if d.extender != nil {
		events = d.extender.extend(events, word.Unpadded())
	}
	d.events += len(events)
	d.ledger.Witness(d.ctx, d.test(events, d.ledger.Options()))
}

// decideByTargets looks for a witness whose events name the states that they lead to.
func (d *decider) decideByTargets(word kwords.Word) {
	opts := d.ledger.Options()
	if d.observer == nil {
		d.observer = d.observing().newSearch(d.ctx, opts.Memory)
	}
	events, found := d.observer.witness(word)
	if !found {
		if len(word) == opts.K {
			d.unresolved.add(d.graph.Format(word))
		}
		return
	}
	test := d.test(events, opts)
	test.Expect = &lts.Expect{}
	for _, e := range events {
		test.Expect.States = append(test.Expect.States, lts.Value(d.graph.NodeName(d.automaton.events[e].target)))
	}
	d.events, d.observed = d.events+len(events), cmp.Or(d.observed, test.String())
	d.ledger.Witness(d.ctx, test)
}

func (d *decider) note() {
	if d.observed != "" {
		d.ledger.Note(fmt.Sprintf("some witnesses name the state that an event leads to, as in -t '%s', since no events were found that alone show which way a run went; a driver must observe that state",
			text.Shorten(d.observed, 200)))
	}
	switch {
	case d.unresolved.count == 0 || d.ctx.Err() != nil:
	case d.observer.full:
		d.ledger.Note(fmt.Sprintf("%s stayed unknown: the model is nondeterministic, and the search for events that resolve which way a run went reached its limit",
			text.Count(d.unresolved.count, "word")))
	default:
		d.ledger.Note(fmt.Sprintf("%s stayed unknown, the first being %s: the model allows each, but no events show that a run went that way; give it one start, and its rival transitions different inputs or outputs",
			text.Count(d.unresolved.count, "word"), d.unresolved.example))
	}
}

// test spells events as a test that runs to their end.
func (a *automaton) test(events []event, opts coverage.Options) lts.Test {
	test := lts.Test{Stream: a.spell(events)}
	if steps := int64(len(events)); steps > lts.DefaultSteps || opts.Steps > 0 && steps > opts.Steps {
		test.Steps = steps
	}
	return test
}

const tooMany = coverage.MaxWords + 1

// countWords returns the size of L^k, or a number beyond coverage.MaxWords.
func (a *automaton) countWords(k int) int64 {
	if a.hides {
		return a.newLabelAutomaton().count(k)
	}
	onward := make([]int64, len(a.out)) // the ways to go on from each state, ε being one
	for _, state := range a.reachable {
		onward[state] = 1
	}
	var words int64
	for range k {
		longer := make([]int64, len(a.out))
		words = 0
		for _, state := range a.reachable {
			for _, id := range a.out[state] {
				longer[state] = min(longer[state]+onward[a.transitions[id].to], tooMany)
			}
			if words += longer[state]; a.isDeadEnd(state) {
				longer[state] = 1
			}
		}
		onward = longer
	}
	return words
}

// OnTerminatedRun asks of each transition whether it lies between the start and a dead end.
func (s *Subject) OnTerminatedRun(_ context.Context, labels []lts.Label, _ coverage.Options) []coverage.Status {
	into := make([][]lts.Node, len(s.out))
	var todo []lts.Node
	for _, state := range s.reachable {
		for _, id := range s.out[state] {
			into[s.transitions[id].to] = append(into[s.transitions[id].to], state)
		}
		if s.isDeadEnd(state) {
			todo = append(todo, state)
		}
	}
	between := make([]bool, len(s.out))
	for ; len(todo) > 0; todo = todo[1:] {
		if state := todo[0]; !between[state] {
			between[state], todo = true, append(todo, into[state]...)
		}
	}
	byLabel := slices.Repeat([]coverage.Status{coverage.Infeasible}, len(s.edges))
	if s.incomplete != "" {
		byLabel = slices.Repeat([]coverage.Status{coverage.Unknown}, len(s.edges))
	}
	for _, t := range s.transitions {
		if between[t.from] && between[t.to] {
			byLabel[t.label] = coverage.Missing
		}
	}
	statuses := make([]coverage.Status, len(labels))
	for i, label := range labels {
		statuses[i] = byLabel[label]
	}
	return statuses
}
