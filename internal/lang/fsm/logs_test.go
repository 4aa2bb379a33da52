package fsm

import (
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/eventlog"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

func withLog(s *Subject, log io.Reader, opts eventlog.Options) *Logged {
	opts.Stdin = log
	return s.WithLogs(Logs{Names: []string{"-"}, Options: opts})
}

func TestInterleavedLogsAgreeWithTests(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	for i := range 600 {
		edges, k := randomEdges(random, 1+random.IntN(6), 3, 1+random.IntN(2)), 1+random.IntN(4)
		s := build(t, edges, []string{AnyStart}[:i%2]...)
		plain := build(t, edges)
		if s.midway {
			plain.starts = sortedSet(plain.reachable)
		}
		// No run goes past a dead end, where its id could start another.
		tests := make([][]lts.Value, 3)
		for id := range tests {
			tests[id] = randomEvents(random, s, 1+random.IntN(60))
			if c, _ := plain.follow(t.Context(), lts.Test{Stream: tests[id]}, 100); plain.allDeadEnds(c.states) {
				tests[id] = tests[id][:c.length()]
			}
		}
		log := "id,event\n"
		for step := range 62 {
			for id, events := range tests {
				if step < len(events) {
					log += fmt.Sprintf("%d,%s\n", id, events[step])
				}
			}
		}
		compared := 0
		err := withLog(s, strings.NewReader(log), eventlog.Options{Run: []string{"id"}}).Recordings(t.Context(), k, func(got lts.Run, words *kwords.Set) {
			events := tests[got.Test.Name[len(got.Test.Name)-2]-'0']
			want, wantWords := plain.Run(t.Context(), lts.Test{Stream: events}, lts.RunOptions{K: k})
			require.Equal(t, spelled(s, wantWords), spelled(s, words), "%q %v", edges, events)
			require.Equal(t, []any{want.End, want.Steps, want.Path}, []any{got.End, got.Steps, got.Path})
			for w := range words.Words(k) {
				id, _ := words.Find(w)
				wantID, _ := wantWords.Find(w)
				require.Positive(t, words.Arrival(id))
				require.LessOrEqual(t, words.Arrival(id), got.Steps)
				require.GreaterOrEqual(t, words.Arrival(id), wantWords.Arrival(wantID), "an ambiguous log may be late, but never early")
			}
			compared += len(events)
		})
		require.NoError(t, err)
		require.Equal(t, strings.Count(log, "\n")-1, compared)
	}
}

// generated is a log that is written as it is read.
type generated struct {
	lines   func(i int) string
	next    int
	pending string
}

func (g *generated) Read(p []byte) (n int, err error) {
	for n < len(p) {
		if g.pending == "" {
			if g.pending, g.next = g.lines(g.next), g.next+1; g.pending == "" {
				return n, io.EOF
			}
		}
		copied := copy(p[n:], g.pending)
		n, g.pending = n+copied, g.pending[copied:]
	}
	return n, nil
}

// liveHeap collects until nothing is allocated meanwhile. A log is read ahead
// of its user, whose garbage would otherwise count as live.
func liveHeap() int64 {
	for {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		runtime.GC()
		if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc < 1<<14 {
			return int64(after.HeapAlloc)
		}
	}
}

// requireFlatMemory reads a long log, and compares the heap at its end with that at a quarter.
func requireFlatMemory(t *testing.T, s *Subject, opts eventlog.Options, count int, lines func(int) string) *coverage.Report {
	var heap []int64
	log := &generated{lines: func(i int) string {
		if i == count/4 || i == count {
			heap = append(heap, liveHeap())
		}
		if i >= count {
			return ""
		}
		return lines(i)
	}}
	report, err := coverage.Measure(t.Context(), withLog(s, log, opts), nil, coverage.Options{})
	require.NoError(t, err)
	require.Less(t, heap[1]-heap[0], int64(1<<20))
	return report
}

func TestFinishedRunsAreFoldedAndForgotten(t *testing.T) {
	const runs = 200_000
	s := build(t, []string{"0 a 1", "1 b 2", "1 c 2"})
	report := requireFlatMemory(t, s, eventlog.Options{Run: []string{"id"}}, runs+1, func(i int) string {
		switch {
		case i == 0:
			return "id,event\n"
		case i == runs:
			return "last,a\nlast,c\n"
		case i%1000 == 500:
			return fmt.Sprintf("%d,b\n", i)
		}
		return fmt.Sprintf("%d,a\n%[1]d,b\n", i)
	})
	require.Equal(t, coverage.Counts{Covered: 4}, report.Counts(2))
	require.Len(t, report.Runs, maxListed+maxLateFailures+2)
	require.Equal(t, "99 more failed runs, with the words of all runs after the first 1,000", report.Runs[len(report.Runs)-2].Test.Name)
	require.Contains(t, report.Subject.Notes[0], "200,000 runs, of which 200 failed")
}

func TestFoldedRunsClaimNoPathAndNoEndOfAnother(t *testing.T) {
	log := "id,event\n"
	for id := range maxListed + 1 {
		log += fmt.Sprintf("%d,a\n%[1]d,b\n", id)
	}
	covered := func(log string) map[string]int {
		s := withLog(build(t, []string{"0 a 1", "1 b 3", "1 c 2", "2 b 3"}), strings.NewReader(log), eventlog.Options{Run: []string{"id"}})
		return coveredByTerminatedRuns(t, s, nil)
	}
	require.Equal(t, 1, covered(log)["all-paths"])
	require.Equal(t, 2, covered(log + "x,a\nx,c\nx,c\n")["all-edges"])
}

func TestAmbiguousRunsClaimNoPath(t *testing.T) {
	test := lts.Test{Stream: []lts.Value{"a", "b"}}
	s := build(t, []string{"0 a 1", "0 a 2", "1 b 3", "2 b 3"})
	require.Zero(t, coveredByTerminatedRuns(t, s, []lts.Test{test, test})["all-paths"])
}

func coveredByTerminatedRuns(t *testing.T, s coverage.Subject, tests []lts.Test) map[string]int {
	comparison, err := coverage.Compare(t.Context(), s, tests, coverage.Options{})
	require.NoError(t, err)
	covered := map[string]int{}
	for _, c := range comparison.Criteria {
		if c.Counting == coverage.Complete {
			covered[c.Name] = c.Covered
		}
	}
	require.Contains(t, covered, "all-paths")
	return covered
}

func TestALongAmbiguityTakesNoMemoryAndResolvesAtTheEnd(t *testing.T) {
	const events = 400_000
	s := build(t, []string{"0 a 1", "0 a 2", "1 a 1", "2 a 2", "2 b 0"})
	report := requireFlatMemory(t, s, eventlog.Options{}, events, func(i int) string {
		if i == events-1 {
			return "b\n"
		}
		return "a\n"
	})
	require.Equal(t, 3, report.Counts(2).Covered)
}
