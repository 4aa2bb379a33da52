package threads

import (
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
)

const (
	// maxReordered bounds the moves that are reordered, since every pair is compared.
	maxReordered = 1000
	beamWidth    = 16
)

// block is moves of one thread between which no other can move.
type block struct {
	thread  int
	moves   []Move
	touches map[ir.VarID]bool // true if it writes
	needs   []int             // the earlier blocks that must stay before it
}

// FewerSwitches reorders moves that end in a fault or a deadlock, so that they
// end in the same one. It keeps their happens-before order, drops what a fault
// does not depend on, and lets each thread run on for as long as it can.
func (s *System) FewerSwitches(inputs []arith.Int, moves []Move) []Move {
	if len(moves) == 0 || len(moves) > maxReordered {
		return moves
	}
	blocks, deadlocks := s.blocks(inputs, moves)
	done := make([]bool, len(blocks)) // or not needed
	if !deadlocks {
		done = slices.Repeat([]bool{true}, len(blocks))
		done[len(blocks)-1] = false
		for i, b := range slices.Backward(blocks) {
			for _, earlier := range b.needs {
				done[earlier] = done[earlier] && done[i]
			}
		}
	}
	// A beam search, with one more switch in each round. A thread loses nothing by running on.
	beam := []ordering{{done: done}}
	for slices.Contains(beam[0].done, false) {
		var next []ordering
		for _, o := range beam {
			for t := range s.Threads {
				if longer := o.run(blocks, t); len(longer.moves) > len(o.moves) {
					next = append(next, longer)
				}
			}
		}
		slices.SortStableFunc(next, func(a, b ordering) int { return len(b.moves) - len(a.moves) })
		next = slices.CompactFunc(next, func(a, b ordering) bool { return slices.Equal(a.done, b.done) })
		beam = next[:min(len(next), beamWidth)]
	}
	return beam[0].moves
}

// ordering is the start of a new order of the blocks.
type ordering struct {
	done  []bool
	moves []Move
}

// run adds the blocks that a thread can take in a row.
func (o ordering) run(blocks []block, t int) ordering {
	o = ordering{slices.Clone(o.done), slices.Clip(o.moves)}
	for i, b := range blocks {
		if o.done[i] || b.thread != t {
			continue
		}
		if slices.ContainsFunc(b.needs, func(earlier int) bool { return !o.done[earlier] }) {
			break
		}
		o.done[i], o.moves = true, append(o.moves, b.moves...)
	}
	return o
}

func (s *System) blocks(inputs []arith.Int, moves []Move) (blocks []block, deadlocks bool) {
	c := s.newConfig(inputs)
	for _, m := range moves {
		if c.holder == nobody {
			blocks = append(blocks, block{thread: m.Thread, touches: map[ir.VarID]bool{}})
		}
		b := &blocks[len(blocks)-1]
		for v, writes := range s.accesses(c.at[m.Thread]) {
			b.touches[v] = b.touches[v] || writes
		}
		b.moves = append(b.moves, m)
		c.take(m)
	}
	for i := range blocks {
		for earlier := range i {
			if !s.concurrent(blocks[earlier].thread, blocks[i].thread) || blocks[earlier].conflicts(blocks[i]) {
				blocks[i].needs = append(blocks[i].needs, earlier)
			}
		}
	}
	return blocks, !c.ended()
}

func (b block) conflicts(other block) bool {
	for v, writes := range b.touches {
		if otherWrites, touches := other.touches[v]; touches && (writes || otherWrites) {
			return true
		}
	}
	return false
}

// concurrent reports whether two threads descend from different children of one fork.
func (s *System) concurrent(a, b int) bool {
	parent := func(t int) int { return s.Sites[s.Threads[t].Fork].Thread }
	for ; a != 0; a = parent(a) {
		for t := b; t != 0; t = parent(t) {
			if s.Threads[t].Fork == s.Threads[a].Fork {
				return t != a
			}
		}
	}
	return false
}
