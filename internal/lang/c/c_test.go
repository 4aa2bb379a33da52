package c_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/c"
	"github.com/sempath/sempath/internal/lang/c/syntax"
	"github.com/sempath/sempath/lts"
)

// source makes a program of "globals | body of main". P(e) prints and IN reads an int.
func source(text string) string {
	globals, body, found := strings.Cut(text, " | ")
	if !found {
		globals, body = "", text
	}
	return globals + "\nint main(void) {\n" + body + "\n}\n"
}

var shorthand = []string{`P(e)=printf("%lld", (long long)(e))`, "IN=__VERIFIER_nondet_int()"}

func lower(t *testing.T, text string, opts c.Options) *ir.Program {
	t.Helper()
	opts.Defines = append(opts.Defines, shorthand...)
	p, err := c.Parse("m.c", source(text), opts)
	require.NoError(t, err)
	return p
}

// play runs a program on the stream 1, 2, 3… and tells its outputs, its faults and how it ends.
func play(p *ir.Program) string {
	var story []string
	for state, next := p.Start(nil), int64(1); state.At != lts.Exit; {
		n := &p.Nodes[state.At]
		effect := p.Step(state, arith.Of(next))
		switch {
		case effect.Failure.Cause != ir.OK && effect.Label != lts.Silent:
			return strings.Join(append(story, p.Graph.Info(effect.Label).Name()), " ")
		case effect.Failure.Cause != ir.OK:
			return strings.Join(append(story, "("+p.Explain(effect.Failure)+")"), " ")
		case n.Action == ir.Print:
			story = append(story, effect.Value.String())
		case n.Action == ir.Read:
			next++
		}
	}
	return strings.Join(story, " ")
}

func TestMeaning(t *testing.T) {
	for _, test := range []struct {
		name, program, want string
		opts                c.Options
	}{
		{name: "overflow", program: "int x = 2147483646 + IN; P(x); x++; P(x);", want: "2147483647 (signed overflow)"},
		{name: "standard macros", program: "#if __STDC__ && __STDC_HOSTED__\nP(__STDC_VERSION__);\n#endif", want: "201710"},
		{name: "struct defined as volatile", program: "typedef volatile struct s { int a; } reg; reg r; | P(r.a); P(r.a);", want: "1 2"},
		{name: "unused overflow", program: "int x = IN; x + 2147483647; P(0);", want: "(signed overflow)"},
		{name: "least int over -1", program: "int m = -2147483647 - IN; P(m % 2); P(m / (1 - IN));", want: "0 (signed overflow)"},
		{name: "least int modulo -1", program: "int m = -2147483647 - IN; P(7 % (1 - IN)); P(m % (2 - IN));", want: "0 (signed overflow)"},
		{name: "negating the least int", program: "P(-(-2147483647 - IN));", want: "(signed overflow)"},
		{name: "promoted product", program: "unsigned short a = 65534 + IN; P(a * a);", want: "(signed overflow)"},
		{name: "shift by the width", program: "P(1u << (30 + IN)); P(1u << (30 + IN));", want: "2147483648 (a shift is too far, or of a negative number)"},
		{name: "shift of a negative", program: "P(-8 >> IN); P(-8 << IN);", want: "-4 (a shift is too far, or of a negative number)"},
		{name: "inner index", program: "int m[2][2]; | P(m[0][IN]); P(m[0][IN]);", want: "0 (an index is out of bounds)"},
		{name: "index of a volatile", program: "volatile int r[2]; | r[IN] = 0; P(0); r[IN] = 0;", want: "0 (an index is out of bounds)"},
		{name: "missing result", program: "int f(int x) { if (x > 1) return x; } | f(0); P(f(2)); P(f(0));", want: "2 (the result of f has no value yet)"},
		{name: "false assertion", program: "assert(IN == 1); P(0); assert(IN == 1);", want: "0 m.c:3:24.fault"},
		{name: "undefined assertion", program: "assert(1 / (IN - 1));", want: "(division by zero)"},
		{name: "risky assertion", program: "assert(1 / (IN + 1));", want: "m.c:3:1.fault"},
		{name: "NDEBUG", program: "#include <assert.h>\n | assert(IN == 0); P(IN);", want: "1", opts: c.Options{Defines: []string{"NDEBUG"}}},
		{name: "reach_error with a body", program: "void reach_error() {} | reach_error();", want: "m.c:3:1.fault"},
		{name: "own assume", program: "void assume(int x) { P(x); } | assume(0); P(1);", want: "0 1"},
		{name: "assume", program: "__VERIFIER_assume(IN); P(0); assume(IN == 0); P(1);", want: "0"},
		{name: "exit in a callee", program: "int f(void) { exit(IN); } | P(0); P(f());", want: "0"},
		{name: "first reads", program: "int x, y; P(y); P(x); P(y);", want: "1 2 1"},
		{name: "first read of no use", program: "int x; (void)x; P(IN); P(x);", want: "2 1"},
		{name: "first read cut short", program: "int x, y = IN; P(!y && x); P(IN); P(x);", want: "0 2 3"},
		{name: "fresh in each round", program: "for (int i = 0; i < 2; i++) { int x; P(x); x = 9; }", want: "1 2"},
		{name: "fresh in each call", program: "void f(int set) { int x; if (set) x = 9; P(x); } | f(1); f(0);", want: "9 1"},
		{name: "initialiser passed", program: "for (int i = 0; i < 2; i++) { if (i) goto l; int x = 9; l: P(x); }", want: "9 1"},
		{name: "block entered aside", program: "int n = 0; { int x = 9; l: P(x); } if (!n++) goto l;", want: "9 1"},
		{name: "initialiser before the cases", program: "switch (0) { int x = 9; default: P(x); }", want: "1"},
		{name: "own initialiser", program: "int x = x + 10; P(x);", want: "11"},
		{name: "members are read singly", program: "struct { int a, b; } s; s.a = 9; P(s.a); P(s.b);", want: "9 1"},
		{name: "volatile", program: "typedef volatile int reg; struct { reg in; int n; } d; | d.in = d.n = 9; P(d.in); P(d.in); P(d.n);", want: "1 2 9"},
		{name: "register", program: "#define R (*(volatile unsigned char *)0x40)\n | R |= 8; P(R);", want: "2"},
		{name: "stubs", program: `void hal_log(const char *, int); struct p { int x, y; } hal_at(void); | hal_log("a", IN); P(hal_at().y);`,
			want: "3", opts: c.Options{Stubs: []string{"*"}}},
		{name: "scanf's addresses", program: `int i = 0, a[2] = {0}; P(scanf("%d%d", &i, &a[i])); P(a[0]);`, want: "2 2"},
		{name: "formats", program: `printf("%d%% %s %x %c", 4294967295u, IN ? "a" : "b", -1, 321); putchar('a'); puts("b");`, want: "-1 4294967295 65 97"},
		{name: "old style", program: "f(a, b) char a; { return a + b; } | P(f(300, 1)); P(g()); } g() { return 2;", want: "45 2"},
		{name: "nested calls of one function", program: "int f(int a, int b) { return a - b; } | P(f(f(9, 2), f(4, 3)) + f(1, 0));", want: "7"},
		{name: "members in one expression", program: "struct { int at, a[2]; } q; | q.a[q.at++] = 5; q.a[q.at] = q.a[0] = 6; P(q.a[1]);", want: "6"},
		{name: "enums", program: "enum u { A }; enum f : int { B }; | P((enum u)-1); P((enum f)-1); P(A - 1);", want: "4294967295 -1 -1"},
		{name: "LP64", program: "P(sizeof(long)); P(-1L < 1u); P(2147483647L + 1);", want: "8 1 2147483648"},
		{name: "ILP32", program: "P(sizeof(long)); P(-1L < 1u); P(2147483647L + 1);", want: "4 0 (signed overflow)", opts: c.Options{ABI: syntax.ILP32}},
		{name: "unbounded", program: "int x = 2147483647; P(x * x * x); P(0u - 1); P(x / (IN - 1));",
			want: "9903520300447984150353281023 4294967295 (division by zero)", opts: c.Options{Unbounded: true}},
		{name: "what main cannot reach", program: "float g; int f(int *p) { return *p + f(p); } | int *unused; P(1);", want: "1"},
	} {
		t.Run(test.name, func(t *testing.T) { assert.Equal(t, test.want, play(lower(t, test.program, test.opts))) })
	}
}

// TestTightness holds the lowering to no needless step, check or flag.
func TestTightness(t *testing.T) {
	for program, want := range map[string][]string{
		"int a, b; | a = IN; b = IN; if (!(a == 1) && (b < 2 || a ? b : 3));": {"read a", "read b", "if a != 1 && (b < 2 || a ? b : 3)"},
		"unsigned char c; | c = IN & 15; P(c * 3 + 1); c++;":                  {"read tmp1", "c := tmp1 & 15", "print c * 3 + 1", "c := wrap(c + 1)"},
		"int n = 4; const int t[] = {1, 2}; | P(n * t[1] + sizeof t);":        {"print 16"},
		"int x; if (IN) x = 1; else x = 2; P(x);":                             {"read tmp1", "if tmp1", "x := 1", "x := 2", "print x"},
		"int x; while (x > 0) x--;":                                           {"if !set:x", "havoc x", "set:x := 1", "if x > 0", "x := x - 1"},
		"int f(int by) { return by; } | int x = f(3); P(IN); x++;":            {"x := 3", "skip", "read tmp1", "print tmp1", "x := x + 1"},
		"int i = IN; while (i-- > 0);":                                        {"read i", "i := i - 1", "if i + 1 > 0"},
	} {
		var got []string
		for _, line := range strings.Split(strings.TrimSpace(lower(t, program, c.Options{}).String()), "\n")[1:] {
			_, line, _ = strings.Cut(line, ": ")
			line, _, _ = strings.Cut(line, " [")
			line, _, _ = strings.Cut(line, " in ")
			got = append(got, line)
		}
		assert.Equal(t, want, got, program)
	}
}

func TestOnlyPossibleOverflowIsChecked(t *testing.T) {
	for program, want := range map[string]int{
		"short a = IN, b = IN; P(a * b + a - b);":    0,
		"int a = IN; P(a / 2 + a % 7 + (a >> 2));":   0,
		"int a = IN; P(~a); P(a & 3); P(a + 1L);":    0,
		"int a = IN; P(a + 1); P(-a); P(1u << a);":   3,
		"unsigned a = IN; P(a * a / a % a << a % 8)": 0,
	} {
		checks := 0
		for _, n := range lower(t, program+";", c.Options{}).Nodes {
			for e := range n.Expr.All() {
				if e.Op == ir.Fit {
					checks++
				}
			}
		}
		assert.Equal(t, want, checks, program)
	}
}

func labels(p *ir.Program, alphabet lts.Alphabet) string {
	var names []string
	for l := range lts.Label(p.Graph.NumLabels()) {
		if info := p.Graph.Info(l); l > lts.Epsilon && alphabet.Keeps(info.Kind) {
			names = append(names, strings.TrimPrefix(info.Name(), "m.c:"))
		}
	}
	return strings.Join(names, " ")
}

func TestLabels(t *testing.T) {
	for program, want := range map[string]string{
		"while (1) if (IN && IN) break;":                      "3:1.T 3:1.F 3:11.T 3:11.F",
		"for (;;) do P(IN ? 1 : 2); while (0);":               "3:1.T 3:1.F 3:28.T 3:28.F",
		"switch (IN) { case 1: case 2: ; }":                   "3:1.none 3:15.case 3:23.case",
		"switch (IN) { default: case 2: ; } switch (IN);":     "3:15.case 3:24.case 3:36.none",
		"void f(int x) { if (x); } | f(IN); f(2);":            "1:17.T 1:17.F",
		"exit(0); if (IN);":                                   "",
		"assume(IN); assert(1);":                              "3:13.fault",
		"#define TWO if (IN); if (IN);\n | TWO":               "4:1.T 4:1.F 4:1#2.T 4:1#2.F",
		"#line 70 \"lib/x.y\"\nif (IN);\n# 5\n  if (IN);":     "x.y:70:1.T x.y:70:1.F x.y:5:3.T x.y:5:3.F",
		"#include <assert.h>\n | int x = 1;\n\tassert(x);":    "5:2.fault",
		"/* é */ if (IN) __VERIFIER_error(); else abort();\n": "3:10.T 3:10.F 3:18.fault",
	} {
		assert.Equal(t, want, labels(lower(t, program, c.Options{}), lts.Decisions), program)
	}
	all := lower(t, "int x = 1, y; for (; x; x--) continue; return 0;", c.Options{})
	assert.Equal(t, "3:5 3:15.T 3:15.F 3:25 3:30 3:40", labels(all, lts.AllLabels))
}

func TestIgnoreComments(t *testing.T) {
	const comment = " // sempath:ignore: why\n"
	for program, want := range map[string]string{
		"if (IN) assert(IN);" + comment + "if (IN);":                               "3:1.T 3:1.F 3:9.fault",
		comment + "while (IN) {\nif (IN);\n}\nif (IN);":                            "4:1.T 4:1.F 5:1.T 5:1.F",
		"while (IN) {" + comment + "if (IN);\n}":                                   "3:1.T 4:1.T 4:1.F",
		"if (IN) { /* sempath:ignore */\nassert(IN);\n} else {\nassert(IN);\n}":    "3:1.T 4:1.fault",
		"if (IN) {\n} else {" + comment + "assert(IN);\n}":                         "3:1.F 5:1.fault",
		"if (IN) {\n} else if (IN) {" + comment + "} else {\n}":                    "4:8.T",
		"switch (IN) {\ncase 1:" + comment + "IN; assert(IN);\ncase 2: ;\n}":       "4:1.case 5:5.fault",
		"switch (IN) {\n" + comment + "default:\ncase 2: ;\n} assert(IN);":         "5:1.case",
		comment + "int f(void) {\nif (IN);\n} | f(); if (IN);":                     "3:1.T 3:1.F",
		"void f(void) { if (IN); } | f();" + comment + "puts(\"sempath:ignore\");": "",
		"if (IN); // no sempath:ignore":                                            "",
	} {
		var ignored []string
		p := lower(t, program, c.Options{})
		for l := range lts.Label(p.Graph.NumLabels()) {
			if info := p.Graph.Info(l); info.Ignored && info.Kind != lts.Statement {
				ignored = append(ignored, strings.TrimPrefix(info.Name(), "m.c:"))
			}
		}
		assert.Equal(t, want, strings.Join(ignored, " "), program)
	}
}

func TestOnlyItsFaultLeavesReachError(t *testing.T) {
	p := lower(t, "reach_error(); if (IN);", c.Options{})
	require.Len(t, p.Graph.Out(p.Entry), 1)
	assert.Equal(t, "m.c:3:1.fault", p.Graph.Info(p.Graph.Out(p.Entry)[0].Label).Name())
}

func TestRangesOfInput(t *testing.T) {
	p := lower(t, `_Bool hal(void); | short s; unsigned char u; scanf("%hd", &s); P(u); getchar(); hal(); __VERIFIER_nondet_ushort();`,
		c.Options{Stubs: []string{"hal"}})
	var ranges []string
	for _, n := range p.Nodes {
		if n.Action == ir.Read {
			ranges = append(ranges, n.Range.String())
		}
	}
	assert.Equal(t, []string{"-32768..32767", "0..255", "-1..255", "0..1", "0..65535"}, ranges)
	assert.Regexp(t, "Stubs are taken to return any value.*: hal.", strings.Join(p.Notes, " "))
}

func TestParametersOfTheEntryAreInputs(t *testing.T) {
	p := lower(t, "int on; struct at { _Bool x[2]; }; void step(char on, struct at p) {} | ", c.Options{Entry: "step"})
	assert.Equal(t, "input on in -128..127\ninput p.x[0] in 0..1\ninput p.x[1] in 0..1\nentry 0\n", p.String())
}

func TestOpenOrderIsNoted(t *testing.T) {
	noted := func(program string) bool {
		return strings.Contains(strings.Join(lower(t, program, c.Options{}).Notes, " "), "order of evaluation open, first at m.c:3:1")
	}
	assert.True(t, noted("P(IN - IN);"))
	assert.False(t, noted("P(IN - 1 && IN);"))
}

func TestHeaders(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) string {
		name = filepath.Join(dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o700))
		require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
		return name
	}
	write("beside.h", "\ufeff#pragma once\r\nstatic int f(int x) {\r\n  if (x) return 1;\r\n  return 0;\r\n}")
	write("lib/found.h", "#define N 7")
	main := "#include \"beside.h\"\n#include \"./beside.h\"\n#include <found.h>\n"
	require.NoError(t, fs.WalkDir(os.DirFS("syntax/include"), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			main += fmt.Sprintf("#include <%s>\n", name)
		}
		return err
	}))
	main += `int main(void) { printf("%" PRIu64 "%d", UINT64_MAX, f(N)); }`
	for _, abi := range []syntax.ABI{syntax.LP64, syntax.ILP32, syntax.ARM32, syntax.AVR} {
		p, err := c.Load([]string{write("main.c", main)}, c.Options{Includes: []string{filepath.Join(dir, "lib")}, ABI: abi})
		require.NoError(t, err)
		assert.Equal(t, "18446744073709551615 1", play(p.Program))
		assert.Equal(t, "beside.h:3:3.T beside.h:3:3.F", labels(p.Program, lts.Decisions))
		_, kept := p.Graph.Source(filepath.Join(dir, "beside.h"))
		assert.True(t, kept)
	}
}
