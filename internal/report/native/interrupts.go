package native

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// roomForInterrupts is how many places are named. The last are kept, as they lead to the word.
const roomForInterrupts = 4

func interruptAt(t lts.Transition) string {
	return text.Safe(fmt.Sprintf("%s, at %s:%d", t.Edge.Text, filepath.Base(t.Edge.Pos.File), t.Edge.Pos.Line))
}

// Interrupts says where a test's interrupts come, in order. A nil tracer has none.
func Interrupts(tracer coverage.Tracer, test lts.Test) (lines []string) {
	if tracer == nil {
		return nil
	}
	var counts []int
	tracer.Trace(test, cmp.Or(test.Steps, lts.TraceSteps), func(t lts.Transition) bool {
		if t.Rule == ir.InterruptRule {
			if line := interruptAt(t); len(lines) == 0 || line != lines[len(lines)-1] {
				lines, counts = append(lines, line), append(counts, 0)
			}
			counts[len(counts)-1]++
		}
		return true
	})
	first, earlier := max(0, len(lines)-roomForInterrupts), 0
	for i, n := range counts {
		if i < first {
			earlier += n
		} else if n > 1 {
			lines[i] += ", " + text.Count(n, "time")
		}
	}
	if first > 0 {
		return append([]string{"after " + text.Count(earlier, "earlier interrupt") + ":"}, lines[first:]...)
	}
	return lines
}
