package c_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/lang/c"
	"github.com/sempath/sempath/lts"
)

// doubling repeats a format with the numbers i+1, i, i.
func doubling(format string, levels int) (text string) {
	for i := range levels {
		text += fmt.Sprintf(format, i+1, i, i)
	}
	return text
}

func TestRefusals(t *testing.T) {
	const open = " is changed by one part of this expression and used by another"
	for _, test := range [][2]string{
		{"P(*(int *)4);", "3:1: this follows a pointer to memory that is not the program's; make what it points to volatile"},
		{"int *stub(void); | P(*stub());", "point it to a variable; if a stub returns it"},
		{"struct { void (*on)(void); } s; | stub(&s); if (s.on) s.on();", "code that is not the program's; point it to a function; if a stub returns it or is given"},
		{"#include <stdio.h>\n void say(FILE *f) { fprintf(f, \"x\"); } | say(0);", "only on stdout or stderr; rewrite it, or pass --stub say"},
		{"((void (*)(void))0x8000)();", "3:1: this calls through a pointer to code that is not the program's"},
		{"int g(void); int f(void) { return g(); } int g(void) { return f(); } | f();", "1:63: this call of f is recursive"},
		{"void f(int n) { void (*p)(int) = f; if (n) p(n - 1); } | f(IN);", "1:44: this call of f is recursive"},
		{"main();", "3:1: this call of main is recursive"},
		{"long double d = 1;", "3:13: d has the type long double"},
		{"#include <stdlib.h>\n | int *p = malloc(4);", "4:10: malloc uses the heap"},
		{"char b[8]; P((long)b & 3);", "3:12: this depends on where the linker puts b; declare it with _Alignas(4)"},
		{"void on(void) {} | stub(on);", "3:1: the stub stub is given on, which nothing calls"},
		{"#include <stdio.h>\n | char b[9]; sprintf(b, \"%f\", 1.0);", "4:12: sempath does not model %f in sprintf; pass --stub sprintf"},
		{"int c = 'é';", "3:9: this character takes more than one byte"},
		{"enum { BIG = 1LL << 40 }; | return BIG > 0;", "3:8: this enumerator needs more than 32 bits"},
		{"int c = 'ab';", "3:9: this constant is not one character"},
		{"_Atomic struct { int a; } x = {1};", "x is an _Atomic struct"},
		{"int x = (volatile int){1};", "3:9: sempath does not model a volatile compound literal"},
		{"struct s { int a, b; } v; | struct { struct s m; } w = {.m = v, .m.a = 1};", "3:44: this overrides part of a struct's value"},
		{"int n = IN; int a[n];", "3:17: the length of a is not known to stay within 1,024"},
		{"__int128 x = 1;", "3:10: x has the type __int128"},
		{`__asm__("bkpt");`, "3:1: this is an asm statement"},
		{"switch (IN) { case 1: case 2 - 1: ; }", "3:23: this case is not a constant of its own"},
		{"enum e { A } __attribute__((packed)); | enum e x = A;", "3:8: x is a packed enum"},
		{"typedef int i8 __attribute__((mode(QI))); | i8 x = 1;", "3:4: x has the attribute mode"},
		{"__attribute__((constructor)) void f(void) {} | ", "1:16: sempath does not model the attribute constructor"},
		{"  hal_read();", "3:3: hal_read is an unknown external function; define it, or pass --stub hal_read"},
		{"extern int x; | return x;", "3:8: x is an external variable with no definition"},
		{"__VERIFIER_nondet_pchar();", "3:1: __VERIFIER_nondet_pchar is not declared"},
		{`int n = printf("a");`, "3:9: an integer is needed here"},
		{`printf("%d");`, "3:1: printf takes 2 arguments, not 1"},
		{`char s[9]; scanf("%s", s);`, "3:12: sempath models scanf only of numbers and single characters, and not %s"},
		{`char x; scanf("%d", &x);`, "3:21: %d reads an integer of 32 bits"},
		{"int g = 1 << 31; | return g;", "1:5: the initialiser of g is not constant, or is undefined"},
		{"int g = g; | return g;", "1:5: the initialiser of g is not constant"},
		{"int i = 0; i = i++;", "3:12: i" + open},
		{"int i = 0, a[2]; a[i] = i++;", "3:18: i" + open},
		{"int g; int f(void) { return ++g; } | g += f();", "3:1: g" + open},
		{`int g; int f(void) { return ++g; } | printf("%d%d", f(), f());`, "3:1: g" + open},
		{"struct s { int a; } v; int f(void) { return v.a = 1; } void g(struct s x, int y) {} | g(v, f());", "3:1: v.a" + open},

		{"int x = ;", "3:9: unexpected ';'"},
		{"#line 90 \"x.y\"\nint x = ;", "4:9: unexpected ';'"},
		{"x = 1;", "3:1: undefined: x"},
		{"goto nowhere;", "3:"},
		{"break;", "3:1: "},
		{"#include <nothing.h>\n | ", "1:10: the header <nothing.h> was not found; name its folder with -I"},
		{"\x00", "3:1: the file holds a NUL byte"},

		{"int a[1000][1000]; | a[0][0] = 1;", "3:1: a holds more than the limit of 250,000 integers"},
		{strings.Repeat("(", 10_000), "3:10000: nesting passes the limit of 10,000 levels"},
		{strings.Repeat("!", 30_000), "3:20001: an expression passes the limit of 20,000 operators"},
		{strings.Repeat("if (1); else ", 50_000), "a statement passes the limit of 40,000 parts"},
		{"#define A0 !\n" + doubling("#define A%d A%d A%d\n", 15) + " | A15 1;", "once macros are expanded, an expression passes"},
		{"#define A0 1;\n" + doubling("#define A%d A%d A%d\n", 40) + " | A40", "preprocessing does not end within its limit"},
		{"void f0() {}" + doubling("void f%d() { f%d(); f%d(); }", 40) + " | f40();", "passes the limit of 500,000 steps"},
	} {
		_, err := c.Parse("m.c", source(test[0]), c.Options{Defines: shorthand, Stubs: []string{"stub"}})
		var placed *lts.InputError
		if assert.ErrorAs(t, err, &placed, "%.80s", test[0]) {
			assert.Contains(t, err.Error(), test[1])
			assert.Equal(t, "m.c", placed.Pos.File)
		}
	}
}

func TestOneMessageNamesEveryCause(t *testing.T) {
	const program = `void *malloc(unsigned long);
int fact(int n) { return n ? n * fact(n - 1) : 1; }
void sleep_now(void) { __asm__("hlt"); }
void *make(void) { return malloc(4); }
void never(void) { __asm__("bkpt"); }
void (*unused)(void) = never;
int main(void) { sleep_now(); make(); hal_b(); return fact(hal_a()) + !unused; }`
	_, err := c.Parse("m.c", program, c.Options{})
	require.EqualError(t, err, `m.c:2:34: this call of fact is recursive, and constants do not keep that to a few levels; rewrite it, or pass --stub fact to take the results of that function as input
m.c:3:24: this is an asm statement, and sempath does not model assembly; rewrite it, or pass --stub sleep_now to take the results of that function as input
m.c:4:27: malloc uses the heap, which sempath does not model; use static variables, define malloc over a static array, or pass --stub malloc if no run calls it
m.c:7:39: hal_a and hal_b are unknown external functions; define them, or pass --stub hal_a,hal_b to take their results as input`)

	p, err := c.Parse("m.c", program, c.Options{Stubs: []string{"fact", "sleep_now", "make", "hal_a", "hal_b"}})
	require.NoError(t, err, "the advice works")
	assert.Contains(t, strings.Join(p.Notes, " "), "fact, hal_a, hal_b, make, sleep_now")
}

// TestDamagedPrograms moves and drops pieces of good programs. Each result must load or be refused in our own words.
func TestDamagedPrograms(t *testing.T) {
	refused := 0
	for seed := range uint64(*programCount) {
		random := rand.New(rand.NewPCG(seed, 2))
		words := strings.Split(strings.ReplaceAll(randomProgram(seed), "@", ""), " ")
		words[random.IntN(len(words))] = []string{"", words[random.IntN(len(words))], "row", "o", "(void)0", "void", "*"}[random.IntN(7)]
		text := "#include \"harness.h\"\n" + strings.Join(words, " ")
		if _, err := c.Parse("m.c", text, c.Options{Includes: []string{"testdata"}}); err != nil {
			var placed *lts.InputError
			require.ErrorAs(t, err, &placed, text)
			require.NotRegexp(t, `\.go:|TODO|misread`, err.Error(), text)
			refused++
		}
	}
	assert.Greater(t, refused, *programCount/2)
}
