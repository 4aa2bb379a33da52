package explicit

import (
	"math/rand/v2"
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// corpus is the samples that the fuzzer mutates.
type corpus struct {
	all     []*sample
	checked []*sample    // those that pass a checksum
	byLabel [][]position // the shortest sample with a label, and then the latest
	room    int
}

// sample is a test that has been traced.
type sample struct {
	suffix
	ranges      []arith.Range
	comparisons []comparison // some of each kind
	checksums   []*ir.Expr   // equalities that held, and depend on several values
	checkedAt   int          // the values taken at the last of those
}

// position is a point in a sample's run.
type position struct {
	*sample
	taken int
}

const (
	// maxSampleBytes bounds the samples of a list.
	maxSampleBytes = 1 << 25
	maxComparisons = 48
	maxPerLabel    = 8
	maxTwins       = 64
)

func newCorpus(p *ir.Program) corpus {
	return corpus{byLabel: make([][]position, p.Graph.NumLabels()), room: maxSampleBytes / (16*len(p.Vars) + 96*maxSuffix)}
}

// note keeps a comparison, perhaps in place of one like it.
func (s *sample) note(c comparison, r *rand.Rand) {
	i := slices.IndexFunc(s.comparisons, func(old comparison) bool { return old.site == c.site })
	switch {
	case i < 0 && len(s.comparisons) < maxComparisons:
		s.comparisons = append(s.comparisons, c)
	case i < 0:
		s.comparisons[r.IntN(maxComparisons)] = c
	case r.IntN(3) == 0:
		s.comparisons[i] = c
	}
}

// trailer returns the values after the last checksum, such as a frame's delimiter.
func (s *sample) trailer() []arith.Int {
	if s.checkedAt == 0 {
		return nil
	}
	return s.values[s.checkedAt:]
}

// twinsOf lists, for each equality that a branch tests, those at the same place of the source. A
// function is copied to each of its calls, and a change to a test may lead to another copy of a checksum.
func twinsOf(p *ir.Program) map[*ir.Expr][]*ir.Expr {
	byPlace := map[lts.Pos][]*ir.Expr{}
	for i := range p.Nodes {
		if n := &p.Nodes[i]; n.Action == ir.Branch && n.Pos.Line > 0 && (n.Expr.Op == ir.Eq || n.Expr.Op == ir.Ne) {
			byPlace[n.Pos] = append(byPlace[n.Pos], n.Expr)
		}
	}
	twins := map[*ir.Expr][]*ir.Expr{}
	for _, sites := range byPlace {
		for _, site := range sites {
			if len(sites) <= maxTwins {
				twins[site] = sites
			}
		}
	}
	return twins
}

// add is given the values that the sample had taken at each of its labels.
func (c *corpus) add(s *sample, labels map[lts.Label]int) {
	if len(s.ranges) == 0 {
		return
	}
	if c.all = append(c.all[max(0, len(c.all)-c.room):], s); len(s.checksums) > 0 {
		c.checked = append(c.checked[max(0, len(c.checked)-c.room):], s)
	}
	if s.from != nil { // a state for each label would take too much room
		return
	}
	for label, taken := range labels {
		list := append(c.byLabel[label], position{s, taken})
		if last := len(list) - 1; len(s.values) < len(list[0].values) {
			list[0], list[last] = list[last], list[0]
		}
		if len(list) > maxPerLabel {
			list = slices.Delete(list, 1, 2)
		}
		c.byLabel[label] = list
	}
}

// pick mostly returns where a sample has a label of the word, which may be nil. The corpus must not be empty.
func (c *corpus) pick(w kwords.Word, r *rand.Rand) position {
	if len(w) > 0 && r.IntN(4) > 0 {
		if label := w[r.IntN(len(w))]; len(c.byLabel[label]) > 0 {
			return c.byLabel[label][r.IntN(1+r.IntN(len(c.byLabel[label])))]
		}
	}
	pool := c.all
	if len(c.checked) > 0 && r.IntN(2) == 0 {
		pool = c.checked
	}
	s, other := pool[r.IntN(len(pool))], pool[len(pool)-1-r.IntN(1+r.IntN(len(pool)))]
	if len(other.values) < len(s.values) || r.IntN(2) == 0 {
		s = other
	}
	return position{s, len(s.ranges)}
}
