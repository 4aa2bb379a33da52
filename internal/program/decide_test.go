package program

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/engine"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
)

// scripted is an engine that refutes a word at each effort up to a last one.
type scripted struct {
	lastGain int
	efforts  []int
}

func (s *scripted) Work(_ context.Context, ledger *coverage.Ledger, effort int) bool {
	s.efforts = append(s.efforts, effort)
	for word := range ledger.Open() {
		if effort <= s.lastGain {
			ledger.Refute(word, "scripted")
		}
		break
	}
	return true
}

func TestTheEngineThatGainsIsFavoured(t *testing.T) {
	p := randprog.Lower(`skip; skip; skip; skip; skip; skip; skip; skip`)
	ledger, err := coverage.NewLedger(newSubject(p, ""), coverage.Options{K: 1})
	require.NoError(t, err)
	gaining, idle := &scripted{lastGain: 5}, &scripted{lastGain: -1}
	takeTurns(t.Context(), ledger, []turn{
		{start: func() engine.Engine { return gaining }}, {start: func() engine.Engine { return idle }},
	}, 7)
	require.Equal(t, []int{0, 1, 2, 3, 4, 5, 6, 7}, gaining.efforts)
	require.Equal(t, []int{0, 1, 2, 3, 3, 4, 6, 7}, idle.efforts)
}
