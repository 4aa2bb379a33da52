package worker

import (
	"bytes"
	"slices"

	"github.com/sempath/sempath/internal/record/golang/explore/linked/trial"
	"github.com/sempath/sempath/internal/record/golang/explore/linked/watch"
)

func (w *worker) answer(request *trial.Request) {
	for _, known := range request.Known {
		if best := &w.best[known.Feature]; *best == 0 || int32(known.Size) < *best {
			*best = int32(known.Size)
		}
	}
	w.patience = max(request.Patience, 1)
	wantsKills := slices.ContainsFunc(request.Need, w.isKill)
	for i, t := range request.Trials {
		r := w.run(i, t, request.Mode == trial.Observe || request.Flips > 0 || wantsKills, nil)
		w.collectFeatures(r)
		switch request.Mode {
		case trial.Search:
			w.tryMutants(r, request.Flips)
			if r.Results = nil; w.improves(r) || r.End != trial.Done {
				w.reply(&r.Outcome)
			}
		case trial.First:
			if w.satisfies(r, request) {
				r.Results = nil
				w.reply(&r.Outcome)
				return
			}
		case trial.Observe:
			for ; t.Again > 0 && r.End != trial.Unsteady; t.Again-- {
				t.Seed++
				again := w.run(i, t, true, nil)
				w.collectFeatures(again)
				r.Meet(&again.Outcome)
			}
			w.reply(&r.Outcome)
		}
	}
}

func (w *worker) isKill(f trial.Feature) bool {
	return w.layout.Kill(0) <= f && f < w.layout.Kind(0, 0)
}

// collectFeatures lists the features of the run that has just ended, in order.
func (w *worker) collectFeatures(r *run) {
	switch {
	case r.drifted: // under plain synctest it would never end
	case r.End == trial.Done && r.Traits&trial.Unfit == 0:
		r.Features = appendSet(nil, w.Cells, 0)
		r.Features = appendSet(r.Features, watch.Hit[:w.Sites*watch.Outcomes], w.layout.Outcome(0))
		slices.Sort(r.kinds)
		r.Features = append(r.Features, slices.Compact(r.kinds)...)
	case r.End == trial.Done, r.End == trial.Panicked:
		r.Features = appendSet(nil, w.Cells, w.layout.Unfit(0))
	}
}

func appendSet(features []trial.Feature, cells []byte, first trial.Feature) []trial.Feature {
	for i := 0; ; i++ {
		skipped := bytes.IndexByte(cells[i:], 1)
		if skipped < 0 {
			return features
		}
		i += skipped
		features = append(features, first+trial.Feature(i))
	}
}

// improves reports whether the run is worth keeping. If not, its features are not worth sending.
func (w *worker) improves(r *run) (improves bool) {
	size := r.steps[:min(r.Steps+1, len(r.steps))].Size()
	if r.End == trial.Done {
		size = r.steps[:r.Steps].Size()
	}
	size *= r.Traits.Weight()
	for _, f := range r.Features {
		if cell := f - w.layout.Unfit(0); cell >= 0 && f < w.layout.Outcome(0) && w.best[cell] != 0 {
			continue // a fit test has it
		}
		if trial.Improves(size, int(w.best[f])) {
			w.best[f], improves = int32(size), true
		}
	}
	if !improves {
		r.Features = nil
	}
	return improves
}

func (w *worker) satisfies(r *run, request *trial.Request) bool {
	if request.Like != nil {
		return r.Resembles(request.Like)
	}
	for _, f := range request.Need {
		if !r.Has(f) && !w.isKill(f) {
			return false
		}
	}
	for _, f := range request.Need {
		if w.isKill(f) && !w.kills(r, int(f-w.layout.Kill(0))) {
			return false
		}
	}
	return r.End != trial.Done || r.Steps == len(r.steps)
}

// tryMutants is strong mutation testing: it flips outcomes that the run had and no test has killed.
// The least tried few are flipped alone. Those that have often survived mostly will again, and are flipped all at once.
func (w *worker) tryMutants(r *run, flips int) {
	const hardy = 4 // tries
	if flips == 0 || r.End != trial.Done {
		return
	}
	var young, old []int
	for _, f := range r.Features {
		switch outcome := int(f - w.layout.Outcome(0)); {
		case outcome < 0 || outcome >= len(w.flips) || w.best[w.layout.Kill(outcome)] != 0:
		case w.flips[outcome] < hardy:
			young = append(young, outcome)
		default:
			old = append(old, outcome)
		}
	}
	slices.SortStableFunc(young, func(a, b int) int { return int(w.flips[a] - w.flips[b]) })
	var killed []trial.Feature
	// Results that differ with no flip at all would seem to kill every mutant.
	if len(old) > 0 && w.kills(r, old...) && !w.kills(r) {
		killed = w.killedAmong(r, old)
	}
	for i, outcome := range young {
		if i >= flips && len(killed) == 0 { // a test that is kept anyway should kill all that it can
			break
		}
		w.flips[outcome]++
		killed = append(killed, w.killedAmong(r, []int{outcome})...)
	}
	if len(killed) > 0 && !w.kills(r) {
		r.Features = append(r.Features, killed...)
		slices.Sort(r.Features)
	}
}

// killedAmong is group testing by halves.
func (w *worker) killedAmong(r *run, outcomes []int) []trial.Feature {
	switch half := len(outcomes) / 2; {
	case len(outcomes) == 0 || !w.kills(r, outcomes...):
		return nil
	case half == 0:
		return []trial.Feature{w.layout.Kill(outcomes[0])}
	default:
		return append(w.killedAmong(r, outcomes[:half]), w.killedAmong(r, outcomes[half:])...)
	}
}

// kills reports whether a test that asserts the run's results fails when some outcomes are flipped.
func (w *worker) kills(r *run, outcomes ...int) bool {
	m := w.run(r.Trial, trial.Trial{Steps: r.steps[:r.Steps], Seed: r.seed}, true, &mutant{outcomes, r.ticks})
	return m.End != trial.Done || m.Log != r.Log ||
		!slices.EqualFunc(m.Results, r.Results, func(a, b []trial.Value) bool { return slices.EqualFunc(a, b, trial.Value.Equal) })
}
