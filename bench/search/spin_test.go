//go:build linux

package search_test

import (
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/bench/internal/harness"
)

// model is one system with no fault, in While and in Promela, statement for statement.
type model struct{ name, while, promela string }

// newModel joins threads that each repeat a body. All variables start at 0, and each thread has one of its own.
func newModel(name string, shared []string, while, promela []string) model {
	m := model{name, strings.Join(shared, " := 0; ") + " := 0;\n", "byte " + strings.Join(shared, ", ") + ";\n"}
	for i := range while {
		while[i] = "{ while true {\n" + while[i] + "\n} }"
		m.promela += fmt.Sprintf("active proctype p%d() { byte own%[1]d; do :: true -> %s od }\n", i, promela[i])
	}
	m.while += "par " + strings.Join(while, " || ")
	return m
}

// philosophers take the fork with the lower number first.
func philosophers(n int) model {
	var forks, while, promela []string
	for i := range n {
		first, second := min(i, (i+1)%n), max(i, (i+1)%n)
		body := fmt.Sprintf("atomic { await !fork%d; fork%[1]d := 1 }; atomic { await !fork%d; fork%[2]d := 1 }; fork%[2]d := 0; fork%[1]d := 0", first, second)
		forks, while = append(forks, fmt.Sprint("fork", i)), append(while, body)
		promela = append(promela, strings.NewReplacer("await ", "", ":=", "=").Replace(body))
	}
	return newModel(fmt.Sprint("philosophers-", n), forks, while, promela)
}

// peterson is the filter lock, in which a thread passes n-1 levels.
func peterson(n int) model {
	shared, while, promela := []string{"inside"}, make([]string, n), make([]string, n)
	for i := range n {
		shared = append(shared, fmt.Sprint("level", i), fmt.Sprint("last", i))
		var overtaken, below []string
		yieldWhile, yieldPromela := fmt.Sprintf("last%d := ME", n-1), fmt.Sprintf("last%d = ME", n-1)
		for j := n - 1; j >= 0; j-- {
			if j != i {
				below = append(below, fmt.Sprintf("level%d < ownME", j))
			}
			if j > 0 {
				overtaken = append(overtaken, fmt.Sprintf("ownME == %d && last%[1]d != ME", j))
			}
			if 0 < j && j < n-1 {
				yieldWhile = fmt.Sprintf("if (ownME == %d) last%[1]d := ME else %s", j, yieldWhile)
				yieldPromela = fmt.Sprintf("if :: ownME == %d -> last%[1]d = ME :: else -> %s fi", j, yieldPromela)
			}
		}
		guard, me := strings.Join(append(overtaken, strings.Join(below, " && ")), " || "), strings.NewReplacer("ME", strconv.Itoa(i))
		while[i] = me.Replace(fmt.Sprintf(`ownME := 1;
while (ownME < %d) { levelME := ownME; %s; await %s; ownME := ownME + 1 }
inside := inside + 1; assert inside == 1; inside := inside - 1; levelME := 0`, n, yieldWhile, guard))
		promela[i] = me.Replace(fmt.Sprintf(`ownME = 1;
do :: ownME < %d -> levelME = ownME; %s; (%s); ownME = ownME + 1 :: else -> break od;
inside = inside + 1; assert(inside == 1); inside = inside - 1; levelME = 0`, n, yieldPromela, guard))
	}
	m := newModel(fmt.Sprint("peterson-", n), shared, while, promela)
	for i := range n {
		m.while = fmt.Sprintf("own%d := 0; ", i) + m.while
	}
	return m
}

// BenchmarkSpin sets cover beside spin, from the source to the verdict. Spin's time includes gcc's.
//
// Our bytes for a state are the peak memory beyond that of a tiny model, by the states, so they count
// garbage and the hash table. Spin's are those that it reports for its states, without its table and stack.
func BenchmarkSpin(b *testing.B) {
	for _, tool := range []string{"spin", "gcc"} {
		if _, err := exec.LookPath(tool); err != nil {
			b.Skip(tool, "is not installed")
		}
	}
	s := harness.New(b)
	ours := func(m model) cost {
		r := s.Run(s.Dir, "sempath", "cover", s.Write("m.while", m.while), "-k", "1", "--all")
		require.NotRegexp(s, "Reachable faults|Unknown", r.Output)
		return costOf(s, r, `all ([\d,]+) reachable states`)
	}
	theirs := func(m model) cost {
		generate := s.Run(s.Dir, "spin", "-a", s.Write("m.pml", m.promela))
		compile := s.Run(s.Dir, "gcc", "-w", "-O2", "-DSAFETY", "-DNOREDUCE", "-o", "pan", "pan.c")
		r := s.Run(s.Dir, "./pan", "-m4000000")
		require.Contains(s, r.Output, "errors: 0")
		require.NotContains(s, r.Output, "too small")
		r.Wall += generate.Wall + compile.Wall
		c := costOf(s, r, `(\d+) states, stored`)
		c.stateBytes = number(s, r.Output, `([\d.]+)\s+actual memory usage for states`) * (1 << 20)
		return c
	}
	base := ours(philosophers(3))
	for _, m := range []model{peterson(3), peterson(4), philosophers(5), philosophers(6), philosophers(7), philosophers(8), philosophers(10)} {
		b.Run(m.name, func(b *testing.B) {
			s.TB = b
			for b.Loop() {
				we, spin := ours(m), theirs(m)
				b.ReportMetric(we.states, "states")
				b.ReportMetric(spin.states, "spin-states")
				b.ReportMetric(we.seconds, "s")
				b.ReportMetric(spin.seconds, "spin-s")
				b.ReportMetric((we.peak-base.peak)/we.states, "B/state")
				b.ReportMetric(spin.stateBytes/spin.states, "spin-B/state")
				b.ReportMetric(we.peak/(1<<20), "MiB")
				b.ReportMetric(spin.peak/(1<<20), "spin-MiB")
			}
		})
	}
}

type cost struct{ states, seconds, peak, stateBytes float64 }

func costOf(tb testing.TB, r harness.Result, states string) cost {
	return cost{states: number(tb, r.Output, states), seconds: r.Wall.Seconds(), peak: float64(r.State.SysUsage().(*syscall.Rusage).Maxrss) * 1024}
}

func number(tb testing.TB, output, pattern string) float64 {
	found := regexp.MustCompile(pattern).FindStringSubmatch(output)
	require.NotNil(tb, found, "%s in %.2000s", pattern, output)
	x, err := strconv.ParseFloat(strings.ReplaceAll(found[1], ",", ""), 64)
	require.NoError(tb, err)
	return x
}
