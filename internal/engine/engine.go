// Package engine says what a feasibility engine is. The engines are the
// packages below it; internal/program takes turns among them.
package engine

import (
	"context"

	"github.com/sempath/sempath/coverage"
)

// Engine settles open words of one program, in one ledger. One that holds a
// process or the like is also an io.Closer.
type Engine interface {
	// Work is called with effort 0, 1, 2 and so on, with other engines' turns
	// in between; an effort may be repeated or passed over. It should do about
	// 4^effort milliseconds of work, measured by counting and not by the clock,
	// so that results are the same every time.
	// It returns soon after ctx ends, and reports whether more effort could
	// settle more.
	Work(ctx context.Context, ledger *coverage.Ledger, effort int) (more bool)
}
