package html

import (
	"cmp"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/criteria/locate"
	"github.com/sempath/sempath/internal/graphviz"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/internal/lang/c"
	"github.com/sempath/sempath/internal/program"
	"github.com/sempath/sempath/internal/report/render"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
	"github.com/sempath/sempath/sos"
	"github.com/sempath/sempath/sos/feasible"
)

// What the page does with its document is tested in real browsers, in the module browser.

const coin = "while [true]w {\n read e in 0..1;\n if [e]b skip\n}"

func measure(t *testing.T, source string, alphabet lts.Alphabet, k int, tests ...lts.Test) *coverage.Report {
	t.Helper()
	program, err := sos.Parse("p.while", []byte(source))
	require.NoError(t, err)
	subject, err := feasible.New(program, feasible.Options{Alphabet: alphabet, Solver: feasible.None})
	require.NoError(t, err)
	report, err := coverage.Measure(t.Context(), subject, tests, coverage.Options{K: k})
	require.NoError(t, err)
	return report
}

func stream(values ...lts.Value) lts.Test { return lts.Test{Stream: values} }

func write(ctx context.Context, t *testing.T, r *coverage.Report, opts Options) (page string, doc document) {
	t.Helper()
	var written strings.Builder
	require.NoError(t, Write(ctx, &written, r, opts))
	packed := regexp.MustCompile(`type="application/gzip">(.*?)<`).FindStringSubmatch(written.String())[1]
	unzipped, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(packed)))
	require.NoError(t, err)
	doc.layout = new(layout)
	require.NoError(t, json.NewDecoder(unzipped).Decode(&doc))
	return written.String(), doc
}

func (t *wordTable) word(row int32) (w kwords.Word) {
	for ; row != 0; row = t.Prefix[row] {
		w = slices.Insert(w, 0, t.Last[row])
	}
	return w
}

func TestTheTableHoldsEveryWordWithItsEvidence(t *testing.T) {
	for seed := range uint64(25) {
		source, alphabet := randprog.Source(seed), lts.Alphabet(seed%2)
		var tests []lts.Test
		for e := range measure(t, source, alphabet, 1).Words(1) {
			if e.Witness != nil && len(tests) < 2 {
				tests = append(tests, *e.Witness)
			}
		}
		r := measure(t, source, alphabet, 3, tests...)
		table, row := newDocument(r, Options{}).Words, int32(0)
		require.True(t, slices.IsSorted(table.Prefix), "the script needs a word's children to be adjacent")
		for length := 1; length <= r.K; length++ {
			for e := range r.Level(length) {
				row++
				require.Equal(t, e.Word, table.word(row))
				require.Equal(t, e.Status, statuses[table.Status[row]])
				switch evidence := table.Evidence[row]; e.Status {
				case coverage.Covered:
					require.Equal(t, cover{e.Runs, len(e.Runs)}, table.Covers[evidence])
				case coverage.Missing:
					require.Equal(t, render.Flags(*e.Witness), table.Witnesses[evidence].Paste)
					require.Equal(t, r.Cause(e).Word, table.word(cmp.Or(table.Cause[row], row)))
				case coverage.Infeasible:
					require.Equal(t, e.Reason, table.Reasons[evidence])
				case coverage.Unknown, coverage.Excluded:
				}
			}
		}
		require.Len(t, table.Last, int(row+1))
	}
}

func TestAWitnessSaysWhereItsInterruptsCome(t *testing.T) {
	code, err := c.Load([]string{"../../../examples/uart/uart.c"}, c.Options{})
	require.NoError(t, err)
	subject, err := c.NewSubject(code, program.Options{Alphabet: lts.Decisions, Solver: program.None})
	require.NoError(t, err)
	r, err := coverage.Measure(t.Context(), subject, nil, coverage.Options{K: 1})
	require.NoError(t, err)
	var lines []string
	for _, w := range newDocument(r, Options{Interruptible: subject}).Words.Witnesses {
		lines = append(lines, w.Interrupts...)
	}
	require.Contains(t, lines, "UART_IRQHandler comes between the read and the write of count, at uart.c:35")
	require.Contains(t, lines, "UART_IRQHandler comes at the start of main, at uart.c:25, 5 times")
}

func TestASharedLabelIsPlacedByItsWord(t *testing.T) {
	doc := newDocument(measure(t, "if [x]b\n [print 1]out;\nelse\n [print 2]out", lts.AllLabels, 2), Options{})
	lines := map[string][]int{}
	for row, route := range doc.Words.Routes {
		name := doc.graph.Format(doc.Words.word(row))
		for _, i := range route {
			lines[name] = append(lines[name], doc.Places[i].Line)
		}
	}
	require.Equal(t, []int{1, 2}, lines["b.T out"])
	require.Equal(t, []int{1, 4}, lines["b.F out"])
}

func TestALengthIsListedWholeOrNotAtAll(t *testing.T) {
	r := measure(t, coin, lts.Decisions, 3) // 4, 4 and 6 words
	for room, want := range map[int][2]int{0: {1, 4}, 7: {1, 4}, 8: {2, 8}, 13: {2, 8}, 14: {3, 14}} {
		table := newWordTable(r, newLayout(r), room)
		require.Equal(t, want, [2]int{table.Longest, len(table.Last) - 1}, "room for %d", room)
	}
}

func TestTheCurveLaysRunsEndToEnd(t *testing.T) {
	// The runs are w.T read b.F w.T, and w.T read b.T skip w.T.
	r := measure(t, coin, lts.Decisions, 2, stream("0"), stream("1"))
	require.Equal(t, []curve{
		{1, [][2]int64{{0, 0}, {1, 1}, {3, 2}, {7, 3}}},
		{2, [][2]int64{{0, 0}, {3, 1}, {4, 2}, {7, 3}, {9, 4}}},
	}, curvesOf(r))
	require.Empty(t, curvesOf(measure(t, coin, lts.Decisions, 2)))
}

func TestTheSameReportGivesTheSameBytes(t *testing.T) {
	failing := stream("1")
	failing.Expect = &lts.Expect{End: lts.Faulted}
	passing := stream("0")
	passing.Expect = &lts.Expect{End: lts.Waiting}
	r := measure(t, coin, lts.Decisions, 2, passing, failing)
	opts := Options{Ranking: locate.Rank(r)}
	first, doc := write(t.Context(), t, r, opts)
	second, _ := write(t.Context(), t, r, opts)
	require.Equal(t, first, second)
	require.Equal(t, 1.0, doc.Suspects[0].Score)
	require.ErrorIs(t, Write(t.Context(), brokenWriter{}, r, opts), io.ErrShortWrite)
}

type brokenWriter struct{}

func (brokenWriter) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestWhatCannotBeDrawnIsExplained(t *testing.T) {
	r := measure(t, coin, lts.Decisions, 2, stream("0"))
	if _, err := graphviz.Find(); err == nil {
		_, doc := write(t.Context(), t, r, Options{})
		require.Contains(t, doc.Drawings[0].SVG, "Poset of p.while")
		require.Contains(t, doc.Drawings[1].SVG, "Control flow of p.while")

		interrupted, cancel := context.WithCancel(t.Context())
		cancel()
		_, doc = write(interrupted, t, r, Options{})
		require.Contains(t, doc.Drawings[0].Problem, "interrupted")
	}
	t.Setenv("PATH", "")
	_, doc := write(t.Context(), t, r, Options{})
	require.Contains(t, doc.Drawings[1].Problem, "Graphviz was not installed")
	require.Len(t, doc.Words.Last, 9)
}

func TestEveryAssetIsInThePage(t *testing.T) {
	entries, err := assets.ReadDir("assets")
	require.NoError(t, err)
	for _, entry := range entries {
		require.Contains(t, slices.Concat(scripts, styles, []string{"page.html"}), entry.Name())
	}
	require.NotRegexp(t, `(?i)</script|<!--|innerHTML|insertAdjacentHTML`, join(scripts...))
}
