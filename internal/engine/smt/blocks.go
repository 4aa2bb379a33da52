package smt

import (
	"slices"

	"github.com/sempath/sempath/internal/ir/analysis"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// block is a piece of the program without loops that is entered only at its
// head. A whole turn of a reactive loop is usually one block.
type block struct {
	head lts.Node
	// store is the state at the head: constants, where every run agrees on
	// them, and otherwise variables. It is nil if no run can come here.
	store store
	jumps []jump // into the block
}

// jump is all the ways from the head of one block to that of another.
type jump struct {
	from *block // nil for the start of the program
	flow
}

// system is a program as blocks, with each node's state in terms of its block's.
type system struct {
	*encoder
	blocks  []*block
	blockOf []*block // by node
	flows   []flow   // by node; zero where no run can come
	slots   map[*term]slotAt
}

// slotAt says what a variable of a block's store stands for.
type slotAt struct {
	block *block
	slot  int
}

// newSystem encodes a program, unless that takes more than maxWork.
func newSystem(c *encoder, maxWork int64) (*system, bool) {
	s := &system{encoder: c, blockOf: make([]*block, len(c.program.Nodes)), slots: map[*term]slotAt{}}
	s.cut()
	start, _ := c.firstStore(c.program)
	for s.sweep(start) {
		if c.work > maxWork {
			return nil, false
		}
	}
	s.blocks = slices.DeleteFunc(s.blocks, func(b *block) bool { return b.store == nil })
	return s, true
}

// cut starts a block at each loop, and wherever two blocks meet.
func (s *system) cut() {
	for _, at := range s.Order {
		if at == lts.Exit {
			continue
		}
		from := slices.DeleteFunc(slices.Clone(s.Into[at]), func(e analysis.InEdge) bool { return s.Rank[e.From] < 0 })
		apart := func(e analysis.InEdge) bool { return s.blockOf[e.From] != s.blockOf[from[0].From] }
		if at == s.program.Entry || s.LoopHead[at] || slices.ContainsFunc(from, apart) {
			s.blockOf[at] = &block{head: at}
			s.blocks = append(s.blocks, s.blockOf[at])
		} else {
			s.blockOf[at] = s.blockOf[from[0].From]
		}
	}
}

// sweep executes every block once, and reports whether it must be done again
// because a block was executed from too narrow a store.
func (s *system) sweep(start store) (again bool) {
	type origin struct{ from, to *block }
	arrivals := make([][]flow, len(s.program.Nodes))
	leaving := map[origin][]flow{}
	var origins []origin
	s.flows = make([]flow, len(s.program.Nodes))
	enter := func(from, to *block, f flow) {
		again = s.widen(to, f.store) && from != nil && s.Rank[to.head] <= s.Rank[from.head] || again
		if leaving[origin{from, to}] == nil {
			origins = append(origins, origin{from, to})
		}
		leaving[origin{from, to}] = append(leaving[origin{from, to}], f)
	}
	if first := s.blockOf[s.program.Entry]; first != nil {
		enter(nil, first, s.always(start))
	}
	for _, at := range s.Order {
		b := s.blockOf[at]
		switch {
		case at != lts.Exit && at == b.head && b.store != nil:
			s.flows[at] = s.always(b.store)
		case len(arrivals[at]) > 0:
			s.flows[at] = s.join(arrivals[at])
		default:
			continue
		}
		s.step(at, s.flows[at], func(_ lts.Label, to lts.Node, f flow) {
			switch {
			case to == lts.Exit:
			case s.blockOf[to].head == to:
				enter(b, s.blockOf[to], f)
			default:
				arrivals[to] = append(arrivals[to], f)
			}
		})
	}
	for i := 0; i < len(origins) && !again; i++ {
		o := origins[i]
		o.to.jumps = append(o.to.jumps, jump{o.from, s.join(leaving[o])})
	}
	return again
}

// widen makes a block's store take in another, and reports whether it changed.
func (s *system) widen(b *block, arriving store) bool {
	wide := append(store{}, arriving...)
	copy(wide, b.store)
	for slot, t := range wide {
		if t.op == opConst && t != arriving[slot] || t.op != opConst && b.store == nil {
			wide[slot] = s.variableLike(t)
			s.slots[wide[slot]] = slotAt{b, slot}
		}
	}
	s.work += int64(len(wide))
	changed := b.store == nil || !slices.Equal(wide, b.store)
	b.store = wide
	return changed
}

// goal is the states at a block's head from which a word can start within the block.
type goal struct {
	block *block
	holds *term
}

func (s *system) goals(w kwords.Word) []goal {
	var goals []goal
	for _, at := range s.sources[w[0]] {
		if f := s.flows[at]; f.guard != nil {
			goals = append(goals, goal{s.blockOf[at], s.spell(w, at, f).holds})
		}
	}
	return goals
}

// parameters returns, for each block that leads to a goal, the variables of its
// store on which that depends.
func (s *system) parameters(goals []goal) map[*block][]*term {
	params, seen := map[*block][]*term{}, map[*term]bool{}
	var todo []*term
	var need func(*block)
	need = func(b *block) {
		if _, known := params[b]; known || b == nil {
			return
		}
		params[b] = nil
		for _, j := range b.jumps {
			todo = append(todo, j.holds)
			need(j.from)
		}
	}
	for _, g := range goals {
		todo = append(todo, g.holds)
		need(g.block)
	}
	for i := 0; i < len(todo); i++ {
		todo[i].visit(seen, func(t *term) {
			if at, ok := s.slots[t]; ok {
				params[at.block] = append(params[at.block], t)
				for _, j := range at.block.jumps {
					todo = append(todo, j.store[at.slot])
				}
			}
		})
	}
	return params
}

// after returns what a formula over a block's store says of the state that a jump brings.
func (s *system) after(j jump, to *block, formula *term) *term {
	replaced := map[*term]*term{}
	for slot, t := range to.store {
		replaced[t] = j.store[slot]
	}
	return s.substitute(formula, replaced)
}
