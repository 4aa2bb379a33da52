package absint

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/engine/enginetest"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

var seeds = flag.Uint64("seeds", 25, "how many random programs each sweep tries")

func TestNeverContradictsTheOracle(t *testing.T) {
	counts := enginetest.AgreeOnRandomPrograms(t, *seeds, 2, New)
	t.Logf("%+v", counts)
	require.Greater(t, counts.Infeasible, 5*int(*seeds))
}

func word(t testing.TB, p *ir.Program, labels string) (w kwords.Word) {
	for name := range strings.FieldsSeq(labels) {
		label, ok := p.Graph.Lookup(name)
		require.True(t, ok, name)
		w = append(w, label)
	}
	return w
}

const tickets = `served := 0; ticket := 1;
while [ticket > 0]open {
  if [ticket - served == 1]due
    served := ticket
  else [print ticket]complain;
  ticket := ticket + 1 }`

const meter = `[credit := 3]load;
while [credit > 0]lit {
  read coin in 0..1;
  credit := 0;
  if (coin)
    [credit := credit + 2]pay
  else [print coin]warn }`

func TestReasons(t *testing.T) {
	for _, c := range []struct{ source, word, reason string }{
		{tickets, "open.F", "ticket >= 1 at line 2, so ticket > 0 holds there"},
		{tickets, "due.F", "ticket == served + 1 at line 2, so ticket - served == 1 holds at line 3"},
		{tickets, "complain", "no run gets to this statement at line 5: ticket == served + 1 at line 2, so ticket - served == 1 holds at line 3"},
		{strings.Replace(tickets, "served := ticket", "served := served * ticket", 1), "open.F", "ticket >= 1 at line 2, so ticket > 0 holds there"},
		{meter, "load lit.F", "credit := 3 at line 1, so credit > 0 holds at line 2"},
		{meter, "pay lit.F", "credit == 0 at line 6, then credit := credit + 2 at line 6, so credit > 0 holds at line 2"},
		{meter, "warn lit.T", "credit == 0 at line 7, so credit > 0 cannot hold at line 2"},
		{"while ([true]a) skip", "a.F", "true always holds at line 1"},
		{"if ([x > 5]a)\n if ([x > 0]b) skip", "b.F", "x > 5 holds at line 1, so x > 0 holds at line 2"},
		{"if (x != y)\n [print 1 / (x - y)]d", "d.fault", "x != y holds at line 1, so the divisor x - y cannot be 0 at line 2"},
		{"n := 1;\nwhile (true) { [print 6 / n]d;\n read up in 0..1; n := n + 4 * up - 2 }", "d.fault", "n is odd at line 2, so the divisor n cannot be 0 there"},
		{"s := 0;\nwhile (true) { read e in 0..2; if (e == 1) s := 1; if (e == 2) s := 7;\n if ([s == 5]a) skip }", "a.T", "s is 0, 1 or 7 at line 3, so s == 5 cannot hold there"},
		{"if (x * y > 3)\n if ([x * y > 2]b) skip", "b.F", "x * y > 3 holds at line 1, so x * y > 2 holds at line 2"},
		{"big := x > 9;\nif ([big]a)\n if ([x < 5]b) skip", "b.T", "big := x > 9 at line 1, then big is not 0 at line 2, so x < 5 cannot hold at line 3"},
		{"if (x > 0) y := 1;\nif (x > 1)\n [print y]p", "p.fault", "y has a value at line 3, so nothing can fail there"},
		{"x := 9223372036854775807;\nwhile ([x > 0]a) x := x + 9223372036854775807", "a.F", "x >= 9223372036854775807 at line 2, so x > 0 holds there"},
	} {
		t.Run(c.reason, func(t *testing.T) {
			p := randprog.Lower(c.source)
			w := word(t, p, c.word)
			entry, _ := enginetest.Measure(t, p, New(p), len(w), 3).Lookup(w)
			require.Equal(t, coverage.Infeasible, entry.Status)
			require.Equal(t, c.reason, entry.Reason)
		})
	}
}

func TestCountersThatWrap(t *testing.T) {
	const ring = `head := 0; tail := 0;
while (true) {
  read put in 0..1;
  if (put && head - tail < LIMIT) head := head + 1;
  if (!put && head != tail) tail := tail + 1;
  [assert head - tail <= 8]room }`
	for _, width := range []uint{8, 32, 64} {
		for limit, reason := range map[string]string{"8": "wrap(head - tail) <= 8 at line 6, so head - tail <= 8 holds there", "9": ""} {
			p := wrapping(randprog.Lower(strings.Replace(ring, "LIMIT", limit, 1)), arith.Bits(width, false))
			entry, _ := enginetest.Measure(t, p, New(p), 1, 2).Lookup(word(t, p, "room.fault"))
			require.Equal(t, reason, entry.Reason)
		}
	}
}

func TestProverNeedsNoGraph(t *testing.T) {
	p := randprog.Lower("if ([x > 0]a) skip;\nif ([x > 0]b) [skip]c").Project(lts.AllLabels)
	feasible, infeasible := word(t, p, "a.F b.F ε"), word(t, p, "a.F b.T c")
	unlinked := *p
	unlinked.Graph = nil
	stopped, cancel := context.WithCancel(t.Context())
	cancel()
	for _, ctx := range []context.Context{t.Context(), stopped} {
		prover := NewProver(ctx, &unlinked, 3)
		_, ok := prover.Refute(feasible)
		require.False(t, ok)
		reason, ok := prover.Refute(infeasible)
		require.True(t, ok)
		require.Equal(t, "x > 0 is false at line 1, so x > 0 cannot hold at line 2", reason)
	}
}

// dispatcher returns a reactive program with many variables and many rules.
func dispatcher(variables, rules int) *ir.Program {
	var b strings.Builder
	for v := range variables {
		fmt.Fprintf(&b, "v%d := %d;\n", v, v%3)
	}
	b.WriteString("while ([true]loop) { read e in 0..5;\n")
	for r := range rules {
		x, y := r*7%variables, r*13%variables
		fmt.Fprintf(&b, "if (e == %d && v%d == %d) { v%d := %d; v%d := v%d * 3 %% 1000 + %d } else\n", r%6, x, r%3, y, r%4, x, y, r)
	}
	return randprog.Lower(b.String() + "skip }").Project(lts.Decisions)
}

func TestWorkIsBoundedByEffort(t *testing.T) {
	p := dispatcher(200, 1000)
	e := New(p).(*prover)
	enginetest.Measure(t, p, e, 1, 0)
	require.NotNil(t, e.solver, "effort 0 is too little to finish")
	require.Less(t, e.solver.spent, int64(2*coarseDiscount*unitsPerMillisecond))

	entry, _ := enginetest.Measure(t, p, New(p), 1, 5).Lookup(word(t, p, "loop.F"))
	require.Equal(t, coverage.Infeasible, entry.Status)
}

func TestNestedConditionsDoNotMultiplyTheWork(t *testing.T) {
	condition := "x != y"
	for i := range 60 {
		condition = fmt.Sprintf("(x != %d && y != %d && (%s) == 1)", i, i, condition)
	}
	p := randprog.Lower("if (" + condition + ") skip")
	sp := newSpace(newHints(newLayout(p)), plans[len(plans)-1], nil)
	require.NotNil(t, newSolver(sp).solve(t.Context(), 1000*unitsPerMillisecond))
}

func TestSameReasonsEveryTime(t *testing.T) {
	for seed := range uint64(10) {
		p := randprog.Lower(randprog.Unbounded(randprog.Source(seed)))
		entries := func() []coverage.Entry { return slices.Collect(enginetest.Measure(t, p, New(p), 3, 1).Words(3)) }
		require.Equal(t, entries(), entries())
	}
}
