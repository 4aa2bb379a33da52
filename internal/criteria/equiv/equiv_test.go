package equiv

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/internal/program"
	"github.com/sempath/sempath/internal/suite"
	"github.com/sempath/sempath/internal/vm"
	"github.com/sempath/sempath/lts"
)

var seeds = flag.Uint64("seeds", 100, "how many random pairs to try")

func pairOf(t *testing.T, first, second string) *Pair {
	p, err := NewPair(randprog.Lower(first), randprog.Lower(second))
	require.NoError(t, err)
	return p
}

func TestDecide(t *testing.T) {
	const echo = "while (true) { read x in 0..2; print x }"
	const countUp = "input n in 0..300; i := 0; while (i < n) i := i + 1; print i"
	for _, c := range []struct {
		name, first, second string
		want                Verdict
		reason              string
	}{
		{"other names", echo, "while (true) { read y in 0..2; print y % 3 }", Equivalent, ""},
		{"late output", echo, "read x in 0..2; while (true) { read y in 0..2; print x; x := y }", Differs, "waits for a value instead of printing 0"},
		{"narrower read", echo, "while (true) { read x in 0..1; print x }", Differs, "refuses a value as out of range instead of printing 2"},
		{"wider read", echo, "while (true) { read x; print x }", Equivalent, ""},
		{"narrower input", "input x in 0..2; print 1", "input x in 0..1; print 1", Differs, "refuses"},
		{"unused input", "input x; print 1", "print 1", Equivalent, ""},
		{"closed form", countUp, "input n in 0..300; print n", Equivalent, ""},
		{"spins on one input", "input n in 0..300; print n", "input n in 0..300; while (n == 77) skip; print n", Differs, "runs on silently for ever instead of printing 77"},
		{"counts for ever on one input", "input n; i := 0; while (n == 77) i := i + 1; print n", "input n; print n", Differs, "prints 77 instead of running on silently"},
		{"squares for ever", "input n in 0..9; print n", "input n in 0..9; i := n; while (n == 2) i := i * i; print i", Differs, "runs on silently"},
		{"both spin", "x := 0; while (true) x := x + 1", "while (true) skip", Equivalent, ""},
		{"silence is not waiting", "while (true) skip", "while (true) read x", Differs, "waits for a value instead of running"},
		{"faults of other causes", "input x; print 1 / x * 0", "input x; assert x; print 0", Equivalent, ""},
		{"a fault in dead code", "input x; print x", "input x; y := 1 / x; print x", Differs, "faults (division by zero) instead of printing 0"},
		{"no value", "input x; y := 1; print y", "input x; if (x != 5) y := 1; print y", Differs, "y has no value yet"},
		{"short circuit", "input x; print x != 0 && 4 / x > 9", "input x; print 0", Equivalent, ""},
		{"nonlinear, in step", "input n; while (n > 1) { if (n % 2 == 0) n := n / 2; else n := n * n + 1; print n }",
			"input n; while (n >= 2) { if (n % 2 == 0) n := n / 2; else n := n * n + 1; print n }", Equivalent, ""},
		{"deep", "n := 0; while (true) { read x in 0..1; n := n + x; print n == 5000 }", "while (true) { read x in 0..1; print 0 }", Differs, "prints 0 instead of 1"},
		{"a loop that outlasts every bound", "input n; print 0", "input n; while (n > 0) n := n - 1; print 0", Unknown, ""},
		{"too big to tell", "print 1", "x := 2; i := 0; while (i < 40) { x := x * x; i := i + 1 } print x % 2", Unknown, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := pairOf(t, c.first, c.second).Decide(t.Context(), Options{Solver: program.None, Rounds: 4, Steps: 500_000})
			require.NoError(t, err)
			require.Equal(t, c.want, got.Verdict, got.Reason)
			require.Contains(t, got.Reason, c.reason)
		})
	}
}

func TestRun(t *testing.T) {
	const counter = "n := 0; while (true) { read x; n := n + x; print n }"
	for _, c := range []struct {
		name, first, second, test string
		want                      Verdict
	}{
		{"endless and equal, out of step", "while (true) { read x; print 1 }", "while (true) { print 1; print 1 }", "(0)*", Equivalent},
		{"periods that part late", "i := 0; while (true) { print i == 6; i := (i + 1) % 7 }", "i := 0; while (true) { print i == 6; i := (i + 1) % 8 }", "", Differs},
		{"never repeats, in step", counter, "n := 0; while (true) { read x; n := n + x * x; print n }", "(1 0)*", Equivalent},
		{"parts after 20,000 outputs", counter, "n := 0; while (true) { read x; n := n + x; print n % 20000 }", "(1)*", Differs},
		{"parts beyond the bound", counter, "n := 0; while (true) { read x; n := n + x; print n % 2000000 }", "(1)*", Unknown},
		{"ends beyond the bound", "print 1", "i := 0; while (i < 9000000) i := i + 1; print 2", "", Unknown},
		{"integers beyond the limit", "print 1", "x := 3; i := 0; while (i < 30) { x := x * x; i := i + 1 } print 2", "", Unknown},
		{"a quotient that keeps a loop going", "print 1", "i := 0; while (i == 0 || i / i < 2) i := i + 1", "", Differs},
		{"out of range", "read x in 0..1", "print 1", "2", Unknown},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := pairOf(t, c.first, c.second)
			parsed, err := suite.ParseTest(c.test, suite.Integers)
			require.NoError(t, err)
			test, err := p.first.Decode(parsed)
			require.NoError(t, err)
			got := p.Run(t.Context(), test, 200_000)
			require.Equal(t, c.want, got.Verdict, got.Reason)
		})
	}
}

func TestCommonTestsLeaveOutRefusals(t *testing.T) {
	const wide = "input n in 0..9; while (true) { read x in 0..9; print x + n }"
	for narrow, want := range map[string]Verdict{
		"input n in 0..1; while (true) { read x in 0..2; print (x + n) % 4 }": Equivalent,
		"input n in 0..1; while (true) { read x in 0..2; print (x + n) % 3 }": Differs,
	} {
		p := pairOf(t, wide, narrow)
		p.CommonTests = true
		got, err := p.Decide(t.Context(), Options{Solver: program.None})
		require.NoError(t, err)
		require.Equal(t, want, got.Verdict, got.Reason)
		require.NotContains(t, got.Reason, "refuses")
		require.Equal(t, Unknown, p.Run(t.Context(), ir.Test{Inputs: []arith.Int{arith.Of(5)}}, QuickSteps).Verdict)
	}
}

func TestAnInputOfTheSecondAloneIsRefused(t *testing.T) {
	_, err := NewPair(randprog.Lower("print 1"), randprog.Lower("print x"))
	require.ErrorContains(t, err, "it has the input x")
}

// tokens match a variable, an operator, a relation, a number, and a simple statement.
var tokens = []*regexp.Regexp{
	regexp.MustCompile(`\b[abxyz]\b`), regexp.MustCompile(` [-+*/%] `), regexp.MustCompile(` ([<>=!]=|[<>]) `),
	regexp.MustCompile(`\b\d+\b`), regexp.MustCompile(`(?m)^[^{}\n]*;\n`),
}

// randomPair returns a random program that shows some of its state, and the same with a token or two changed.
func randomPair(seed uint64) (first, second string) {
	r := rand.New(rand.NewPCG(seed, 1))
	header, body, _ := strings.Cut(randprog.Source(seed), "if (a > 9) z := 1;\n")
	header += "if (a > 9) z := 1;\n"
	shown := "print " + []string{"x", "y", "x > y", "0"}[r.IntN(4)] + ";\n"
	if strings.HasPrefix(body, "while (true)") {
		body = strings.TrimSuffix(body, "}\n") + shown + "}\n"
	} else {
		body += shown
	}
	changed := body
	for range 1 + r.IntN(2) {
		found := tokens[r.IntN(len(tokens))].FindAllStringIndex(changed, -1)
		if len(found) == 0 {
			continue
		}
		at := found[r.IntN(len(found))]
		var choices []string
		switch old := changed[at[0]:at[1]]; {
		case strings.HasSuffix(old, "\n"):
			choices = []string{"", old + old}
		case strings.HasSuffix(changed[:at[0]], "..") || strings.HasPrefix(changed[at[1]:], "..") || strings.HasSuffix(changed[:at[0]], "..-"):
			choices = []string{old}
		case old[0] == ' ':
			choices = []string{" + ", " - ", " / ", " < ", " <= ", " != ", " == ", " && "}
		case old[0] >= 'a':
			choices = []string{"a", "b", "x", "y", "z"}
		default:
			choices = []string{"0", "1", "2", "3"}
		}
		changed = changed[:at[0]] + choices[r.IntN(len(choices))] + changed[at[1]:]
	}
	return header + body, header + changed
}

// shortTests lists every input with every stream of up to two events, alone and as a cycle, and longer random streams.
func shortTests(p *ir.Program, seed uint64) (tests []ir.Test) {
	r := rand.New(rand.NewPCG(seed, 2))
	var streams [][]arith.Int
	if slices.ContainsFunc(p.Nodes, func(n ir.Node) bool { return n.Action == ir.Read }) {
		for x := range int64(5) {
			streams = append(streams, []arith.Int{arith.Of(x - 2)})
			for y := range int64(5) {
				streams = append(streams, []arith.Int{arith.Of(x - 2), arith.Of(y - 2)})
			}
		}
	}
	as, _ := p.Inputs[0].Range.Values(10)
	bs, _ := p.Inputs[1].Range.Values(10)
	for _, a := range as {
		for _, b := range bs {
			inputs := []arith.Int{a, b}
			tests = append(tests, ir.Test{Inputs: inputs})
			for _, s := range streams {
				tests = append(tests, ir.Test{Inputs: inputs, Stream: s})
				if r.IntN(8) == 0 {
					tests = append(tests, ir.Test{Inputs: inputs, Cycle: s}, ir.Test{Inputs: inputs, Stream: slices.Repeat(s, 4)})
				}
			}
		}
	}
	return tests
}

// plainly compares two runs of the machine, which shares no code with the cursors but the meaning of a step.
func plainly(ctx context.Context, first, second *vm.Machine, test ir.Test, steps int64) Verdict {
	encoded := first.Program().Encode(test)
	encoded.Expect = &lts.Expect{Output: make([]lts.Value, 60)} // follows an endless run for so many outputs
	a, _ := first.Run(ctx, encoded, lts.RunOptions{Steps: steps}, nil)
	b, _ := second.Run(ctx, encoded, lts.RunOptions{Steps: steps}, nil)
	whole := func(r lts.Run) bool { return r.End != lts.Truncated && !r.MoreOutput }
	common := min(len(a.Output), len(b.Output))
	switch {
	case a.Rejected:
		return Unknown
	case !slices.Equal(a.Output[:common], b.Output[:common]), b.Rejected && a.End != lts.Truncated,
		whole(a) && (b.Outputs > a.Outputs || b.MoreOutput), whole(b) && (a.Outputs > b.Outputs || a.MoreOutput),
		whole(a) && whole(b) && a.End != b.End:
		return Differs
	case whole(a) && whole(b):
		return Equivalent
	}
	return Unknown
}

// tame reports whether a program's integers stay small enough to be run thousands of times.
func tame(source string) bool {
	return !regexp.MustCompile(`:= \([^%\n]*\*[^%\n]*\n`).MatchString(source)
}

func TestAgainstBruteForce(t *testing.T) {
	ctx, tally := t.Context(), map[Verdict]int{}
	for seed := range *seeds {
		first, second := randomPair(seed)
		if first == second || !tame(first) || !tame(second) {
			continue
		}
		p := pairOf(t, first, second)
		if seed%4 == 0 { // as for a pair that is too large for sharing
			p.joints = map[int64]*joint{firstPatience: newJoint(p.join(ctx, firstPatience, false))}
		}
		about := fmt.Sprintf("seed %d:\n%s\n%s", seed, first, second)
		a, b := vm.Compile(p.first), vm.Compile(p.second)
		got, err := p.Decide(ctx, Options{Solver: program.None, Rounds: 2, Steps: 20_000})
		require.NoError(t, err)
		tally[got.Verdict]++
		if got.Verdict == Differs {
			require.NotEqual(t, Equivalent, plainly(ctx, a, b, got.Test, 20_000), about)
		}
		for _, test := range shortTests(p.first, seed) {
			want, ran := plainly(ctx, a, b, test, 300), p.Run(ctx, test, QuickSteps).Verdict
			if want != Unknown && ran != Unknown && want != ran || got.Verdict == Equivalent && (want == Differs || ran == Differs) {
				t.Fatalf("on %s the machine says %s, Run %s, and Decide %s\n%s", p.first.Encode(test), want, ran, got.Verdict, about)
			}
		}
	}
	t.Log(tally)
	require.Greater(t, min(tally[Equivalent], tally[Differs]), 4*tally[Unknown])
}
