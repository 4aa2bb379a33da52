package eventlog

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// join reads logs with the columns time, run and event, and returns the events in order.
func join(t *testing.T, opts Options, logs ...string) (events, notes string, err error) {
	var files, taken []string
	for i, log := range logs {
		files = append(files, filepath.Join(t.TempDir(), fmt.Sprint(i, ".tsv")))
		require.NoError(t, os.WriteFile(files[i], []byte("time\trun\tevent\n"+strings.ReplaceAll(log, "|", "\t")), 0o600))
	}
	opts.Time, opts.Run = names("time"), names("run")
	summaries, err := Read(t.Context(), files, opts, Sink{
		Take:    func(r *Record) error { taken = append(taken, string(r.Event)); return nil },
		EndRuns: func() { taken = append(taken, "end") },
	})
	for _, s := range summaries {
		notes += strings.Join(s.Notes(), "\n")
	}
	return strings.Join(taken, " "), notes, err
}

func TestSortingAgreesWithAStableSortInMemory(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 1))
		type row struct {
			time  int
			event string
		}
		var all []row
		logs := make([]string, 1+random.IntN(3))
		for i := range logs {
			rows := make([]row, 50+random.IntN(300))
			for j := range rows {
				rows[j] = row{random.IntN(60), fmt.Sprint("e", i, strings.Repeat("_", random.IntN(200)), j)}
			}
			newestFirst := random.IntN(3) == 0
			if newestFirst {
				slices.SortStableFunc(rows, func(a, b row) int { return a.time - b.time })
			}
			if all = append(all, rows...); newestFirst {
				slices.Reverse(rows)
			}
			for _, r := range rows {
				logs[i] += fmt.Sprintf("%d|r|%s\n", r.time, r.event)
			}
		}
		slices.SortStableFunc(all, func(a, b row) int { return cmp.Compare(a.time, b.time) })
		var want strings.Builder
		for _, r := range all {
			want.WriteString(r.event + " ")
		}
		for _, memory := range []int64{0, 20_000} {
			got, _, err := join(t, Options{Memory: memory}, logs...)
			require.NoError(t, err)
			require.Equal(t, want.String()+"end", got, "seed %d, memory %d", seed, memory)
		}
	}
	left, err := filepath.Glob(filepath.Join(os.TempDir(), "sempath-*"))
	require.NoError(t, err)
	require.Empty(t, left)
}

func TestTimesAreComparedByValue(t *testing.T) {
	for _, times := range [][]string{
		{"9", "10", "10.05", "10.5", "1.1e1"},
		{"-1.5", "-1.25", "0"},
		{"1700000000000000001", "1700000000000000002"},
		{"2026-01-02T10:00:00+02:00", "2026-01-02T09:00:00Z", "2026-01-02 09:00:00.5 UTC", "2026-01-02T04:30:00-0500", "02/Jan/2026:10:00:00 +0000"},
		{"2026-01-02", "2026-01-02 09:00:00,25", "2026-01-02T09:00:00.3", "2026/01/02 09:00:01", "Sat Jan  3 01:00:00 2026"},
		{"2026-01-02 09:00:00.5 PST", "Fri Jan  2 09:00:01 PST 2026"},
		{"9:59:59", "10:00:00", "10:00:00.001", "10:01"},
		{"Jan  9 10:00:00", "Jan 10 09:00:00", "Feb 1 00:00:00"},
	} {
		var log, want string
		for i, time := range times {
			log, want = fmt.Sprintf("%s|r|e%d\n%s", time, i, log), fmt.Sprintf("%se%d ", want, i)
		}
		got, notes, err := join(t, Options{}, log)
		require.NoError(t, err)
		assert.Equal(t, want+"end", got)
		assert.Empty(t, notes)
	}
}

func TestEveryLayoutReadsWhatTheLibraryWrites(t *testing.T) {
	at := time.Date(2026, 11, 23, 17, 8, 0, 0, time.FixedZone("CET", 3600))
	for _, layout := range timeLayouts {
		want, err := time.ParseInLocation(layout, at.Format(layout), time.UTC)
		require.NoError(t, err)
		got, err := newTimeParser("").parse([]byte(at.Format(layout)))
		require.NoError(t, err, layout)
		assert.Equal(t, want.Unix(), got.whole, layout)
	}
}

func TestTimesThatHaveNoOrderAreRefusedOrNoted(t *testing.T) {
	for want, logs := range map[string][]string{
		`0.tsv:2: "01/02/2026 10:00" cannot be read as a time`:                  {"01/02/2026 10:00|r|a\n"},
		`is a date with no zone, but "2026-01-02T10:00:00Z" is a date with a z`: {"2026-01-02T10:00:00Z|r|a\n", "2026-01-02 10:00:00|r|b\n"},
		`1.tsv:2: the time 1700000000000 is not in the unit`:                    {"1700000001|r|a\n", "1700000000000|r|b\n"},
		`0.tsv:3: the field "time" is empty`:                                    {"1|r|a\n|r|b\n"},
		`is a date in PST with no offset, but "2026-11-01 01:59:00 PDT" is a`:   {"2026-11-01 01:59:00 PDT|r|a\n2026-11-01 01:01:00 PST|r|b\n"},
		`"NaN" cannot be read`:                                                  {"NaN|r|a\n"},
	} {
		_, _, err := join(t, Options{}, logs...)
		assert.ErrorContains(t, err, want)
	}
	for want, logs := range map[string][]string{
		"after a midnight":  {"23:59:59|r|a\n00:00:01|r|b\n"},
		"after a New Year":  {"Dec 31 23:59:59|r|a\nJan  1 00:00:01|r|b\n"},
		"1 event, the firs": {"1|r|a\n2|r|b\n3|s|c\n", "2|r|d\n3|r|e\n"},
	} {
		_, notes, err := join(t, Options{}, logs...)
		require.NoError(t, err)
		assert.Contains(t, notes, want)
	}
	got, _, err := join(t, Options{TimeFormat: "02/01/2006"}, "01/02/2026|r|b\n02/01/2026|r|a\n")
	require.NoError(t, err)
	assert.Equal(t, "a b end", got)
}

func TestAnInterruptedSortGivesNoEvent(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	opts := Options{Time: names("t"), Run: names("run"), Stdin: strings.NewReader("t,run,event\n1,r,a\n3,r,c\n2,,b\n"), Known: func(event []byte) bool {
		if string(event) == "b" { // asked as the last row is read, since it names no run
			cancel()
		}
		return false
	}}
	_, err := readLog(ctx, "-", opts, func(r *Record) error { return fmt.Errorf("it gave %s", r.Event) })
	require.NoError(t, err)
	require.Error(t, ctx.Err())
}
