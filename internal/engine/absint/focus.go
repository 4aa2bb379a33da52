package absint

import (
	"fmt"
	"iter"
	"slices"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// focus is a localization reduction: an analysis for a few words, which keeps
// states apart only by the variables nearest to them in the dependence graph.
// Fifteen independent flags then take fifteen small analyses, not one of 2^15 cases.
type focus struct {
	slots []slot
	words []kwords.Word
}

const (
	// maxFocusedWords bounds the words that are sorted into foci at once.
	maxFocusedWords = 4096
	// maxDependences bounds the nodes that are looked at for one word.
	maxDependences = 512
)

// dependences is a rough program dependence graph. Like any hint it cannot make a proof wrong.
type dependences struct {
	*layout
	guard    []edge       // by node: the nearest outcome of a branch that it depends on, if any
	writers  [][]lts.Node // by slot of a variable
	emitters map[lts.Label][]edge
}

func newDependences(l *layout) *dependences {
	d := &dependences{l, make([]edge, len(l.Nodes)), make([][]lts.Node, len(l.variables)), l.emitters()}
	for _, at := range l.Order {
		met := false
		for _, e := range l.edgesInto(at) {
			if l.Rank[e.from] < 0 || l.Rank[e.from] >= l.Rank[at] {
				continue
			}
			if l.Nodes[e.from].Action != ir.Branch {
				e = d.guard[e.from]
			}
			if met {
				e = d.common(e, d.guard[at])
			}
			d.guard[at], met = e, true
		}
		if n := &l.Nodes[at]; l.matters[at] && n.Action != ir.Store && n.Action.Writes() && l.slotOf[n.Var] != untracked {
			d.writers[l.slotOf[n.Var]] = append(d.writers[l.slotOf[n.Var]], at)
		}
	}
	return d
}

// common returns the nearest outcome that dominates two, or the zero edge.
func (d *dependences) common(a, b edge) edge {
	for a != b && a.from != lts.Exit && b.from != lts.Exit {
		if d.Rank[a.from] > d.Rank[b.from] {
			a = d.guard[a.from]
		} else {
			b = d.guard[b.from]
		}
	}
	if a != b {
		return edge{}
	}
	return a
}

// nearest searches breadth first from a word's nodes for the variables that they
// depend on. Those that the front end made count for little, as they mostly pass a value on.
func (d *dependences) nearest(w kwords.Word, size int) (slots []slot) {
	var todo []lts.Node
	seen := map[lts.Node]bool{lts.Exit: true}
	add := func(nodes ...lts.Node) {
		for _, at := range nodes {
			if !seen[at] && len(todo) < maxDependences {
				seen[at], todo = true, append(todo, at)
			}
		}
	}
	for _, label := range slices.Backward(w) {
		for _, e := range d.emitters[label] {
			add(e.from)
		}
	}
	const whole = 4
	for i, room := 0, whole*size; i < len(todo); i++ {
		add(d.guard[todo[i]].from)
		for part := range d.Nodes[todo[i]].Expr.All() {
			if part.Op != ir.Load || d.slotOf[part.Var] == untracked || room <= 0 || slices.Contains(slots, d.slotOf[part.Var]) {
				continue
			}
			if room--; !d.Vars[part.Var].Hidden {
				room -= whole - 1
			}
			slots = append(slots, d.slotOf[part.Var])
			add(d.writers[d.slotOf[part.Var]]...)
		}
	}
	slices.Sort(slots)
	return slots
}

// foci sorts words by their nearest variables.
func (d *dependences) foci(words iter.Seq[kwords.Word], size int) (foci []*focus) {
	bySlots, count := map[string]*focus{}, 0
	for w := range words {
		if count++; count > maxFocusedWords {
			break
		}
		slots := d.nearest(w, size)
		key := fmt.Sprint(slots)
		if bySlots[key] == nil {
			bySlots[key] = &focus{slots: slots}
			foci = append(foci, bySlots[key])
		}
		bySlots[key].words = append(bySlots[key].words, w)
	}
	return foci
}
