package fsm

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// maxTraceArcs bounds the candidate transitions of a test's run, to 1 GiB.
const maxTraceArcs = 1 << 28

// Run runs a test. It diverges if its cycle comes round to the same states.
func (s *Subject) Run(ctx context.Context, test lts.Test, opts lts.RunOptions) (lts.Run, *kwords.Set) {
	c, run := s.follow(ctx, test, opts.Bound(test))
	steps := c.length()
	if c.period > 0 {
		steps += max(opts.K-1, 0) // for the words that span two turns
	}
	words, window := kwords.NewSet(opts.K), kwords.Empty
	for i := range steps {
		known := words.NumIDs()
		if label := c.resolved(i); label == lts.Silent {
			window = kwords.Empty
		} else if window = words.Slide(window, label); words.NumIDs() > known {
			run.LastNewWordAt = int64(i + 1)
			words.Stamp(run.LastNewWordAt)
		}
	}
	if run.End == lts.Terminated {
		words.Pad(window)
		words.Stamp(int64(steps))
	}
	run.Steps = max(int64(c.length()), run.LastNewWordAt)
	run.Reads = int64(c.eventNumber(int(run.Steps)) - 1)
	run.Path = c.path(opts.WholePath)
	run.Path.Unpadded = run.End == lts.Faulted
	c.collectOutput(&run, opts.Bound(test))
	if test.Expect != nil && test.Expect.States != nil {
		run.States = c.statesAfterEvents(test.Expect.States)
	}
	return run, words
}

// follow gives a test's events to the model, and says how the run ends.
func (a *automaton) follow(ctx context.Context, test lts.Test, bound int64) (*resolvedTrace, lts.Run) {
	c, run := a.newTrace(a.starts), lts.Run{Test: test}
	if len(test.Stream) > 0 {
		if c.begun = a.startsFor(a.lookup(string(test.Stream[0]))); c.begun != nil {
			c.states, test.Stream = slices.Clone(c.begun), test.Stream[1:]
		}
	}
	turns := map[string]int{} // the step at which the cycle began in each set of states
	for i := 0; run.End == ""; i++ {
		if past := i - len(test.Stream); past >= 0 && len(test.Cycle) > 0 && past%len(test.Cycle) == 0 {
			if first, again := turns[key(c.states)]; again {
				c.period, run.End = i-first, lts.Diverges
				run.Reason = fmt.Sprintf("its cycle comes round to state %s after %s", a.stateNames(c.states), text.Count(c.period, "event"))
				break
			}
			turns[key(c.states)] = i
		}
		said, more := test.Event(int64(i))
		switch e := a.lookup(string(said)); {
		case !more && a.allDeadEnds(c.states):
			run.End = lts.Terminated
		case !more:
			run.End = lts.Waiting
		case int64(i) == bound:
			run.End, run.Reason = lts.Truncated, "it reached the bound of "+text.Count(bound, "step")
		case len(c.arcs) > maxTraceArcs:
			run.End, run.Reason = lts.Truncated, "it has too many ways to go to hold in memory; give it as a log"
		case i%4096 == 4095 && ctx.Err() != nil:
			run.End, run.Reason = lts.Truncated, "it was interrupted"
		case !c.take(e):
			run.End, run.At = lts.Faulted, test.Pos
			run.Reason = fmt.Sprintf("at event %d, %s", c.eventNumber(i), a.whyNot(c.states, e, string(said)))
		}
	}
	c.resolve()
	return c, run
}

// eventNumber returns the place in its test, from 1, of a step's event.
func (c *resolvedTrace) eventNumber(step int) int { return step + 1 + min(len(c.begun), 1) }

// outputs lists what a step may have given. The empty one stands for none.
func (c *resolvedTrace) outputs(i int) []string {
	var outputs []string
	for _, id := range c.possible(i) {
		outputs = append(outputs, c.transitions[id].output)
	}
	slices.Sort(outputs)
	return slices.Compact(outputs)
}

// collectOutput gives a step whose output is ambiguous the one that the test
// expects, if it is among them, and otherwise all of them as "a | b".
func (c *resolvedTrace) collectOutput(run *lts.Run, bound int64) {
	if !c.hasOutputs {
		return
	}
	var expected []lts.Value
	if run.Test.Expect != nil {
		expected = run.Test.Expect.Output
	}
	for i := 0; int64(i) < run.Steps || run.MoreOutput && len(run.Output) < len(expected) && int64(i) < bound; i++ {
		output := c.transitions[c.possible(i)[0]].output
		if c.resolved(i) == lts.Silent {
			outputs := c.outputs(i)
			if output = strings.Join(outputs, " | "); len(run.Output) < len(expected) && slices.Contains(outputs, string(expected[len(run.Output)])) {
				output = string(expected[len(run.Output)])
			}
		}
		if output == "" {
			continue
		}
		if run.Outputs++; len(run.Output) < max(lts.MaxKept, len(expected)) {
			run.Output = append(run.Output, lts.Value(output))
		}
		run.MoreOutput = run.MoreOutput || c.period > 0 && i >= c.length()-c.period
	}
}

// statesAfterEvents names the state after each event. Where that is ambiguous it
// gives the expected one, if it may be that, and otherwise all as "a | b".
func (c *resolvedTrace) statesAfterEvents(expected []lts.Value) []lts.Value {
	states := []lts.Value{}
	add := func(candidates []lts.Node) {
		names := c.namesOf(candidates)
		if i := len(states); i < len(expected) && slices.Contains(names, string(expected[i])) {
			names = []string{string(expected[i])}
		}
		states = append(states, lts.Value(strings.Join(names, " | ")))
	}
	if c.begun != nil {
		add(c.begun)
	}
	for i := 0; i < c.length() || c.period > 0 && len(states) < len(expected); i++ {
		add(c.targets(i))
	}
	return states
}

// Trace shows an ambiguous step as one with no label.
func (s *Subject) Trace(test lts.Test, steps int64, each func(lts.Transition) bool) {
	c, _ := s.follow(context.Background(), test, max(steps, lts.DefaultSteps))
	before := s.bindings(s.starts)
	for i := 0; int64(i) < steps && (i < c.length() || c.period > 0); i++ {
		var t lts.Transition
		if label := c.resolved(i); label != lts.Silent {
			t.Edge = s.edges[label]
		} else {
			said, _ := test.Event(int64(c.eventNumber(i) - 1))
			t.Edge.Text = fmt.Sprintf("%s, ambiguous among %s", said, text.Count(len(c.possible(i)), "transition"))
		}
		targets := c.targets(i)
		t.Changed = []lts.Binding{{Name: "state", Value: lts.Value(s.stateNames(targets))}}
		after := s.bindings(targets)
		for _, b := range after {
			if !slices.Contains(before, b) {
				t.Changed = append(t.Changed, b)
			}
		}
		before = after
		if output := strings.Join(c.outputs(i), " | "); output != "" {
			t.Output = []lts.Value{lts.Value(output)}
		}
		if !each(t) {
			return
		}
	}
}
