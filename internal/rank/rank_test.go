package rank_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/internal/program"
	"github.com/sempath/sempath/internal/rank"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// measure runs a While program on streams such as "1 0".
func measure(t *testing.T, source string, k int, streams ...string) *coverage.Report {
	t.Helper()
	subject, err := program.New(randprog.Lower(source), program.Options{Alphabet: lts.Decisions, Solver: program.None})
	require.NoError(t, err)
	tests := make([]lts.Test, len(streams))
	for i, stream := range streams {
		for value := range strings.FieldsSeq(stream) {
			tests[i].Stream = append(tests[i].Stream, lts.Value(value))
		}
	}
	r, err := coverage.Measure(t.Context(), subject, tests, coverage.Options{K: k})
	require.NoError(t, err)
	return r
}

func spell(r *coverage.Report) (next []string) {
	for _, it := range rank.New(r).Next() {
		next = append(next, r.Graph.Format(it.Word)+": "+it.Why)
	}
	return next
}

func TestADependenceComesBeforeSourceOrder(t *testing.T) {
	r := measure(t, `read a in 0..1; read b in 0..1; read c in 0..1; read credit in 0..9;
if [a]p x := 1;
if [b]q y := 1;
if [c]coin
  credit := credit + 5;
if [credit > 6]rich print 1`, 2, "0 0 0 0", "0 1 0 9", "1 0 1 0", "0 1 1 0")
	require.Equal(t, []string{
		"coin.T rich.T: line 5 writes credit, which line 6 tests",
		"p.T q.T: its steps seem independent: the last reads nothing that the others write",
	}, spell(r))
}

func TestAValueIsFollowedUntilItIsOverwritten(t *testing.T) {
	source := func(between string) string {
		return "read a in 0..1; read b in 0..1; x := 0;\nif [a]p x := 1;\n" + between + ";\nif [b]q print y"
	}
	require.Equal(t, []string{"p.T q.T: line 2 writes x and so y, which line 4 uses"}, spell(measure(t, source("y := x + 1"), 2, "0 0", "0 1", "1 0")))
	require.Contains(t, spell(measure(t, source("x := 2; y := x"), 2, "0 0", "0 1", "1 0"))[0], "independent")
}

func TestTheIndexOfALoopCountsOnlyWhereItIsUsed(t *testing.T) {
	second := func(body string) (rank.Item, []string) {
		r := measure(t, "i := 0; while [i < 2]l {\nread e in 0..1; if [e]p "+body+";\ni := i + 1 }", 3, "1 0", "0 0")
		ranker := rank.New(r)
		for _, it := range ranker.Next() {
			if r.Graph.Format(it.Word) == "p.F l.T p.T" {
				return it, ranker.Remarks(it.Word)
			}
		}
		t.Fatal("the word is not listed")
		return rank.Item{}, nil
	}
	used, remarks := second("print i")
	require.Equal(t, "line 3 advances i, which line 2 uses", used.Why)
	require.Equal(t, []string{"", "new turn", ""}, remarks)
	unused, _ := second("print 7")
	require.NotContains(t, unused.Why, "advances")
}

func TestTheExitOfALoopIsNoNewTurn(t *testing.T) {
	r := measure(t, "read n in 0..2; while [n > 0]l n := n - 1", 2, "2")
	on, _ := r.Graph.Lookup("l.T")
	off, _ := r.Graph.Lookup("l.F")
	require.Equal(t, []string{"", "new turn", ""}, rank.New(r).Remarks(kwords.Word{on, on, off}))
}

func TestABranchWithinOneThatNeverRanSinks(t *testing.T) {
	r := measure(t, "read a in 0..2; if [a > 0]outer { if [a > 1]inner skip }", 1, "0")
	next := rank.New(r).Next()
	require.Equal(t, "outer.T", r.Graph.Format(next[0].Word))
	require.Equal(t, []bool{false, true, true}, []bool{next[0].Minor(), next[1].Minor(), next[2].Minor()})
}

func TestNextIsExactlyTheMinimalWords(t *testing.T) {
	sequences := 0
	for seed := range uint64(25) {
		subject, err := program.New(randprog.Lower(randprog.Source(seed)), program.Options{Alphabet: lts.Alphabet(seed % 2), Solver: program.None})
		require.NoError(t, err)
		opts := coverage.Options{K: 1, Steps: 1000}
		untested, err := coverage.Measure(t.Context(), subject, nil, opts)
		require.NoError(t, err)
		var tests []lts.Test
		for e := range untested.Words(1) {
			if e.Witness != nil {
				tests = append(tests, *e.Witness)
			}
		}
		opts.K = 3
		r, err := coverage.Measure(t.Context(), subject, tests, opts)
		require.NoError(t, err)

		var want, got []string
		isOpen := func(e coverage.Entry) bool { return e.Status == coverage.Missing || e.Status == coverage.Unknown }
		for length := 1; length <= r.K; length++ {
			for e := range r.Level(length) {
				minimal := isOpen(e)
				for from := range e.Word.Unpadded() {
					for to := from + 1; to <= length; to++ {
						part, _ := r.Lookup(e.Word[from:to])
						minimal = minimal && (to-from == length || part.Status == coverage.Covered)
					}
				}
				if minimal {
					want = append(want, r.Graph.Format(e.Word))
				}
			}
		}
		for _, it := range rank.New(r).Next() {
			require.NotEmpty(t, it.Why)
			if got = append(got, r.Graph.Format(it.Word)); it.Kind() == "sequence" {
				sequences++
			}
		}
		require.ElementsMatch(t, want, got, "seed %d", seed)
	}
	require.Greater(t, sequences, 10)
}

func TestAThirdTurnIsOnlyAPosition(t *testing.T) {
	r := measure(t, "read n in 0..9; while [n > 0]l n := n / 2", 3, "0", "1", "2")
	require.Equal(t, []string{"l.T l.T l.T: only the position in a loop seems new"}, spell(r))
}

func TestOnlyADecisionTests(t *testing.T) {
	subject, err := program.New(randprog.Lower("read a in 0..1; read b in 0..1; x := 0;\nif [a]p [x := 1]set;\nif [b]q [print x]show"), program.Options{Solver: program.None})
	require.NoError(t, err)
	tests := []lts.Test{{Stream: []lts.Value{"0", "1"}}, {Stream: []lts.Value{"1", "0"}}}
	r, err := coverage.Measure(t.Context(), subject, tests, coverage.Options{K: 3})
	require.NoError(t, err)
	word := kwords.Word{}
	for _, name := range []string{"set", "q.T", "show"} {
		label, _ := r.Graph.Lookup(name)
		word = append(word, label)
	}
	require.Equal(t, "line 2 writes x, which line 3 uses", rank.New(r).Order([]coverage.Entry{{Word: word}})[0].Why)
}

func TestConditionsOnOneValueAreNotCalledIndependent(t *testing.T) {
	second := func(between string) []string {
		return spell(measure(t, "read n in -1..1; read m in 0..1;\nif [n < 0]p skip;\n"+between+";\nif [m > 0]q skip", 2, "-1 0", "-1 1", "1 1"))
	}
	require.Equal(t, []string{"p.F q.F: line 2 and line 4 both depend on n, so it is a corner case or infeasible"}, second("m := n"))
	require.Contains(t, second("skip")[0], "independent")
}

func TestWhatComesBeforeALoopMattersOnlyToItsFirstTurn(t *testing.T) {
	const source = "read a in 0..1; read n in 0..2;\nif [a]p skip;\nwhile [n > 0]l read n in 0..1"
	require.Equal(t, []string{"p.T l.F: only a loop that makes no turn seems new"}, spell(measure(t, source, 2, "0 0", "0 1 0", "1 1 1 0")))
	next := spell(measure(t, "read a in 0..1; read b in 0..2; n := 1; i := 0;\nif [a]p n := b;\nwhile [i < n]l i := i + 1", 3, "0 0", "1 2"))
	require.Equal(t, "p.T l.F: line 2 writes n, which line 3 tests", next[0])
	require.Contains(t, next, "p.T l.T l.F: only the position in a loop seems new")
}

func TestOneValueAtOneDecisionDoesNotFillTheList(t *testing.T) {
	r := measure(t, `read a in 0..2; read b in 0..1; read x in 0..9; read y in 0..9;
if [a == 1]one x := x + 1 else if [a == 2]two x := x + 2;
if [x > 5]big skip;
if [b]p y := y + 1;
if [y > 5]q skip`, 2, "0 0 0 0", "0 0 9 9", "1 1 0 0", "2 1 0 0", "0 1 9 0")
	var words []string
	for _, it := range rank.New(r).Next() {
		words = append(words, r.Graph.Format(it.Word))
	}
	require.Equal(t, []string{"one.T big.T", "p.T q.T", "two.T big.T"}, words)
}
