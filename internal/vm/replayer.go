package vm

import (
	"context"

	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// Replayer runs a series of tests on one transition table. Filling a table takes far
// longer than running does, and witnesses mostly go the same ways. It serves one goroutine.
type Replayer struct {
	machine *Machine
	prove   Prover
	table   *table
}

// NewReplayer returns a Replayer whose runs use prove as [Machine.Run] does.
func (m *Machine) NewReplayer(prove Prover) *Replayer { return &Replayer{machine: m, prove: prove} }

// Run is [Machine.Run], but adds the words to the set that it returned last. It
// begins another set after a rejected run, and when one has grown large.
func (r *Replayer) Run(ctx context.Context, test lts.Test, opts lts.RunOptions) (lts.Run, *kwords.Set) {
	if r.table == nil || r.table.words.K() != opts.K || r.table.words.NumIDs() > maxSequences/4 {
		r.table = newTable(kwords.NewSet(opts.K))
	}
	run := r.machine.runOn(ctx, r.table, test, opts, r.prove)
	if run.Rejected {
		r.table = nil
		return run, kwords.NewSet(opts.K)
	}
	return run, r.table.words
}
