package mealy

import "slices"

// root is the node before the first step. It is never a state.
const root = 0

// nodeBytes is about what a node takes, with its transition and its share of the log.
const nodeBytes = 128

// tree starts as the prefix tree of the dialogues, and is folded into a machine.
// Whatever is not yet a state is still a tree. Every change can be undone.
type tree struct {
	out     [][]Transition // by node, in the order of their events
	rank    []int          // by node: its place among the prefixes, shortest first
	isState []bool
	states  []int
	log     []link // each transition that was changed, with its old target
	work    int64
}

// link is a transition by its place.
type link struct{ from, event, to int }

// added is the old target of a transition that did not exist.
const added = -2

func newTree(dialogues [][]Step, memory int64) (*tree, error) {
	t := &tree{out: make([][]Transition, 1)}
	for _, dialogue := range dialogues {
		at := root
		for _, step := range dialogue {
			i, found := t.find(at, step.Event)
			if !found {
				to := Stop
				if !step.Last {
					to, t.out = len(t.out), append(t.out, nil)
				}
				t.out[at] = slices.Insert(t.out[at], i, Transition{step.Event, step.Reply, to})
			}
			at = t.out[at][i].To
		}
		if memory > 0 && int64(len(t.out))*nodeBytes > memory {
			return nil, ErrMemory
		}
	}
	t.rank, t.isState = make([]int, len(t.out)), make([]bool, len(t.out))
	for rank, node := range t.breadthFirst() {
		t.rank[node] = rank
	}
	return t, nil
}

func (t *tree) find(node, event int) (int, bool) {
	return slices.BinarySearchFunc(t.out[node], event, func(tr Transition, event int) int { return tr.Event - event })
}

func (t *tree) breadthFirst() []int {
	order, seen := []int{root}, make([]bool, len(t.out))
	for i := 0; i < len(order); i++ {
		for _, tr := range t.out[order[i]] {
			if tr.To != Stop && !seen[tr.To] {
				order, seen[tr.To] = append(order, tr.To), true
			}
		}
	}
	t.work += int64(len(order))
	return order
}

// frontier lists the transitions from the root and the states to other nodes.
func (t *tree) frontier() (links []link) {
	for _, from := range slices.Concat([]int{root}, t.states) {
		t.work += int64(len(t.out[from]))
		for _, tr := range t.out[from] {
			if tr.To != Stop && !t.isState[tr.To] {
				links = append(links, link{from, tr.Event, tr.To})
			}
		}
	}
	return links
}

func (t *tree) promote(node int) { t.states, t.isState[node] = append(t.states, node), true }

// merge turns a link of the frontier to a state, and folds what was below it
// into the machine. It counts the transitions that both had. If a reply
// contradicts another, it changes nothing.
func (t *tree) merge(l link, state int) (shared int, ok bool) {
	const work = 4
	before := t.mark()
	i, _ := t.find(l.from, l.event)
	t.out[l.from][i].To, t.log = state, append(t.log, l)

	type pair struct{ into, from int }
	t.work += work
	for pending := append(make([]pair, 0, 16), pair{state, l.to}); len(pending) > 0; {
		p := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for _, tr := range t.out[p.from] {
			t.work += work
			switch i, found := t.find(p.into, tr.Event); {
			case !found:
				t.out[p.into] = slices.Insert(t.out[p.into], i, tr)
				t.log = append(t.log, link{p.into, tr.Event, added})
			case t.out[p.into][i].Reply != tr.Reply:
				t.rewind(before)
				return 0, false
			default:
				if shared++; tr.To != Stop {
					pending = append(pending, pair{t.out[p.into][i].To, tr.To})
				}
			}
		}
	}
	return shared, true
}

// mark is a moment to go back to.
type mark struct{ log, states int }

func (t *tree) mark() mark { return mark{len(t.log), len(t.states)} }

func (t *tree) rewind(m mark) {
	for _, l := range slices.Backward(t.log[m.log:]) {
		if i, _ := t.find(l.from, l.event); l.to == added {
			t.out[l.from] = slices.Delete(t.out[l.from], i, i+1)
		} else {
			t.out[l.from][i].To = l.to
		}
	}
	for _, node := range t.states[m.states:] {
		t.isState[node] = false
	}
	t.log, t.states = t.log[:m.log], t.states[:m.states]
}

// machine copies what can be reached from the root.
func (t *tree) machine() Machine {
	order, numbers := t.breadthFirst(), map[int]int{Stop: Stop}
	for i, node := range order {
		numbers[node] = i - 1
	}
	rows := make([][]Transition, len(order))
	for i, node := range order {
		for _, tr := range t.out[node] {
			rows[i] = append(rows[i], Transition{tr.Event, tr.Reply, numbers[tr.To]})
		}
	}
	return Machine{Start: rows[0], States: rows[1:]}
}
