package fsm

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// This file has random statecharts and a plain interpreter for them, which
// shares nothing with package chart.

type box struct {
	id       string
	parent   *box
	children []*box // the first is the initial one; those of a parallel box are its regions
	parallel bool
	noStart  bool // it has no initial state
	entry    effect
	exit     effect
	rules    []rule
}

// rule is a transition. Those of one box and event exclude each other.
type rule struct {
	event   string
	guard   condition
	effect  effect
	targets []*box // two for a fork, none for an internal transition
	history string // "H" or "H*" of the target
	joins   []*box // must all be active
	// orElse makes a choice after the effect, of the target if the branch holds and else of this.
	orElse *box
	branch condition
}

// The one variable is n in 0..2.
type (
	condition struct {
		text  string
		holds func(n int) bool
	}
	effect struct {
		value string
		apply func(n int) int
	}
)

var (
	conditions = [][2]condition{
		{{"n < 1", func(n int) bool { return n < 1 }}, {"n >= 1", func(n int) bool { return n >= 1 }}},
		{{"n == 2", func(n int) bool { return n == 2 }}, {"!(n > 1)", func(n int) bool { return n <= 1 }}},
	}
	effects = []effect{{"(n + 1) % 3", func(n int) int { return (n + 1) % 3 }}, {"0", func(int) int { return 0 }}, {"2 - n", func(n int) int { return 2 - n }}}
	events  = []string{"a", "b", "c"}
)

func (b *box) all() []*box {
	all := []*box{b}
	for _, child := range b.children {
		all = append(all, child.all()...)
	}
	return all
}

func (b *box) holds(inner *box) bool {
	return inner.parent != nil && (inner.parent == b || b.holds(inner.parent))
}

func (b *box) isRegion() bool { return b.parent != nil && b.parent.parallel }

func randomChart(random *rand.Rand) *box {
	count := 0
	someEffect := func(odds int) effect {
		if random.IntN(odds) > 0 {
			return effect{}
		}
		return effects[random.IntN(len(effects))]
	}
	var grow func(parent *box, depth int) *box
	grow = func(parent *box, depth int) *box {
		count++
		b := &box{id: fmt.Sprint("s", count), parent: parent}
		if parent != nil && !parent.parallel {
			b.entry, b.exit = someEffect(6), someEffect(6)
			if depth > 3 || count > 12 || random.IntN(5) < 3 {
				return b
			}
			b.parallel = random.IntN(3) == 0
			b.noStart = !b.parallel && random.IntN(8) == 0
		}
		for range 2 + random.IntN(2) {
			b.children = append(b.children, grow(b, depth+1))
		}
		return b
	}
	root := grow(nil, 0)
	states := slices.DeleteFunc(root.all()[1:], (*box).isRegion)
	pick := func(from []*box) *box { return from[random.IntN(len(from))] }
	oneOfEach := func(p *box) []*box { return []*box{pick(p.children[0].children), pick(p.children[1].children)} }
	for _, b := range states {
		for _, event := range events {
			guards := conditions[random.IntN(len(conditions))][:]
			for _, guard := range [][]condition{nil, nil, {{}}, {{}}, guards[:1], guards}[random.IntN(6)] {
				r := rule{event: event, guard: guard, effect: someEffect(3), targets: []*box{pick(states)}}
				if random.IntN(2) == 0 {
					r.targets[0] = pick(b.parent.children)
				}
				switch to, roll := r.targets[0], random.IntN(8); {
				case roll < 4 && to.parallel:
					r.targets = oneOfEach(to)
				case roll < 5 && to.children != nil && !to.parallel && !to.holds(b) && to != b:
					r.history = []string{"H", "H*"}[random.IntN(2)]
				case roll == 5 && r.effect.apply != nil:
					r.targets = nil
				case roll == 6 && b.parent == root:
					r.orElse, r.branch = pick(states), guards[0]
				case b.parallel:
					r.joins = oneOfEach(b)
				}
				b.rules = append(b.rules, r)
			}
		}
	}
	return root
}

// machine is a running chart.
type machine struct {
	root   *box
	n      int
	active map[*box]bool
	left   map[*box]map[*box]bool // what was active when each box was last left
}

func start(root *box) *machine {
	m := &machine{root: root, active: map[*box]bool{root: true}, left: map[*box]map[*box]bool{}}
	m.fill(root, nil)
	return m
}

func (m *machine) run(e effect) {
	if e.apply != nil {
		m.n = e.apply(m.n)
	}
}

// fill enters the children of a box, toward some targets or else by default.
func (m *machine) fill(b *box, targets []*box) {
	aimed := slices.ContainsFunc(targets, b.holds)
	for i, child := range b.children {
		if b.parallel || slices.Contains(targets, child) || slices.ContainsFunc(targets, child.holds) || !aimed && i == 0 && !b.noStart {
			m.active[child] = true
			m.run(child.entry)
			m.fill(child, targets)
		}
	}
}

func (m *machine) leaves() []*box {
	return slices.DeleteFunc(m.root.all(), func(b *box) bool {
		return !m.active[b] || slices.ContainsFunc(b.children, func(child *box) bool { return m.active[child] })
	})
}

func ids(boxes []*box) (all []string) {
	for _, b := range boxes {
		all = append(all, b.id)
	}
	return all
}

func (m *machine) name() string { return strings.Join(ids(m.leaves()), "+") }

// key spells all that the future depends on.
func (m *machine) key() string {
	key := fmt.Sprint(m.name(), m.n)
	for _, b := range m.root.all() {
		for _, r := range b.rules {
			if r.history != "" {
				was := m.left[r.targets[0]]
				key += fmt.Sprint(was == nil, ids(slices.DeleteFunc(r.targets[0].all(), func(b *box) bool { return !was[b] })))
			}
		}
	}
	return key
}

type firing struct {
	rule
	source, scope *box // all within the scope is left
}

func (m *machine) enabled(leaf *box, event string) (firing, bool) {
	for b := leaf; b != nil; b = b.parent {
		for _, r := range b.rules {
			if r.event != event || r.guard.holds != nil && !r.guard.holds(m.n) || slices.ContainsFunc(r.joins, func(j *box) bool { return !m.active[j] }) {
				continue
			}
			f := firing{rule: r, source: b}
			for scope := b.parent; r.targets != nil && f.scope == nil; scope = scope.parent {
				if !scope.parallel && !slices.ContainsFunc(r.targets, func(t *box) bool { return !scope.holds(t) }) {
					f.scope = scope
				}
			}
			return f, true
		}
	}
	return firing{}, false
}

// after returns the machine after an event, or nil if nothing takes it.
func (m *machine) after(event string) *machine {
	var firings []firing
	for _, leaf := range m.leaves() {
		f, ok := m.enabled(leaf, event)
		clashes := func(g firing) bool {
			return f.scope != nil && g.scope != nil && (f.scope.holds(g.source) || g.scope.holds(f.source))
		}
		if ok && !slices.ContainsFunc(firings, func(g firing) bool { return g.source == f.source || clashes(g) && !g.source.holds(f.source) }) {
			firings = append(slices.DeleteFunc(firings, clashes), f)
		}
	}
	if firings == nil {
		return nil
	}
	next := &machine{m.root, m.n, maps.Clone(m.active), maps.Clone(m.left)}
	for _, b := range slices.Backward(m.root.all()) {
		if m.active[b] && slices.ContainsFunc(firings, func(f firing) bool { return f.scope != nil && f.scope.holds(b) }) {
			next.run(b.exit)
			next.active[b], next.left[b] = false, m.active
		}
	}
	for _, f := range firings {
		next.run(f.effect)
	}
	for _, f := range firings {
		targets := f.targets
		if f.orElse != nil && !f.branch.holds(next.n) {
			targets = []*box{f.orElse}
		} else if f.history != "" {
			to := targets[0]
			targets = append(slices.DeleteFunc(to.all(), func(b *box) bool { return !next.left[to][b] || f.history == "H" && b.parent != to }), to)
		}
		if f.scope != nil {
			next.fill(f.scope, targets)
		}
	}
	return next
}

// wordsOf lists the k-words of a chart by trying every event in every state.
func wordsOf(root *box, k int) []string {
	words, seen := map[string]bool{}, map[string]bool{}
	var extend func(m *machine, word []string)
	extend = func(m *machine, word []string) {
		if len(word) == k {
			words[strings.Join(word, ", ")] = true
			return
		}
		stuck := true
		for _, event := range events {
			if next := m.after(event); next != nil {
				stuck = false
				extend(next, append(slices.Clip(word), m.name()+" -"+event+"-> "+next.name()))
			}
		}
		if stuck && word != nil {
			extend(m, append(word, "ε"))
		}
	}
	for todo := []*machine{start(root)}; len(todo) > 0; todo = todo[1:] {
		if m := todo[0]; m != nil && !seen[m.key()] {
			seen[m.key()] = true
			extend(m, nil)
			for _, event := range events {
				todo = append(todo, m.after(event))
			}
		}
	}
	return slices.Sorted(maps.Keys(words))
}
