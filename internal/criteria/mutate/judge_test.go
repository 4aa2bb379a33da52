package mutate

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/criteria/equiv"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/internal/lang/while"
	"github.com/sempath/sempath/internal/program"
	"github.com/sempath/sempath/internal/suite"
	"github.com/sempath/sempath/lts"
	"github.com/sempath/sempath/sos"
)

var seeds = flag.Uint64("seeds", 60, "how many random programs to try")

func judged(t *testing.T, source string, opts Options, lines ...string) *Report {
	p, err := sos.Parse("p.while", []byte(source))
	require.NoError(t, err)
	var tests []lts.Test
	for _, line := range lines {
		test, err := suite.ParseTest(line, suite.Integers)
		require.NoError(t, err)
		tests = append(tests, test)
	}
	opts.Solver = program.None
	report, err := Judge(t.Context(), p, tests, opts)
	require.NoError(t, err)
	require.False(t, report.TimedOut)
	return report
}

func spelled(tests []lts.Test) (lines []string) {
	for _, test := range tests {
		lines = append(lines, test.String())
	}
	return lines
}

// survivor finds the survivor whose one new line is given.
func survivor(r *Report, added string) (s Survivor) {
	if i := slices.IndexFunc(r.Survivors, func(s Survivor) bool { return slices.Equal(s.Diff()[0].Added, []string{added}) }); i >= 0 {
		s = r.Survivors[i]
	}
	return s
}

const fare = "input age in 0..30; if (age < 6) fare := 0; else if (age < 18) fare := 2; else fare := age; print fare"

func TestTheMutantsAtDistance1(t *testing.T) {
	var got []string
	for _, n := range Mutants(t.Context(), parse(t, "input x in 0..9; read y in 7..8; print x < 3"), Options{}) {
		got = append(got, n.Diff()[0].Added...)
	}
	require.ElementsMatch(t, []string{
		"read x in 7..8;", "print y < 3;", "print 2 < 3;", "print 3 < 3;", "print 4 < 3;",
		"print x == 3;", "print x != 3;", "print x <= 3;", "print x > 3;", "print x >= 3;",
		"print x < x;", "print x < y;", "print x < 2;", "print x < 4;",
	}, got)
}

func TestTheSevenRules(t *testing.T) {
	var got []string
	for _, n := range Mutants(t.Context(), parse(t, "input a; while (a) { if (a) print 1; else if (!a) a := 2; }"), Options{Reductions: true}) {
		got = append(got, strings.TrimPrefix(inline(n.tokens()), "input a;"))
	}
	require.ElementsMatch(t, []string{
		" while (a) { if (a) { print 1; } else { if (!a) { } } }",
		" while (a) { print 1; }", " while (a) { if (!a) { a := 2; } }",
		" while (a) { if (a) { print 1; } else { a := 2; } }", " while (a) { if (a) { print 1; } }",
		" if (a) { print 1; } else { if (!a) { a := 2; } }", "",
	}, got)
}

func TestTheKillingTestsMakeASuiteAdequate(t *testing.T) {
	const gate = "open := 0; while (true) { read key in 0..2; if (key == 1) open := 1 - open; else if (key == 2) print open }"
	for _, source := range []string{fare, gate} {
		before := judged(t, source, Options{})
		require.Equal(t, coverage.Inadequate, before.Verdict())
		after := judged(t, source, Options{Minimal: true}, spelled(before.KillingTests())...)
		require.Equal(t, coverage.Adequate, after.Verdict())
		require.Equal(t, before.Counts.Equivalent, after.Counts.Equivalent)

		kept := spelled(after.Minimal.Tests)
		require.Equal(t, coverage.Adequate, judged(t, source, Options{}, kept...).Verdict())
		for i := range kept {
			require.Equal(t, coverage.Inadequate, judged(t, source, Options{}, slices.Delete(slices.Clone(kept), i, i+1)...).Verdict())
		}
	}
}

func TestCriticalPoints(t *testing.T) {
	c := judged(t, fare, Options{Critical: true}, "age=6").Critical
	var got []string
	for _, point := range c.Points {
		got = append(got, fmt.Sprint(point.Test, " ", point.Given))
	}
	require.Equal(t, []string{"age=5 false", "age=6 true", "age=17 false", "age=18 false"}, got)
	require.True(t, c.Complete)
	require.Empty(t, judged(t, "input x in 0..30; print 3 * x", Options{Critical: true}).Critical.Points)
}

func TestALimitKillsNothing(t *testing.T) {
	const leap = "input n in 1..1; i := 0; while (i < 5000) i := i + n * 5000; print i"
	const crawl = "i := i + n % 5000;" // comes to the same in 10,000 steps
	r := judged(t, leap, Options{Steps: 1000}, "n=1")
	require.Equal(t, Unknown, survivor(r, crawl).Status)
	require.Equal(t, 1, survivor(r, crawl).Limited)
	require.Zero(t, survivor(r, "i := i - n * 5000;").Status, "a run that provably never ends is killed")
	require.Equal(t, Equivalent, survivor(judged(t, leap, Options{}, "n=1"), crawl).Status)
}

func TestProgramsThatEmbedTheOriginalAreLeftOut(t *testing.T) {
	// Without its first assignment, the mutant that assigns to x is the program again.
	r := judged(t, "input x in 0..3; y := 0; y := 1; print x + y", Options{})
	require.Zero(t, survivor(r, "x := 0;").Status)
	require.Equal(t, Survived, survivor(r, "x := 1;").Status)
	require.Equal(t, 2, r.Counts.Embedding) // the other has y := y

	for _, s := range judged(t, "input x in 0..3; print x", Options{D: 3}).Survivors {
		if diff := s.Diff(); s.Status == Survived && len(diff) == 1 && len(diff[0].Removed) == 0 {
			require.NotContains(t, diff[0].Added[0], ":=")
		}
	}
}

func TestAChainOfElseIfsIsNotNesting(t *testing.T) {
	chain := parse(t, "input x;"+strings.Repeat("if (x) print 1; else ", 10_100)+"print 0")
	p := newSource(chain, chain.Inputs)
	again := parse(t, spellProgram(p.tokens))
	require.True(t, slices.Equal(p.tokens, newSource(again, again.Inputs).tokens))
}

func TestInputsStayAsTheyAre(t *testing.T) {
	s := survivor(judged(t, "y := x; print y", Options{}), "x := x;")
	require.Equal(t, "faults (y has no value yet) instead of printing 0", s.Reason)
}

func TestASampleIsSeededAndNeverAdequate(t *testing.T) {
	sample := func(seed uint64) (sources []string) {
		for _, n := range Mutants(t.Context(), parse(t, fare), Options{D: 4, Limit: 300, Seed: seed}) {
			sources = append(sources, n.Source())
		}
		return sources
	}
	require.Len(t, sample(1), 300)
	require.Equal(t, sample(1), sample(1))
	require.NotEqual(t, sample(1), sample(2))
	r := judged(t, "print 1 + 1", Options{Limit: 3}, "")
	require.Equal(t, Counts{Killed: 3}, r.Counts)
	require.Equal(t, coverage.Undecided, r.Verdict())
}

func TestAnInterruptedJudgeClaimsNothing(t *testing.T) {
	program, err := sos.Parse("p.while", []byte(fare))
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r, err := Judge(ctx, program, nil, Options{Critical: true, Progress: func(doing string) {
		if strings.HasPrefix(doing, "deciding") {
			cancel()
		}
	}})
	require.NoError(t, err)
	require.True(t, r.Interrupted)
	require.False(t, r.Critical.Complete)
	require.Equal(t, coverage.Undecided, r.Verdict())
}

// Theorem 2: every branch that the tests miss has a reduction that they do not
// kill. The paper's runs end, so they leave each loop that they enter. For a
// loop that no run leaves, the seven rules have nothing, and it is passed over.
func TestTheorem2(t *testing.T) {
	checked := 0
	for seed := range *seeds {
		r, tree := rand.New(rand.NewPCG(seed, 2)), parse(t, randprog.Source(seed))
		p := while.Lower(tree)
		var tests []ir.Test
		taken := map[[2]int]bool{} // a node, and 0 or 1 for its outcome
		for range 2 {
			test, ok := randomRun(r, p, func(at lts.Node, outcome int) { taken[[2]int{int(at), outcome}] = true })
			if !ok {
				tests = nil
				break
			}
			tests = append(tests, test)
		}
		spared := map[lts.Pos]bool{}
		for _, n := range Mutants(t.Context(), tree, Options{Reductions: true}) {
			reduced := parse(t, n.Source())
			pair, err := equiv.NewPair(p, while.LowerWith(reduced, reduced.Inputs))
			require.NoError(t, err)
			if !slices.ContainsFunc(tests, func(test ir.Test) bool { return pair.Run(t.Context(), test, 2000).Verdict != equiv.Equivalent }) {
				spared[n.Diff()[0].At] = true
			}
		}
		for at, n := range p.Nodes {
			yes, no := taken[[2]int{at, 1}], taken[[2]int{at, 0}]
			if tests == nil || n.Action != ir.Branch || yes && no || yes && strings.HasPrefix(n.Text, "while") {
				continue
			}
			checked++
			require.True(t, spared[n.Pos], "%s in\n%s", n.Pos, tree.Source)
		}
	}
	require.Greater(t, checked, int(*seeds)/2)
}

// randomRun makes a test as it runs, and reports whether that terminates or waits.
func randomRun(r *rand.Rand, p *ir.Program, branch func(at lts.Node, outcome int)) (test ir.Test, ok bool) {
	draw := func(from arith.Range) arith.Int { values, _ := from.Values(10); return values[r.IntN(len(values))] }
	for _, input := range p.Inputs {
		test.Inputs = append(test.Inputs, draw(input.Range))
	}
	s := p.Start(test.Inputs)
	for range 100 {
		at, event := s.At, arith.Int{}
		if at == lts.Exit || p.Nodes[at].Action == ir.Read && len(test.Stream) == 3 {
			return test, true
		}
		if p.Nodes[at].Action == ir.Read {
			event = draw(p.Nodes[at].Range)
			test.Stream = append(test.Stream, event)
		}
		effect := p.Step(s, event)
		if effect.Failure.Cause != ir.OK {
			break
		}
		branch(at, effect.Value.Sign()*effect.Value.Sign())
	}
	return test, false
}
