package vm

import (
	"context"

	"github.com/sempath/sempath/kwords"
)

// Recall lets a series of runs share one table, for a caller that wants to hear
// of each word only once. Filling a table takes far longer than running does,
// and witnesses mostly go the same ways. It travels in a context, since it is
// the ledger that runs them. It serves one goroutine, and its zero value is ready.
type Recall struct {
	machine *Machine
	table   *table
	told    int         // the IDs below this came before the last Bind
	copies  []kwords.ID // scratch for news, all Empty between calls
}

type recallKey struct{}

// Bind returns a context for running one test, once or more. Those runs may
// leave out any word that a run under an earlier Bind returned. A rejected run
// takes back all that came before it, so those words are returned again.
func (r *Recall) Bind(ctx context.Context) context.Context {
	if r.table != nil {
		if r.told = r.table.words.NumIDs(); r.told > maxSequences/4 {
			r.table = nil
		}
	}
	return context.WithValue(ctx, recallKey{}, r)
}

func (r *Recall) tableFor(m *Machine, k int) *table {
	if r.table == nil || r.machine != m || r.table.words.K() != k {
		*r = Recall{machine: m, table: newTable(kwords.NewSet(k))}
	}
	return r.table
}

// news returns the words that have come since the last Bind, and their factors.
func (r *Recall) news() *kwords.Set {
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
