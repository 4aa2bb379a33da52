package absint

import (
	"fmt"
	"iter"
	"slices"

	"github.com/sempath/sempath/internal/arith/strided"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// focus is some words, with the variables nearest to them in the dependence graph.
type focus struct {
	vars  []ir.VarID // ascending
	words []kwords.Word
}

// localization is a localization reduction: an analysis that follows only the
// variables of a focus, and takes all else from an analysis of the whole program.
// Fifteen independent flags then take fifteen small analyses, not one of 2^15
// cases. Its methods may be called on nil, which follows everything.
type localization struct {
	vars     []ir.VarID
	whole    *refuter
	anywhere []strided.Set // by slot of the whole: the values wherever they matter
}

func (c *localization) layout() *layout {
	w := c.whole
	return (&layout{Program: w.Program, CFG: w.CFG, liveness: w.liveness, indexValues: w.layout.indexValues, local: c}).place()
}

func (c *localization) has(v ir.VarID) bool { return c == nil || slices.Contains(c.vars, v) }

// touches reports whether a node writes one of the variables, or decides by one.
func (c *localization) touches(n *ir.Node) bool {
	if c == nil {
		return true
	}
	decides := !n.Action.Writes() || n.Fault != lts.Silent
	return slices.ContainsFunc(c.vars, func(v ir.VarID) bool {
		return n.Var <= v && v < n.Var+written(n) || decides && extent{v, 1}.readBy(n.Expr)
	})
}

func (c *localization) allows(e edge) bool { return c == nil || c.whole.taken[e.from][e.way] }

// valuesOf returns what a variable that is not followed may hold.
func (c *localization) valuesOf(v ir.VarID) strided.Set {
	if c == nil || c.whole.holder(v) == untracked || c.anywhere[c.whole.holder(v)].Empty() {
		return strided.Any
	}
	return c.anywhere[c.whole.holder(v)]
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
	writers  [][]lts.Node // by variable
	emitters map[lts.Label][]edge
}

func newDependences(l *layout) *dependences {
	d := &dependences{l, make([]edge, len(l.Nodes)), make([][]lts.Node, len(l.Vars)), l.emitters()}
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
		if n := &l.Nodes[at]; l.matters[at] && n.Action.Writes() {
			targets := []ir.VarID{n.Var}
			if n.Action == ir.Store {
				targets = l.chosen(access{extent{n.Var, n.Len}, n.Index}, maxCasesOfIndex)
			}
			for _, v := range targets {
				d.writers[v] = append(d.writers[v], at)
			}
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
func (d *dependences) nearest(w kwords.Word, size int) (vars []ir.VarID) {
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
			if d.Rank[e.from] >= 0 {
				add(e.from)
			}
		}
	}
	const whole = 4
	for i, room := 0, whole*size; i < len(todo); i++ {
		add(d.guard[todo[i]].from)
		for _, v := range d.reads(&d.Nodes[todo[i]]) {
			if d.slotOf[v] == untracked || room <= 0 || slices.Contains(vars, v) {
				continue
			}
			if room--; !d.Vars[v].Hidden {
				room -= whole - 1
			}
			vars = append(vars, v)
			add(d.writers[v]...)
		}
	}
	slices.Sort(vars)
	return vars
}

// reads lists the variables that a node reads by name, or by an index with few values.
func (d *dependences) reads(n *ir.Node) (vars []ir.VarID) {
	for _, e := range [...]*ir.Expr{n.Index, n.Expr} {
		for part := range e.All() {
			//exhaustive:ignore // No other op reads a variable.
			switch part.Op {
			case ir.Load:
				vars = append(vars, part.Var)
			case ir.Elem:
				vars = append(vars, d.chosen(access{extent{part.Var, part.Len}, part.X}, maxCasesOfIndex)...)
			}
		}
	}
	return vars
}

// foci sorts words by their nearest variables.
func (d *dependences) foci(words iter.Seq[kwords.Word], size int) (foci []*focus) {
	byVars, count := map[string]*focus{}, 0
	for w := range words {
		if count++; count > maxFocusedWords {
			break
		}
		vars := d.nearest(w, size)
		key := fmt.Sprint(vars)
		if byVars[key] == nil {
			byVars[key] = &focus{vars: vars}
			foci = append(foci, byVars[key])
		}
		byVars[key].words = append(byVars[key].words, w)
	}
	return foci
}
