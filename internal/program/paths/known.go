package paths

import (
	"github.com/sempath/sempath/internal/ir/compose"
	"github.com/sempath/sempath/lts"
)

// maxWatched is how far a path is watched if its end is not known.
const maxWatched = 200

// known is the automaton of some paths, made as it is asked. It is a tree until
// a path has parted from all others, and a lasso then folds back on itself. So a
// run that it never flags has the labels of one of the paths, however long it is.
type known struct {
	paths  []watched
	states []knownState
	next   map[transition]compose.State
	alone  map[[2]int]compose.State // by path and position
}

type watched struct {
	lts.Path
	end lts.End // Truncated if nothing is known of what follows
}

type knownState struct {
	members  []int // the paths that start with the labels so far
	position int
}

type transition struct {
	from  compose.State
	label lts.Label
}

// newKnown also reports whether all the paths are known whole.
func newKnown(runs []lts.Run) (k *known, whole bool) {
	k = &known{states: make([]knownState, 1), next: map[transition]compose.State{}, alone: map[[2]int]compose.State{}}
	whole = true
	for i, run := range runs {
		path := watched{run.Path, run.End}
		if run.Path.Cut || run.End.CutShort() {
			path = watched{lts.Path{Prefix: path.Prefix[:min(len(path.Prefix), maxWatched)]}, lts.Truncated}
			whole = false
		}
		k.paths, k.states[0].members = append(k.paths, path), append(k.states[0].members, i)
	}
	return k, whole
}

// fold returns the first position from which the path goes on as it does from this one.
func (w watched) fold(position int) int {
	if past := position - len(w.Prefix); past > 0 && len(w.Cycle) > 0 {
		return len(w.Prefix) + past%len(w.Cycle)
	}
	return position
}

// at returns the label at a position, or Silent past the end.
func (w watched) at(position int) lts.Label {
	switch position = w.fold(position); {
	case position < len(w.Prefix):
		return w.Prefix[position]
	case position < w.Len():
		return w.Cycle[position-len(w.Prefix)]
	}
	return lts.Silent
}

func (k *known) Next(from compose.State, label lts.Label) compose.State {
	to, made := k.next[transition{from, label}]
	if !made {
		to = k.successor(k.states[from], label)
		k.next[transition{from, label}] = to
	}
	return to
}

func (k *known) successor(from knownState, label lts.Label) compose.State {
	to := knownState{position: from.position + 1}
	for _, i := range from.members {
		switch next := k.paths[i].at(from.position); {
		case next == label:
			to.members = append(to.members, i)
		case next == lts.Silent && k.paths[i].end == lts.Truncated:
			return compose.Ignored
		}
	}
	state := compose.State(len(k.states))
	switch len(to.members) {
	case 0:
		return compose.Flagged
	case 1:
		to.position = k.paths[to.members[0]].fold(to.position)
		key := [2]int{to.members[0], to.position}
		if earlier, made := k.alone[key]; made {
			return earlier
		}
		k.alone[key] = state
	}
	k.states = append(k.states, to)
	return state
}

func (k *known) FlagsEnd(at compose.State, end lts.End) bool {
	for _, i := range k.states[at].members {
		if w := k.paths[i]; w.at(k.states[at].position) == lts.Silent && (w.end == end || w.end == lts.Truncated) {
			return false
		}
	}
	return true
}
