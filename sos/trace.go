package sos

import (
	"iter"

	"github.com/sempath/sempath/lts"
)

// Trace yields the transitions of a test, for as long as there are any: it has
// no bound and looks for no repeated state. It stops before a value that is out
// of range, an integer that is too big, and an entry of the schedule that names a
// thread which cannot move. Errors are those of [Program.Run].
func (p *Program) Trace(test lts.Test) (iter.Seq[lts.Transition], error) {
	lowered, tree := p.open().IR(), p.open().Tree()
	decoded, err := p.decode(test)
	if err != nil {
		return nil, err
	}
	return func(yield func(lts.Transition) bool) {
		if !lowered.Accepts(decoded.Inputs) {
			return
		}
		next := initialState(tree, lowered, decoded, test).step
		for t, ok := next(); ok && yield(t); {
			t, ok = next()
		}
	}, nil
}
