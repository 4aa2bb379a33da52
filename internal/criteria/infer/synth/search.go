package synth

import (
	"cmp"
	"slices"
)

// maxSize ends the enumeration where it finds so little that it costs nothing.
const maxSize = 24

// search finds a program for at most maxWorking samples.
type search struct {
	*limits
	effort     int64
	bank       *bank
	conditions *conditions
	outputs    []*column
	tails      *column
}

func newSearch(l *limits, p Problem, samples []sample, constants []int64) *search {
	s := &search{limits: l, effort: cmp.Or(p.Effort, defaultEffort), tails: tailColumn(samples, p.Tails)}
	inputs := make([][]int64, len(samples[0].inputs))
	for _, sample := range samples {
		for v, value := range sample.inputs {
			inputs[v] = append(inputs[v], value)
		}
		for len(s.outputs) < len(sample.outputs) {
			s.outputs = append(s.outputs, outputColumn(samples, len(s.outputs)))
		}
	}
	// Each expression is held against each output.
	s.bank = newBank(s.meter(1+len(s.outputs)/4), len(samples), inputs, constants)
	s.conditions = newConditions(s.meter(1), s.bank, firstN(len(samples)))
	return s
}

// meter returns one of so many shares of the effort.
func (s *search) meter(shares int) *meter {
	return &meter{limits: s.limits, left: s.effort / int64(shares)}
}

func (s *search) run() Program {
	// Every expression, and every condition, up to these sizes is known.
	expressions, conditions := 0, 0
	for expressions < maxSize && !s.settled(expressions) {
		complete := s.bank.grow()
		for _, c := range s.outputs {
			for _, e := range s.bank.bySize[expressions+1] {
				c.offer(e)
			}
		}
		if !complete {
			s.join()
			break
		}
		expressions++
	}
	limit := min(expressions+2, maxSize)
	if plain, found := s.plainSize(); found {
		limit = min(limit, s.room(plain)-2)
	}
	for conditions < limit && s.conditions.grow() {
		conditions++
	}
	program := s.assemble()
	room := s.room(program.Size)
	program.Simplest = program.Simplest && room <= max(expressions, 0) && room-2 <= conditions
	return program
}

// room returns the size of the largest expression in a program below a size.
// Each other output takes a print and a symbol at the least.
func (s *search) room(size int) int {
	return size - 2*len(s.outputs) - slices.MaxFunc(s.tails.terms, func(a, b *term) int { return a.size - b.size }).size
}

// plainSize returns the size of the smallest known program without an if.
func (s *search) plainSize() (size int, found bool) {
	for _, c := range s.columns() {
		t := c.known[s.conditions.all]
		if t == nil {
			return 0, false
		}
		size += t.size
	}
	return size, true
}

// settled reports whether larger expressions than these cannot make a smaller program.
func (s *search) settled(expressions int) bool {
	size, found := s.plainSize()
	return found && s.room(size) <= expressions
}

func (s *search) columns() []*column { return append(slices.Clip(s.outputs), s.tails) }

// join tries for a single expression, beyond those enumerated, for each output that lacks one.
func (s *search) join() {
	j := newJoiner(s.bank)
	for _, c := range s.outputs {
		if c.known[s.conditions.all] == nil && !slices.Contains(c.want, undefined) {
			if e := j.join(c.want); e != nil {
				c.add(term{size: 1 + e.size, right: s.conditions.all, prints: e})
			}
		}
	}
}

// assemble returns the smaller of one tree for all columns and a tree for each.
func (s *search) assemble() Program {
	columns := s.columns()
	for _, c := range columns {
		c.sort()
	}
	joint, smallest := learnTree(s.meter(1), columns, s.conditions)
	best := Program{Body: joint.statements(), Size: joint.size, Simplest: smallest}
	if len(s.outputs) == 0 || len(s.outputs) == 1 && len(s.tails.terms) == 1 && s.tails.terms[0].size == 0 {
		return best
	}
	var apart Program
	for _, c := range columns {
		t, smallest := learnTree(s.meter(len(columns)), []*column{c}, s.conditions)
		apart.Body, apart.Size = append(apart.Body, t.statements()...), apart.Size+t.size
		best.Simplest = best.Simplest && smallest
	}
	if apart.Size < best.Size {
		best.Body, best.Size = apart.Body, apart.Size
	}
	return best
}
