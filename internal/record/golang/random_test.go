package golang_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/record/golang/gocmd"
	"github.com/sempath/sempath/kwords"
)

var (
	seed      = flag.Uint64("seed", 1, "the seed of TestRandomFunctions")
	functions = flag.Int("functions", 50, "how many functions TestRandomFunctions makes")
)

// TestRandomFunctions writes each random function twice: as it is, for sempath,
// and with conditions that print their own outcomes. The recorded words must be
// exactly those of the printed traces, and none of them may be proved infeasible.
func TestRandomFunctions(t *testing.T) {
	t.Parallel()
	g := &generator{Rand: rand.New(rand.NewPCG(*seed, 0))}
	g.both("package twin; var Fuel int; func Spend() bool { Fuel--; return Fuel < 0 }")
	for i := range *functions {
		g.function(i)
	}
	list := "var All = []func(a, b int8, u uint8, p bool){"
	for i := range *functions {
		list += fmt.Sprintf("f%d, ", i)
	}
	g.both("%s}", list)
	files := fixture(t, "random.txtar")
	files["plain/twin.go"], files["telling/twin.go"] = g.plain.String(), g.telling.String()+strings.Join(g.tables, "\n")
	files["telling/memory.go"] = files["plain/memory.go"]
	m := newModule(t, files)

	k := 2 + int(*seed+2)%5
	out := m.record(gocmd.Options{K: k, Packages: []string{"./plain"}, Check: true}, "run", "-gcflags=./...="+unoptimised, ".")
	r := m.report()
	traces := map[int][]kwords.Word{}
	for line := range strings.Lines(out) {
		var w kwords.Word
		for name := range strings.FieldsSeq(line) {
			if name != "ε" {
				name = "plain/twin.go:" + name
			}
			label, ok := r.Graph.Lookup(name)
			require.True(t, ok, name)
			w = append(w, label)
		}
		unit := r.Graph.Info(w[0]).Unit
		traces[unit] = append(traces[unit], w)
	}
	require.Len(t, traces, *functions)
	ran := covered(r)
	for unit, list := range traces {
		assert.Equal(t, wordsOf(r, unit, list), ran[unit], r.Graph.Units()[unit].Name)
	}
	assert.Greater(t, r.Counts(k).Infeasible, *functions, "the prover must have had its chance to go wrong")
}

// generator writes the twins line by line. A decision starts its line, so that
// the line's number names it.
type generator struct {
	*rand.Rand
	plain, telling strings.Builder
	lines, names   int
	loops          []string // the labels of the loops around
	places         []string // in memory, if the function uses any
	tables         []string // for each switch, the lines of its cases
}

// line writes a line of each twin. @ stands for its number.
func (g *generator) line(plain, telling string) {
	g.lines++
	g.plain.WriteString(plain + "\n")
	g.telling.WriteString(strings.ReplaceAll(telling, "@", fmt.Sprint(g.lines)) + "\n")
}

func (g *generator) both(format string, args ...any) {
	g.line(fmt.Sprintf(format, args...), fmt.Sprintf(format, args...))
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) function(i int) {
	g.both("func f%d(a, b int8, u uint8, p bool) {", i)
	g.both("var c, d, e int8; var s []int; var x any; q := &d; touch := func() { e += 3 }")
	g.both("_, _, _, _, _, _ = c, s, x, q, touch, e")
	if g.places = nil; i%5 == 1 {
		g.choosePlaces()
		g.declareMemory()
		g.memoryBlock()
	}
	g.both("top:")
	g.spend()
	g.block(3)
	g.line("if a > 100 { a -= 90; goto top }", "if If(@, a > 100) { a -= 90; goto top }")
	g.block(1)
	g.both("}")
}

func (g *generator) spend() { g.line("if Spend() { return }", "if If(@, Spend()) { return }") }

func (g *generator) variable() string { return g.pick("a", "a", "b", "b", "c", "c", "d", "e") }

func (g *generator) number(depth int) string {
	switch n := g.IntN(10); {
	case depth == 0 || n < 3:
		return g.variable()
	case n < 6:
		return "(" + g.number(depth-1) + g.pick("+1", "-1", "+100", "*3", "/2", "/-1", "%3", "&6", "|1", "&^2", "<<3", ">>1") + ")"
	case n < 8:
		return "(" + g.number(depth-1) + g.pick(" + ", " - ", " * ", " ^ ", " & ") + g.number(depth-1) + ")"
	}
	return g.pick("int8(u)", "int8(len(s))", "(-a)", "(^b)", "int8(u>>4)", "int8(Fuel)")
}

func (g *generator) condition(depth int) string {
	switch n := g.IntN(12); {
	case n < 2 && depth > 0:
		return "(" + g.condition(depth-1) + g.pick(" && ", " || ") + g.condition(depth-1) + ")"
	case n < 9 && g.places != nil:
		return g.memoryCondition()
	case n < 5:
		return g.pick("p", "!p", "x == nil", "x != nil", "s == nil", "len(s) > 0", "u > 127", "u == 0")
	}
	return g.number(1) + g.pick(" < ", " <= ", " == ", " != ", " > ") + g.pick("0", "1", "2", "-1", "127", g.variable())
}

func (g *generator) block(depth int) {
	for range 1 + g.IntN(3) {
		g.statement(depth)
	}
}

func (g *generator) statement(depth int) {
	switch n := g.IntN(16); {
	case (depth == 0 || n < 4) && g.places != nil && g.IntN(4) > 0:
		g.disturb()
	case depth == 0 || n < 4:
		g.both("%s", g.pick(
			g.variable()+" = "+g.number(2), g.variable()+" = "+g.pick("0", "1", "2", "127"), g.variable()+g.pick("++", "--", " += b", " *= 2"),
			"a, b = b, a+1", "p = "+g.condition(1), "u -= uint8(a)", "*q += 1", "touch()", "s = append(s, 1)", "s = nil", "x = s", "x = nil"))
	case n < 9:
		c := g.condition(2)
		g.line("if "+c+" {", "if If(@, "+c+") {")
		g.block(depth - 1)
		g.jump()
		if g.IntN(2) == 0 {
			g.both("} else {")
			g.block(depth - 1)
		}
		g.both("}")
	case n < 13:
		g.loop(depth)
	default:
		g.choice(depth)
	}
}

func (g *generator) jump() {
	switch n := g.IntN(8); {
	case n == 0:
		g.both("%s", g.pick("return", "goto top"))
	case n < 4 && len(g.loops) > 0:
		g.both("%s%s", g.pick("break ", "continue "), g.pick("", g.pick(g.loops...)))
	}
}

func (g *generator) loop(depth int) {
	g.names++
	name := fmt.Sprint("L", g.names)
	g.both("goto %s; %[1]s:", name)
	switch c, n := g.condition(1), g.pick("2", "a%4", "int8(len(s))"); g.IntN(4) {
	case 0:
		g.line("for "+c+" {", "for If(@, "+c+") {")
	case 1:
		g.line("for c = 0; c < "+n+"; c++ {", "for c = 0; If(@, c < "+n+"); c++ {")
	case 2:
		g.line("for c = range "+n+" {", "for j, n := int8(0), int8("+n+"); If(@, j < n); j++ { c = j")
	default:
		g.line("for range s {", "for j, n := 0, len(s); If(@, j < n); j++ {")
	}
	g.spend()
	g.loops = append(g.loops, name)
	g.block(depth - 1)
	g.loops = g.loops[:len(g.loops)-1]
	g.both("}")
}

func (g *generator) choice(depth int) {
	tag, cases := g.number(1), 1+g.IntN(3)
	g.line("switch "+tag+" {", fmt.Sprintf("switch Switch(@, lines%d, %s) {", g.lines+1, tag))
	table, usual := fmt.Sprintf("var lines%d = map[int8]int{", g.lines), g.IntN(2*cases)
	for i := range cases {
		if i == usual {
			g.both("default:")
			table += fmt.Sprintf("Default: %d, ", g.lines)
		} else {
			g.both("case %d, %d:", i, -1-i)
			table += fmt.Sprintf("%d: %d, %d: %[2]d, ", i, g.lines, -1-i)
		}
		if g.block(depth - 1); i < cases-1 && g.IntN(3) == 0 {
			g.both("fallthrough")
		}
	}
	g.both("}")
	g.tables = append(g.tables, table+"}")
}
