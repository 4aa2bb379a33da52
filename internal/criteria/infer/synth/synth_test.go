package synth

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/internal/lang/while"
	"github.com/sempath/sempath/lts"
)

// A sample's tail is 1 if the program faults.
var tails = [][]*while.Stmt{nil, {{Kind: while.Assert, Expr: ir.Number(arith.Of(0))}}}

// observe runs a body over x and y by the plain meaning of a step.
func observe(body string, points [][2]int64) (samples []Sample) {
	program := randprog.Lower("input x, y;" + body)
	for _, point := range points {
		s := Sample{Inputs: []arith.Int{arith.Of(point[0]), arith.Of(point[1])}}
		for state := program.Start(s.Inputs); state.At != lts.Exit && s.Tail == 0; {
			action := program.Nodes[state.At].Action
			if effect := program.Step(state, arith.Int{}); effect.Failure.Cause != ir.OK {
				s.Tail = 1
			} else if action == ir.Print {
				s.Outputs = append(s.Outputs, effect.Value)
			}
		}
		samples = append(samples, s)
	}
	return samples
}

func spell(p Program) string {
	source := while.Format(&while.Program{Vars: []ir.Var{{Name: "x"}, {Name: "y"}}, Body: p.Body})
	return strings.Join(strings.Fields(source), " ")
}

func solve(t *testing.T, samples []Sample, effort int64) Program {
	t.Helper()
	p, err := Solve(t.Context(), Problem{Samples: samples, Tails: tails, Effort: effort})
	require.NoError(t, err)
	return p
}

func randomPoints(r *rand.Rand, count int, reach int64) (points [][2]int64) {
	for range count {
		points = append(points, [2]int64{r.Int64N(2*reach+1) - reach, r.Int64N(2*reach+1) - reach})
	}
	return points
}

func TestFamiliarProgramsComeBack(t *testing.T) {
	points := randomPoints(rand.New(rand.NewPCG(1, 0)), 60, 10)
	points = append(points, [2]int64{0, 0}, [2]int64{-1, 0}, [2]int64{1, 0}, [2]int64{4, 4}, [2]int64{5, 4}, [2]int64{4, 5})
	for source, want := range map[string]string{
		"":                                "",
		"print x * y + 1":                 "print x * y + 1;",
		"print x; print x + y; print 7":   "print x; print x + y; print 7;",
		"print x * x + y * y + 1234":      "print x * x + y * y + 1234;",
		"if (x > y) print x else print y": "if (x >= y) { print x; } else { print y; }",
		"if (x % 2 == 0) print y":         "if (x % 2 == 0) { print y; }",
		"print x / y":                     "if (y != 0) { print x / y; } else { assert 0; }",
		"if (x > 0 || y > 0) print x * y else print x - y": "if (x <= 0 && y <= 0) { print x - y; } else { print x * y; }",
		"print x * y; if (x == y) print -50":               "print x * y; if (x == y) { print -50; }",
	} {
		assert.Equal(t, want, spell(solve(t, observe(source, points), 1<<21)), source)
	}
}

func randomExpr(r *rand.Rand, depth int) string {
	if depth == 0 || r.IntN(4) == 0 {
		return []string{"x", "y", "x", "y", "1", "2", "3", "-x"}[r.IntN(8)]
	}
	return fmt.Sprintf("(%s %c %s)", randomExpr(r, depth-1), "+-*/%"[r.IntN(5)], randomExpr(r, depth-1))
}

func randomBody(r *rand.Rand, depth int) (body string) {
	for range r.IntN(3) {
		if depth > 0 && r.IntN(2) == 0 {
			relation := []string{"<", "<=", "==", "!="}[r.IntN(4)]
			body += fmt.Sprintf("if (%s %s %s) {%s} else {%s}", randomExpr(r, 1), relation, randomExpr(r, 1), randomBody(r, depth-1), randomBody(r, depth-1))
		} else {
			body += "print " + randomExpr(r, 2) + ";"
		}
	}
	return body
}

func TestTheProgramFitsEverySampleInAnyOrder(t *testing.T) {
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 0))
		source, points := randomBody(r, 2), randomPoints(r, 1+r.IntN(70), 20)
		samples := observe(source, points)
		p := solve(t, samples, 30_000)
		require.Equal(t, samples, observe(spell(p), points), "%s gave %s", source, spell(p))
		require.Equal(t, sizeOf(p.Body), p.Size, spell(p))
		slices.Reverse(samples)
		require.Equal(t, spell(p), spell(solve(t, samples, 30_000)), source)
	}
}

// naive lists every expression of a size over x, y and the digits, with no
// pruning but that two constants are not combined.
func naive(size int) (all []*ir.Expr) {
	if size == 1 {
		for digit := range int64(10) {
			all = append(all, ir.Number(arith.Of(digit)))
		}
		return append(all, ir.Variable(0), ir.Variable(1))
	}
	if size == 2 {
		all = append(all, ir.Number(arith.Of(10)))
	}
	for _, x := range naive(size - 1) {
		all = append(all, ir.Unary(ir.Neg, x))
	}
	return append(all, naivePairs(size, arithmetic)...)
}

func naivePairs(size int, ops []ir.Op) (all []*ir.Expr) {
	for left := 1; left < size-1; left++ {
		rights := naive(size - 1 - left)
		for _, x := range naive(left) {
			for _, y := range rights {
				for _, op := range ops {
					if e := ir.Binary(op, x, y); len(slices.Collect(e.Vars())) > 0 {
						all = append(all, e)
					}
				}
			}
		}
	}
	return all
}

// naivePrograms lists, by size, every print up to size 6 and every if with prints up to size 8.
func naivePrograms() (bySize [9][][]*while.Stmt) {
	bySize[0] = [][]*while.Stmt{nil}
	for size := 2; size <= 6; size++ {
		for _, e := range naive(size - 1) {
			bySize[size] = append(bySize[size], []*while.Stmt{{Kind: while.Print, Expr: e}})
		}
	}
	prints := bySize
	for condition := 3; condition <= 5; condition++ {
		for _, c := range naivePairs(condition, []ir.Op{ir.Lt, ir.Le, ir.Eq, ir.Ne}) {
			for then := 2; 1+condition+then <= 8; then++ {
				for otherwise := 0; 1+condition+then+otherwise <= 8; otherwise++ {
					for _, a := range prints[then] {
						for _, b := range prints[otherwise] {
							size := 1 + condition + then + otherwise
							bySize[size] = append(bySize[size], []*while.Stmt{{Kind: while.If, Expr: c, Body: a, Else: b}})
						}
					}
				}
			}
		}
	}
	return bySize
}

func TestNoSmallerProgramFits(t *testing.T) {
	programs := naivePrograms()
	simplest, conditional := 0, 0
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 1))
		level := programs[4+r.IntN(5)]
		source := spell(Program{Body: level[r.IntN(len(level))]})
		samples := observe(source, randomPoints(r, 3+r.IntN(6), 9))
		if slices.ContainsFunc(samples, func(s Sample) bool { return s.Tail != 0 }) {
			continue
		}
		p := solve(t, samples, 1<<22)
		narrowed, err := narrow(samples)
		require.NoError(t, err)
		require.Less(t, p.Size, len(programs), "%s gave %s", source, spell(p))
		for _, body := range slices.Concat(programs[:p.Size]...) {
			if !slices.ContainsFunc(narrowed, func(s sample) bool { return !s.fits(body, tails) }) {
				require.Fail(t, "a smaller program fits", "%s gave %s, not %s", source, spell(p), spell(Program{Body: body}))
			}
		}
		if p.Simplest {
			simplest++
		}
		if strings.Contains(spell(p), "if") {
			conditional++
		}
	}
	assert.Greater(t, simplest, 20)
	assert.Greater(t, conditional, 5)
}

func TestNestedIfsComeBackNoLarger(t *testing.T) {
	for seed := range uint64(12) {
		r := rand.New(rand.NewPCG(seed, 2))
		leaf := func() string { return "print " + []string{"x", "y", "3", "8"}[r.IntN(4)] + ";" }
		source := fmt.Sprintf("if (x < y) { if (y < %d) {%s} else {%s} } else {%s}", r.IntN(5), leaf(), leaf(), leaf())
		tree, err := while.Parse("", source)
		require.NoError(t, err)
		p := solve(t, observe(source, randomPoints(r, 20, 9)), 1<<20)
		assert.LessOrEqual(t, p.Size, sizeOf(tree.Body), "%s gave %s", source, spell(p))
	}
}

func TestTheOneSampleInAThousandThatDiffersIsFitted(t *testing.T) {
	var points [][2]int64
	for x := range int64(1000) {
		points = append(points, [2]int64{x})
	}
	samples := observe("if (x != 501) print x", points)
	assert.Equal(t, "if (x != 501) { print x; }", spell(solve(t, samples, 1<<22)))

	_, err := Solve(t.Context(), Problem{Samples: observe("print x * x * x % 1009", points), Tails: tails, Effort: 1000})
	require.ErrorContains(t, err, "512 of the tests")
}

func TestASearchThatIsCutShortClaimsNoSimplest(t *testing.T) {
	samples := observe("print (x + 1) / 2", [][2]int64{{0}, {1}, {2}, {3}, {4}, {5}, {6}})
	full, cut := solve(t, samples, 0), solve(t, samples, 500)
	assert.True(t, full.Simplest)
	assert.False(t, cut.Simplest)
	assert.Greater(t, cut.Size, full.Size)
}

func TestLimitsAreErrors(t *testing.T) {
	samples := observe("print x * x * x % 17", randomPoints(rand.New(rand.NewPCG(1, 0)), 20, 50))
	_, err := Solve(t.Context(), Problem{Samples: samples, Tails: tails, Memory: 10_000})
	require.ErrorIs(t, err, ErrMemory)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = Solve(ctx, Problem{Samples: samples, Tails: tails})
	require.ErrorIs(t, err, context.Canceled)

	_, err = Solve(t.Context(), Problem{Samples: observe("print x * x", [][2]int64{{1 << 40}}), Tails: tails})
	require.ErrorContains(t, err, "63 bits")
	_, err = Solve(t.Context(), Problem{Samples: observe("while (x > 0) { print x; x := x - 1 }", [][2]int64{{101}}), Tails: tails})
	require.ErrorContains(t, err, "more than 100 outputs")
}
