package smt

import (
	"flag"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/engine"
	"github.com/sempath/sempath/internal/engine/enginetest"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/lts"
)

var seeds = flag.Uint64("seeds", 6, "how many random programs to try")

func realZ3(t *testing.T) string {
	t.Helper()
	path, err := exec.LookPath("z3")
	if err != nil {
		t.Skip("z3 is not installed")
	}
	return path
}

// honest fails the test if the engine drops its solver.
type honest struct {
	*z3Engine
	t *testing.T
}

func (h honest) Close() error {
	assert.NoError(h.t, h.solver.dropped, "in\n%s", h.program)
	return h.z3Engine.Close()
}

func TestAgreesWithOracle(t *testing.T) {
	z3 := realZ3(t)
	total := enginetest.AgreeOnRandomPrograms(t, *seeds, 4, func(p *ir.Program) engine.Engine {
		return honest{New(p, z3).(*z3Engine), t}
	})
	t.Logf("%+v", total)
	assert.Greater(t, total.Missing, total.Unknown)
	assert.Positive(t, total.Infeasible)
}

func entries(p *ir.Program, report *coverage.Report) map[string]coverage.Entry {
	byWord := map[string]coverage.Entry{}
	for e := range report.Words(report.K) {
		byWord[p.Graph.Format(e.Word)] = e
	}
	return byWord
}

const queue = `put := 0; got := 0;
while ([true]loop) {
  read c;
  if ([c > 0]push) put := put + 1 else if ([got < put]pop) got := got + 1;
  if ([got > put]under) skip;
}`

func TestDecides(t *testing.T) {
	z3 := realZ3(t)
	for _, c := range []struct {
		name, source string
		k            int
		missing      []string
		reasons      map[string]string
	}{
		{"an ordering", queue, 2, []string{"pop.T under.F"}, map[string]string{
			"under.T": "got <= put always holds at line 2, so the conditions on the way from there cannot all hold (z3)",
		}},
		{"parity", "x := 0; while (true) { read c; x := x + 2*c; if ([x % 2 != 0]odd) skip }", 1, nil,
			map[string]string{"odd.T": "x % 2 == 0 always holds at line 1"}},
		{"magic values", "n := 0; while (true) { read c; if (c == 7919*n + 31337) n := n + 1; [assert n < 5]a }", 1, []string{"a.fault"}, nil},
		{"truncating division", "input x; if ([x / 2 == 0 && x < 0]a) skip; if ([x % 3 == -2]b) skip; if ([x < 0 && x % -3 > 0]c) skip", 1,
			[]string{"a.T", "b.T"}, map[string]string{"c.T": "cannot all hold"}},
		{"short circuits", "input x; if ([x != 0 && 6 / x > 1]a) skip; if ([x == 0 && 6 / x > 1]b) skip", 2,
			[]string{"b.fault ε", "b.F ε"}, map[string]string{"a.fault": "", "b.T": ""}},
		{"no value yet", "input x; if ([x > 0]a) y := 1; if (x > 5) [print y]safe; [print y]p", 1,
			[]string{"p.fault"}, map[string]string{"safe.fault": ""}},
		{"a shared label", "input x; if ([x > 0]p) skip; if ([x > 1]p) skip", 2,
			[]string{"p.T p.F", "p.F p.F", "p.T ε"}, map[string]string{"p.F p.T": ""}},
		{"a square", "input x, y; if ([x*x < 0]a) skip; if ([x*y == 35 && x > 1 && y > x]b) skip", 1,
			[]string{"b.T"}, map[string]string{"a.T": ""}},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := randprog.Lower(c.source).Project(lts.Decisions)
			got := entries(p, enginetest.Measure(t, p, honest{New(p, z3).(*z3Engine), t}, c.k, 6))
			for word, e := range got {
				assert.NotEqual(t, coverage.Unknown, e.Status, word)
			}
			for _, word := range c.missing {
				assert.Equal(t, coverage.Missing, got[word].Status, word)
			}
			for word, reason := range c.reasons {
				require.Equal(t, coverage.Infeasible, got[word].Status, word)
				assert.Contains(t, got[word].Reason, reason)
			}
		})
	}
}
