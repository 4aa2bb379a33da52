package symbolic_test

import (
	"context"
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/engine"
	"github.com/sempath/sempath/internal/engine/enginetest"
	"github.com/sempath/sempath/internal/engine/symbolic"
	"github.com/sempath/sempath/internal/ir/irtest"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
)

var seeds = flag.Uint64("seeds", 120, "how many random programs to try")

func TestAgreesWithTheOracle(t *testing.T) {
	counts := enginetest.AgreeOnRandomPrograms(t, *seeds, 1, symbolic.New)
	t.Logf("%+v", counts)
	assert.Greater(t, counts.Missing, counts.Unknown)
	assert.Greater(t, counts.Infeasible, int(*seeds))
}

func TestAgreesWithTheOracleOnTheWholeForm(t *testing.T) {
	infeasible := 0
	for seed := range *seeds {
		p, k := irtest.Program(seed, seed%2 == 0), int(1+seed/2%3)
		report := enginetest.Measure(t, p, symbolic.New(p), k, 1)
		enginetest.Agree(t, p, report)
		infeasible += report.Counts(k).Infeasible
	}
	assert.Greater(t, infeasible, int(*seeds))
}

func TestGivesUpWhenItStopsGaining(t *testing.T) {
	p := randprog.Lower("n := 0; while (true) { n := n + 1; if (n * n == 2) skip }")
	counted := &counter{Engine: symbolic.New(p)}
	report := enginetest.Measure(t, p, counted, 1, 12)
	assert.Positive(t, report.Counts(1).Unknown)
	assert.LessOrEqual(t, counted.turns, 5)
}

type counter struct {
	engine.Engine
	turns int
}

func (c *counter) Work(ctx context.Context, ledger *coverage.Ledger, effort int) bool {
	c.turns++
	return c.Engine.Work(ctx, ledger, effort)
}

// entries measures a program, and returns its entries by their words.
func entries(t *testing.T, source string, k int) map[string]coverage.Entry {
	t.Helper()
	p := randprog.Lower(source)
	byWord := map[string]coverage.Entry{}
	for e := range enginetest.Measure(t, p, symbolic.New(p), k, 2).Words(k) {
		byWord[p.Graph.Format(e.Word)] = e
	}
	return byWord
}

func TestFindsNarrowAndDeepWitnesses(t *testing.T) {
	for _, c := range []struct{ source, word, witness string }{
		{"if ([3*x + 7 == 1000003]g) skip", "g.T", "x=333332"},
		{"if ([x + y == 100 && x - y == 2]g) skip", "g.T", "x=51 y=49"},
		{"if ([x % 1009 == 77 && x / 1009 == 5000]g) skip", "g.T", "x=5045077"},
		{"if ([x % 7 == -3 && x < -1000]g) skip", "g.T", "x=-1004"},
		{"if ([x * x == 144 && x < 0]g) skip", "g.T", "x=-12"},
		{"[print 1 / (5*x - 12345)]g", "g.fault", "x=2469"},
		{"read a in 0..500; read b in 0..500; read c in 0..500; if ([a + b + c == 1500]g) skip", "g.T", "500 500 500"},
		{"i := 0; s := 0; while (i < n) { i := i + 1; s := s + 3 } if ([s == 30003]g) skip", "g.T", "n=10001"},
		{"c := 0; while (n != 0) { n := n - 1; c := c + 2 } if ([c == 9000]g) skip", "g.T", "n=4500"},
		{"i := 0; while (i < 9000) i := i + 1; if ([x == 2 * i + 1]g) skip", "g.T", "x=18001"},
		{"while (true) { read a; if (a == 4711) { read b; [assert b != a + 1]g } }", "g.fault", "4711 4712"},
		{
			"c := 0; while (true) { read e; if (e == 7) c := c + 1; else if (e == 9) [assert c != 800]g; else c := 0 }",
			"g.fault", strings.Repeat("7 ", 800) + "9",
		},
	} {
		e := entries(t, c.source, 1)[c.word]
		if assert.Equal(t, coverage.Missing, e.Status, c.source) {
			assert.Equal(t, c.witness, e.Witness.String(), c.source)
		}
	}
}

const triangle = `input a, b, c;
if ([a >= b + c || b >= a + c || c >= a + b]flat) skip;
else if ([a <= 0]negative) skip;
else if ([a == b]ab) { if ([b == c]bc) { if ([a != c]ac) skip } }
else [print 100 / (a + b)]divide;
`

func TestRefutesWhenEveryPathIsSolved(t *testing.T) {
	byWord := entries(t, triangle, 2)
	for word, e := range byWord {
		assert.NotEqual(t, coverage.Unknown, e.Status, word)
	}
	assert.Equal(t, coverage.Infeasible, byWord["negative.T"].Status)
	assert.Equal(t, coverage.Infeasible, byWord["divide.fault"].Status)
	assert.Equal(t, `with the conditions of every path solved, "if a != c" at line 4 is never true`, byWord["ac.T"].Reason)
}

func TestRefutesInALoopWhoseStatesRepeat(t *testing.T) {
	byWord := entries(t, "while (true) { read v; if ([v > 10]big) [skip]s; if ([2 * v == 7 || v < 5]small) skip }", 3)
	assert.Equal(t, coverage.Infeasible, byWord["s small.T"].Status)
}

func TestIndependentDecisionsDoNotMultiply(t *testing.T) {
	var source strings.Builder
	for i := range 60 {
		fmt.Fprintf(&source, "if (x%d == %d) skip;\n", i, 1000+i)
	}
	source.WriteString("if ([2 * y == 1]odd) skip")
	assert.Equal(t, coverage.Infeasible, entries(t, source.String(), 2)["odd.T"].Status)
}

func TestProvesNothingFromValuesItDidNotTry(t *testing.T) {
	e, listed := entries(t, "if ([x * x == 1000000000000]g) skip", 1)["g.T"]
	require.True(t, listed)
	assert.Equal(t, coverage.Unknown, e.Status)
}
