package record

import (
	"maps"
	"slices"
	"strings"

	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// Order is a package's part of a taint analysis, whose sources are the places at
// which the run-time system picks an order. It is solved, by reachability, over
// all the packages that are read together.
type Order struct {
	// Ranges and Selects are the sources, each with what it is, such as "the select at a.go:3".
	Ranges  map[Taint]string `json:"ranges,omitempty"`
	Selects map[Taint]string `json:"selects,omitempty"`
	// Implies lists the taints that follow from each.
	Implies map[Taint][]Taint `json:"implies,omitempty"`
	// Calls lists what each function calls, and Holds what each variable or abstract method may be.
	Calls map[string][]string `json:"calls,omitempty"`
	Holds map[string][]string `json:"holds,omitempty"`
}

// Taint is a [TaintKind] and the name of what has it.
type Taint string

// TaintKind says what a chosen order does to something.
type TaintKind string

// The kinds of taint.
const (
	TaintOrder    TaintKind = "order"   // a loop, collection or iterator has its elements in a chosen order
	TaintSequence TaintKind = "calls"   // a function's calls come in a chosen order
	TaintState    TaintKind = "state"   // and they may share state
	TaintReach    TaintKind = "reach"   // the order decides which of its calls are made
	TaintSkipped  TaintKind = "skipped" // as TaintReach, but its callees are not affected
	TaintCase     TaintKind = "case"    // a select's choice decides whether it is called
)

// ofCallees gives the taint that passes from a function to those that it calls.
// Reach goes only one call further: what lies deeper is mostly shared with other
// callers, and to excuse all its branches would blind a baseline.
var ofCallees = map[TaintKind]TaintKind{
	TaintSequence: TaintSequence, TaintState: TaintState, TaintCase: TaintCase, TaintReach: TaintSkipped,
}

// On returns the taint of this kind on what has the name.
func (k TaintKind) On(name string) Taint { return Taint(string(k) + " " + name) }

// Unordered says what a taint does to the labels of a function. It lists them by index.
type Unordered struct {
	If Taint `json:"if"`
	// A turn is a label of Head and then labels of Body. The order decides the
	// words that have a label of Body, and do not lie within one turn.
	Head []int `json:"head,omitempty"`
	Body []int `json:"body,omitempty"`
	// Varies has the labels of which the order decides whether they run at all.
	Varies []int `json:"varies,omitempty"`
	// Rivals has those of which it decides only whether one runs in place of another.
	Rivals []int `json:"rivals,omitempty"`
}

// NewOrder returns one with no constraints.
func NewOrder() *Order {
	return &Order{map[Taint]string{}, map[Taint]string{}, map[Taint][]Taint{}, map[string][]string{}, map[string][]string{}}
}

func addEdges[Node comparable](all, edges map[Node][]Node) {
	for from, to := range edges {
		all[from] = append(all[from], to...)
	}
}

func union(orders []*Order) *Order {
	all := NewOrder()
	for _, o := range orders {
		maps.Copy(all.Ranges, o.Ranges)
		maps.Copy(all.Selects, o.Selects)
		addEdges(all.Implies, o.Implies)
		addEdges(all.Calls, o.Calls)
		addEdges(all.Holds, o.Holds)
	}
	return all
}

// spread maps each taint that follows from some sources to the nearest of them.
func (o *Order) spread(sources map[Taint]string) map[Taint]Taint {
	origins, todo := map[Taint]Taint{}, slices.Sorted(maps.Keys(sources))
	for _, source := range todo {
		origins[source] = source
	}
	for ; len(todo) > 0; todo = todo[1:] {
		next := slices.Clip(o.Implies[todo[0]])
		prefix, name, _ := strings.Cut(string(todo[0]), " ")
		pass := func(kind TaintKind, to []string) {
			for i := 0; i < len(to) && kind != "" && kind != TaintOrder; i++ {
				next = append(next, kind.On(to[i]))
			}
		}
		pass(TaintKind(prefix), o.Holds[name])
		pass(ofCallees[TaintKind(prefix)], o.Calls[name])
		for _, t := range next {
			if origins[t] == "" {
				origins[t], todo = origins[todo[0]], append(todo, t)
			}
		}
	}
	return origins
}

// unordered is the solution, in the labels of the graph.
type unordered struct {
	turns  map[lts.Label][]*turn // by the labels of their bodies
	varies map[lts.Label]string
	rivals map[lts.Label][]rivalry
	events map[lts.Label]bool
}

type turn struct {
	source     string
	head, body []lts.Label
}

type rivalry struct {
	source string
	labels []lts.Label
}

func (s *Subject) solveOrder(orders []*Order) *unordered {
	o := union(orders)
	ranged, selected := o.spread(o.Ranges), o.spread(o.Selects)
	un := &unordered{map[lts.Label][]*turn{}, map[lts.Label]string{}, map[lts.Label][]rivalry{}, map[lts.Label]bool{}}
	cases := map[Taint][]lts.Label{}
	for _, u := range s.units {
		for _, l := range u.IDs {
			un.events[l] = un.events[l] || u.Events
		}
		for _, f := range u.orderFacts() {
			switch {
			case ranged[f.If] != "":
				un.add(o.Ranges[ranged[f.If]], u, f)
			case o.Selects[f.If] != "":
				un.add(o.Selects[f.If], u, f)
				cases[f.If] = append(cases[f.If], u.ids(f.Rivals)...)
			case selected[f.If] != "":
				// An event loop reaches most of its program, and the tests choose the
				// events. If it were taken to vary branches, no loss would ever count.
				un.add(o.Selects[selected[f.If]], u, Unordered{Head: f.Head, Body: f.Body})
			}
		}
	}
	for _, u := range s.units {
		if origin := selected[TaintCase.On(u.Node)]; len(cases[origin]) > 0 {
			for _, l := range u.IDs {
				un.rivals[l] = append(un.rivals[l], rivalry{o.Selects[origin], cases[origin]})
			}
		}
	}
	return un
}

// orderFacts adds to a function's own facts those that hold of any.
func (f *Func) orderFacts() []Unordered {
	var all, first []int
	for i, l := range f.Labels {
		if all = append(all, i); l.At == f.Start {
			first = append(first, i)
		}
	}
	facts := append(slices.Clip(f.Unordered), Unordered{If: TaintReach.On(f.Node), Varies: all}, Unordered{If: TaintSkipped.On(f.Node), Varies: all})
	if f.Handler {
		facts = append(facts, Unordered{If: TaintSequence.On(f.Node), Head: first, Body: all})
	}
	return facts
}

func (un *unordered) add(source string, u Unit, f Unordered) {
	t, rivals := &turn{source, u.ids(f.Head), u.ids(f.Body)}, u.ids(f.Rivals)
	for _, l := range t.body {
		un.turns[l] = append(un.turns[l], t)
	}
	for _, l := range u.ids(f.Varies) {
		if un.varies[l] == "" {
			un.varies[l] = source
		}
	}
	for _, l := range rivals {
		un.rivals[l] = append(un.rivals[l], rivalry{source, rivals})
	}
}

func (u Unit) ids(indexes []int) []lts.Label {
	labels := make([]lts.Label, len(indexes))
	for i, index := range indexes {
		labels[i] = u.IDs[index]
	}
	return labels
}

// of implements Unordered of [coverage.Description].
func (un *unordered) of(padded kwords.Word) (source string, instead []lts.Label) {
	w := padded.Unpadded()
	for _, l := range w {
		if source := un.varies[l]; source != "" {
			return source, nil
		}
		for _, t := range un.turns[l] {
			startsAnother := func(l lts.Label) bool { return slices.Contains(t.head, l) || !slices.Contains(t.body, l) }
			if slices.ContainsFunc(w[1:], startsAnother) || un.events[l] && len(padded) > 1 {
				return t.source, nil
			}
		}
	}
	for _, l := range w {
		for _, r := range un.rivals[l] {
			source, instead = r.source, append(instead, r.labels...)
		}
	}
	return source, instead
}
