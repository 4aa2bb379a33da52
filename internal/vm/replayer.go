package vm

import (
	"context"

	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// Replayer runs a series of tests on one transition table, for a caller that wants
// to hear of each word only once. Filling a table takes far longer than running
// does, and witnesses mostly go the same ways. It serves one goroutine.
type Replayer struct {
	machine *Machine
	prove   Prover
	table   *table
	told    int         // the IDs below this came before the last Next
	copies  []kwords.ID // scratch for news, all Empty between calls
}

// NewReplayer returns a Replayer whose runs use prove as [Machine.Run] does.
func (m *Machine) NewReplayer(prove Prover) *Replayer { return &Replayer{machine: m, prove: prove} }

// Next goes on to the next test, which may be run once or more.
func (r *Replayer) Next() {
	if r.table != nil {
		if r.told = r.table.words.NumIDs(); r.told > maxSequences/4 {
			r.table = nil
		}
	}
}

// Run is [Machine.Run], but may leave out any word that it returned before the
// last Next. After a rejected run, all words are returned again.
func (r *Replayer) Run(ctx context.Context, test lts.Test, opts lts.RunOptions) (lts.Run, *kwords.Set) {
	if r.table == nil || r.table.words.K() != opts.K {
		r.table, r.told, r.copies = newTable(kwords.NewSet(opts.K)), 0, nil
	}
	run := r.machine.runOn(ctx, r.table, test, opts, r.prove)
	if run.Rejected {
		r.table = nil
		return run, kwords.NewSet(opts.K)
	}
	return run, r.news()
}

// news returns the words that have come since the last Next, and their factors.
func (r *Replayer) news() *kwords.Set {
	all := r.table.words
	news := kwords.NewSet(all.K())
	r.copies = append(r.copies, make([]kwords.ID, all.NumIDs()-len(r.copies))...)
	var copied []kwords.ID
	var copyOf func(kwords.ID) kwords.ID
	copyOf = func(id kwords.ID) kwords.ID {
		if id != kwords.Empty && r.copies[id] == kwords.Empty {
			r.copies[id] = news.Slide(copyOf(all.Prefix(id)), all.Last(id))
			copied = append(copied, id)
		}
		return r.copies[id]
	}
	// A suffix comes with its word, which spares looking up its prefixes.
	factor := make([]bool, all.NumIDs()-r.told)
	for i := len(factor) - 1; i >= 0; i-- {
		id := kwords.ID(r.told + i)
		if !factor[i] {
			copyOf(id)
		}
		if suffix := int(all.Suffix(id)) - r.told; suffix >= 0 {
			factor[suffix] = true
		}
	}
	for _, id := range copied {
		r.copies[id] = kwords.Empty
	}
	return news
}
