package fsm

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// endings counts how the conforming runs of logs ended.
type endings struct {
	finished, unfinished int64
	stoppedIn            map[lts.Node]int64 // the unfinished ones whose state is known
}

func (r *reading) count(run *logRun) {
	e := &r.endings
	if run.stage == ended {
		e.finished++
		return
	}
	if e.unfinished++; e.stoppedIn == nil {
		e.stoppedIn = map[lts.Node]int64{}
	}
	if states := run.states(); run.candidates == nil || len(r.nodesOf(states)) == 1 {
		e.stoppedIn[states[0]]++
	}
}

// unfinishedNote says where runs stopped short. In a model with no end, all do.
func (r *reading) unfinishedNote() []string {
	e := &r.endings
	if e.unfinished == 0 || !slices.ContainsFunc(r.reachable, r.isDeadEnd) {
		return nil
	}
	counts := map[string]int64{}
	for state, count := range e.stoppedIn {
		counts[r.stateNames([]lts.Node{state})] += count
	}
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) })
	const shown = 5
	places, elsewhere := []string{}, e.unfinished
	for _, name := range names[:min(len(names), shown)] {
		places, elsewhere = append(places, text.Number(counts[name])+" in "+name), elsewhere-counts[name]
	}
	if elsewhere > 0 {
		places = append(places, text.Number(elsewhere)+" in other or unresolved states")
	}
	return []string{fmt.Sprintf("%s of %s never finished: %s", text.Number(e.unfinished),
		text.Count(e.unfinished+e.finished+r.recorder.failures, "run"), strings.Join(places, ", "))}
}
