package absint

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/engine/enginetest"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/irtest"
	"github.com/sempath/sempath/internal/ir/irtest/oracle"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/lts"
)

// indexing lowers While in which mp, mq and mr stand for m[p], m[q] and m[r], and
// m0 and m1 for m[0] and m[1], where m is an array of zeros.
func indexing(source string, length int32) *ir.Program {
	source = "p := 0; q := 0; r := 0; mp := 0; mq := 0; mr := 0; m0 := 0; m1 := 0;\n" + source
	p := randprog.Lower(source)
	ids, first := map[string]ir.VarID{}, ir.VarID(len(p.Vars))
	for v, variable := range p.Vars {
		ids[variable.Name] = ir.VarID(v)
	}
	for i := range length {
		p.AddVar(ir.Var{Name: fmt.Sprintf("m[%d]", i), Preset: true})
	}
	resolve := func(v ir.VarID) *ir.Expr {
		switch name := p.Vars[v].Name; name {
		case "mp", "mq", "mr":
			return &ir.Expr{Op: ir.Elem, Var: first, Len: length, X: ir.Variable(ids[name[1:]])}
		case "m0", "m1":
			return ir.Variable(first + ir.VarID(name[1]-'0'))
		}
		return ir.Variable(v)
	}
	var rewrite func(e *ir.Expr) *ir.Expr
	rewrite = func(e *ir.Expr) *ir.Expr {
		if e == nil {
			return nil
		} else if e.Op == ir.Load {
			return resolve(e.Var)
		}
		return &ir.Expr{Op: e.Op, Value: e.Value, X: rewrite(e.X), Y: rewrite(e.Y)}
	}
	for i := range p.Nodes {
		n := &p.Nodes[i]
		if n.Expr = rewrite(n.Expr); n.Action != ir.Assign || n.Pos.Line == 1 {
			continue
		}
		if target := resolve(n.Var); target.Op == ir.Elem {
			n.Action, n.Var, n.Len, n.Index = ir.Store, first, length, target.X
		} else {
			n.Var = target.Var
		}
	}
	return p
}

// withArray returns a random loop that mostly reads and writes an array.
func withArray(seed uint64, length int32) *ir.Program {
	r := rand.New(rand.NewPCG(seed, 3))
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	place := func() string { return pick("mp", "mp", "mq", "mr", "m0", "m1", "x") }
	operand := func() string { return pick(place(), place(), "p", "x", "1", "2") }
	statement := func() string {
		return pick(place()+" := "+operand(), place()+" := "+operand()+pick(" + ", " - ", " * ")+operand(),
			fmt.Sprintf("p := (p + 1) %% %d", length), "read p in 0..1", "q := "+pick("1 - p", "p", "mp"),
			fmt.Sprintf("read r in 0..%d", length-1), "read x in 0..3")
	}
	source := "x := 0; while (true) {\n"
	for range 3 + r.IntN(5) {
		if r.IntN(2) == 0 {
			source += "if (" + operand() + pick(" == ", " < ") + operand() + ") "
		}
		source += statement() + ";\n"
	}
	return indexing(source+"if ("+place()+" == "+operand()+") skip }", length)
}

func TestProofsDoNotDependOnAnArraysLength(t *testing.T) {
	for name, body := range map[string]string{
		"counters that move in step":    "read p in 0..1; q := 1 - p; mp := mp + 1; mq := mq + 1; if [m0 != m1]b skip",
		"the same, read by index":       "read p in LAST-1..LAST; q := 2 * LAST - 1 - p; mp := mp + 1; mq := mq + 1; if [mp != mq]b skip",
		"a bound on every element":      "read x in 0..99; mp := 2 * x; p := (p + 1) % (LAST + 1); read q in 0..LAST; if [mq > 198 || mq % 2 == 1]b skip",
		"an element is read twice":      "read x; read p in 0..LAST; mp := x; read q in 0..LAST; if (mq > 5) if [mq < 3]b skip",
		"an element is stored and read": "read x; read p in 0..LAST; mp := x + 1; if [mp == x]b skip",
	} {
		for _, length := range []int32{2, 8, 16, 32, 33, 300} {
			source := strings.NewReplacer("LAST-1", fmt.Sprint(length-2), "LAST", fmt.Sprint(length-1)).Replace(body)
			p := indexing("while (true) {"+source+"}", length)
			entry, _ := enginetest.Measure(t, p, New(p), 1, 3).Lookup(word(t, p, "b.T"))
			require.Equal(t, coverage.Infeasible, entry.Status, "%s, at length %d", name, length)
		}
	}
}

func TestAnElementThatMayBeOverwrittenProvesNothing(t *testing.T) {
	for _, length := range []int32{2, 300} {
		p := indexing("read p in 0..1; read q in 0..1; mp := 5; mq := 6; if [mp == 6]b skip", length)
		entry, _ := enginetest.Measure(t, p, New(p), 1, 3).Lookup(word(t, p, "b.T"))
		require.Equal(t, coverage.Unknown, entry.Status)
	}
}

func TestIndependentFlagsDoNotMultiply(t *testing.T) {
	var inputs, lock, unlock string
	for i := range 24 {
		inputs += fmt.Sprintf("read p%d;\n", i)
		lock += fmt.Sprintf("lk%d := 0; if (p%[1]d != 0) lk%[1]d := 1;\n", i)
		unlock += fmt.Sprintf("if (p%d != 0) { if (lk%[1]d != 1) bad := 1; lk%[1]d := 0 }\n", i)
	}
	p := randprog.Lower(inputs + "bad := 0; while (true) {" + lock + unlock + "if [bad]b skip }").Project(lts.Decisions)
	report := enginetest.Measure(t, p, New(p), 1, 6)
	require.Equal(t, 24+2, report.Counts(1).Infeasible, "each lock's check, the loop's end, and what follows from all the checks")
}

func TestWhatTheStartUpFillsIsKnownElementByElement(t *testing.T) {
	p := indexing(`while [p < 100]fill { mp := p + 1; p := p + 1 }
while (true) { read q in 0..99; if [mq == 0]b skip }`, 100).Project(lts.Decisions)
	report := enginetest.Measure(t, p, New(p), 2, 2)
	for labels, want := range map[string]coverage.Status{"b.T": coverage.Infeasible, "fill.T fill.T": coverage.Unknown, "fill.T fill.F": coverage.Unknown} {
		entry, _ := report.Lookup(word(t, p, labels))
		require.Equal(t, want, entry.Status, labels)
	}
}

func TestEveryWordIsOfTheStartUpOrOfTheRest(t *testing.T) {
	cut := 0
	for seed := range 5 * *seeds {
		source := strings.Replace(randprog.Source(seed), ";", "; w := 0; while (w < 3) { read u in 0..1; w := w + 1 };", 1)
		for _, p := range []*ir.Program{randprog.Lower(source), irtest.Program(seed, false)} {
			k := int(1 + seed%4)
			rest, startup := afterStartup(p, k)
			want, complete := oracle.Words(p, k, 1000)
			if startup == nil || !complete {
				continue
			}
			cut++
			got, _ := oracle.Words(rest, k, 10_000)
			got.Merge(startup, nil)
			require.Equal(t, want.NumIDs(), got.NumIDs(), "seed %d", seed)
			for w := range want.Words(k) {
				require.True(t, got.Has(w), "seed %d", seed)
			}
		}
	}
	require.Greater(t, cut, int(*seeds))
}
