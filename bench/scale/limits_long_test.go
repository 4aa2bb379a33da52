//go:build long && linux

package scale_test

import (
	"slices"
	"testing"

	"github.com/sempath/sempath/bench/internal/harness"
)

// dear lists the limits at which a job takes seconds, or a gigabyte.
var dear = []string{"while-file", "c-file", "model-file", "suite-file", "k-for-go", "words", "memory", "nested-statements"}

// TestLongLimits tries each limit from beyond and, where that is cheap, from within.
func TestLongLimits(t *testing.T) {
	s := harness.New(t)
	for _, l := range limits {
		t.Run(l.name, func(t *testing.T) {
			s.TB = t
			if l.past(s); !slices.Contains(dear, l.name) {
				l.at(s)
			}
		})
	}
}
