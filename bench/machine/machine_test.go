// Package machine_test measures the register machine against native Go.
package machine_test

import (
	"os"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/irtest/oracle"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/internal/vm"
	"github.com/sempath/sempath/lts"
)

// A loop is written in testdata and again here, statement for statement. Both print or return one number.
type loop struct {
	name   string
	native func(n int64) int64
	n      int64
}

var loops = []loop{
	{"collatz", collatz, 100_000},
	{"controller", controller, 5_000_000},
	{"digits", digits, 5_000_000},
	{"fizzbuzz", fizzbuzz, 5_000_000},
}

func collatz(n int64) (longest int64) {
	for i := int64(1); i <= n; i++ {
		x, length := i, int64(0)
		for x != 1 {
			if x%2 == 0 {
				x /= 2
			} else {
				x = 3*x + 1
			}
			length++
		}
		if length > longest {
			longest = length
		}
	}
	return longest
}

func controller(n int64) int64 {
	var level, pump, starts int64
	for tick := int64(0); tick < n; tick++ {
		if tick%3 == 0 {
			level += 5
		} else {
			level++
		}
		if pump == 1 {
			level -= 4
		}
		if level > 100 && pump == 0 {
			pump = 1
			starts++
		} else if level < 20 {
			pump = 0
		}
	}
	return starts + level
}

func digits(n int64) (sum int64) {
	for i := int64(0); i < n; i++ {
		if i%7 == 3 {
			sum += i / 10
		} else {
			sum++
		}
		if sum%5 == 0 {
			sum /= 3
		}
	}
	return sum
}

func fizzbuzz(n int64) (sum int64) {
	for i := int64(0); i < n; i++ {
		if i%3 == 0 {
			sum += i / 3
		} else {
			sum++
		}
		if i%5 == 0 {
			sum -= i / 5
		}
	}
	return sum
}

func load(b *testing.B, name string) *ir.Program {
	source, err := os.ReadFile("testdata/" + name + ".while")
	require.NoError(b, err)
	return randprog.Lower(string(source))
}

func value(n int64) lts.Value { return lts.Value(strconv.FormatInt(n, 10)) }

func testOf(n, steps int64) lts.Test {
	return lts.Test{Inputs: map[string]lts.Value{"n": value(n)}, Steps: steps}
}

// BenchmarkLoop reports how many times longer than native Go a run with k=3 takes.
func BenchmarkLoop(b *testing.B) {
	for _, l := range loops {
		b.Run(l.name, func(b *testing.B) {
			m := vm.Compile(load(b, l.name))
			var native, measured time.Duration
			var steps int64
			for b.Loop() {
				start := time.Now()
				want := l.native(l.n)
				middle := time.Now()
				run, _ := m.Run(b.Context(), testOf(l.n, 1e12), lts.RunOptions{K: 3}, nil)
				native, measured, steps = native+middle.Sub(start), measured+time.Since(middle), steps+run.Steps
				require.Equal(b, []lts.Value{value(want)}, run.Output)
			}
			b.ReportMetric(float64(measured)/float64(native), "x-native")
			b.ReportMetric(float64(measured)/float64(steps), "ns/step")
		})
	}
}

// BenchmarkBillionSteps reports all that a run of 10^9 steps allocates, which bounds what it holds.
func BenchmarkBillionSteps(b *testing.B) {
	m := vm.Compile(load(b, "controller"))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for b.Loop() {
		run, _ := m.Run(b.Context(), testOf(1e12, 1e9), lts.RunOptions{K: 3}, nil)
		require.EqualValues(b, 1e9, run.Steps)
	}
	runtime.ReadMemStats(&after)
	b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/float64(b.N)/(1<<20), "MiB-allocated")
	b.ReportMetric(float64(after.Sys)/(1<<20), "MiB-process")
}

// BenchmarkShortRun measures a replay of about 70 steps beside the plain semantics.
func BenchmarkShortRun(b *testing.B) {
	p, test, opts := load(b, "controller"), testOf(10, 0), lts.RunOptions{K: 3}
	b.Run("machine", func(b *testing.B) {
		m := vm.Compile(p)
		for b.Loop() {
			m.Run(b.Context(), test, opts, nil)
		}
	})
	b.Run("plain", func(b *testing.B) {
		for b.Loop() {
			oracle.Run(p, test, opts)
		}
	})
}

func BenchmarkCompile(b *testing.B) {
	p := load(b, "controller")
	for b.Loop() {
		vm.Compile(p)
	}
}
