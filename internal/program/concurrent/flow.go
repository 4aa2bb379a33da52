package concurrent

import (
	"github.com/sempath/sempath/internal/program"
	"github.com/sempath/sempath/internal/rank"
	"github.com/sempath/sempath/lts"
)

// Flow implements [rank.Source], with the threads side by side. A fork leads to each of them.
func (s *subject) Flow(int) *rank.Flow {
	steps := *s.system.Program
	steps.Entry = s.system.Threads[0].Entry
	f, varOf := program.FlowOf(&steps)
	for at, site := range s.system.Sites {
		step := &f.Steps[at]
		for v := range site.Guard.Vars() {
			step.Reads = append(step.Reads, varOf[v])
		}
		for _, child := range site.Children {
			if entry := s.system.Threads[child].Entry; entry != lts.Exit {
				step.Out = append(step.Out, rank.Edge{To: int(entry)})
			}
		}
	}
	return f
}
