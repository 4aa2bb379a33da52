package explicit

import (
	"github.com/sempath/sempath/internal/engine"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/vm"
)

// WithWorkers is New with a given number of workers.
func WithWorkers(p *ir.Program, workers int) engine.Engine {
	m := vm.Compile(p)
	return &searcher{program: p, whole: m, replayer: m.NewReplayer(nil), workers: workers}
}
