// Package golang measures what recording a Go program costs, and checks the
// recorder on the standard library. docs/go.md has the commands and the figures.
package golang

import (
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/bench/internal/harness"
)

const workload = "testdata/workload"

var workloads = []string{"encoding/json", "regexp", "compress/flate", "go/parser"}

func inGoroot(b harness.Folder, path string) string {
	return filepath.Join(strings.TrimSpace(b.Run(".", "go", "env", "GOROOT").Output), "src", path)
}

// start starts a build of the workload, and returns how to time one turn of it.
func start(b harness.Folder, build, name string, goroutines int) (turn func() float64) {
	cmd := exec.Command(b.Path(build+".bin"), name, strconv.Itoa(goroutines), inGoroot(b, "net/http/server.go"))
	cmd.Env = append(os.Environ(), "GOCOVERDIR="+b.Dir)
	in, err := cmd.StdinPipe()
	require.NoError(b, err)
	out, err := cmd.StdoutPipe()
	require.NoError(b, err)
	require.NoError(b, cmd.Start())
	b.Cleanup(func() { require.NoError(b, errors.Join(in.Close(), cmd.Wait())) })
	return func() (took float64) {
		_, err := in.Write([]byte{0})
		require.NoError(b, err)
		_, err = fmt.Fscanln(out, &took)
		require.NoError(b, err)
		return took
	}
}

// typical lets the builds take turns, and returns the nanoseconds of each. The
// first has its median time, and each other its median ratio to that in the same turn.
func typical(b harness.Folder, builds []string, name string, goroutines int) map[string]float64 {
	const turns, budget = 40, float64(800 * time.Millisecond)
	turn, spent, ratios := map[string]func() float64{}, map[string]float64{}, map[string][]float64{}
	for _, build := range builds {
		turn[build] = start(b, build, name, goroutines)
		turn[build]() // to warm it up
	}
	var base []float64
	for i := range turns {
		base = append(base, turn[builds[0]]())
		for _, build := range builds[1:] {
			if i < 3 || spent[build] < budget {
				took := turn[build]()
				ratios[build], spent[build] = append(ratios[build], took/base[i]), spent[build]+took
			}
		}
	}
	times := map[string]float64{builds[0]: median(base)}
	for build, list := range ratios {
		times[build] = median(list) * median(base)
	}
	return times
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// BenchmarkSlowdown gives the time of each recorder over that of a plain build.
func BenchmarkSlowdown(tb *testing.B) {
	b, packages := harness.New(tb), strings.Join(workloads, ",")
	b.Run(workload, "go", "build", "-o", b.Path("plain.bin"))
	b.Run(workload, "sempath", "go", "-k", "3", "--dir", b.Path("recorded"), "--pkg", packages, "build", "-o", b.Path("sempath.bin"))
	for _, mode := range []string{"set", "atomic"} {
		b.Run(workload, "go", "build", "-covermode="+mode, "-coverpkg="+packages, "-o", b.Path(mode+".bin"))
	}
	recorders := []string{"sempath", "set", "atomic"}
	for _, goroutines := range []int{1, 2} {
		means := map[string]float64{}
		for _, name := range workloads {
			tb.Run(fmt.Sprintf("cores=%d/%s", goroutines, filepath.Base(name)), func(tb *testing.B) {
				times := typical(harness.Folder{TB: tb, Dir: b.Dir}, append([]string{"plain"}, recorders...), name, goroutines)
				tb.ReportMetric(times["plain"], "ns/op")
				for _, r := range recorders {
					tb.ReportMetric(times[r]/times["plain"], "x-"+r)
					means[r+" "+name] = times[r] / times["plain"]
				}
			})
		}
		tb.Run(fmt.Sprintf("cores=%d/geomean", goroutines), func(tb *testing.B) {
			tb.ReportMetric(0, "ns/op")
			for _, r := range recorders {
				product := 1.0
				for _, name := range workloads {
					product *= means[r+" "+name]
				}
				tb.ReportMetric(math.Pow(product, 1/float64(len(workloads))), "x-"+r)
			}
		})
	}
}

// BenchmarkHandler gives what recording adds to one call of a handler, as the calls spread over more objects.
func BenchmarkHandler(tb *testing.B) {
	const calls = 100_000
	b := harness.New(tb)
	b.Run(workload, "go", "build", "-o", b.Path("plain.bin"))
	b.Run(workload, "sempath", "go", "--dir", b.Path("recorded"), "build", "-o", b.Path("sempath.bin"))
	for _, objects := range []int{1, 1000, 100_000} {
		tb.Run(fmt.Sprint("objects=", objects), func(tb *testing.B) {
			times := typical(harness.Folder{TB: tb, Dir: b.Dir}, []string{"plain", "sempath"}, fmt.Sprint("handler/", objects), 1)
			tb.ReportMetric(times["plain"]/calls, "ns/op")
			tb.ReportMetric((times["sempath"]-times["plain"])/calls, "ns-added")
		})
	}
}

// large names over 50,000 lines that are not generated.
const large = "go/...,encoding/gob,encoding/json,encoding/xml,html/template,text/template/...,regexp/..."

func seconds(b harness.Folder, in string, before func(), command ...string) float64 {
	best := math.Inf(1)
	for range 3 {
		before()
		best = min(best, b.Run(in, command...).Wall.Seconds())
	}
	return best
}

// BenchmarkLargeProgram times rebuilding, and reporting on, a type checker.
func BenchmarkLargeProgram(tb *testing.B) {
	b := harness.New(tb)
	program := b.Path("checker")
	require.NoError(b, os.CopyFS(program, os.DirFS("testdata/checker")))
	plain := []string{"go", "build", "-o", "plain.bin"}
	recorded := []string{"sempath", "go", "--pkg", large + ",.", "build", "-o", "sempath.bin"}
	b.Run(program, plain...)
	b.Run(program, recorded...)
	edit := func() {
		source := fmt.Sprintf("package main\n\nfunc init() { _ = int64(%d) }\n", time.Now().UnixNano())
		require.NoError(b, os.WriteFile(filepath.Join(program, "edited.go"), []byte(source), 0o666))
	}
	for _, rebuild := range []struct {
		name   string
		before func()
	}{{"rebuild/unchanged", func() {}}, {"rebuild/edited", edit}} {
		tb.Run(rebuild.name, func(tb *testing.B) {
			b := harness.Folder{TB: tb, Dir: b.Dir}
			usual := seconds(b, program, rebuild.before, plain...)
			tb.ReportMetric(0, "ns/op")
			tb.ReportMetric(usual, "s-plain")
			tb.ReportMetric(seconds(b, program, rebuild.before, recorded...)-usual, "s-added")
		})
	}
	tb.Run("report", func(tb *testing.B) {
		b := harness.Folder{TB: tb, Dir: b.Dir}
		b.Run(program, recorded...)
		b.Run(program, filepath.Join(program, "sempath.bin"), inGoroot(b, "go/token"))
		tb.ReportMetric(0, "ns/op")
		tb.ReportMetric(seconds(b, program, func() {}, "sempath", "cover", ".sempath"), "s")
		tb.ReportMetric(float64(measure(b, filepath.Join(program, ".sempath")).lines), "lines")
	})
}
