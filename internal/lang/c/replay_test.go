package c_test

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/lang/c"
	"github.com/sempath/sempath/internal/program"
	"github.com/sempath/sempath/internal/suite"
	"github.com/sempath/sempath/lts"
)

func subjectOf(t *testing.T, source string, opts c.Options) *c.Subject {
	inFolder(t, "m.c", "#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\n"+source)
	return load(t, opts, "m.c")
}

func load(t *testing.T, opts c.Options, files ...string) *c.Subject {
	code, err := c.Load(files, opts)
	require.NoError(t, err)
	subject, err := c.NewSubject(code, program.Options{Alphabet: lts.Decisions, Solver: program.None})
	require.NoError(t, err)
	return subject
}

func runLine(t *testing.T, s *c.Subject, line string) lts.Run {
	test, err := suite.ParseTest(line, suite.Numbers)
	require.NoError(t, err)
	require.NoError(t, s.Check(test))
	run, _ := s.Run(t.Context(), test, lts.RunOptions{})
	require.False(t, run.Rejected, run.Reason)
	return run
}

// The compiled program, given the file, must print what sempath does.
func TestStreamsAreWhatScanfReads(t *testing.T) {
	gcc := compiler(t, "gcc", "-w")
	s := subjectOf(t, `int main(void) {
		int a = 7, b = 8, list[2] = {5, 6}; unsigned x = 9; short h = 0; char c = 0; float f = 0; double d = 0;
		printf("%d ", scanf("%d,%x%%", &a, &x)); printf("%d %u ", a, x);
		scanf(" id=%o", &b); scanf("%hx", &h); scanf("%d", &list[a & 1]); printf("%d %d %d ", b, h, list[a & 1]);
		printf("%d ", getchar()); printf("%d ", scanf("%c%f %lf", &c, &f, &d)); printf("%d %g %g ", c, f, d);
	}`, c.Options{})
	gcc("", "m.c", "-o", "m")
	for line, stopsAt := range map[string]string{
		"-5 255 64 -2 3 59 65 1.5 -0.25": "",
		"1 BAD BAD BAD BAD 63 EOF":       "",
		"1 EOF EOF EOF EOF EOF EOF":      "",
		"EOF EOF EOF EOF -1 EOF":         "",
		"BAD BAD BAD BAD 63 10 inf EOF":  "",
		"1 2 3 4 5 48 EOF":               `"0" straight after`,
		"EOF 1":                          "more input after EOF",
		"BAD 1":                          "where scanf has just failed",
	} {
		run := runLine(t, s, line)
		var file bytes.Buffer
		note, err := s.WriteStream(&file, run.Test, run.Reads, 1000)
		require.NoError(t, err)
		if stopsAt != "" {
			assert.Contains(t, note, stopsAt)
			continue
		}
		require.Empty(t, note, line)
		compiled := exec.Command("./m")
		compiled.Stdin = bytes.NewReader(file.Bytes())
		out, _ := compiled.Output()
		var want []lts.Value
		for value := range strings.FieldsSeq(string(out)) {
			want = append(want, lts.Value(value))
		}
		assert.Equal(t, want, run.Output, "%s as %q", line, file.String())
	}
}

func TestEachResultOfScanfHasAWitness(t *testing.T) {
	s := subjectOf(t, `int main(void) { int a, b; switch (scanf("%d %d", &a, &b)) { case EOF: case 0: case 1: case 2: case 3:; } }`, c.Options{})
	report, err := coverage.Measure(t.Context(), s, nil, coverage.Options{K: 1})
	require.NoError(t, err)
	var witnesses []string
	for e := range report.Words(1) {
		if e.Witness != nil {
			witnesses = append(witnesses, e.Witness.String())
		}
	}
	assert.Equal(t, []string{"EOF", "BAD", "0 EOF", "0 0"}, witnesses)
	assert.Equal(t, 2, report.Counts(1).Infeasible)
}

func TestAnyTextFitsACharacter(t *testing.T) {
	got := statusesOf(t, `int main(void) { char c;
		if (scanf(" %c", &c) == 0);
		if (scanf("=%c", &c) == 0); }`, c.Options{})
	assert.Equal(t, map[int]coverage.Status{2: coverage.Infeasible, 3: coverage.Missing}, got)
}

// Each generated suite passes on its program, and fails once the text from is changed.
func TestReplaysPassAndFindChanges(t *testing.T) {
	gcc := compiler(t, "gcc", "-Wall", "-Wextra", "-Werror")
	for name, test := range map[string]struct {
		source, entry, from, to, complaint string
		flags                              []string
	}{
		"stubs": {
			source: `typedef struct { float x, y; } point; struct frame { char kind; unsigned on : 1, level : 5; short data[40]; };
				point hal_where(point near); void hal_fill(const char *name, struct frame *f, char *rest); long hal_unused(void);
				long unused(void) { return hal_unused(); }
				int main(void) { for (;;) {
					struct frame f; char rest[3] = {0}; point p = hal_where((point){1, 2});
					if (p.y > 37.5f) printf("%f\n", p.y); else { hal_fill("f", &f, rest + 1); printf("\n");
					if (f.level == 17 && f.data[33] == -9 && rest[2] == 4) printf("%hhd%c %s", f.level, 'x', "text"); }
				} }`,
			from: "== -9", to: "== -8", complaint: "instead of an output", flags: []string{"-O2", "-D_FORTIFY_SOURCE=2"},
		},
		"stdin and ends": {
			source: `int main(void) { int n = 0, r; while ((r = scanf("%d", &n)) == 1) {
				if (n == 3) abort(); else if (n == 4) for (;;) {} else if (getchar() == 'q') assert(n != 5); } printf("%d", r); }`,
			from: "abort()", to: "assert(0)", complaint: "fails an assertion",
		},
		"calls that take nothing, and names that the file uses too": {
			source: `void hal_two(int *, int *); int next(void); void _Exit(int); static void say(const char *s) { fputs(s, stdout); }
				int main(void) { for (int a = 0, b = 0;;) { hal_two(0, 0); hal_two(&a, 0); hal_two(0, &b); say("!"); printf("%s\n", "");
				if (a == 3 && b == 4) printf("%d", next() & 1); else if (a == 5) _Exit(1); else if (a == 6) __builtin_trap(); } }`,
			from: "a == 3", to: "a == 2", complaint: "comes to hal_two", flags: []string{"-O2"},
		},
		"entry": {
			source: `struct in { char on; long n; }; int __VERIFIER_nondet_int(void);
				int step(struct in *p, double d) { if (!p) return 0; if (p->n == 1L << 40 && d < -1) printf("%d", __VERIFIER_nondet_int() / 2 + 1); else return 2; if (p->on) return 3; return 1; }`,
			entry: "step", from: "+ 1", to: "+ 2", complaint: "it prints 2 instead of 1", flags: []string{"-std=c99"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := subjectOf(t, test.source, c.Options{Stubs: []string{"hal_*", "next"}, Entry: test.entry})
			require.NoError(t, s.CanReplay())
			g, err := coverage.Generate(t.Context(), s, nil, coverage.Options{K: 1})
			require.NoError(t, err)
			require.Empty(t, g.Left)
			var runs []lts.Run
			for _, generated := range g.Tests {
				generated.Name += ` "*/ ??/ é`
				run, _ := s.Run(t.Context(), generated, lts.RunOptions{})
				runs = append(runs, run)
			}
			var file bytes.Buffer
			notes, err := s.WriteReplay(&file, runs)
			require.NoError(t, err)
			require.Empty(t, notes)
			gcc(file.String(), append(test.flags, "-xc", "-c", "-", "-o", "suite.o")...)
			source, _ := os.ReadFile("m.c")
			replay := func(source string) (string, error) {
				gcc(source, append(test.flags, "suite.o", "-w", "-xc", "-", "-o", "suite")...)
				out, err := exec.Command("./suite").Output()
				return string(out), err
			}
			out, err := replay(string(source))
			require.NoError(t, err, out)
			out, err = replay(strings.Replace(string(source), test.from, test.to, 1))
			require.Error(t, err)
			assert.Contains(t, out, test.complaint)
		})
	}
}

func TestWhatCannotBeReplayedIsRefused(t *testing.T) {
	for source, want := range map[string]string{
		"int main(void) { *(volatile int *)0x40 = 1; }":     "m.c:4:18: --format c cannot replay tests, since this uses a register",
		"volatile int v; int main(void) { return v; }":      "pass --volatile memory",
		"void TIM_IRQHandler(void) {} int main(void) {}":    "the interrupt TIM_IRQHandler",
		"int main(int argc, char **argv) { return argc; }":  "main uses its parameters",
		"int fork(void); int main(void) { return fork(); }": "cannot stand in for fork",
	} {
		assert.ErrorContains(t, subjectOf(t, source, c.Options{Stubs: []string{"fork"}}).CanReplay(), want)
	}
}
