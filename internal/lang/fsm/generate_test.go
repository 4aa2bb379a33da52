package fsm

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// generate returns the size of the tour of what the given tests miss, having
// checked that nothing is missing after it.
func generate(t *testing.T, s *Subject, given []lts.Test, k int) (before *coverage.Report, size [2]int, note string) {
	t.Helper()
	opts := coverage.Options{K: k}
	before, err := coverage.Measure(t.Context(), s, given, opts)
	require.NoError(t, err)
	tests, notes := s.Generate(t.Context(), before, opts)
	after, err := coverage.Measure(t.Context(), s, append(tests, given...), opts)
	require.NoError(t, err)
	require.Zero(t, after.Counts(k).Missing)
	for i, test := range tests {
		require.NotEqual(t, lts.Faulted, after.Runs[i].End)
		size[0] += test.NumEvents()
	}
	size[1] = len(tests)
	return before, size, strings.Join(notes, "\n")
}

// bestSuite searches all suites for the fewest events and then the fewest tests.
func bestSuite(s *Subject, report *coverage.Report) [2]int {
	words, bits := kwords.NewSet(report.K), map[kwords.ID]int{}
	for e := range report.Words(report.K) {
		if e.Status == coverage.Missing {
			bits[words.Add(e.Word)] = 1 << len(bits)
		}
	}
	type place struct {
		at     lts.Node
		window kwords.ID
		left   int
	}
	const step = 100
	start := place{s.starts[0], kwords.Empty, 1<<len(bits) - 1}
	done := map[place]bool{}
	for cost, byCost := min(start.left, 1), map[int][]place{min(start.left, 1): {start}}; ; cost++ {
		for _, p := range byCost[cost] {
			if p.left == 0 {
				return [2]int{cost / step, cost % step}
			}
			if done[p] {
				continue
			}
			done[p] = true
			byCost[cost+1] = append(byCost[cost+1], place{start.at, start.window, p.left})
			for _, id := range s.out[p.at] {
				next := place{s.transitions[id].to, words.Slide(p.window, s.transitions[id].label), p.left}
				next.left &^= bits[next.window]
				for i := 1; i < report.K && s.isDeadEnd(next.at); i++ {
					next.window = words.Slide(next.window, lts.Epsilon)
					next.left &^= bits[next.window]
				}
				byCost[cost+step] = append(byCost[cost+step], next)
			}
		}
	}
}

func TestTheTourEqualsTheBruteForceOptimum(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for tried := 0; tried < 500; {
		edges, k := randomEdges(random, 1+random.IntN(6), 2+random.IntN(2), 1), 1+random.IntN(3)
		s := build(t, edges)
		if words := s.countWords(k); words < 2 || words > 12 {
			continue
		}
		var given []lts.Test
		if tried++; tried%2 == 0 {
			given = []lts.Test{{Stream: randomEvents(random, s, 1+random.IntN(6))}}
		}
		report, size, note := generate(t, s, given, k)
		if strings.Contains(note, "not shown to be the shortest") {
			require.NotEmpty(t, given, "%q at k=%d", edges, k)
			continue
		}
		require.Equal(t, bestSuite(s, report), size, "%q at k=%d after %v", edges, k, given)
	}
}

func TestARegularModelTakesOneTestWithNoWordRepeated(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for range 40 {
		states, degree, k := 1+random.IntN(8), 1+random.IntN(3), 1+random.IntN(4)
		var edges []string
		for i, input := range inputs[:degree] {
			for from, to := range random.Perm(states) {
				if i == 0 {
					to = (from + 1) % states // keeps it connected
				}
				edges = append(edges, fmt.Sprintf("%d %s %d", from, input, to))
			}
		}
		report, size, note := generate(t, build(t, edges), nil, k)
		require.Equal(t, [2]int{report.Counts(k).Missing + k - 1, 1}, size, "%q at k=%d", edges, k)
		require.Contains(t, note, "the shortest there is")
	}
}

func TestATourThatPicksOutputsSaysSo(t *testing.T) {
	_, _, note := generate(t, build(t, []string{"0 a/x 0", "0 a/y 1", "1 b/x 0"}), nil, 1)
	require.Contains(t, note, "a system may go another way")
}

func TestANondeterministicSuiteClaimsNoOptimum(t *testing.T) {
	_, size, note := generate(t, build(t, []string{"0 a 1", "0 a 2", "1 b 0", "2 c 0"}), nil, 2)
	require.Positive(t, size[1])
	require.Contains(t, note, "not shown to be the shortest")
}

func TestNoTestPassesTheMaxLengthAndNoWordWithinItIsLeft(t *testing.T) {
	tooLong := 0
	for seed := range 150 {
		random := rand.New(rand.NewPCG(9, uint64(seed)))
		s, opts := build(t, randomEdges(random, 1+random.IntN(8), 3, 1+seed%4/3)), coverage.Options{K: 1 + seed%3, MaxLength: 1 + random.IntN(9)}
		if seed%5 == 0 {
			s = read(t, "m.mmd", inEveryNotation(randomChart(random))["m.mmd"])
		}
		g, err := coverage.Generate(t.Context(), s, nil, opts)
		require.NoError(t, err)
		for _, test := range g.Tests {
			require.LessOrEqual(t, test.NumEvents(), opts.MaxLength)
		}
		after, err := coverage.Measure(t.Context(), s, g.Tests, opts)
		require.NoError(t, err)
		require.Equal(t, g.TooLong, after.Counts(opts.K).Missing)
		for e := range after.Words(opts.K) {
			if e.Status == coverage.Missing {
				require.Greater(t, e.Witness.NumEvents(), opts.MaxLength)
			}
		}
		tooLong += g.TooLong
	}
	require.Positive(t, tooLong)
}
