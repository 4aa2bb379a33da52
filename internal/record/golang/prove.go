package golang

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/sempath/sempath/internal/engine/absint"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/record"
	"github.com/sempath/sempath/internal/record/golang/lower"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

type prover struct {
	*absint.Prover
	program *ir.Program
}

// provers has one for each way in which a function was built, or is empty. A proof must hold for each.
type provers []prover

func (ps provers) refute(w kwords.Word) (reason string, ok bool) {
	for _, p := range slices.Backward(ps) { // the reason is that of the newest
		if reason, ok = p.Refute(w); !ok {
			return "", false
		}
	}
	if ok {
		reason = lower.Reason(ps[0].program, w, reason)
	}
	return reason, ok
}

const raceFreedom = "some proofs follow fields, elements or globals, and hold if there is no data race and no test or other package " +
	"makes an alias with unsafe; cover --all marks them"

// Prove implements [record.Language].
func (language) Prove(ctx context.Context, g *lts.Graph, u record.Unit, k int) (proofs []record.Proof) {
	outcomes, reachable := outcomesOf(u.Func)
	private, raceFree := newProvers(ctx, g, u, k)
	refute := func(w kwords.Word, last int) (record.Proof, bool) {
		if !reachable[u.Labels[last].At] {
			return record.Proof{Word: w, Reason: "no path from the start of the function leads here"}, true
		}
		if reason, ok := private.refute(w); ok {
			return record.Proof{Word: w, Reason: reason}, true
		}
		reason, ok := raceFree.refute(w)
		return record.Proof{Word: w, Reason: reason + " (if there is no data race)", Assumes: raceFreedom}, ok
	}

	// A word ends in ε exactly when its last label leads to the end, so ε adds nothing to prove.
	type candidate struct {
		word kwords.Word
		next []int
	}
	all := make([]int, len(u.IDs))
	for i := range all {
		all[i] = i
	}
	live, level := kwords.NewSet(k), []candidate{{next: all}}
	for length := 1; length <= k && (length == 1 || len(private)+len(raceFree) > 0); length++ {
		var longer []candidate
		for _, c := range level {
			if ctx.Err() != nil {
				return proofs
			}
			for _, l := range c.next {
				w := append(slices.Clip(c.word), u.IDs[l])
				if !live.Has(w[1:]) {
					continue
				}
				if proof, ok := refute(w, l); ok {
					proofs = append(proofs, proof)
				} else if length < k {
					live.Add(w)
					longer = append(longer, candidate{w, outcomes[u.Labels[l].Next]})
				}
			}
		}
		level = longer
	}
	return proofs
}

// outcomesOf lists the labels of each decision, and says which decisions a call can come to.
func outcomesOf(u *record.Func) (outcomes map[record.Place][]int, reachable map[record.Place]bool) {
	outcomes, reachable = map[record.Place][]int{}, map[record.Place]bool{}
	for i, l := range u.Labels {
		outcomes[l.At] = append(outcomes[l.At], i)
	}
	for todo := []record.Place{u.Start}; len(todo) > 0; todo = todo[1:] {
		if !reachable[todo[0]] {
			reachable[todo[0]] = true
			for _, l := range outcomes[todo[0]] {
				todo = append(todo, u.Labels[l].Next)
			}
		}
	}
	return outcomes, reachable
}

// newProvers returns those that assume nothing, and those that assume freedom from data races.
func newProvers(ctx context.Context, g *lts.Graph, u record.Unit, k int) (private, raceFree provers) {
	analyse := func(programs []json.RawMessage) (ps provers) {
		for _, data := range programs {
			p, err := lower.Decode(data, u.Pos, g, u.IDs)
			if err != nil || ctx.Err() != nil {
				return nil
			}
			ps = append(ps, prover{absint.NewProver(ctx, p, k), p})
		}
		return ps
	}
	first, second := make([]json.RawMessage, len(u.Programs)), make([]json.RawMessage, len(u.Programs))
	for i, data := range u.Programs {
		first[i], second[i] = lower.Split(data)
	}
	return analyse(first), analyse(second)
}
