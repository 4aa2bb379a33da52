package c_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/lang/c"
	"github.com/sempath/sempath/internal/lang/c/syntax"
	"github.com/sempath/sempath/lts"
)

var interruptSeeds = flag.Uint64("interrupt-seeds", 25, "how many random programs with an interrupt handler to try")

// statusesOf returns the status of each decision's true outcome and each fault, by line.
func statusesOf(t *testing.T, source string, opts c.Options) map[int]coverage.Status {
	report, err := coverage.Measure(t.Context(), subjectOf(t, source, opts), nil, coverage.Options{K: 1})
	require.NoError(t, err)
	statuses := map[int]coverage.Status{}
	for e := range report.Words(1) {
		if info := report.Graph.Info(e.Word[0]); info.Kind == lts.True || info.Kind == lts.Fault {
			statuses[info.Pos.Line-3] = e.Status
		}
	}
	return statuses
}

// instruction is one access or masking of a machine with one register: load, store, test, differs, off or on.
type instruction struct {
	op             string
	v, value, line int
}

// interleave tries the handler before every instruction of main, and returns the lines whose test can hold.
func interleave(main, handler []instruction) map[int]bool {
	type state struct {
		at, register int
		memory       [2]int
		masked       bool
	}
	holds := map[int]bool{}
	step := func(s state, in instruction) state {
		switch in.op {
		case "load":
			s.register = s.memory[in.v]
		case "store":
			s.memory[in.v] = (s.register + in.value) % 4
		case "test":
			holds[in.line] = holds[in.line] || s.register == in.value
		case "differs":
			holds[in.line] = holds[in.line] || s.register != s.memory[in.v]
		default:
			s.masked = in.op == "off"
		}
		return s
	}
	seen := map[state]bool{}
	for todo := []state{{}}; len(todo) > 0; todo = todo[1:] {
		s := todo[0]
		if seen[s] {
			continue
		}
		if seen[s] = true; s.at < len(main) {
			next := step(s, main[s.at])
			next.at++
			todo = append(todo, next)
		}
		if after := s; !s.masked {
			for _, in := range handler {
				after = step(after, in)
			}
			after.register = s.register
			todo = append(todo, after)
		}
	}
	return holds
}

func TestInterruptsAgreeWithPlainInterleaving(t *testing.T) {
	counts := map[coverage.Status]int{}
	for seed := range *interruptSeeds {
		r, source, line := rand.New(rand.NewPCG(seed, 19)), "volatile unsigned v0; unsigned v1; void off(void), on(void);"+
			"int again(unsigned old, volatile unsigned *v) { off(); old ^= *v; on(); return old; }", 1
		body := func(statements, kinds int) (code []instruction) {
			for range statements {
				line++
				v, w, n := r.IntN(2), r.IntN(2), r.IntN(4)
				switch kind := r.IntN(kinds); {
				case kind < 2:
					source += fmt.Sprintf("\nv%d = (v%d + %d) %% 4;", v, w, n)
					code = append(code, instruction{op: "load", v: w}, instruction{op: "store", v: v, value: n})
				case kind == 3 && kinds > 4: // a read, a masking, and a second read
					source += fmt.Sprintf("\nif (again(v%d, &v%[1]d));", v)
					code = append(code, instruction{op: "load", v: v}, instruction{op: "off"}, instruction{op: "differs", v: v, line: line}, instruction{op: "on"})
				case kind < 4:
					source += fmt.Sprintf("\nif (v%d == %d);", v, n)
					code = append(code, instruction{op: "load", v: v}, instruction{op: "test", value: n, line: line})
				default:
					op := []string{"off", "on"}[kind-4]
					source, code = source+"\n"+op+"();", append(code, instruction{op: op})
				}
			}
			return code
		}
		source += " void tick(void) {"
		handler := body(3, 4)
		source += "} int main(void) {"
		main := body(9, 6)
		got := statusesOf(t, source+"}", c.Options{VolatileMemory: true, Interrupts: []string{"tick"}, Masks: []string{"off"}, Unmasks: []string{"on"}})
		for line, holds := range interleave(main, handler) {
			require.Equal(t, map[bool]coverage.Status{true: coverage.Missing, false: coverage.Infeasible}[holds], got[line], "line %d of\n%s", line, source)
			counts[got[line]]++
		}
	}
	assert.Greater(t, min(counts[coverage.Missing], counts[coverage.Infeasible]), 15)
}

// The last line of each program is a decision or an assertion, which can or cannot be true or fault.
func TestHandlersAndMasks(t *testing.T) {
	const (
		sets     = "volatile int n; void SysTick_Handler(void) { n = 1; } "
		lost     = "int n, ticks; void TIM_IRQHandler(void) { if (!ticks) ticks = 1, n++; } void __disable_irq(void), __enable_irq(void); int main(void) { "
		afterAll = " __disable_irq();\nif (n != ticks + 1); }"
		atomic   = "#include <util/atomic.h>\nchar n; ISR(v) { n = 1; } char take(void) { ATOMIC_BLOCK(ATOMIC_RESTORESTATE) { char old = n; n = 0; return old; } }"
		avr      = "#include <avr/interrupt.h>\nchar n; ISR(TIMER0_OVF_vect) { n = 1; } int main(void) { "
	)
	for _, test := range []struct {
		source   string
		feasible bool
		opts     c.Options
	}{
		{source: sets + "int main(void) {\nif (n == 1); }", feasible: true},
		{source: sets + "int main(void) {\nif (n == 2); }"},
		{source: "int n; void tim_isr(void) { n = 1; } int main(void) {\nif (n); }", opts: c.Options{Stubs: []string{"tim_isr"}}},
		{source: "int n; __attribute__((interrupt)) void f(void); void f(void) { n = 1; } int main(void) {\nif (n); }", feasible: true},
		{source: "int n; void rx(char c) { n = c; } int main(void) {\nif (n == 65); }", feasible: true, opts: c.Options{Interrupts: []string{"rx"}}},
		{source: "int on; int main(void) { on = 1; for (;;) {} } void a_isr(void) {\nif (on); }", feasible: true},
		{source: "int *p; void a_isr(void) { if (p) *p = 1; } int main(void) { int n = 0; p = &n;\nif (n); }", feasible: true},
		{source: "int n; int f(int x) { int y = x; n = 0; return y; } void a_isr(void) { f(2); } int main(void) {\nif (f(1) != 1); }"},
		{source: "int in; void a_isr(void) { in = 1; in = 0; } int main(void) {} void b_isr(void) {\nif (in); }"},
		{source: sets + "void __disable_irq(void); int main(void) { int a = n; __disable_irq();\nif (a != n); }", feasible: true},
		{source: "int n; void TC0_Handler(void) { n = 1; } int main(void) {\nif (n); }", feasible: true},
		{source: "int n; void HAL_GPIO_EXTI_Callback(short pin) { n = pin; } int main(void) {\nif (n == 4); }", feasible: true},
		{source: "int n; void a_isr(void) { n = 1; } void (*vector)(void); int main(void) { vector = a_isr;\nif (n); }", feasible: true},
		{source: "int n; void a_isr(void) { n = 1; } void b_isr(void) { a_isr(); n = 2; } int main(void) {\nif (n == 1); }"},
		{source: lost + "n++;" + afterAll, feasible: true},
		{source: lost + "__disable_irq(); n++; __enable_irq();" + afterAll},
		{source: lost + `__asm__("cpsid i"); n++; __asm__ volatile("cpsie i" ::: "memory");` + afterAll},
		{source: lost + "__disable_irq(); unsigned old = __get_PRIMASK(); __disable_irq(); __set_PRIMASK(old); n++;" + afterAll},
		{source: lost + "unsigned old = __get_PRIMASK(); __disable_irq(); __set_PRIMASK(old); n++;" + afterAll, feasible: true},
		{source: "void a_isr(void) { __disable_irq(); } int main(void) {\nif (__get_PRIMASK()); }", feasible: true, opts: c.Options{ABI: syntax.ARM32}},
		{source: "int n; void a_isr(void) { n++; __disable_irq(); } int main(void) {\nif (n == 2); }", opts: c.Options{ABI: syntax.ARM32}},
		{source: "_Atomic " + strings.Replace(lost, "n, ticks", "n; int ticks", 1) + "n++;" + afterAll},
		{source: lost + "__atomic_fetch_add(&n, 1, 0);" + afterAll},
		{source: lost + "__atomic_store_n(&n, __atomic_load_n(&n, 0) + 1, 0);" + afterAll, feasible: true},
		{source: lost + "int old = n; while (!__atomic_compare_exchange_n(&n, &old, old + 1, 0, 0, 0));" + afterAll},
		{source: "int n; void a_isr(void) { n = 7; } int main(void) { int x = n = 1; n = 0; int y = n++;\nif (x != 1 || y == 6); }"},
		{source: "struct { char a : 2, b : 2; } f; int done; void a_isr(void) { f.a = done = 1; } int main(void) { f.b = 1;\nif (done && !f.a); }", feasible: true},
		{source: "struct { char a : 2, : 0, b : 2; } f; int done; void a_isr(void) { f.a = done = 1; } int main(void) { f.b = 1;\nif (done && !f.a); }"},
		{source: "int n, done; void a_isr(void) { ((char *)&n)[1] = done = 1; } int main(void) { *(char *)&n = 1;\nif (done && n < 256); }"},
		{source: "union { int n; char b[4]; } u; void a_isr(void) { u.n = -1; } int main(void) { int n = u.n;\nif (n && n != -1); }"},
		{source: atomic + "char m, set; ISR(w) { m = set = 2; } int main(void) { sei(); m = take(); cli();\nif (set && m == 1); }", feasible: true, opts: c.Options{ABI: syntax.AVR}},
		{source: atomic + "void init(void); int main(void) { init();\nif (take()); }", feasible: true, opts: c.Options{ABI: syntax.AVR, Stubs: []string{"init"}}},
		{source: avr + "sei(); } ISR(other) {\nif (SREG & 0x80); }", opts: c.Options{ABI: syntax.AVR}},
		{source: avr + "char early = n; sei();\nif (early); }", opts: c.Options{ABI: syntax.AVR}},
		{source: avr + "sei(); char old = SREG; cli(); n = 0; SREG = old;\nif (n); }", feasible: true, opts: c.Options{ABI: syntax.AVR}},
		{source: avr + "char old = SREG; cli(); SREG = old; char early = n; SREG |= 0x80;\nif (early); }", opts: c.Options{ABI: syntax.AVR}},
		{source: atomic + "int main(void) { sei(); take();\nif (take()); }", feasible: true, opts: c.Options{ABI: syntax.AVR}},
		{source: atomic + "int main(void) { sei(); ATOMIC_BLOCK(ATOMIC_FORCEON) { take();\nif (take()) break; } }", opts: c.Options{ABI: syntax.AVR}},
	} {
		statuses, last := statusesOf(t, test.source, test.opts), 0
		for line := range statuses {
			last = max(last, line)
		}
		assert.Equal(t, map[bool]coverage.Status{true: coverage.Missing, false: coverage.Infeasible}[test.feasible], statuses[last], test.source)
	}
}

func TestWhatMayBeAHandlerIsNamedOrRefused(t *testing.T) {
	p, err := c.Parse("m.c", "int n; void on_byte(char c) { n = c; } int twice(int x) { return 2 * x; } int main(void) { return n; }", c.Options{})
	require.NoError(t, err)
	assert.Contains(t, strings.Join(p.Notes, " "), "--interrupt: on_byte.")

	p, err = c.Parse("m.c", "int n; void a_isr(void) { n = 1; } int main(void) { return n; }", c.Options{Stubs: []string{"a_isr"}})
	require.NoError(t, err)
	assert.Contains(t, strings.Join(p.Notes, " "), "taken never to run; name any interrupt handler with --interrupt: a_isr.")

	const callback = "int u, n; void HAL_UART_RxCpltCallback(int *h) { n = h == &u; } int main(void) { return n; }"
	_, err = c.Parse("m.c", callback, c.Options{})
	require.ErrorContains(t, err, "HAL_UART_RxCpltCallback with a pointer")
	_, err = c.Parse("m.c", callback, c.Options{Stubs: []string{"HAL_UART_RxCpltCallback"}})
	require.NoError(t, err)
	_, err = c.Parse("m.c", callback+" void rx(void) { HAL_UART_RxCpltCallback(&u); }", c.Options{Interrupts: []string{"rx"}})
	require.NoError(t, err)

	_, err = c.Parse("m.c", "void irq_off(void); int main(void) {}", c.Options{Masks: []string{"irq_off", "irq_of"}})
	require.ErrorContains(t, err, "names irq_of,")
}
