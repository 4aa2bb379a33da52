package c_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/lang/c"
	"github.com/sempath/sempath/internal/lang/c/syntax"
)

// Each program is declarations, the start of main, and a condition that is never true in a run.
func TestWhatIsNotModelledProvesNothing(t *testing.T) {
	const other = "\n#include \"other.h\"\n" // where a library's function would be
	for _, test := range []struct {
		above, start, condition string
		library                 string
		cause                   string // in the note; empty if the proof stands
	}{
		{above: "char buf[4];", start: "*(volatile long *)0x40020014 = (long)buf;", condition: "buf[0]", cause: "a register is given"},
		{above: "struct { char buf[4], n; } s;", start: "s.n = 0; *(char *volatile *)0x40020014 = s.buf;", condition: "s.n"},
		{above: "void hal_set(long); static char buf[4];", start: "hal_set((long)buf);", condition: "buf[0]", cause: "hal_set can reach"},
		{above: "void hal_start_dma(char *); char buf[4];", start: "hal_start_dma(buf); buf[0] = 0;", condition: "buf[0]", cause: "hal_start_dma can reach"},
		{above: "void hal_read(char *); char buf[4];", start: "hal_read(buf); buf[0] = 0;", condition: "buf[0]"},
		{above: "struct m { char *rx; }; void hal_go(const struct m *);", start: "char b = 0; struct m m = {&b}; hal_go(&m);", condition: "b", cause: "hal_go can reach"},
		{above: "struct m { const char *tx; }; void hal_go(struct m *);", start: "char b = 0; struct m m = {&b}; hal_go(&m);", condition: "b"},
		{above: "struct s { int a; } v[3]; void hal_get(struct s *, int);", start: "hal_get(&v[0], 3);", condition: "v[2].a", cause: "hal_get can reach"},
		{above: "struct { char a, b; } v; void hal_get(void *, int);", start: "hal_get(&v.a, 2);", condition: "v.b", cause: "hal_get can reach"},
		{above: "struct { char a, b; } v; void hal_get(void *, int);", start: "hal_get(&v.a, 1);", condition: "v.b"},
		{above: "static int n; void f(void) { n++; } struct o { void (*f)(void); } const o = {f}; void hal_add(const struct o *);", start: "hal_add(&o);", condition: "n", cause: "f is handed on"},
		{above: `static int n; void raw(void) { __asm__("svc 0"); (n) |= 1; }`, start: "raw();", condition: "n", cause: "the body of the stub raw"},
		{above: `static int n; int raw(void) { __asm__("svc 0"); return n == 1; }`, start: "raw();", condition: "n"},
		{above: "#include <errno.h>\nvoid hal_go(void);", start: "errno = 0; hal_go();", condition: "errno", cause: "a stub may set"},
		{above: "int ticks; void hal_go(void);", start: "hal_go();", condition: "ticks", cause: "only the file of a stub"},
		{above: "int debug = 0; void hal_go(void);", start: "hal_go();", condition: "debug"},
		{above: `__attribute__((section(".noinit"))) int magic;`, condition: "magic", cause: "through a reset"},
		{above: "static int n;", condition: "*(volatile int *)&n", cause: "read as a volatile"},
		{above: "static struct { int a, b; } s;", start: "(void)*(volatile int *)&s.a;", condition: "s.b"},
		{above: "int n; void step(void) { n = 1; }", condition: "n", cause: "nothing calls step"},
		{above: "int n; void never(void) { n = 1; }", condition: "n"},
		{above: "int n; static void step(void) { n = 1; }", condition: "n"},
		{above: "int n; void start(void) { int main(void); n = 1; main(); }", condition: "n"},
		{above: `int n; static void step(void) { n = 1; } __attribute__((section(".vectors"))) void (*table[])(void) = {step};`, condition: "n", cause: "nothing calls step"},
		{above: `int n; static void step(void) { n = 1; } void v(void) __attribute__((alias("step")));`, condition: "n", cause: "nothing calls step"},
		{above: "int n;" + other, library: "void lib_reset(void) { n = 1; }", condition: "n"},
		{above: "int n;" + other, library: "void lib_set_callback(int to) { n = to; }", condition: "n"},
		{above: "int n, *p = &n;" + other, library: "void set(void) { *p = 1; } void on_byte(char c) { set(); }", start: "*p = 0;", condition: "n", cause: "nothing calls on_byte"},
		{above: "int n, *p;" + other, library: "__attribute__((weak)) void SysTick_Handler(void) { p = &n; }", condition: "p", cause: "nothing calls SysTick_Handler"},
		{above: "#include <avr/interrupt.h>\nchar in; ISR(v) { in++; sei(); in--; }", start: "sei();", condition: "in", cause: "may nest"},
		{above: "#include <avr/interrupt.h>\nchar in; ISR(v, ISR_NOBLOCK) { in++; in--; }", start: "sei();", condition: "in", cause: "may nest"},
		{above: "#include <util/atomic.h>\nchar in; ISR(v) { ATOMIC_BLOCK(ATOMIC_RESTORESTATE) { in++; } in--; }", start: "sei();", condition: "in"},
	} {
		source := test.above + " int main(void) { " + test.start + "\nif (" + test.condition + "); }"
		opts := c.Options{Stubs: []string{"hal_*", "raw", "never"}}
		if strings.Contains(source, "ISR(") {
			opts.ABI = syntax.AVR
		}
		inFolder(t, "m.c", source, "other.h", test.library)
		report, err := coverage.Measure(t.Context(), load(t, opts, "m.c"), nil, coverage.Options{K: 1})
		require.NoError(t, err)
		notes, counts := strings.Join(report.Subject.Notes, "\n"), report.Counts(1)
		if test.cause == "" {
			assert.Equal(t, coverage.Counts{Missing: 1, Infeasible: 1}, counts, "%s\n%s", source, notes)
		} else {
			assert.Equal(t, coverage.Counts{Missing: 1, Unknown: 1}, counts, source)
			assert.Contains(t, notes, test.cause, source)
		}
	}
}

func TestProofsThatNeedNoDoubtfulValueStand(t *testing.T) {
	subject := subjectOf(t, `int pulses; void on_pulse(void) { pulses++; }
int main(void) { for (int odd = 0;; odd = !odd) { if (pulses) putchar(1); if (odd) putchar(2); if (odd > 1) break; } }`, c.Options{})
	report, err := coverage.Measure(t.Context(), subject, nil, coverage.Options{K: 5})
	require.NoError(t, err)
	var infeasible []string
	for e := range report.Words(5) {
		if e.Status == coverage.Infeasible {
			infeasible = append(infeasible, strings.ReplaceAll(report.Graph.Format(e.Word), "m.c:5:", ""))
		}
	}
	assert.Equal(t, []string{"18.F", "96.T", "75.T 96.F 18.T 51.T 75.T", "75.T 96.F 18.T 51.F 75.T", "75.F 96.F 18.T 51.T 75.F", "75.F 96.F 18.T 51.F 75.F"}, infeasible)
	_, complete := subject.Paths(t.Context(), 10, coverage.Options{})
	assert.False(t, complete)
}

func TestStaticHandlersOfOneNameAllRun(t *testing.T) {
	const handler = "__attribute__((interrupt)) static void h(void) "
	inFolder(t, "a.c", "int a; extern int b; "+handler+"{ a = 1; } int main(void) { if (a && b); }", "b.c", "int b; "+handler+"{ b = 1; }")
	report, err := coverage.Measure(t.Context(), load(t, c.Options{}, "a.c", "b.c"), nil, coverage.Options{K: 1})
	require.NoError(t, err)
	assert.Equal(t, coverage.Counts{Missing: 2}, report.Counts(1))
}
