package while_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/irtest/oracle"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/internal/lang/while"
	"github.com/sempath/sempath/lts"
)

func output(t *testing.T, source string) []lts.Value {
	t.Helper()
	run, _ := oracle.Run(randprog.Lower(source), lts.Test{}, lts.RunOptions{})
	require.Equal(t, lts.Terminated, run.End)
	return run.Output
}

func TestLower(t *testing.T) {
	require.Equal(t, `input n in -1..3
entry 1
1: if n > 0 [more.T] -> 2 else [more.F] -> 0
2: if n % 2 [2:23.T] -> 3 else [2:23.F] -> 4
3: print 6 / (n - 1) [1] -> 4 else [1.fault] -> 0
4: read n in 0..1 [3:1] -> 1
`, randprog.Lower("input n in -1..3\nwhile ([n > 0]more) { if (n % 2) [print 6 / (n - 1)]1;\nread n in 0..1 }").String())
}

func TestAllSpellingsLowerAlike(t *testing.T) {
	want := randprog.Lower(`input x; while ([x != 0]w) { if ([x <= 1]a) [print x == 1]p; else if ([x >= 5]b) [skip]s; [x := x - 1]d }`).String()
	for _, source := range []string{
		`input x while [x ≠ 0]w do if [x ≤ 1]a then [output x = 1]p else if [x ≥ 5]b then [skip]s end end [x ← x - 1]d end`,
		`input x; while [x != 0]w do { if [x <= 1]a then { [print x == 1]p }; else { if [x >= 5]b [skip]s }; [x := x - 1]d; };`,
		"// a comment\ninput x # another\nwhile [x != 0]w do if [x <= 1]a [print x == 1]p else if [x >= 5]b then [skip]s; end; [x := x - 1]d end;",
	} {
		require.Equal(t, want, randprog.Lower(source).String(), source)
	}
}

func TestStatementsMayFollowAnInnerEnd(t *testing.T) {
	require.Equal(t, []lts.Value{"3", "4"}, output(t, "if 0 then print 1 else if 0 then print 2 end print 3 end print 4"))
	require.Equal(t, []lts.Value{"1", "4"}, output(t, "if 1 then print 1 else if 0 then print 2 end print 3 end print 4"))
	require.Empty(t, output(t, "if (0) if (0) print 1 else print 2"), "an else belongs to the nearest if")
}

func TestOperatorsAreCs(t *testing.T) {
	for expr, want := range map[string]lts.Value{
		"1 + 2 * 3": "7", "10 - 3 - 2": "5", "-7 / 2": "-3", "-7 % 2": "-1", "7 % -2": "1", "2 * 3 % 4": "2",
		"1 < 2 == 1": "1", "3 > 2 > 1": "0", "1 || 0 && 0": "1", "!5": "0", "!0 + 1": "2", "- -3": "3", "2 && 3": "1",
		"0 && 1 / 0": "0", "1 || 1 / 0": "1", "true + true + false": "2", "010": "10",
		"9223372036854775807 + 1": "9223372036854775808", "-9223372036854775808 / -1": "9223372036854775808",
	} {
		require.Equal(t, []lts.Value{want}, output(t, "print "+expr), expr)
	}
}

func TestUndeclaredInputs(t *testing.T) {
	for source, want := range map[string]string{
		"while (x != 0) x := x - 1":            "x",
		"input b; print a + b; c := c + 1":     "b a c",
		"if (n > 0) m := 1; print m":           "n",
		"if (n) print m else print -m; m := 0": "n m",
		"while (n) { print m; m := 1 }":        "n m",
		"while (n) m := 1; print m":            "n",
		"read e; print e":                      "",
	} {
		p := randprog.Lower(source)
		var names []string
		for _, input := range p.Inputs {
			names = append(names, p.Vars[input.Var].Name)
		}
		require.Equal(t, want, strings.Join(names, " "), source)
	}
}

func TestWhereTheControlFlowAllowsAFault(t *testing.T) {
	for source, want := range map[string]bool{
		"[assert true]s":                           true,
		"[print x / 2 + x % -3]s":                  false,
		"[print 1 / 0]s":                           true,
		"[print 1 % (1 + 1)]s":                     true,
		"if [1 / x]s skip":                         true,
		"if (c) m := 1; [print m]s":                true,
		"if (c) m := 1 else read m; [print m]s":    false,
		"while (c) m := 1; [print m]s":             true,
		"while (c) { m := 1; if (c) [print m]s; }": false,
	} {
		_, has := randprog.Lower(source).Graph.Lookup("s.fault")
		require.Equal(t, want, has, source)
	}
}

func TestIgnoreComments(t *testing.T) {
	for source, want := range map[string]string{
		"// sempath:ignore\n[skip]a [skip]b":                                "a",
		"[skip]a; # sempath:ignore, as it is for debugging\n[skip]b":        "a",
		"[skip]a // not sempath:ignore\n[skip]b":                            "",
		"[skip]a\n//sempath:ignore\nwhile [x]w { [assert x]b }\n[skip]c":    "w.T w.F b b.fault",
		"if [x]i { // sempath:ignore\n [skip]a\n} else { [skip]b }":         "i.T a",
		"if [x]i { [skip]a\n} else { // sempath:ignore\n if [x]j [skip]b }": "i.F j.T j.F b",
		"if [x]i then // sempath:ignore\n [skip]a end":                      "i.T a",
		"if [x]i [skip]a // sempath:ignore\nelse [skip]b":                   "i.T a",
		"if [x]i [skip]a // sempath:ignore\n[skip]b":                        "i.T i.F a",
		"if [x]i {\n [skip]a // sempath:ignore\n}":                          "a",
		"[skip]a // sempath:ignore\n[skip]a":                                "",
	} {
		g := randprog.Lower(source).Graph
		var ignored []lts.Label
		for label := range lts.Label(g.NumLabels()) {
			if g.Info(label).Ignored {
				ignored = append(ignored, label)
			}
		}
		require.Equal(t, want, g.Format(ignored), source)
	}
}

func TestErrors(t *testing.T) {
	for source, want := range map[string]string{
		"x = 1":                  `1:3: expected ":=" to assign to "x", but found "="`,
		"skip;\n  x := ;":        `2:8: expected an expression, but found ";"`,
		"while (x) {\n skip":     `2:6: expected "}" to close the "{" of line 1, but found the end of the file`,
		"if x then skip":         `1:15: expected "end" to close the "if" of line 1`,
		"skip }":                 `1:6: "}" closes nothing here`,
		"[skip];":                `1:7: expected a label after "]"`,
		"ε := 1 & 2":             `1:8: the character '&' is not part of the language; write && for and`,
		"x := 1.5":               `1:7: the character '.' is not part of the language; values are integers`,
		"x := 12ab":              `1:6: expected a decimal integer`,
		"read end":               `1:6: expected a name, but found "end"`,
		"input x in 3..1":        `1:12: the range 3..1 is empty`,
		"input x, y\ninput x":    `2:7: the input x is declared twice`,
		"skip input x":           `1:6: inputs are declared before the first statement`,
		"skip \xff":              `1:6: the byte 0xff is not UTF-8`,
		"if (x) else skip":       `1:8: expected a statement, but found "else"`,
		"if ([x]a && [y]b) skip": `1:10: expected ")" to close`,
	} {
		_, err := while.Parse("p.while", source)
		require.ErrorContains(t, err, "p.while:"+want, source)
	}
}

func TestTheLimitOnNesting(t *testing.T) {
	for _, nest := range []func(int) string{
		func(n int) string { return "print " + strings.Repeat("(", n) + "1" + strings.Repeat(")", n) },
		func(n int) string { return "print " + strings.Repeat("!", n) + "1" },
		func(n int) string { return strings.Repeat("if 1 {", n) + "print 1" + strings.Repeat("}", n) },
		func(n int) string { return strings.Repeat("if 1 then ", n) + "print 1" + strings.Repeat(" end", n) },
	} {
		require.Equal(t, []lts.Value{"1"}, output(t, nest(10_000)))
		_, err := while.Parse("p.while", nest(10_001))
		require.ErrorContains(t, err, "limit of 10,000 levels")
	}
}

func TestChainsAreNotNesting(t *testing.T) {
	const n = 20_000
	for source, want := range map[string]lts.Value{
		"print 0" + strings.Repeat(" + 3 - 1 - 1", n):                                     "20000",
		"print 0" + strings.Repeat(" || 0", n) + " || 7 || 1 / 0":                         "1",
		"print 9" + strings.Repeat(" / 1", n):                                             "9",
		strings.Repeat("if (0) skip else ", n) + "print 5":                                "5",
		strings.Repeat("if 0 then skip else ", n) + "print 5" + strings.Repeat(" end", n): "5",
	} {
		require.Equal(t, []lts.Value{want}, output(t, source))
	}
}

func TestFormatReadsBack(t *testing.T) {
	for seed := range uint64(100) {
		p := randprog.Lower(randprog.Source(seed))
		for _, n := range p.Nodes {
			if n.Expr != nil {
				spelled := ir.Format(n.Expr, p.Vars)
				again := randprog.Lower("input a, b, x, y, z; print " + spelled)
				require.Equal(t, n.Expr, again.Nodes[1].Expr, spelled)
			}
		}
	}
}
