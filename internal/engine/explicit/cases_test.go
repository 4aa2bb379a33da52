package explicit_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/engine"
	"github.com/sempath/sempath/internal/engine/enginetest"
	"github.com/sempath/sempath/internal/engine/explicit"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/internal/vm"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// subject replays on the machine, since the oracle would keep every label of a deep witness.
type subject struct {
	program *ir.Program
	engine  engine.Engine
	effort  int
}

func (s subject) Describe() coverage.Description { return coverage.Description{} }
func (s subject) Graph() *lts.Graph              { return s.program.Graph }
func (s subject) Check(lts.Test) error           { return nil }

func (s subject) Run(ctx context.Context, test lts.Test, opts lts.RunOptions) (lts.Run, *kwords.Set) {
	return vm.Compile(s.program).Run(ctx, test, opts, nil)
}

func (s subject) Decide(ctx context.Context, ledger *coverage.Ledger) {
	goal, _ := s.program.Graph.Lookup("b.T")
	for effort, more := 0, true; more && effort <= s.effort && !ledger.Feasible(kwords.Word{goal}); effort++ {
		more = s.engine.Work(ctx, ledger, effort)
	}
}

// verdict says what the search makes of the label b.T: its witness, or else its status.
func verdict(t *testing.T, p *ir.Program, effort int, opts coverage.Options) (string, *coverage.Report) {
	t.Helper()
	opts.K = 1
	report, err := coverage.Measure(t.Context(), subject{p, newEngine(p), effort}, nil, opts)
	require.NoError(t, err)
	for e := range report.Words(1) {
		if p.Graph.Format(e.Word) == "b.T" && e.Status == coverage.Missing {
			return e.Witness.String(), report
		} else if p.Graph.Format(e.Word) == "b.T" {
			return string(e.Status), report
		}
	}
	return "", report
}

func TestCases(t *testing.T) {
	for _, c := range []struct {
		name, source, want string
		effort             int
	}{
		{"fewest events", `s := 0; while (true) { read e in 1..3; s := (s + e) % 10; if ([s == 7]b) skip }`, "1 3 3", 0},
		{"magic value", `read e; if ([e == 123456789012345678901234567890]b) skip`, "123456789012345678901234567890", 0},
		{"classes through a copy", `while (true) { read e; c := e; if (e > 5) if ([c < 3]b) skip }`, "infeasible", 0},
		{"a variable that is a constant", `input x; top := 90; if (x > top) if ([x < 7]b) skip`, "infeasible", 0},
		{"arithmetic behind a guard", `while (true) { read e; if (e >= 0 && e < 9) if ([e * e == 50]b) skip }`, "infeasible", 0},
		{"a counter that steers nothing", `n := 0; while (true) { read e in 0..1; n := n + 1; print n; if ([e == 2]b) skip }`, "infeasible", 0},
		{"a wide range is exhausted", `input x in 0..20000; if ([x * x == 2]b) skip`, "infeasible", 3},
		{"a wide range has a witness", `input x in 0..20000; if ([x * 7 == 86415]b) skip`, "x=12345", 3},
		{"a sample proves nothing", `input x; if ([x * x == 2]b) skip`, "unknown", 2},
		{"huge integers prove nothing", `x := 3; while (true) { x := x * x; if ([x == 5]b) skip }`, "unknown", 2},
		{"a deep loop", `input x in 0..1; i := 0; while (true) { i := i + x; if ([i == 1000000]b) skip }`, "x=1", 4},
		{"a deep count of events", `n := 0; while (true) { read e in 0..2; if (e == 2) n := n + 1 else n := 0; if ([n == 1000000]b) skip }`, "(2)*", 4},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, _ := verdict(t, randprog.Lower(c.source), c.effort, coverage.Options{})
			require.Equal(t, c.want, got)
		})
	}
}

func TestACounterClimbsThoughNoNewWordShowsOnTheWay(t *testing.T) {
	p := randprog.Lower(`n := 0; noise := 0; while (true) {
		read e in 0..255; noise := (noise * 31 + e) % 1000003; if (noise < 0) skip;
		if (e % 16 == n * n % 16) n := n + 1 else n := 0; if ([n == 40]b) skip }`)
	got, _ := verdict(t, p, 4, coverage.Options{})
	require.GreaterOrEqual(t, len(strings.Fields(got)), 40, got)
}

// Both outcomes of each comparison are soon seen, so turning them round is not enough. And
// each turn of the loop is a cycle, which must not be cut out of the witness.
func TestAChecksumIsMendedAfterAnEarlierDecisionIsTurned(t *testing.T) {
	got, _ := verdict(t, randprog.Lower(`while (true) {
		read unit in 0..65535; read code in 0..65535; read sum in 0..4294967295;
		mine := 0; if (unit + 8230 == 12345) mine := 1;
		known := 0; if (code + 4115 == 31337) known := 1;
		if (sum == unit * 40503 + code * 977 + 19) if ([mine + known == 2]b) skip }`), 4, coverage.Options{})
	require.Contains(t, got, "4115 27222")
}

func TestTheLimitOnMemoryProvesNothing(t *testing.T) {
	p := randprog.Lower(`n := 0; while (true) { read e in 0..1; n := (n + e) % 50000; if ([n < 0]b) skip }`)
	got, report := verdict(t, p, 3, coverage.Options{Memory: 1 << 20})
	require.Equal(t, "unknown", got)
	require.Contains(t, fmt.Sprint(report.Subject.Notes), "--memory")
	got, _ = verdict(t, p, 4, coverage.Options{})
	require.Equal(t, "infeasible", got)
}

func TestAValueThatWrapsIsNotItsOwnCopy(t *testing.T) {
	p := randprog.Lower(`input x in 0..300; c := x; if (x > 255) if ([c == 43]b) skip`)
	p.Nodes[p.Entry].Expr = &ir.Expr{Op: ir.Wrap, X: p.Nodes[p.Entry].Expr, Range: new(arith.Bits(8, false))}
	got, _ := verdict(t, p, 1, coverage.Options{})
	require.Equal(t, "x=299", got)
}

func TestAnyNumberOfWorkersGivesTheSameReport(t *testing.T) {
	sources := []string{`a := 0; c := 0; while (true) {
		read e in 0..5; a := (a * 5 + e) % 1009; if (a % 7 == e) c := (c + 1) % 13;
		if (a == 500 + c) skip; if (a % 100 == c) skip; if (a * c == 5555) skip }`}
	for seed := range uint64(10) {
		sources = append(sources, randprog.Unbounded(randprog.Source(seed)))
	}
	for _, source := range sources {
		p := randprog.Lower(source)
		entries := func(workers int) []coverage.Entry {
			return slices.Collect(enginetest.Measure(t, p, explicit.WithWorkers(p, workers), 4, 2).Words(4))
		}
		require.Equal(t, entries(1), entries(3), source)
	}
}

func TestDeepWordsShareTheirWitnesses(t *testing.T) {
	const lines = 1500
	p := randprog.Lower("s := 0; while (true) {" + strings.Repeat("read e in 0..1; if (e == s) s := 1 - s else print e;\n", lines) + "}")
	m := vm.Compile(p)
	report, err := coverage.Measure(t.Context(), compiled{subject{program: p, engine: explicit.New(p, m, nil)}, m}, nil, coverage.Options{K: 2})
	require.NoError(t, err)
	require.Equal(t, coverage.Counts{Missing: 6*lines + 2, Infeasible: 1}, report.Counts(2))
	shown := map[*lts.Test]*kwords.Set{}
	for e := range report.Words(2) {
		if e.Status == coverage.Missing {
			if shown[e.Witness] == nil {
				_, shown[e.Witness] = m.Run(t.Context(), *e.Witness, lts.RunOptions{K: 2}, nil)
			}
			require.True(t, shown[e.Witness].Has(e.Word))
		}
	}
	require.Less(t, len(shown), lines)
}

// compiled replays on one machine, and works until nothing is left.
type compiled struct {
	subject
	machine *vm.Machine
}

func (c compiled) Run(ctx context.Context, test lts.Test, opts lts.RunOptions) (lts.Run, *kwords.Set) {
	return c.machine.Run(ctx, test, opts, nil)
}

func (c compiled) Decide(ctx context.Context, ledger *coverage.Ledger) {
	for effort, more := 0, true; more; effort++ {
		more = c.engine.Work(ctx, ledger, effort)
	}
}

func TestUndefinedBehaviourInWhatWasForgottenIsAvoided(t *testing.T) {
	p := randprog.Lower(`input x in 0..3; unused := 1 / x; n := 0; while (true) { n := n + 1; if ([n == 3]b) skip }`)
	p.Nodes[p.Entry].Fault = lts.Silent
	got, _ := verdict(t, p, 1, coverage.Options{})
	require.Equal(t, "x=1", got)
}
