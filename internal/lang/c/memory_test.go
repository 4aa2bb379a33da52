package c_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/lang/c"
)

const allHeaders = "#include <ctype.h>\n#include <math.h>\n#include <stdarg.h>\n#include <stdatomic.h>\n#include <stddef.h>\n" +
	"#include <stdint.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"

type memoryCase struct{ name, program, want string }

func memoryCases(t *testing.T) (cases []memoryCase) {
	content, err := os.ReadFile("testdata/memory.txt")
	require.NoError(t, err)
	for _, text := range strings.Split(string(content), "\n-- ")[1:] {
		lines := strings.Split(strings.TrimSpace(text), "\n")
		cases = append(cases, memoryCase{lines[0], strings.Join(lines[1:len(lines)-1], "\n"), lines[len(lines)-1]})
	}
	return cases
}

func TestMemory(t *testing.T) {
	for _, test := range memoryCases(t) {
		t.Run(test.name, func(t *testing.T) { assert.Equal(t, test.want, play(lower(t, allHeaders+test.program, c.Options{}))) })
	}
}

func TestWhatPointersMakeInput(t *testing.T) {
	for program, want := range map[string]string{
		"int hal(int *); | int x; P(hal(&x)); P(x);":                                                                                      "2 1",
		"void hal(const char *, char *, int); | char a[2] = {9}, b[2]; hal(a, b, 2); P(*a + b[1]);":                                       "11",
		"void hal(void *); struct { short a, b; } s; | hal(&s.a); P(s.b); hal(&s); P(s.b);":                                               "0 3",
		"void hal(char *); | int x; hal((char *)&x); P(x); hal(0); hal(\"a\"); P(IN);":                                                    "1 2",
		"void hal(short *); short a[4]; | hal(a + IN); P(a[0]); P(a[3]); P(IN);":                                                          "0 4 5",
		"void hal(int *); int a, b; | hal(IN ? &a : &b); P(a); P(b);":                                                                     "2 0",
		"struct h { int n, *p; }; void hal(struct h *); | int x = 9; struct h h = {0, &x}; hal(&h); P(h.n + *h.p);":                       "10",
		"void hal(const char *, ...); | char s[] = \"a\"; int n; hal(\"%s%n\", s, &n); P(*s + n);":                                        "98",
		"typedef const int *in; void hal(in, int *const); int a, b; | hal(&a, &b); P(a); P(b);":                                           "0 1",
		"struct u { volatile int dr; }; int get(struct u *u) { return u->dr; } | struct u *u = (struct u *)0x4000; u->dr = 9; P(get(u));": "1",
		"volatile int r; int x = 9; int get(volatile int *p) { return *p; } | P(get(&r)); P(get(&x));":                                    "1 9",
		"int x = 9; int *volatile p = &x; volatile int *q; | P(*p); P(!q);":                                                               "9 1",
		"typedef volatile struct s { int a; } reg; struct s copy; | copy.a = 9; P(copy.a);":                                               "9",
	} {
		assert.Equal(t, want, play(lower(t, program, c.Options{Stubs: []string{"hal"}})), program)
	}
}

func TestPointerParametersOfTheEntry(t *testing.T) {
	for program, want := range map[string]string{
		"struct s { char a; float f; }; void step(struct s *c, short *out) { *out = c->a; }": "c.a c.f out[0]",
		"void step(const char b[2], int *unused) { P(b[1]); }":                               "b[0] b[1]",
		"struct s { int a; }; void step(struct s *c) { if (c) c->a++; }":                     "c c.a",
		"void step(char *b, int n) { P(b[n]); }":                                             "the parameter b is used as an array",
	} {
		p, err := c.Parse("m.c", program, c.Options{Entry: "step", Defines: shorthand})
		if err != nil {
			assert.ErrorContains(t, err, want)
			continue
		}
		var names []string
		for _, input := range p.Inputs {
			names = append(names, p.Vars[input.Var].Name)
		}
		assert.Equal(t, want, strings.Join(names, " "))
	}
}

func TestAFewStructsGetCodeOfTheirOwn(t *testing.T) {
	p := lower(t, "struct key { int held; struct key *next; } k[2] = {{0, k + 1}}; void step(struct key *p) { if (IN) p->held++; }"+
		" | for (;;) for (struct key *p = k; p; p = p->next) step(p);", c.Options{})
	assert.Contains(t, p.String(), ":= k[0].held + 1")
	assert.Contains(t, p.String(), ":= k[1].held + 1")
	assert.NotContains(t, p.String(), "?")
}

func TestStepsDoNotGrowWithALargeStruct(t *testing.T) {
	steps := func(length int) int {
		program := fmt.Sprintf("struct s { char d[%d]; int n; }; struct s put(struct s v) { v.d[v.n++] = 1; return v; } | struct s v = {0}; v = put(v);", length)
		return len(lower(t, program, c.Options{}).Nodes)
	}
	assert.Equal(t, steps(2000), steps(20_000))
}
