// Package locate_test measures how often locate finds a fault that was seeded in an example.
package locate_test

import (
	"cmp"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/criteria/locate"
	"github.com/sempath/sempath/internal/criteria/mutate"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/while"
	"github.com/sempath/sempath/internal/suite"
	"github.com/sempath/sempath/lts"
	"github.com/sempath/sempath/sos"
	"github.com/sempath/sempath/sos/feasible"
)

const (
	top         = 3
	randomTests = 50
	maxEvents   = 8
	maxOutputs  = 20 // that are expected of an endless run
	steps       = 2000
	tieOrders   = 100
	allMutants  = 1_000_000
)

// tally sums, over faults, the chance that each is found.
type tally struct {
	faults float64
	blind  float64 // by picking among the statements of the failing runs
	// words and statements are by k. The first is for the top three suspects, and
	// the second for the first three statements that one meets in reading down them.
	words, statements map[int]float64
}

func (t *tally) report(b *testing.B) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(t.faults, "faults")
	b.ReportMetric(100*t.blind/t.faults, "%blind")
	for k := range t.words {
		b.ReportMetric(100*t.words[k]/t.faults, "%words-k"+strconv.Itoa(k))
		b.ReportMetric(100*t.statements[k]/t.faults, "%statements-k"+strconv.Itoa(k))
	}
}

func BenchmarkSeededFaults(b *testing.B) {
	files, err := filepath.Glob("../../examples/*.while")
	require.NoError(b, err)
	var all []sighting
	for _, file := range files {
		var found []sighting
		b.Run(strings.TrimSuffix(filepath.Base(file), ".while"), func(b *testing.B) {
			for b.Loop() {
				found = seedFaults(b, file)
			}
			tallyOf(found).report(b)
		})
		all = append(all, found...)
	}
	b.Run("all", func(b *testing.B) {
		var pooled *tally
		for b.Loop() {
			pooled = tallyOf(all)
		}
		pooled.report(b)
	})
}

// sighting is the ranking of a program with one faulty statement.
type sighting struct {
	leads  []lead
	faulty string
}

// lead is a suspect, as the statements of its labels.
type lead struct {
	score      float64
	length     int
	statements []string
}

// seedFaults tries every mutant at distance 1, and keeps those that fail a test.
func seedFaults(b *testing.B, file string) (found []sighting) {
	original, err := sos.ParseFile(file)
	require.NoError(b, err)
	tests := testsFor(b, original, strings.TrimSuffix(file, ".while")+".yaml")
	for _, mutant := range mutate.Mutants(b.Context(), (*while.Lowered)(original).Tree(), mutate.Options{D: 1, Limit: allMutants}) {
		tree, err := while.Parse(file, mutant.Source())
		require.NoError(b, err)
		faulty := (*sos.Program)(while.NewLowered(tree, while.LowerWith(tree, tree.Inputs))) // a variable that lost its value is no new input
		subject, err := feasible.New(faulty, feasible.Options{Solver: feasible.None})
		require.NoError(b, err)
		report, err := coverage.Measure(b.Context(), subject, tests, coverage.Options{K: 3, Steps: steps, Timeout: time.Nanosecond})
		require.NoError(b, err)
		ranking := locate.Rank(report)
		if ranking.Failing == 0 {
			continue
		}
		// Nodes are statements in source order, and only a harmless skip changes their number.
		before, after := formOf(original).Nodes, formOf(faulty).Nodes
		require.Len(b, after, len(before), mutant.Source())
		changed := slices.IndexFunc(before, func(n ir.Node) bool { return n.Pos == mutant.Diff()[0].At })
		s := sighting{faulty: report.Graph.Info(after[changed].Label).Site}
		for _, suspect := range ranking.Leads() {
			l := lead{score: suspect.Score, length: len(suspect.Word)}
			for _, label := range suspect.Word.Unpadded() {
				l.statements = append(l.statements, report.Graph.Info(label).Site)
			}
			s.leads = append(s.leads, l)
		}
		found = append(found, s)
	}
	return found
}

func formOf(p *sos.Program) *ir.Program { return (*while.Lowered)(p).IR() }

// testsFor adds to an example's suite short random tests, which expect what the example does.
func testsFor(b *testing.B, program *sos.Program, suiteFile string) []lts.Test {
	tests, err := suite.ReadFile(suiteFile, suite.Integers)
	require.NoError(b, err)
	p, random := formOf(program), rand.New(rand.NewPCG(1, 0))
	draw := func(r arith.Range) arith.Int { return r.Wrap(arith.Of(random.Int64())) }
	reads := slices.DeleteFunc(slices.Clone(p.Nodes), func(n ir.Node) bool { return n.Action != ir.Read })
	want := len(tests) + randomTests
	for try := 0; try < 100*randomTests && len(tests) < want; try++ {
		var drawn ir.Test
		for _, input := range p.Inputs {
			drawn.Inputs = append(drawn.Inputs, draw(input.Range))
		}
		for left := 1 + random.IntN(maxEvents); left > 0 && len(reads) > 0; left-- {
			drawn.Stream = append(drawn.Stream, draw(reads[random.IntN(len(reads))].Range))
		}
		test := p.Encode(drawn)
		test.Expect = &lts.Expect{Output: make([]lts.Value, maxOutputs)} // so that an endless run prints that many
		run, _, err := program.Run(b.Context(), test, lts.RunOptions{Steps: steps})
		require.NoError(b, err)
		if run.End == lts.Truncated || slices.ContainsFunc(tests, func(t lts.Test) bool { return t.String() == test.String() }) {
			continue
		}
		if run.End == lts.Diverges {
			run.Output = run.Output[:min(len(run.Output), maxOutputs)]
		}
		test.Expect = &lts.Expect{Output: append([]lts.Value{}, run.Output...), End: run.End}
		tests = append(tests, test)
	}
	return tests
}

func tallyOf(sightings []sighting) *tally {
	t := &tally{words: map[int]float64{}, statements: map[int]float64{}}
	for _, s := range sightings {
		t.faults++
		ran := statementsOf(s.leads)
		if slices.Contains(ran, s.faulty) {
			t.blind += min(1, top/float64(len(ran)))
		}
		for _, k := range []int{1, 3} {
			inWords, inStatements := s.chances(k)
			t.words[k] += inWords
			t.statements[k] += inStatements
		}
	}
	return t
}

// chances averages over orders of the suspects that tie, so that a fault gains
// nothing from standing early in the source.
func (s sighting) chances(k int) (inWords, inStatements float64) {
	leads := slices.DeleteFunc(slices.Clone(s.leads), func(l lead) bool { return l.length > k })
	random := rand.New(rand.NewPCG(2, 0))
	for range tieOrders {
		random.Shuffle(len(leads), func(i, j int) { leads[i], leads[j] = leads[j], leads[i] })
		slices.SortStableFunc(leads, func(a, b lead) int { return cmp.Or(cmp.Compare(b.score, a.score), a.length-b.length) })
		if slices.Contains(statementsOf(leads[:min(top, len(leads))]), s.faulty) {
			inWords++
		}
		if at := slices.Index(statementsOf(leads), s.faulty); 0 <= at && at < top {
			inStatements++
		}
	}
	return inWords / tieOrders, inStatements / tieOrders
}

// statementsOf lists each statement once, in the order of reading.
func statementsOf(leads []lead) (statements []string) {
	for _, l := range leads {
		for _, statement := range l.statements {
			if !slices.Contains(statements, statement) {
				statements = append(statements, statement)
			}
		}
	}
	return statements
}

func TestChancesMindTiesAndLength(t *testing.T) {
	s := sighting{faulty: "d", leads: []lead{{1, 3, []string{"a", "b", "c"}}, {0.9, 2, []string{"c", "d"}}}}
	for _, statement := range []string{"d", "a", "b", "c", "e", "f"} {
		s.leads = append(s.leads, lead{0.5, 1, []string{statement}})
	}
	inWords, inStatements := s.chances(1)
	assert.InDelta(t, 0.5, inWords, 0.15, "three of six that tie")
	assert.Equal(t, inWords, inStatements)
	inWords, inStatements = s.chances(3)
	assert.Equal(t, []float64{1, 0}, []float64{inWords, inStatements}, "in the second word, but the fourth statement")
}
