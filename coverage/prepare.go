package coverage

import "github.com/sempath/sempath/lts"

// prepare refuses a subject whose graph could not be walked, and resolves the options.
func prepare(s Subject, opts Options) (Options, error) {
	g, about := s.Graph(), s.Describe()
	refuse := func(format string, args ...any) (Options, error) {
		return opts, lts.Pos{File: about.Name}.Errorf(format, args...)
	}
	absent := func(n lts.Node) bool { return n < 0 || int(n) >= g.NumNodes() }
	if len(g.Units()) == 0 && about.TakesTests() { // recordings may hold no function
		return refuse("the graph has no unit; add one with AddUnit, to say where runs start")
	}
	for _, unit := range g.Units() {
		if absent(unit.Start) {
			return refuse("a unit starts at node %d, which AddNode did not return", unit.Start)
		}
	}
	for l := lts.Epsilon + 1; int(l) < g.NumLabels(); l++ {
		if info := g.Info(l); info.Unit < 0 || info.Unit >= len(g.Units()) {
			return refuse("the label %q is in unit %d, which AddUnit did not add", info.Name(), info.Unit)
		}
	}
	for e := range g.Edges() {
		if absent(e.To) {
			return refuse("an edge leads to node %d, which AddNode did not return", e.To)
		}
	}
	return opts.resolveFor(s)
}
