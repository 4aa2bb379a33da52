// Package scale_test measures the whole command: its start, and how its cost grows with the job.
package scale_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/bench/internal/harness"
)

// BenchmarkSmallExample sets the README's first command beside a Go program that does nothing.
func BenchmarkSmallExample(b *testing.B) {
	s := harness.New(b)
	s.Run(s.Dir, "go", "build", "-o", "idle.exe", s.Write("idle.go", "package main\n\nfunc main() {}\n"))
	median := func(command ...string) float64 {
		times := make([]time.Duration, 51)
		for i := range times {
			times[i] = s.Run("../../examples", command...).Wall
		}
		slices.Sort(times)
		return times[len(times)/2].Seconds() * 1000
	}
	for b.Loop() {
		b.ReportMetric(median("sempath", "cover", "vending.while", "-s", "vending.yaml", "--labels", "decisions", "-k", "3"), "cover-ms")
		b.ReportMetric(median(s.Path("idle.exe")), "idle-ms")
	}
}

// A job makes the files for a size, and returns the arguments that measure them.
type job struct {
	name    string
	usual   int
	prepare func(s harness.Folder, size int) []string
}

var jobs = []job{
	{"while-statements", 2_000, func(s harness.Folder, size int) []string {
		return []string{"cover", s.Write("p.while", "s := 0; while (true) {\n"+repeat(size/4, "read e in 0..1; if (e == s) s := 1 - s else print %d;\n")+"}")}
	}},
	{"c-statements", 2_000, func(s harness.Folder, size int) []string {
		body := repeat(size/4, "e = __VERIFIER_nondet_bool(); if (e == s) s = 1 - s; else putchar(%d);\n")
		return []string{"cover", s.Write("p.c", "_Bool __VERIFIER_nondet_bool(void);\nint main(void) { int e, s = 0; while (1) {\n"+body+"} }")}
	}},
	{"steps", 20_000_000, func(s harness.Folder, size int) []string {
		counter := s.Write("p.while", "input n; i := 0; while (i < n) if (i % 3 == 0) i := i + 1 else i := i + 1")
		return []string{"cover", counter, "-t", "n=" + strconv.Itoa(size/3), "--steps", "1e12"}
	}},
	{"tests", 2_000, func(s harness.Folder, size int) []string {
		suite := s.Write("s.yaml", "tests:\n"+repeat(size, "- {name: t%d, stream: [1, 2, 0, 1, 1, 0, 2, 1, 2, 2]}\n"))
		return []string{"cover", "../../examples/vending.while", "-s", suite, "-k", "3"}
	}},
	{"while-words", 20_000, func(s harness.Folder, size int) []string {
		// Ten outcomes of one read, which the state before it does not limit.
		program := "while (true) { read e in 0..9; " + repeat(9, "if (e == %d) skip else ") + "skip }"
		k := map[int]string{20_000: "16", 200_000: "21"}[size] // 23,077 and 254,134 words, so 11 is linear
		return []string{"cover", s.Write("p.while", program), "--labels", "decisions", "-k", k}
	}},
	{"model-words", 20_000, func(s harness.Folder, size int) []string {
		return []string{"cover", s.Write("m.dot", ring(size/100))}
	}},
	{"generated-words", 20_000, func(s harness.Folder, size int) []string {
		return []string{"generate", s.Write("m.dot", ring(size/100))}
	}},
	{"log-lines", 2_000_000, func(s harness.Folder, size int) []string {
		return []string{"cover", s.Write("m.dot", ring(7)), "--log", s.Write("events.log", strings.Repeat(repeat(10, "e%d\n"), size/10))}
	}},
	{"go-packages", 10, func(s harness.Folder, size int) []string { return []string{"cover", recordings(s, size, 1)} }},
	{"recordings", 20, func(s harness.Folder, size int) []string { return []string{"cover", recordings(s, 3, size)} }},
}

// BenchmarkTenTimes runs each job at its usual size and at ten times that. A
// growth of 10 is linear.
func BenchmarkTenTimes(b *testing.B) {
	s := harness.New(b)
	for _, j := range jobs {
		b.Run(j.name, func(b *testing.B) {
			s.TB = b
			cost := func(size int) float64 {
				result := s.Run(".", slices.Concat([]string{"sempath"}, j.prepare(s, size))...)
				require.NotContains(b, result.Output, "Time ran out")
				return result.CPU.Seconds()
			}
			for b.Loop() {
				usual, large := cost(j.usual), cost(10*j.usual)
				b.ReportMetric(usual, "usual-cpu-s")
				b.ReportMetric(large, "large-cpu-s")
				b.ReportMetric(large/usual, "growth")
			}
		})
	}
}

// repeat joins copies of a format, each given its number.
func repeat(count int, format string) string {
	var all strings.Builder
	for i := range count {
		fmt.Fprintf(&all, format, i)
	}
	return all.String()
}

// ring is a model with ten events in each state, and so a hundred 2-words.
func ring(states int) string {
	var edges strings.Builder
	for from := range states {
		for event := range 10 {
			fmt.Fprintf(&edges, "s%d -> s%d [label=e%d]\n", from, (from*3+event)%states, event)
		}
	}
	return "digraph {\n__start0 -> s0\n" + edges.String() + "}"
}

// recordings builds a program of some packages, each of a hundred functions, and runs it some times.
func recordings(s harness.Folder, packages, runs int) (dir string) {
	const function = "func F%d(n int) (sum int) {\n\tfor i := 0; i < n; i++ {\n\t\tif i%%2 == 0 {\n\t\t\tsum++\n\t\t}\n\t}\n\treturn\n}\n"
	module := fmt.Sprintf("go-%d-%d", packages, runs)
	s.Write(module+"/go.mod", "module m\n\ngo 1.26\n")
	for i := range packages {
		s.Write(fmt.Sprintf("%s/p%d/p.go", module, i), fmt.Sprintf("package p%d\n", i)+repeat(100, function))
	}
	s.Write(module+"/main.go", "package main\n"+repeat(packages, "import \"m/p%d\"\n")+"func main() {\n"+repeat(packages, "p%d.F0(3)\n")+"}\n")
	s.Run(s.Path(module), "sempath", "go", "build", "-o", "m.exe")
	for range runs {
		s.Run(s.Dir, s.Path(module+"/m.exe"))
	}
	return s.Path(module + "/.sempath")
}
