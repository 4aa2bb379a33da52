package explicit_test

import (
	"flag"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/engine"
	"github.com/sempath/sempath/internal/engine/enginetest"
	"github.com/sempath/sempath/internal/engine/explicit"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/irtest"
	"github.com/sempath/sempath/internal/ir/irtest/oracle"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/internal/vm"
	"github.com/sempath/sempath/lts"
)

var seeds = flag.Uint64("seeds", 100, "how many random programs of each kind to search")

func newEngine(p *ir.Program) engine.Engine { return explicit.New(p, vm.Compile(p), nil) }

func TestNeverContradictsTheOracle(t *testing.T) {
	counts := enginetest.AgreeOnRandomPrograms(t, *seeds, 2, newEngine)
	require.Greater(t, counts.Missing, 1000)
	require.Greater(t, counts.Infeasible, 200)
}

func TestFindsExactlyTheWordsOfTheOracle(t *testing.T) {
	compared := uint64(0)
	for seed := range 2 * *seeds {
		k := int(1 + seed%5)
		for _, p := range []*ir.Program{randprog.Lower(randprog.Source(seed)).Project(lts.Alphabet(seed % 2)), irtest.Program(seed, false)} {
			want, complete := oracle.Words(p, k, 3000)
			if !complete {
				continue
			}
			compared++
			for e := range enginetest.Measure(t, p, newEngine(p), k, 4).Words(k) {
				status := coverage.Infeasible
				if want.Has(e.Word) {
					status = coverage.Missing
				}
				if e.Status != status {
					t.Fatalf("seed %d: %s is %s and not %s in\n%s", seed, p.Graph.Format(e.Word), e.Status, status, p)
				}
			}
		}
	}
	require.Greater(t, compared, 2**seeds)
}

func TestNeverContradictsTheOracleOnCOperators(t *testing.T) {
	for seed := range 2 * *seeds {
		p := irtest.Program(seed, true)
		enginetest.Agree(t, p, enginetest.Measure(t, p, newEngine(p), int(1+seed%3), 1))
	}
}
