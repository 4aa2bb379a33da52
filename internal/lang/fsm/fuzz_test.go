package fsm

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/eventlog"
	"github.com/sempath/sempath/internal/lang/fsm/diagram"
	"github.com/sempath/sempath/lts"
)

// FuzzLogsThenGenerate takes any model that can be read through a log and a
// generated suite, after which no word may be missing.
func FuzzLogsThenGenerate(f *testing.F) {
	f.Add(`digraph{__start->a; a->b[label="x/1, y/2"]; b->a[label=x]; b->c[label="x/"]}`, "event,id,out\nx,1,1\nx,1,\nr,,\ny,2,2", uint8(1))
	f.Add("stateDiagram\n[*]-->a\na-->b:x\na-->c:x\nb-->a:y\nc-->[*]:r", "x\ny\nx\nr\nx", uint8(2))
	f.Add("des (0,3,2)\n(0,x,1)\n(1,\"x/\",0)\n(1,x,1)", `{"event":"x","id":1}`+"\n", uint8(7))
	f.Fuzz(func(t *testing.T, source, log string, flags uint8) {
		for _, file := range []string{"m.dot", "m.mmd", "m.aut"} {
			m, err := diagram.Parse(file, source)
			if err != nil || len(m.Transitions) > 12 {
				continue
			}
			s, err := New(m, []string{AnyStart}[:flags>>2&1]...)
			if err != nil {
				continue
			}
			reading := eventlog.Options{SkipBad: true}
			if flags&1 != 0 {
				reading.Run, reading.Output = []string{"id"}, "out"
			}
			if flags&2 != 0 {
				reading.Reset = "r"
			}
			logged, opts := withLog(s, strings.NewReader(log), reading), coverage.Options{K: 1 + int(flags>>3)%3}
			g, err := coverage.Generate(t.Context(), logged, nil, opts)
			if err != nil {
				require.ErrorAs(t, err, new(*lts.InputError))
				continue
			}
			after, err := coverage.Measure(t.Context(), logged, g.Tests, opts)
			require.NoError(t, err)
			require.Empty(t, after.Contradictions)
			require.Zero(t, after.Counts(opts.K).Missing)
			for _, run := range after.Runs[:len(g.Tests)] {
				outcome, why := coverage.Judge(run)
				require.Equal(t, coverage.Pass, outcome, why)
			}
		}
	})
}
