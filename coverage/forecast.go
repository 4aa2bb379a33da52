package coverage

import (
	"context"

	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// A trial at a smaller k has at most 1/trialShare of the words that a report may have.
const trialShare = 250

// admit refuses a k that has too many words, before anything holds them. Words
// multiply with k unless proofs prune them, so it first decides shorter words,
// as long as those are few, and counts what their proofs leave.
func (l *Ledger) admit(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, l.opts.Timeout)
	defer cancel()
	for tried := 0; ; {
		fits := l.longestWithin(l.opts.maxWords)
		if fits == l.opts.K {
			return nil
		}
		opts := l.opts
		opts.K = max(1, l.longestWithin(l.opts.maxWords/trialShare))
		if opts.K <= tried || ctx.Err() != nil {
			return &TooManyWordsError{K: l.opts.K, Fits: fits}
		}
		trial, err := NewLedger(l.subject, opts)
		if err != nil {
			return err
		}
		l.subject.Decide(ctx, trial)
		for id, f := range trial.facts {
			if f.refuted() {
				l.Refute(trial.words.Word(kwords.ID(id)), trial.reasons[f.reason])
			}
		}
		tried = opts.K
	}
}

// longestWithin returns the greatest length up to k for which walk would visit
// no more than limit words that are not refuted. It counts by dynamic programming
// over the product of the flow and an Aho-Corasick automaton of the refuted words.
func (l *Ledger) longestWithin(limit int) int {
	// An ending's id is the longest suffix that a refuted word begins with.
	begins := make([]bool, l.words.NumIDs())
	for id, f := range l.facts {
		for prefix := kwords.ID(id); f.refuted() && prefix != kwords.Empty; prefix = l.words.Prefix(prefix) {
			begins[prefix] = true
		}
	}
	endings := map[candidate]int{{kwords.Empty, anywhere, uint8(l.opts.K)}: 1}
	for length := 1; length <= l.opts.K; length++ {
		longer, total := make(map[candidate]int, len(endings)), 0
		for c, count := range endings {
			for _, m := range l.flow.moves(c.at) {
				id, alive := l.ending(c.id, m.label, begins)
				next := candidate{id, m.to, c.maxK}
				if length == 1 {
					alive = alive && m.label != lts.Epsilon
					next.maxK = uint8(lengthIn(l.graph, m.label, l.opts.K))
				}
				if alive && length <= int(next.maxK) {
					if total += count; length < l.opts.K {
						longer[next] += count
					}
				}
			}
		}
		if endings = longer; total > limit {
			return length - 1
		}
	}
	return l.opts.K
}

// ending is the automaton's transition. It fails where a refuted word is completed.
func (l *Ledger) ending(id kwords.ID, label lts.Label, begins []bool) (longest kwords.ID, alive bool) {
	for ; ; id = l.words.Suffix(id) {
		if next, ok := l.words.Next(id, label); ok && begins[next] {
			if l.fact(next).refuted() {
				return kwords.Empty, false
			}
			if longest == kwords.Empty {
				longest = next
			}
		}
		if id == kwords.Empty {
			return longest, true
		}
	}
}
