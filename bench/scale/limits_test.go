//go:build linux

package scale_test

import (
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/bench/internal/harness"
)

// The kernel ends a command that takes more than 4 GiB of data, or two minutes of processor time.
var capped = []string{"sh", "-c", `ulimit -d 4194304; ulimit -t 120; exec "$@"`, "sh", "sempath"}

// A limit makes the job that is at it, if over is 0, or just past it, if over is 1.
type limit struct {
	name    string
	prepare func(s harness.Folder, over int) []string
	status  int    // past the limit
	says    string // past the limit, and not at it
}

const fileLimit, lineLimit, nestingLimit = 64 << 20, 16 << 20, 10_000

var limits = []limit{
	{"while-file", func(s harness.Folder, over int) []string {
		return []string{"cover", s.Write("p.while", filled("x := 0;\n", "x := x + 1; // "+strings.Repeat("-", 200)+"\n", "", fileLimit+over))}
	}, 2, "64 MiB"},
	{"c-file", func(s harness.Folder, over int) []string {
		return []string{"cover", s.Write("p.c", filled("int main(void) { int x = 0;\n", "x++; // "+strings.Repeat("-", 200)+"\n", "}\n", fileLimit+over))}
	}, 2, "64 MiB"},
	{"model-file", func(s harness.Folder, over int) []string {
		return []string{"cover", s.Write("m.dot", filled(ring(20_000), "// "+strings.Repeat("-", 200)+"\n", "", fileLimit+over)), "-k", "1"}
	}, 2, "64 MiB"},
	{"suite-file", func(s harness.Folder, over int) []string {
		test := "- stream: [" + strings.Repeat("1, 2, 0, ", 100) + "0]\n"
		return []string{"cover", "../../examples/vending.while", "-s", s.Write("s.yaml", filled("tests:\n", test, "", fileLimit+over))}
	}, 2, "64 MiB"},
	{"log-line", func(s harness.Folder, over int) []string {
		return []string{"cover", "--log", s.Write("events.log", "a\n"+strings.Repeat("b", lineLimit+over)+"\na\n")}
	}, 2, "16 MiB"},
	{"nested-statements", func(s harness.Folder, over int) []string {
		return []string{"cover", s.Write("p.while", "input x in 0..1;"+strings.Repeat("if (x)\n", nestingLimit+over)+"skip")}
	}, 2, "10,000"},
	{"nested-expressions", func(s harness.Folder, over int) []string {
		return []string{"cover", s.Write("p.while", "print "+nested("(", "x", ")", nestingLimit+over))}
	}, 2, "10,000"},
	{"nested-c", func(s harness.Folder, over int) []string {
		return []string{"cover", s.Write("p.c", "int main(void) "+nested("{", "return 0;", "}", nestingLimit+over))}
	}, 2, "10,000"},
	{"nested-dot", func(s harness.Folder, over int) []string {
		return []string{"cover", s.Write("m.dot", "digraph "+nested("{", "__start0 -> a; a -> a [label=x]", "}", nestingLimit+over))}
	}, 2, "10,000"},
	{"k", func(_ harness.Folder, over int) []string {
		return []string{"cover", "../../examples/beacon.while", "-k", []string{"64", "65"}[over]}
	}, 2, "1 to 64"},
	{"k-for-go", func(s harness.Folder, over int) []string {
		return []string{"go", "-k", []string{"8", "9"}[over], "--dir", s.Path("recorded"), "test", "-C", "../../examples/cart"}
	}, 2, "1 to 8"},
	{"words", func(s harness.Folder, over int) []string {
		return []string{"cover", s.Write("m.dot", ring(50+over)), "-k", "5"}
	}, 2, "-k 4"},
	{"integer", func(s harness.Folder, over int) []string {
		// x is 2^(2^19), so x * (x - 1) has 2^20 bits, and x * x has one more.
		program := s.Write("p.while", "input less in 0..1; x := 2; i := 0; while (i < 19) { x := x * x; i := i + 1 } x := x * (x - less)")
		return []string{"paths", program, "-t", []string{"less=1", "less=0"}[over]}
	}, 0, "truncated"},
	{"memory", func(s harness.Folder, over int) []string {
		// Only a search of its million states shows that the product never reaches this value.
		program := "a := 1; b := 1; while (true) { read e in 0..1; if (e) a := a * 11 % 1009 else b := b * 3 % 1013; if (a * b == 1019) skip }"
		return []string{"cover", s.Write("p.while", program), "-k", "1", "--solver", "none", "--memory", []string{"2GiB", "16MiB"}[over]}
	}, 0, "the limit on memory"},
}

func (l limit) at(s harness.Folder) harness.Result {
	r := try(s, l.prepare(s, 0))
	require.Zero(s, r.Status, r.Complaints)
	require.NotContains(s, r.Output+r.Complaints, l.says)
	return r
}

func (l limit) past(s harness.Folder) harness.Result {
	r := try(s, l.prepare(s, 1))
	require.Equal(s, l.status, r.Status, r.Complaints)
	require.Contains(s, r.Output+r.Complaints, l.says)
	return r
}

// BenchmarkLimits measures each limit from both sides.
func BenchmarkLimits(b *testing.B) {
	s := harness.New(b)
	for _, l := range limits {
		b.Run(l.name, func(b *testing.B) {
			s.TB = b
			for b.Loop() {
				at, past := l.at(s), l.past(s)
				b.ReportMetric(at.CPU.Seconds(), "at-cpu-s")
				b.ReportMetric(past.CPU.Seconds(), "past-cpu-s")
				b.ReportMetric(peakMiB(at), "at-peak-MiB")
				b.ReportMetric(peakMiB(past), "past-peak-MiB")
			}
		})
	}
}

// try first lowers this process's own peak of memory, from which Linux starts a child's.
func try(s harness.Folder, args []string) harness.Result {
	debug.FreeOSMemory()
	require.NoError(s, os.WriteFile("/proc/self/clear_refs", []byte("5"), 0))
	return s.Try(".", slices.Concat(capped, args)...)
}

func peakMiB(r harness.Result) float64 {
	return float64(r.State.SysUsage().(*syscall.Rusage).Maxrss) / 1024
}

// filled repeats a line between a head and a tail, to exactly a size.
func filled(head, line, tail string, size int) string {
	room := size - len(head) - len(tail)
	return head + strings.Repeat(line, room/len(line)) + strings.Repeat("\n", room%len(line)) + tail
}

func nested(open, core, shut string, depth int) string {
	return strings.Repeat(open, depth) + core + strings.Repeat(shut, depth)
}
