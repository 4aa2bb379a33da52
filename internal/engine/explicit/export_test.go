package explicit

import (
	"github.com/sempath/sempath/internal/engine"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/vm"
)

// WithWorkers is New with a given number of workers.
func WithWorkers(p *ir.Program, workers int) engine.Engine {
	return &searcher{program: p, whole: vm.Compile(p), workers: workers}
}
