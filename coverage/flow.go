package coverage

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/sempath/sempath/lts"
)

// flow says which labels the control flow allows after a word. It is the subset
// construction, done on demand: a place is the set of nodes at which the word
// can end, since edges may share a label or have none.
type flow struct {
	graph  *lts.Graph
	places []place // anywhere, then each node alone, then the sets in index
	index  map[string]placeID
	marks  []int32 // for each node, one more than the last place that visited it

	// These are scratch for moves.
	steps []step
	todo  []lts.Node
}

type step struct {
	label lts.Label
	to    lts.Node
}

type placeID int32

// anywhere is the place of the empty word.
const anywhere placeID = 0

// placeAt returns the place that is one node alone.
func placeAt(n lts.Node) placeID { return placeID(1 + n) }

type place struct {
	nodes []lts.Node
	moves []move // nil until they are asked for
}

type move struct {
	label lts.Label
	to    placeID
}

func newFlow(g *lts.Graph) *flow {
	all := make([]lts.Node, g.NumNodes())
	places := make([]place, 1+len(all))
	places[anywhere].nodes = all
	for i := range all {
		all[i] = lts.Node(i)
		places[placeAt(all[i])].nodes = all[i : i+1]
	}
	return &flow{graph: g, places: places, index: map[string]placeID{}, marks: make([]int32, len(all))}
}

// moves lists what may follow a place, in the order of the labels.
func (f *flow) moves(at placeID) []move {
	if f.places[at].moves != nil {
		return f.places[at].moves
	}
	steps, todo := f.steps[:0], append(f.todo[:0], f.places[at].nodes...)
	for len(todo) > 0 {
		n := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if f.marks[n] == int32(at)+1 {
			continue
		}
		f.marks[n] = int32(at) + 1
		if n == lts.Exit {
			steps = append(steps, step{lts.Epsilon, lts.Exit})
		}
		for _, e := range f.graph.Out(n) {
			if e.Label == lts.Silent {
				todo = append(todo, e.To)
			} else {
				steps = append(steps, step{e.Label, e.To})
			}
		}
	}
	slices.SortFunc(steps, func(a, b step) int { return cmp.Or(cmp.Compare(a.label, b.label), cmp.Compare(a.to, b.to)) })
	steps = slices.Compact(steps)
	f.steps, f.todo = steps, todo
	moves := []move{}
	for len(steps) > 0 {
		alike := 1
		for alike < len(steps) && steps[alike].label == steps[0].label {
			alike++
		}
		moves, steps = append(moves, move{steps[0].label, f.placeOf(steps[:alike])}), steps[alike:]
	}
	f.places[at].moves = moves
	return moves
}

// placeOf returns the place that some steps lead to. They are in the order of their nodes.
func (f *flow) placeOf(steps []step) placeID {
	if len(steps) == 1 {
		return placeAt(steps[0].to)
	}
	var key []byte
	nodes := make([]lts.Node, len(steps))
	for i, s := range steps {
		nodes[i], key = s.to, binary.AppendUvarint(key, uint64(s.to))
	}
	id, ok := f.index[string(key)]
	if !ok {
		id = placeID(len(f.places))
		f.places = append(f.places, place{nodes: nodes})
		f.index[string(key)] = id
	}
	return id
}
