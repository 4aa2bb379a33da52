package mutate

import (
	"context"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/lang/while"
)

func parse(t *testing.T, source string) *while.Program {
	tree, err := while.Parse("p.while", source)
	require.NoError(t, err, source)
	return tree
}

func between(t *testing.T, p, q string) Route { return Distance(t.Context(), parse(t, p), parse(t, q)) }

func TestDistancesOfSection5(t *testing.T) {
	for _, c := range []struct {
		p, q string
		want int
	}{
		{"if x < 1 then y := x end", "if ([x < 1]b) { [y := x]c; } // the same", 0},
		{"if x < 1 then y := x end", "if x <= 1 then y := x end", 1},
		{"y := x + 1", "y := x * 1", 1},
		{"y := x + 1", "y := x + -7", 1},
		{"y := x + 1", "y := z + 1", 1},
		{"y := x + 1", "z := x + 1", 1},
		{"y := x + 1", "y := x + z", 1},
		{"y := a + b * c", "y := a * b * c", 1}, // though the tree changes shape
		{"y := a + (b * c)", "y := a + (b + c)", 1},
		{"print a && b", "print a || b", 1},
		{"input x in 0..1; print x", "input x in 0..2; print x", 1},
		{"y := x", "y := !x", 2},
		{"y := x", "y := x; z := y", 3},
		{"y := x", "y := x + 1", 3},
		{"y := x", "y := 2 * z", 4},
		{"y := x", "y := x; while x < 1 do x := y end", 8},
		{"y := x", "if x < 1 then x := y end y := x", 8},
		{"y := x", "y := x; if x < 1 then x := y else y := 0 end", 11},
		{"", "while x < 1 do x := y; y := x end", 11},
	} {
		for _, route := range []Route{between(t, c.p, c.q), between(t, c.q, c.p)} {
			require.Equal(t, c.want, route.Distance, "%s | %s", c.p, c.q)
			require.True(t, route.Exact(), "%s | %s", c.p, c.q)
		}
	}
}

func TestAnUpperBoundIsNotCalledExact(t *testing.T) {
	route := between(t, "a := 1; print x; print y", "print x; print y; b := 2")
	require.Equal(t, [2]int{3, 4}, [2]int{route.AtLeast, route.Distance})
	require.False(t, route.Exact())
}

func TestAnInterruptedDistanceIsStillARoute(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	route := Distance(ctx, parse(t, "print 0; y := x"), parse(t, "print 0; y := z"))
	require.Equal(t, [2]int{1, 4}, [2]int{route.AtLeast, route.Distance})
}

func TestALongProgramWithFewEdits(t *testing.T) {
	half := strings.Repeat("if (x < 3) y := y + x; else print y;\n", 500)
	route := between(t, "while (x) {"+half+"x := 1;"+half+"}", "while (y) {"+half+"x := 1 - x;"+half+"}")
	require.Equal(t, 4, route.Distance)
	require.Len(t, route.Diff, 2)
}

const seedling = "input x; y := x * (x - 1); while (y < 3 && x) { if (!x) print y; else { read x in 0..1; y := 0; } }"

// stray returns a random mutant of a program.
func stray(t *testing.T, r *rand.Rand, source string, d int) string {
	tree := parse(t, source)
	p := newSource(tree, tree.Inputs)
	for write := byGrammar(p); ; {
		if s := write(sampler{r}, d); len(s) > 0 && sorted(s) && wellFormed(s.apply(p.tokens)) {
			return spell(s.apply(p.tokens))
		}
	}
}

func TestTheAxiomsOfAMetric(t *testing.T) {
	normal := func(source string) string {
		tree := parse(t, source)
		return spell(newSource(tree, tree.Inputs).tokens)
	}
	for seed := range *seeds * 3 {
		r := rand.New(rand.NewPCG(seed, 0))
		p := stray(t, r, seedling, 1+r.IntN(12))
		q := stray(t, r, p, 1+r.IntN(8))
		s := stray(t, r, q, 1+r.IntN(8))
		pq, qs, ps := between(t, p, q), between(t, q, s), between(t, p, s)
		about := p + "\n" + q + "\n" + s
		require.Zero(t, between(t, p, p).Distance)
		require.Equal(t, normal(p) == normal(s), ps.Distance == 0, about)
		require.Equal(t, ps.Distance, between(t, s, p).Distance, about)
		require.LessOrEqual(t, ps.Distance, pq.Distance+qs.Distance, about)
		require.LessOrEqual(t, ps.AtLeast, ps.Distance, about)
	}
}

// The rewriter and the aligner each know the grammar in their own way.
func TestMutantsAreAsNearAsTheyAreMeantToBe(t *testing.T) {
	for seed := range *seeds * 5 {
		r := rand.New(rand.NewPCG(seed, 1))
		d := 1 + r.IntN(12)
		q := stray(t, r, seedling, d)
		require.LessOrEqual(t, between(t, seedling, q).Distance, d, q)
	}
}

func TestEveryNearProgramIsAMutant(t *testing.T) {
	const p = "input x; y := x; print y"
	listed := map[int]map[string]bool{}
	for d := 1; d <= 4; d++ {
		listed[d] = map[string]bool{}
		for _, n := range Mutants(t.Context(), parse(t, p), Options{D: d}) {
			listed[d][n.Source()] = true
		}
	}
	var programs []string
	for _, e := range []string{"x", "y", "-x", "!y", "(x)", "x + y", "y * x", "y - y", "x < x", "(y)", "!x && y", "(x + x)", "(x) / y"} {
		for _, rest := range []string{"", "print y", "print x", "assert y", "print y; print x", "x := y; print y", "print y + x", "while (x) {} print y"} {
			programs = append(programs, "input x; y := "+e+";"+rest, "input x; x := "+e+";"+rest)
		}
	}
	for _, q := range programs {
		tree, distance := parse(t, q), between(t, p, q).Distance
		for d := range listed {
			require.Equal(t, 0 < distance && distance <= d, listed[d][spell(newSource(tree, tree.Inputs).tokens)], "%s is at %d, d=%d", q, distance, d)
		}
	}
}
