// Package enginetest runs one engine alone, and holds it against the oracle.
package enginetest

import (
	"context"
	"io"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/engine"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/irtest/oracle"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// Measure reports what an engine finds by itself with efforts up to maxEffort.
// Its witnesses are replayed by the oracle.
func Measure(t testing.TB, p *ir.Program, e engine.Engine, k, maxEffort int) *coverage.Report {
	t.Helper()
	if closer, ok := e.(io.Closer); ok {
		defer closer.Close()
	}
	report, err := coverage.Measure(t.Context(), subject{p, e, maxEffort}, nil, coverage.Options{K: k, Steps: 10_000})
	require.NoError(t, err)
	require.Empty(t, report.Contradictions, "a refuted word ran in\n%s", p)
	return report
}

// Agree checks an engine's report against the oracle: no word that the oracle
// ran is infeasible and, if the oracle saw every state, no other is feasible.
func Agree(t testing.TB, p *ir.Program, report *coverage.Report) {
	t.Helper()
	words, complete := oracle.Words(p, report.K, 3000)
	for e := range report.Words(report.K) {
		ran := words.Has(e.Word)
		if ran && e.Status == coverage.Infeasible || !ran && complete && e.Status == coverage.Missing {
			t.Fatalf("%s is called %s (%s) in\n%s", p.Graph.Format(e.Word), e.Status, e.Reason, p)
		}
	}
}

// AgreeOnRandomPrograms runs [Agree] on the programs of the first seeds, each
// with its ranges and without, for k from 1 to 4 and both alphabets by turns.
// It returns the total counts, by which a test can tell that the engine worked.
func AgreeOnRandomPrograms(t *testing.T, seeds uint64, maxEffort int, newEngine func(*ir.Program) engine.Engine) coverage.Counts {
	t.Helper()
	var total coverage.Counts
	for seed := range seeds {
		source := randprog.Source(seed)
		for _, variant := range []string{source, randprog.Unbounded(source)} {
			p := randprog.Lower(variant).Project(lts.Alphabet(seed / 4 % 2))
			report := Measure(t, p, newEngine(p), int(1+seed%4), maxEffort)
			Agree(t, p, report)
			for e := range report.Words(report.K) {
				total.Add(e.Status)
			}
		}
	}
	return total
}

type subject struct {
	program   *ir.Program
	engine    engine.Engine
	maxEffort int
}

func (s subject) Describe() coverage.Description { return coverage.Description{Name: s.program.Name} }

func (s subject) Graph() *lts.Graph { return s.program.Graph }

func (s subject) Check(test lts.Test) error {
	_, err := s.program.Decode(test)
	return err
}

func (s subject) Run(_ context.Context, test lts.Test, opts lts.RunOptions) (lts.Run, *kwords.Set) {
	return oracle.Run(s.program, test, opts)
}

func (s subject) Decide(ctx context.Context, ledger *coverage.Ledger) {
	for effort := 0; effort <= s.maxEffort && !ledger.Settled(); effort++ {
		if !s.engine.Work(ctx, ledger, effort) {
			return
		}
	}
}
