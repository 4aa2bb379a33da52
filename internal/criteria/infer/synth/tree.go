package synth

import (
	"math"
	"slices"

	"github.com/sempath/sempath/internal/lang/while"
)

// tree is an if with two trees, or a leaf with a term for each column.
type tree struct {
	size            int
	when            *condition
	then, otherwise *tree
	terms           []*term
}

func branch(when *condition, then, otherwise *tree) *tree {
	return &tree{size: 1 + when.size + then.size + otherwise.size, when: when, then: then, otherwise: otherwise}
}

func (t *tree) statements() (block []*while.Stmt) {
	switch {
	case t.when == nil:
		for _, term := range t.terms {
			block = append(block, term.statements()...)
		}
		return block
	case t.then.size == 0, t.then.when != nil && t.otherwise.when == nil && t.otherwise.size > 0:
		return branch(t.when.opposite, t.otherwise, t.then).statements()
	default:
		return []*while.Stmt{{Kind: while.If, Expr: t.when.form(), Body: t.then.statements(), Else: t.otherwise.statements()}}
	}
}

// treeLearner finds a small tree for some of the columns.
type treeLearner struct {
	*meter     // of the exact search
	columns    []*column
	conditions *conditions
	solved     map[set]*tree
	atLeast    map[set]int // no tree for these samples is smaller
}

// learnTree returns a tree that is right on every sample, and whether none that the
// terms and conditions can make is smaller.
func learnTree(m *meter, columns []*column, cs *conditions) (t *tree, smallest bool) {
	p := &treeLearner{meter: m, columns: columns, conditions: cs, solved: map[set]*tree{}, atLeast: map[set]int{}}
	t = p.improve(p.greedy(cs.all), cs.all)
	return t, !p.spent()
}

// leaf returns the smallest leaf that is right on the samples, or nil if it is above limit.
func (p *treeLearner) leaf(samples *set, limit int) *tree {
	leaf := tree{}
	for _, c := range p.columns {
		i := slices.IndexFunc(c.terms, func(t *term) bool {
			p.spend(1)
			return leaf.size+t.size > limit || samples.within(&t.right)
		})
		if i < 0 || leaf.size+c.terms[i].size > limit {
			return nil
		}
		leaf.size, leaf.terms = leaf.size+c.terms[i].size, append(leaf.terms, c.terms[i])
	}
	return new(leaf)
}

// greedy makes a chain of else-ifs, each of which settles as many samples for its size as it can.
func (p *treeLearner) greedy(samples set) *tree {
	left := p.left
	defer func() { p.left = left }() // the effort is for the exact search

	whole := p.leaf(&samples, math.MaxInt)
	if whole != nil && whole.size <= minBranch || samples.count() == 1 {
		return whole
	}
	when := p.bestCase(samples)
	settled := samples.and(&when.holds)
	chain := p.prepend(when, p.leaf(&settled, math.MaxInt), p.greedy(samples.minus(&settled)))
	if whole != nil && whole.size <= chain.size {
		return whole
	}
	return chain
}

// prepend puts a case before a chain, and joins it with the next if they end alike.
func (p *treeLearner) prepend(when *condition, leaf, rest *tree) *tree {
	switch {
	case rest.when == nil:
	case slices.Equal(leaf.terms, rest.then.terms):
		return branch(p.conditions.both(when.opposite, rest.when.opposite).opposite, leaf, rest.otherwise)
	case slices.Equal(leaf.terms, rest.otherwise.terms):
		return branch(p.conditions.both(when.opposite, rest.when), rest.then, leaf)
	}
	return branch(when, leaf, rest)
}

// minBranch is the size of an if with the smallest condition.
const minBranch = 4

// bestCase returns a condition that parts the samples, with one leaf for all on which it holds.
func (p *treeLearner) bestCase(samples set) *condition {
	members := slices.Collect(samples.all())
	best := p.conditions.only(members[0], samples)
	if p.failure() != nil {
		return best
	}
	leaves := p.promising(samples, members)
	bestCount, bestSize := 0, 1
	for size, level := range p.conditions.bySize {
		for _, c := range level {
			for _, c := range [...]*condition{c, c.opposite} {
				settled := samples.and(&c.holds)
				count := settled.count()
				if count == len(members) || count*bestSize <= bestCount*(1+size) {
					continue
				}
				i := slices.IndexFunc(leaves, func(leaf term) bool { return settled.within(&leaf.right) })
				if i >= 0 && count*bestSize > bestCount*(1+size+leaves[i].size) {
					best, bestCount, bestSize = c, count, 1+size+leaves[i].size
				}
			}
		}
	}
	return best
}

// promising returns the sizes and samples of a few leaves, smallest first: for
// some of the samples, the smallest leaf and the one that serves most for its size.
func (p *treeLearner) promising(samples set, members []int) (leaves []term) {
	const seeds = 24
	for _, seed := range spread(members, seeds) {
		for _, smallest := range []bool{true, false} {
			leaf := term{right: samples}
			for _, c := range p.columns {
				best, bestCount := &term{}, 0
				for _, t := range c.terms {
					if smallest && bestCount > 0 && t.size > best.size {
						break
					}
					if !t.right.has(seed) {
						continue
					}
					served := t.right.and(&leaf.right)
					if count := served.count(); count*(best.size+minBranch) > bestCount*(t.size+minBranch) {
						best, bestCount = t, count
					}
				}
				leaf.size, leaf.right = leaf.size+best.size, leaf.right.and(&best.right)
			}
			if !slices.ContainsFunc(leaves, func(l term) bool { return l.size <= leaf.size && leaf.right.within(&l.right) }) {
				leaves = append(leaves, leaf)
			}
		}
	}
	slices.SortStableFunc(leaves, func(a, b term) int { return a.size - b.size })
	return leaves
}

// improve looks for a smaller tree than t. It gives half of the effort to the
// whole, and if that is too little, the rest to the end of the chain.
func (p *treeLearner) improve(t *tree, samples set) *tree {
	reserve := p.left / 2
	p.left -= reserve
	for limit := 0; limit < t.size && !p.spent(); limit++ {
		if smaller := p.exact(samples, limit); smaller != nil {
			return smaller
		}
	}
	if !p.spent() || t.when == nil || reserve == 0 {
		return t
	}
	p.left = reserve
	t = branch(t.when, t.then, p.improve(t.otherwise, samples.minus(&t.when.holds)))
	p.left = -1
	return t
}

// exact returns a smallest tree for the samples, or nil if that is above limit.
// Once the effort is spent, it may miss one.
func (p *treeLearner) exact(samples set, limit int) *tree {
	const work, bytes = 16, 160
	p.spend(work)
	if t := p.solved[samples]; t != nil && t.size <= limit {
		return t
	} else if t != nil || limit < p.atLeast[samples] {
		return nil
	}
	best := p.leaf(&samples, limit)
	if best != nil {
		limit = best.size - 1
	}
	// An if has a statement in at least one of its branches.
	for size := 0; size < len(p.conditions.bySize) && 1+size+1 <= limit; size++ {
		for _, c := range p.conditions.bySize[size] {
			if p.spend(4); p.spent() {
				return best
			}
			yes := samples.and(&c.holds)
			if yes.empty() || yes == samples {
				continue
			}
			if then := p.exact(yes, limit-1-size); then != nil {
				if otherwise := p.exact(samples.minus(&yes), limit-1-size-then.size); otherwise != nil {
					best = branch(c, then, otherwise)
					limit = best.size - 1
				}
			}
		}
	}
	switch {
	case p.spent():
	case best != nil:
		p.hold(bytes)
		p.solved[samples] = best
	default:
		if _, known := p.atLeast[samples]; !known {
			p.hold(bytes)
		}
		p.atLeast[samples] = limit + 1
	}
	return best
}

// spread picks at most n of the items, evenly.
func spread[T any](items []T, n int) []T {
	if len(items) <= n {
		return items
	}
	picked := make([]T, n)
	for i := range picked {
		picked[i] = items[i*(len(items)-1)/max(n-1, 1)]
	}
	return picked
}
