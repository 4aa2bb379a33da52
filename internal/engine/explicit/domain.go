package explicit

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

// breadth says how many values to try.
type breadth struct {
	values    int64 // of one input or read; past that they are sampled
	starts    int64 // combinations of the inputs; likewise
	nearZero  int64 // a sample has the values that are this near to 0
	constants int   // and so many of the program's constants, with their neighbours
}

// A narrow search gets deep sooner. If it ends but had to sample, a broad one follows.
var (
	narrow = breadth{values: 256, starts: 1 << 12, nearZero: 2, constants: 4}
	broad  = breadth{values: 1 << 26, starts: 1 << 28, nearZero: 64, constants: 256}
)

// domain is the values to try for one input or read.
type domain struct {
	listed []arith.Int // simplest first
	spans  []span      // then these, which are too many to list
	count  int64
	exact  bool // no other value can do anything new
}

// span is the consecutive values from lo that have the numbers from first.
type span struct {
	lo    arith.Int
	first int64
}

func (c *domain) at(i int64) arith.Int {
	if i < int64(len(c.listed)) {
		return c.listed[i]
	}
	s := c.spans[sort.Search(len(c.spans), func(j int) bool { return c.spans[j].first > i })-1]
	return s.lo.Add(arith.Of(i - s.first))
}

// domains holds the domain of each input and read of a program.
type domains struct {
	*splitter
	breadth breadth
	reads   []*domain // by node
	inputs  []*domain
	// starts counts the combinations of inputs to try. If they are not all
	// there are, they are drawn at random.
	starts    int64
	allStarts bool
}

func newDomains(s *splitter, b breadth) *domains {
	m := &domains{splitter: s, breadth: b, reads: make([]*domain, len(s.program.Nodes)), starts: 1, allStarts: true}
	for _, input := range s.program.Inputs {
		c := m.choose(origin{lts.Exit, input.Var}, input.Range)
		m.inputs = append(m.inputs, c)
		if m.starts *= c.count; m.starts > b.starts {
			m.starts, m.allStarts = b.starts, false
		}
	}
	return m
}

// exactStarts reports whether no other inputs can do anything new.
func (m *domains) exactStarts() bool {
	return m.allStarts && !slices.ContainsFunc(m.inputs, func(c *domain) bool { return !c.exact })
}

// start returns the i-th combination of inputs.
func (m *domains) start(i int64) []arith.Int {
	values := make([]arith.Int, len(m.inputs))
	if !m.allStarts && i > 0 {
		r := rand.New(rand.NewPCG(uint64(i), 0))
		for j, c := range m.inputs {
			values[j] = c.at(r.Int64N(c.count))
		}
		return values
	}
	for j, c := range slices.Backward(m.inputs) {
		values[j], i = c.at(i%c.count), i/c.count
	}
	return values
}

func (m *domains) read(at lts.Node) *domain {
	c := m.reads[at]
	if c == nil {
		n := &m.program.Nodes[at]
		c = m.choose(origin{at, n.Var}, n.Range)
		m.reads[at] = c
	}
	return c
}

func (m *domains) choose(o origin, all arith.Range) *domain {
	classes := m.split(o, all)
	if ir.IsFloatEvents(all) && (len(classes) > 1 || !classes[0].alike) {
		return m.floats(all)
	}
	c := &domain{exact: true}
	var long []arith.Range
	room := arith.Of(m.breadth.values)
	for _, class := range classes {
		if class.alike {
			c.listed = append(c.listed, class.NearestZero())
			continue
		}
		r := class.Range()
		if !r.Bounded || r.Size().Cmp(room) > 0 {
			c.listed, c.exact = append(c.listed, m.sample(class)...), false
			continue
		}
		room = room.Sub(r.Size())
		if values, few := r.Values(int(narrow.values)); few {
			c.listed = append(c.listed, values...)
		} else {
			long = append(long, r)
		}
	}
	c.listed = simplestFirst(c.listed)
	c.count = int64(len(c.listed))
	for _, r := range long {
		size, _ := r.Size().Int64()
		c.spans, c.count = append(c.spans, span{r.Lo, c.count}), c.count+size
	}
	return c
}

// sample returns the values of a class that are at its ends, near 0, or near a constant of the program.
func (m *domains) sample(c class) []arith.Int {
	var values []arith.Int
	around := func(centre arith.Int, distance int64) {
		for d := -distance; d <= distance; d++ {
			if x := centre.Add(arith.Of(d)); c.Contains(x) {
				values = append(values, x)
			}
		}
	}
	around(c.NearestZero(), m.breadth.nearZero)
	for _, end := range []arith.Bound{c.Lo, c.Hi} {
		if end.Infinity == 0 {
			around(end.N, 0)
		}
	}
	// The greatest constants are the ones that counting from 0 is slowest to reach.
	for _, constant := range m.constants[max(0, len(m.constants)-m.breadth.constants):] {
		around(constant, 1)
	}
	return values
}

// simplestFirst sorts values as 0, 1, -1, 2, -2 and so on, and drops repeats.
func simplestFirst(values []arith.Int) []arith.Int {
	slices.SortFunc(values, func(x, y arith.Int) int { return cmp.Or(x.Abs().Cmp(y.Abs()), y.Cmp(x)) })
	return slices.CompactFunc(values, func(x, y arith.Int) bool { return x.Cmp(y) == 0 })
}
