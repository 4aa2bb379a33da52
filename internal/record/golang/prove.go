package golang

import (
	"context"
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

// Prove implements [record.Language].
func (language) Prove(ctx context.Context, g *lts.Graph, u record.Unit, k int) (proofs []record.Proof) {
	outcomes, reachable := outcomesOf(u.Func)
	provers := newProvers(ctx, g, u, k)
	refute := func(w kwords.Word, last int) (reason string, ok bool) {
		if !reachable[u.Labels[last].At] {
			return "no path from the start of the function leads here", true
		}
		for _, p := range slices.Backward(provers) { // the reason is that of the newest
			if reason, ok = p.Refute(w); !ok {
				return "", false
			}
		}
		if ok {
			reason = lower.Reason(provers[0].program, w, reason)
		}
		return reason, ok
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
	for length := 1; length <= k && (length == 1 || len(provers) > 0); length++ {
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
				if reason, ok := refute(w, l); ok {
					proofs = append(proofs, record.Proof{Word: w, Reason: reason})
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

// newProvers returns one for each way in which the function was built, or none.
func newProvers(ctx context.Context, g *lts.Graph, u record.Unit, k int) (provers []prover) {
	for _, data := range u.Programs {
		if data == nil || ctx.Err() != nil {
			return nil
		}
		p, err := lower.Decode(data, u.Pos, g, u.IDs)
		if err != nil {
			return nil
		}
		provers = append(provers, prover{absint.NewProver(ctx, p, k), p})
	}
	return provers
}
