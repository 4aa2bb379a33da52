//go:build unix

// Package logs_test measures how fast logs are read, beside awk, encoding/json and sort.
//
//	go test -run '^$' -bench . -benchtime 1x ./bench/logs
package logs_test

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/bench/internal/harness"
	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/eventlog"
	"github.com/sempath/sempath/internal/lang/fsm"
	"github.com/sempath/sempath/internal/lang/fsm/diagram"
)

var events = flag.Int("events", 20_000_000, "the length of the plain log; the JSON log has a tenth")

const (
	k      = 3
	states = 16
)

var names = strings.Fields("open close read write sync ack timeout retry connect listen accept shutdown")

// newModel allows every event in every state: 27,648 words at k=3.
func newModel(b *testing.B) *fsm.Subject {
	random := rand.New(rand.NewPCG(1, 1))
	source := fmt.Sprintf("des (0, %d, %d)\n", states*len(names), states)
	for from := range states {
		for _, name := range names {
			source += fmt.Sprintf("(%d, %s, %d)\n", from, name, random.IntN(states))
		}
	}
	m, err := diagram.Parse("model.aut", source)
	require.NoError(b, err)
	s, err := fsm.New(m)
	require.NoError(b, err)
	return s
}

func writeLog(b *testing.B, count int, line func(i int, event string) string) string {
	f, err := os.Create(filepath.Join(b.TempDir(), "events.log"))
	require.NoError(b, err)
	w, random := bufio.NewWriter(f), rand.New(rand.NewPCG(2, 2))
	for i := range count {
		_, _ = w.WriteString(line(i, names[random.IntN(len(names))])) // Flush reports it
	}
	require.NoError(b, w.Flush())
	require.NoError(b, f.Close())
	return f.Name()
}

// timed returns seconds of processor time, on all cores and with child
// processes. Unlike the clock, that changes little when the machine is busy.
func timed(work func()) float64 {
	used := func() (total time.Duration) {
		for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
			var usage syscall.Rusage
			_ = syscall.Getrusage(who, &usage) // it fails only for a bad argument
			total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
		}
		return total
	}
	runtime.GC()
	before := used()
	work()
	return (used() - before).Seconds()
}

// measure does all that the cover command does but print, and returns the peak of the heap.
func measure(b *testing.B, log string, opts eventlog.Options, count int) (peakMiB float64) {
	logs := fsm.Logs{Names: []string{log}, Options: opts, Watch: func(fsm.Progress) bool {
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		peakMiB = max(peakMiB, float64(stats.HeapAlloc)/(1<<20))
		return true
	}}
	report, err := coverage.Measure(b.Context(), newModel(b).WithLogs(logs), nil, coverage.Options{K: k})
	require.NoError(b, err)
	var steps int64
	for _, run := range report.Runs {
		steps += run.Steps
	}
	require.EqualValues(b, count, steps)
	return peakMiB
}

func BenchmarkPlain(b *testing.B) {
	if _, err := exec.LookPath("awk"); err != nil {
		b.Skip("awk is not installed")
	}
	line := func(_ int, event string) string { return event + "\n" }
	log, short := writeLog(b, *events, line), writeLog(b, *events/4, line)
	for b.Loop() {
		var triples []byte
		var peak float64
		tally := eventlog.NewTally(k)
		awk := timed(func() {
			var err error
			triples, err = exec.Command("awk", `NR > 2 { n[a " " b " " $0]++ } { a = b; b = $0 } END { for (w in n) c++; print c }`, log).Output()
			require.NoError(b, err)
		})
		withModel := timed(func() { peak = measure(b, log, eventlog.Options{}, *events) })
		without := timed(func() { require.NoError(b, tally.Add(b.Context(), []string{log}, eventlog.Options{})) })
		require.Equal(b, fmt.Sprintln(tally.Distinct()), string(triples))
		b.ReportMetric(awk, "awk-s")
		b.ReportMetric(awk/withModel, "x-awk-model")
		b.ReportMetric(awk/without, "x-awk-listing")
		b.ReportMetric(peak, "heap-MiB")
		runtime.GC()
		b.ReportMetric(measure(b, short, eventlog.Options{}, *events/4), "heap-MiB-quarter")
	}
}

func BenchmarkJSONLines(b *testing.B) {
	count := *events / 10
	log := writeLog(b, count, func(i int, event string) string {
		return fmt.Sprintf(`{"time":"2026-01-02T15:04:05.%09dZ","level":"INFO","conn":%d,"event":%q,"bytes":%d}`+"\n", i, i%8, event, i%1500)
	})
	for b.Loop() {
		// The peer only decodes the two fields, and counts nothing.
		peer := timed(func() {
			f, err := os.Open(log)
			require.NoError(b, err)
			defer f.Close()
			var record struct {
				Conn  int    `json:"conn"`
				Event string `json:"event"`
			}
			for lines := bufio.NewScanner(f); lines.Scan() && err == nil; {
				err = json.Unmarshal(lines.Bytes(), &record)
			}
			require.NoError(b, err)
		})
		ours := timed(func() { measure(b, log, eventlog.Options{Run: []string{"conn"}}, count) })
		b.ReportMetric(peer, "json-s")
		b.ReportMetric(peer/ours, "x-json")
	}
}

// BenchmarkSorting reads shuffled rows by their times, beside GNU sort on the same file.
func BenchmarkSorting(b *testing.B) {
	if version, _ := exec.Command("sort", "--version").Output(); !strings.Contains(string(version), "GNU") {
		b.Skip("GNU sort is not installed")
	}
	h, start, random := harness.New(b), time.Date(2026, 1, 2, 0, 0, 0, 0, time.UTC), rand.New(rand.NewPCG(3, 3))
	log := writeLog(b, *events+1, func(i int, event string) string {
		if i == 0 {
			return "time,conn,event\n"
		}
		at := start.Add(time.Duration(random.IntN(*events)) * time.Millisecond)
		return fmt.Sprintf("%s,%d,%s\n", at.Format("2006-01-02T15:04:05.000Z"), random.IntN(1000), event)
	})
	for b.Loop() {
		peer := h.Run(".", "env", "LC_ALL=C", "sort", "-s", "-t,", "-k1,1", "-o", os.DevNull, log) // its quickest locale
		ours := h.Run(".", "sempath", "cover", "--log", log, "--time", "time", "--run", "conn", "-k", "3", "--format", "json")
		require.Contains(b, ours.Output, fmt.Sprintf(`"events": %d,`, *events))
		b.ReportMetric(peer.Wall.Seconds(), "sort-s")
		b.ReportMetric(float64(ours.Wall)/float64(peer.Wall), "time/sort")
		b.ReportMetric(float64(ours.CPU)/float64(peer.CPU), "cpu/sort")
		b.ReportMetric(float64(ours.State.SysUsage().(*syscall.Rusage).Maxrss)/1024, "peak-MiB")
	}
}
