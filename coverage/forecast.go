package coverage

import (
	"context"
	"math"

	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// A trial at a smaller k has at most 1/trialShare of the words that a report may have.
const trialShare = 250

const (
	// wordBytes is about what a report spends on each word, of any length.
	wordBytes = 128
	// leastMemory is allowed for words whatever the options say.
	leastMemory = 16 << 20
)

// admit refuses a k that has too many words, before anything holds them. Words
// multiply with k unless proofs prune them, so it first decides shorter words,
// as long as those are few, and counts what their proofs leave.
func (l *Ledger) admit(ctx context.Context) error {
	ctx, cancel := l.opts.analysis(ctx)
	defer cancel()
	room := int(min(max(l.opts.Memory, leastMemory)/wordBytes, math.MaxInt32))
	for tried := 0; ; {
		fits, total := l.longestWithin(l.opts.maxWords, room)
		if fits == l.opts.K {
			l.opts.Memory -= min(int64(total)*wordBytes, l.opts.Memory) / 2 // the engines get less
			return nil
		}
		opts := l.opts
		opts.K, _ = l.longestWithin(l.opts.maxWords/trialShare, room)
		opts.K = max(opts.K, 1)
		if opts.K <= tried || ctx.Err() != nil {
			return &TooManyWordsError{K: l.opts.K, Fits: fits, memory: total > room}
		}
		trial, err := NewLedger(l.subject, opts)
		if err != nil {
			return err
		}
		l.subject.Decide(ctx, trial)
		l.takeProofs(trial)
		tried = opts.K
	}
}

// longestWithin returns the greatest length up to k for which walk would visit
// no more than limit words of one length that are not refuted, and room in all.
// It also returns their total, or 0 if limit stopped it. It counts by dynamic
// programming over the product of the flow and an Aho-Corasick automaton of the refuted words.
func (l *Ledger) longestWithin(limit, room int) (fits, all int) {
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
			return length - 1, 0
		}
		if all += total; all > room {
			return length - 1, all
		}
	}
	return l.opts.K, all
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
