// Package chain covers many words with few, short tests.
//
// A witness goes from the start to one word, so a suite of witnesses walks the
// same ground over and over. Here a test goes from where it is to the nearest
// word that is still lacking, and on from there. It takes a word that ends the
// run only when no other can be reached, and then the next test starts.
//
// Finding is left to the engines. Their witnesses say which inputs and events
// are worth trying, and show the way to a word that is too deep or too narrow to
// come upon. Words that only a cycle or a very long run reaches are not chained:
// the caller replays the tests, and adds witnesses for what they lack.
package chain

import (
	"context"
	"fmt"
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/bfs"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

const (
	// maxWork is some ten seconds' worth.
	maxWork = 400_000_000
	// maxWitness is the most events of a witness that is followed.
	maxWitness = 50_000
	// A search visits at most so many stops for each wanted word, and some more.
	// In an endless space it would otherwise never learn that nothing is left.
	stopsPerWord, leastStops = 20, 2000
)

// Target is a word to cover, with a test that does.
type Target struct {
	Word    kwords.Word
	Witness *lts.Test // the same pointer for words that share one
}

// Limits bound the tests and the search for them.
type Limits struct {
	Steps  int64 // a test that takes more is given a bound of its own
	Memory int64
}

// Cover returns tests that cover the targets, all of k labels, or as many as it
// could chain. It says whether a limit on its own work stopped it.
func Cover(ctx context.Context, p *ir.Program, k int, targets []Target, limits Limits) (tests []lts.Test, cutShort bool) {
	c := &chainer{space: newSpace(p, k), ctx: ctx, memory: limits.Memory, origin: &stop{moves: []*move{}}}
	c.learn(targets)
	var walks [][]*move
	for !c.exhausted() {
		walk := c.opening()
		if walk == nil {
			break
		}
		walks = append(walks, c.extend(walk))
	}
	for _, walk := range c.trim(walks) {
		tests = append(tests, c.test(walk, limits.Steps))
	}
	return tests, c.exhausted()
}

// aim tells the moves after which a run goes on from those that end it.
type aim int

const (
	goOn aim = iota
	finish
)

func (m *move) aim() aim {
	if m.to == nil {
		return finish
	}
	return goOn
}

type chainer struct {
	*space
	ctx    context.Context
	memory int64
	origin *stop // before the inputs are chosen; its moves are the witnesses' inputs

	times   []int32 // by ID: how many moves of the tests so far run a wanted word
	lacking int
	guides  []guide // shortest first

	tree                         bfs.Tree[*stop, *move]
	searches, maxDepth, maxStops int
}

// guide is the way that a witness goes.
type guide struct {
	start  *move
	stream []arith.Int
}

func (c *chainer) exhausted() bool {
	return c.work > maxWork || c.bytes > c.memory/2 || c.ctx.Err() != nil
}

// learn takes the wanted words from the targets, and inputs and events from their witnesses.
func (c *chainer) learn(targets []Target) {
	ids := make([]kwords.ID, len(targets))
	for i, t := range targets {
		ids[i] = c.words.Add(t.Word)
	}
	c.wanted, c.times = make([]bool, c.words.NumIDs()), make([]int32, c.words.NumIDs())
	var witnesses []*lts.Test
	seen := map[*lts.Test]bool{}
	for i, t := range targets {
		c.wanted[ids[i]] = true
		if !seen[t.Witness] && t.Witness.NumEvents() <= maxWitness {
			witnesses, seen[t.Witness] = append(witnesses, t.Witness), true
		}
	}
	c.lacking, c.maxStops = len(targets), leastStops+stopsPerWord*len(targets)
	slices.SortStableFunc(witnesses, func(a, b *lts.Test) int { return a.NumEvents() - b.NumEvents() })

	starts := map[string]*move{}
	for _, witness := range witnesses {
		test, err := c.program.Decode(*witness)
		if err != nil || c.exhausted() {
			continue
		}
		key := fmt.Sprint(test.Inputs)
		if starts[key] == nil {
			starts[key] = c.start(c.origin, test.Inputs)
			c.origin.moves = append(c.origin.moves, starts[key])
		}
		// Some turns of a cycle are enough to learn its events and its first words.
		g := guide{starts[key], slices.Concat(test.Stream, slices.Repeat(test.Cycle, c.k+1))}
		for _, m := range c.follow(g)[1:] {
			c.offer(m.from.At, m.values[0])
		}
		c.guides = append(c.guides, g)
		// To go much further than any witness would cost more than a new test.
		c.maxDepth = max(c.maxDepth, 2*len(g.stream)+32)
	}
}

func (c *chainer) follow(g guide) []*move {
	walk := []*move{g.start}
	for _, event := range g.stream {
		at := walk[len(walk)-1].to
		if at == nil || !c.program.Nodes[at.At].Accepts(event) || c.exhausted() {
			break
		}
		walk = append(walk, c.feed(at, event))
	}
	return walk
}

// gain counts the lacking words that a move runs, though one may count twice.
func (c *chainer) gain(m *move) (count int) {
	t := m.trace
	for t.next < len(t.inner) && c.times[t.inner[t.next]] > 0 {
		t.next++
	}
	for _, words := range [...][]kwords.ID{m.straddling, t.inner[t.next:]} {
		for _, id := range words {
			if c.times[id] == 0 {
				count++
			}
		}
		c.work += int64(len(words) / 16)
	}
	return count
}

// count adds a move to the tests, or takes it away.
func (c *chainer) count(m *move, delta int32) {
	for _, words := range [...][]kwords.ID{m.straddling, m.trace.inner} {
		for _, id := range words {
			if c.times[id] == 0 {
				c.lacking--
			}
			if c.times[id] += delta; c.times[id] == 0 {
				c.lacking++
			}
		}
	}
}

// opening returns the way from the start to some lacking word, or nil if none is known.
func (c *chainer) opening() []*move {
	if way := c.onward(c.origin); way != nil {
		return way
	}
	for ; len(c.guides) > 0 && c.lacking > 0; c.guides = c.guides[1:] {
		way := c.follow(c.guides[0])
		for len(way) > 0 && c.gain(way[len(way)-1]) == 0 {
			way = way[:len(way)-1]
		}
		if len(way) > 0 {
			return way
		}
	}
	return nil
}

// extend takes a way, and goes on from its end for as long as there is a word to gain.
func (c *chainer) extend(way []*move) (walk []*move) {
	for way != nil {
		for _, m := range way {
			c.count(m, 1)
		}
		walk = append(walk, way...)
		way = c.onward(walk[len(walk)-1].to)
	}
	return walk
}

func (c *chainer) onward(from *stop) []*move {
	if from == nil || c.lacking == 0 {
		return nil
	}
	if way := c.nearest(from, goOn); way != nil {
		return way
	}
	return c.nearest(from, finish)
}

// nearest searches breadth first for a move with this aim that gains a word, and
// returns the way up to and including it.
func (c *chainer) nearest(from *stop, wish aim) []*move {
	if from.fruitless[wish] {
		return nil
	}
	c.searches++
	from.search = c.searches
	var visited []*stop
	for at, depth := range c.tree.From(from) {
		if len(visited) > c.maxStops {
			c.maxStops = max(c.maxStops/2, leastStops)
			return nil
		}
		if depth > c.maxDepth || len(visited)%64 == 0 && c.exhausted() {
			return nil
		}
		visited = append(visited, at)
		var best *move
		most := 0
		for _, m := range c.expand(at) {
			c.work++
			if m.aim() == wish {
				if gain := c.gain(m); gain > most {
					best, most = m, gain
				}
			}
			if to := m.to; to != nil && to.search != c.searches && !to.fruitless[wish] {
				to.search = c.searches
				c.tree.Add(m, to)
			}
		}
		if best != nil {
			return c.tree.Path(best)
		}
	}
	for _, s := range visited {
		s.fruitless[wish] = true
	}
	return nil
}

// trim cuts from the end of each walk the moves whose words others have run since.
func (c *chainer) trim(walks [][]*move) (kept [][]*move) {
	lacking := c.lacking
	for _, walk := range walks {
		for ; len(walk) > 0; walk = walk[:len(walk)-1] {
			if c.count(walk[len(walk)-1], -1); c.lacking > lacking {
				c.count(walk[len(walk)-1], 1)
				kept = append(kept, walk)
				break
			}
		}
	}
	return kept
}

func (c *chainer) test(walk []*move, maxSteps int64) lts.Test {
	values, steps := ir.Test{Inputs: walk[0].values}, walk[0].steps
	for _, m := range walk[1:] {
		values.Stream, steps = append(values.Stream, m.values[0]), steps+m.steps
	}
	test := c.program.Encode(values)
	if steps >= maxSteps {
		test.Steps = steps + maxLegSteps
	}
	return test
}
