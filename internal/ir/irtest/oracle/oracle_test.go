package oracle_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/ir/irtest/oracle"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
)

func TestWordsOfASmallProgram(t *testing.T) {
	p := randprog.Lower("input n in 0..1; if [n > 5]big [skip]never; [print 1 / n]out")
	words, complete := oracle.Words(p, 2, 100)
	require.True(t, complete)
	var got []string
	for w := range words.Words(2) {
		got = append(got, p.Graph.Format(w))
	}
	require.ElementsMatch(t, []string{"big.F out", "big.F out.fault", "out ε", "out.fault ε"}, got)
}

func TestACounterIsNeverComplete(t *testing.T) {
	_, complete := oracle.Words(randprog.Lower("n := 0; while (true) n := n + 1"), 2, 100)
	require.False(t, complete)
}

// The comparisons in other packages are only as good as this mix.
func TestRandomPrograms_MostButNotAllAreFinite(t *testing.T) {
	finite := 0
	for seed := range uint64(200) {
		if _, complete := oracle.Words(randprog.Lower(randprog.Source(seed)), 2, 3000); complete {
			finite++
		}
	}
	require.Greater(t, finite, 120)
	require.Less(t, finite, 195)
}
