package smt

import (
	"context"
	"slices"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// unrolling is bounded model checking: every run of a program up to some number of turns of its loops.
// In one layer a run only goes forwards; closing a loop takes it to the next.
type unrolling struct {
	*encoder
	inputs  []*term
	layers  [][]visit // then by node
	reads   []reading // in the order in which any run makes them
	pending [][]flow  // by node: what enters the next layer
}

// visit is the runs that come to a node in one layer.
type visit struct {
	flow
	readsBefore int
}

func newUnrolling(c *encoder) *unrolling {
	u := &unrolling{encoder: c, pending: make([][]flow, len(c.program.Nodes))}
	var start store
	start, u.inputs = c.firstStore(c.program)
	u.pending[c.program.Entry] = []flow{c.always(start)}
	return u
}

// whole reports whether no run goes on beyond the last layer.
func (u *unrolling) whole() bool {
	return !slices.ContainsFunc(u.pending[1:], func(flows []flow) bool { return len(flows) > 0 })
}

func (u *unrolling) addLayer() {
	layer, arrivals := make([]visit, len(u.program.Nodes)), u.pending
	u.pending = make([][]flow, len(u.program.Nodes))
	u.work += int64(len(layer))
	for _, at := range u.Order {
		if at == lts.Exit || len(arrivals[at]) == 0 {
			continue
		}
		layer[at] = visit{u.join(arrivals[at]), len(u.reads)}
		event := u.step(at, layer[at].flow, func(_ lts.Label, to lts.Node, f flow) {
			if u.Rank[to] > u.Rank[at] {
				arrivals[to] = append(arrivals[to], f)
			} else {
				u.pending[to] = append(u.pending[to], f)
			}
		})
		if event != nil {
			u.reads = append(u.reads, reading{layer[at].holds, event})
		}
	}
	u.layers = append(u.layers, layer)
}

// find asks for a test that starts w within the first layers.
func (u *unrolling) find(ctx context.Context, z3 *solver, w kwords.Word, layers int, limit int64) (lts.Test, verdict) {
	type way struct {
		spelling
		readsBefore int
	}
	var ways []way
	some := u.no
	for _, layer := range u.layers[:layers] {
		for _, at := range u.sources[w[0]] {
			if v := layer[at]; v.guard != nil {
				s := u.spell(w, at, v.flow)
				ways, some = append(ways, way{s, v.readsBefore}), u.or(some, s.holds)
			}
		}
	}
	if some == u.no {
		return lts.Test{}, unsat
	}
	if u.scope(exact, some).nonlinear {
		limit = min(limit, maxNonlinear)
	}
	v, m := z3.satisfy(ctx, u.terms, some, exact, limit)
	if v != sat {
		return lts.Test{}, v
	}
	taken := ways[slices.IndexFunc(ways, func(w way) bool { return m.holds(w.holds) })]
	reads := slices.Concat(u.reads[:taken.readsBefore], taken.reads)
	var test ir.Test
	for _, input := range u.inputs {
		test.Inputs = append(test.Inputs, m.eval(input))
	}
	for _, r := range reads {
		if m.holds(r.when) {
			test.Stream = append(test.Stream, m.eval(r.event))
		}
	}
	encoded := u.program.Encode(test)
	encoded.Steps = int64((layers + len(w) + 1) * len(u.program.Nodes))
	return encoded, sat
}
