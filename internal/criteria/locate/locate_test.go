package locate_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/criteria/locate"
	"github.com/sempath/sempath/lts"
	"github.com/sempath/sempath/sos"
	"github.com/sempath/sempath/sos/feasible"
)

// A key of 3 ends the run, and a 0 straight after a 2 is a fault.
const keypad = `
[last := 0]start;
while [last != 3]on {
  [read key in 0..3]press;
  if [key == 0]zero [assert last != 2]check else if [key == 2]two [print key]echo;
  [last := key]keep;
}`

func rank(t *testing.T, opts coverage.Options, tests ...lts.Test) *locate.Ranking {
	t.Helper()
	program, err := sos.Parse("keypad.while", []byte(keypad))
	require.NoError(t, err)
	subject, err := feasible.New(program, feasible.Options{Solver: feasible.None})
	require.NoError(t, err)
	opts.Timeout = time.Nanosecond
	report, err := coverage.Measure(t.Context(), subject, tests, opts)
	require.NoError(t, err)
	return locate.Rank(report)
}

func keys(pressed string, expect *lts.Expect) lts.Test {
	test := lts.Test{Expect: expect}
	for _, key := range pressed {
		test.Stream = append(test.Stream, lts.Value(key))
	}
	return test
}

func TestWhichRunsPass(t *testing.T) {
	waits := &lts.Expect{End: lts.Waiting}
	passes, unjudged, rejected, truncated := keys("1", waits), keys("01", nil), keys("9", waits), keys("111", nil)
	truncated.Steps = 3
	faults, misprints := keys("20", nil), keys("2", &lts.Expect{Output: []lts.Value{"7"}})

	r := rank(t, coverage.Options{}, passes, unjudged, rejected, truncated, faults)
	assert.Equal(t, []int{1, 2}, []int{r.Failing, r.Passing}, "a run without a fault is evidence against a fault")
	r = rank(t, coverage.Options{}, passes, unjudged, rejected, truncated, faults, misprints)
	assert.Equal(t, []int{2, 1}, []int{r.Failing, r.Passing}, "a run whose output nobody checked says nothing of a wrong output")
	assert.Empty(t, rank(t, coverage.Options{}, passes, unjudged).Suspects)
}

// plainWords slides a window over the path of each run.
func plainWords(g *lts.Graph, run lts.Run, k int) map[string]bool {
	labels, words := g.Names(run.Path.Prefix), map[string]bool{}
	starts := len(labels)
	if run.End.Stopped() {
		labels = append(labels, slices.Repeat([]string{"ε"}, k)...)
	}
	for start := range starts {
		for end := start + 1; end <= min(start+k, len(labels)); end++ {
			words[strings.Join(labels[start:end], " ")] = true
		}
	}
	return words
}

func TestRankingIsThatOfThePlainDefinition(t *testing.T) {
	leadsOfOrder := 0
	for seed := range uint64(400) {
		random, k := rand.New(rand.NewPCG(seed, 0)), 1+int(seed%6)
		var tests []lts.Test
		for range 1 + random.IntN(12) {
			pressed := ""
			for range random.IntN(7) {
				pressed += string("0011223"[random.IntN(7)])
			}
			tests = append(tests, keys(pressed, &lts.Expect{End: lts.Waiting}))
		}
		r := rank(t, coverage.Options{K: k}, tests...)
		g := r.Report.Graph

		failing, all, failures := map[string]float64{}, map[string]float64{}, 0.0
		for _, run := range r.Report.Runs {
			for w := range plainWords(g, run, k) {
				if all[w]++; run.End != lts.Waiting {
					failing[w]++
				}
			}
			if run.End != lts.Waiting {
				failures++
			}
		}
		score := func(w string) float64 { return failing[w] / math.Sqrt(failures*all[w]) }
		const slack = 1e-9

		require.Len(t, r.Suspects, len(failing), "seed %d", seed)
		for i, s := range r.Suspects {
			w := g.Format(s.Word)
			about := fmt.Sprintf("seed %d: %s", seed, w)
			require.InDelta(t, score(w), s.Score, slack, about)
			require.Equal(t, []float64{failing[w], all[w]}, []float64{float64(s.Failing), float64(s.Failing + s.Passing)}, about)
			if i > 0 {
				before := r.Suspects[i-1]
				gap := score(g.Format(before.Word)) - score(w)
				require.True(t, gap > slack || gap > -slack && len(before.Word) <= len(s.Word), about)
			}
			redundant := slices.ContainsFunc(r.Suspects, func(other locate.Suspect) bool {
				return len(other.Word) < len(s.Word) && s.Word.Contains(other.Word) && other.Score > s.Score-slack
			})
			require.Equal(t, redundant, s.Redundant, about)
			if !redundant && len(s.Word) > 1 {
				leadsOfOrder++
			}
		}
	}
	assert.Greater(t, leadsOfOrder, 100, "too few longer words stand out for the test to say much")
}
