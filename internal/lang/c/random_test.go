package c_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// writer makes a random program that ends. Every @ in it stands for a prefix
// that lets many programs share a file. It uses the macros of testdata/harness.h.
type writer struct {
	*rand.Rand
	strings.Builder
	scalars  []string // those in scope that may be written
	readOnly []string
	funcs    []signature
	result   string
	loops    int
	breaks   bool
	serial   int
}

type signature struct {
	name, result string
	params       []string
}

var (
	integerTypes = []string{
		"_Bool", "char", "signed char", "unsigned char", "short", "unsigned short", "int", "int", "unsigned",
		"long", "unsigned long", "long long", "unsigned long long", "uint8_t", "int64_t", "enum @color", "enum @sign",
	}
	literals = []string{
		"0", "1", "2", "3", "5", "7", "-1", "-3", "100", "127", "128", "255", "256", "0u", "1u", "3L", "-2LL", "5ul", "077",
		"'a'", `'\xff'`, `'\n'`, "@GREEN", "@MINUS", "sizeof(long)", "sizeof(struct @outer)", "sizeof @row", "true",
	}
	extremes = []string{
		"32767", "65535", "INT_MAX", "INT_MIN", "0x80000000", "2147483648", "UINT_MAX", "0xFFFFFFFFFFFFFFFF", "LONG_MIN", "INT64_MAX",
	}
	nondets = []string{"bool", "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"}
)

func (w *writer) one(of ...string) string { return of[w.IntN(len(of))] }

func (w *writer) line(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) }

func (w *writer) fresh(prefix string) string {
	w.serial++
	return fmt.Sprint(prefix, w.serial)
}

func (w *writer) literal() string {
	if w.IntN(12) == 0 {
		return w.one(extremes...)
	}
	return w.one(literals...)
}

// filled replaces each # in a pattern.
func filled(pattern string, with func() string) string {
	parts := strings.Split(pattern, "#")
	for i := range parts[1:] {
		parts[i] += with()
	}
	return strings.Join(parts, "")
}

func randomProgram(seed uint64) string {
	w := &writer{Rand: rand.New(rand.NewPCG(seed, 0))}
	typ := func() string { return w.one(integerTypes...) }
	w.line("enum @color { @RED, @GREEN = 4, @BLUE }; enum @sign { @MINUS = -1, @PLUS = 1 };")
	w.line("%s", filled("struct @inner { # x; # v[2]; }; struct @outer { # a; struct @inner in[2]; struct { # b; }; };", typ))
	w.line("%s @row[4] = %s;", typ(), filled(w.one("{#, #}", "{[2] = #, #}", "{#, [3] = #, [0] = #}"), w.literal))
	w.line("%s @grid[2][3] = %s;", typ(), filled(w.one("{{#}, {#, #}}", "{#, #, #, #}", "{[1][1] = #, #}"), w.literal))
	w.line(`const %s @table[] = %s; char @word[4] = "a\377";`, typ(), filled("{#, #, #, #}", w.literal))
	w.line("struct @outer @o = %s; struct @inner @list[3];", filled(w.one(
		"{#, #, #, #, #}", "{.in[1].v = {#}, .b = #}", "{#, {{#, {#, #}}, {#}}, {#}}", "{.in[0].v[1] = #, #, #, .a = #}"), w.literal))
	for range 4 {
		w.scalars = append(w.scalars, w.fresh("@g"))
		w.line("%s%s %s = %s;", w.one("", "static "), typ(), w.scalars[len(w.scalars)-1], w.literal())
	}
	w.line("struct @inner @bump(struct @inner s, int by) { s.x ^= by; s.v[by & 1] = by; return s; }")
	for range w.IntN(4) {
		f := signature{name: w.fresh("@f"), result: w.one(typ(), typ(), "void")}
		for range w.IntN(3) {
			f.params = append(f.params, typ())
		}
		w.function(f, 3)
		w.funcs = append(w.funcs, f)
	}
	w.function(signature{name: "@main", result: "void"}, 10)
	return w.String()
}

func (w *writer) function(f signature, length int) {
	outer, declared := w.scalars, []string{}
	for _, t := range f.params {
		w.scalars = append(slices.Clip(w.scalars), w.fresh("p"))
		declared = append(declared, t+" "+w.scalars[len(w.scalars)-1])
	}
	w.result = f.result
	w.line("%s %s(%s) {\nUNSET(short, u); UNSET(unsigned char, us[3]);", f.result, f.name, strings.Join(declared, ", "))
	w.statements(length, 2)
	for _, v := range w.scalars {
		w.line("SHOW(%s);", v)
	}
	if f.result != "void" {
		w.line("return %s;", w.expr(2, true))
	}
	w.line("}")
	w.scalars = outer
}

func (w *writer) index(length int) string {
	switch n := w.IntN(60); {
	case n == 0:
		return w.expr(0, false) + " & 3" // now and then out of bounds
	case n < 30:
		return fmt.Sprint(w.IntN(length))
	}
	return fmt.Sprintf("(unsigned)(%s) %% %d", w.one(w.scalars...), length)
}

func (w *writer) lvalue() string {
	switch w.IntN(14) {
	case 0:
		return "@row[" + w.index(4) + "]"
	case 1:
		return "@grid[" + w.index(2) + "][" + w.index(3) + "]"
	case 2:
		return w.one("@o.a", "@o.b")
	case 3, 4:
		return w.inner() + w.one(".x", ".v["+w.index(2)+"]")
	}
	return w.one(w.scalars...)
}

func (w *writer) inner() string { return w.one("@o.in["+w.index(2)+"]", "@list["+w.index(3)+"]") }

// expr has side effects only if asked, and then in at most one of any operands whose order is open.
func (w *writer) expr(depth int, effects bool) string {
	if depth <= 0 {
		return w.one(w.literal(), w.lvalue(), w.lvalue(), w.one(append(w.readOnly, "@table["+w.index(4)+"]", "@word["+w.index(4)+"]")...))
	}
	sub := func() string { return w.expr(depth-1-w.IntN(2), effects) }
	switch n := w.IntN(16); {
	case n < 4 && effects:
		return w.effect(depth - 1)
	case n < 6:
		return filled(w.one("(# && #)", "(# || #)", "(# ? # : #)", "(#, #)", "!(# && #)"), sub)
	case n < 8:
		return filled(w.one("!#", "~#", "(- #)", "(+ #)", "("+w.one(integerTypes...)+")#"), sub)
	}
	x, y := sub(), w.expr(depth-1, false)
	if effects {
		y = w.one(append(w.readOnly, w.literal())...)
	}
	if w.IntN(2) == 0 {
		x, y = y, x
	}
	op := w.one("+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "<", "<=", ">", ">=", "==", "!=")
	if op == "<<" && w.IntN(10) > 0 {
		x = w.one("(unsigned char)", "(unsigned)", "(unsigned long)") + x
	}
	return "(" + x + " " + op + " " + w.tamed(op, y) + ")"
}

// tamed makes a right operand unlikely to be undefined.
func (w *writer) tamed(op, y string) string {
	switch {
	case w.IntN(25) == 0:
	case op == "/" || op == "%":
		return "(" + y + " | 1)"
	case op == "<<" || op == ">>" || op == "*":
		return "(" + y + " & 15)"
	}
	return y
}

func (w *writer) effect(depth int) string {
	switch w.IntN(8) {
	case 0:
		return "__VERIFIER_nondet_" + w.one(nondets...) + "()"
	case 1:
		return filled(w.one("(#++)", "(#--)", "(++#)", "(--#)"), w.lvalue)
	case 2:
		op := w.one("+", "-", "*", "/", "%", "&", "|", "^", ">>")
		return "(" + w.lvalue() + " " + op + "= " + w.tamed(op, w.expr(depth, false)) + ")"
	case 3:
		return "@bump(" + w.inner() + ", " + w.expr(depth, false) + ")" + w.one(".x", ".v[1]")
	case 4, 5:
		if len(w.funcs) > 0 {
			if f := w.funcs[w.IntN(len(w.funcs))]; f.result != "void" {
				return w.call(f, depth)
			}
		}
	}
	return "(" + w.one(w.scalars...) + " = " + w.expr(depth, w.IntN(3) == 0) + ")"
}

func (w *writer) call(f signature, depth int) string {
	args, onlyInput := make([]string, len(f.params)), w.IntN(4) == 0
	for i := range args {
		if args[i] = w.expr(depth, len(args) == 1); onlyInput {
			args[i] = "__VERIFIER_nondet_" + w.one(nondets...) + "()"
		}
	}
	return f.name + "(" + strings.Join(args, ", ") + ")"
}

// unset reads locals that may have no value, in an order that C fixes.
func (w *writer) unset(depth int) string {
	if depth == 0 {
		return w.one("(GET(u) > 0)", "(GET(us["+w.index(3)+"]) & 1)", "!"+w.one(w.scalars...))
	}
	return filled(w.one("(# && #)", "(# || #)", "(# ? # : #)", "#"), func() string { return w.unset(w.IntN(depth)) })
}

func (w *writer) statements(n, depth int) {
	outer := w.scalars
	for range 1 + w.IntN(n) {
		if depth > 0 && w.IntN(5) < 2 {
			w.compound(depth - 1)
		} else {
			w.simple()
		}
	}
	w.scalars = outer
}

func (w *writer) simple() {
	switch w.IntN(16) {
	case 0, 1:
		name := w.fresh("v")
		if w.IntN(4) == 0 {
			w.line("; static %s %s = %s;", w.one(integerTypes...), name, w.literal())
		} else {
			w.line("; %s %s = %s;", w.one(integerTypes...), name, w.expr(2, true))
		}
		w.scalars = append(slices.Clip(w.scalars), name)
	case 2:
		w.line("%s = %s;", w.lvalue(), w.expr(3, false))
	case 3:
		pure := func() string { return w.expr(1, false) }
		w.line("%s = %s;", w.inner(), filled(w.one(w.inner(), "@bump("+w.inner()+", #)", "(struct @inner){#, {#}}", "# ? @list[0] : @o.in[1]"), pure))
	case 4:
		w.line("{ struct @outer t = {%s, {%s, [1].v[1] = 9}}; SHOW(t.in[%s].v[1]); @o = t; }", w.expr(1, false), w.inner(), w.index(2))
	case 5:
		if len(w.funcs) > 0 {
			w.line("%s;", w.call(w.funcs[w.IntN(len(w.funcs))], 2))
		}
	case 6:
		w.line("SET(%s, %s);", w.one("u", "us["+w.index(3)+"]"), w.literal())
	case 7:
		w.line("SHOW(%s); SHOW(GET(%s));", w.unset(2), w.one("u", "us[1]"))
	case 8:
		w.line(`{ int a; short b[2]; SHOW(scanf("%%d %%hd", &a, &b[1])); printf("%%u %%hhd\n", a, b[1]); }`)
	case 9, 10:
		w.line("%s;", w.effect(2))
	default:
		w.line("SHOW(%s);", w.expr(3, w.IntN(2) == 0))
	}
}

func (w *writer) condition() string {
	return "TEST(" + w.one(w.expr(2, true), w.expr(2, false), w.unset(2)) + ")"
}

func (w *writer) compound(depth int) {
	switch w.IntN(8) {
	case 0, 1:
		w.line("if (%s) {", w.condition())
		w.statements(2, depth)
		w.line("} else if (%s) {", w.condition())
		w.statements(2, depth)
		w.line("}")
	case 2, 3:
		w.loop(depth)
	case 4:
		outer := w.breaks
		w.breaks = true
		w.line("switch (%s %% 4) { UNSET(short, u);", w.expr(2, true))
		cases := []string{"case 0", "case 1", "case -1", "case 1 + 1", "default", "case 3u"}
		for _, i := range w.Perm(len(cases))[:w.IntN(len(cases))] {
			w.line("%s: RESET(u); {", cases[i])
			w.statements(2, depth)
			w.line("} break;")
		}
		w.line("}\nswitch (%s & 3) { case 1: SHOW(1); default: SHOW(2); if (TEST(%s)) { case 2: SHOW(3); } }", w.expr(1, true), w.expr(1, false))
		w.breaks = outer
	case 5:
		label := w.fresh("past")
		w.line("if (%s) goto %s;\n{", w.condition(), label)
		w.statements(2, depth)
		w.line("%s }", w.one(label+": SHOW(7);", "} { "+label+": ;"))
	case 6:
		label := w.fresh("again")
		w.line("{ int fuel = 2; %s: {", label)
		w.statements(2, depth)
		w.line("} if (TEST(fuel--)) goto %s; }", label)
	default:
		leave := []string{"return " + w.expr(1, true)}
		if w.result == "void" {
			leave[0] = "return"
		}
		if w.loops > 0 {
			leave = append(leave, "continue", "continue")
		}
		if w.breaks {
			leave = append(leave, "break", "break")
		}
		w.line("if (%s) %s;", w.condition(), w.one(leave...))
	}
}

func (w *writer) loop(depth int) {
	i, outer, breaks := w.fresh("i"), w.readOnly, w.breaks
	w.readOnly, w.breaks = append(slices.Clip(outer), i), true
	w.loops++
	shape := [][2]string{
		{"{ for (int # = 0; TEST(# < 3); #++) {", "} }"},
		{"{ unsigned char # = 254; while (TEST(#++ != 1)) {", "} }"},
		{"{ int # = 3; do {", "} while (TEST(--#)); }"},
	}[w.IntN(3)]
	w.line("%s %s", strings.ReplaceAll(shape[0], "#", i), w.one("", "UNSET(short, u);", "UNSET(unsigned char, us[3]);"))
	w.statements(3, depth)
	w.line("%s", strings.ReplaceAll(shape[1], "#", i))
	w.readOnly, w.breaks = outer, breaks
	w.loops--
}
