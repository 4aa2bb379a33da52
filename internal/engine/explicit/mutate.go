package explicit

import (
	"context"
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/kwords"
)

// maxNear is how far before a label a mutation counts as near it, and maxTail how many events are added to a mutant.
const maxNear, maxTail = 12, 16

// mutate tries one mutant of a sample that comes near an open word, or of any.
func (f *fuzzer) mutate(ctx context.Context) {
	r := f.random
	word := f.openWord()
	parent, other := f.corpus.pick(word, r), f.corpus.pick(word, r)
	values, checksums := slices.Clone(parent.values), parent.checksums
	changes := 1 + r.IntN(1+r.IntN(4))
	for len(parent.comparisons) > 0 && r.IntN(3) == 0 { // its other outcome may be known, but not with the rest of this test
		c := parent.comparisons[r.IntN(len(parent.comparisons))]
		if all := guesses(values, c); len(all) > 0 {
			values, changes = all[r.IntN(1+r.IntN(len(all)))], changes-1
			checksums = slices.DeleteFunc(slices.Clone(checksums), func(site *ir.Expr) bool { return site == c.site })
		}
	}
	for ; changes > 0 && len(values) > 0 && len(values) < 2*maxSuffix; changes-- {
		values = f.change(values, parent, other)
	}
	mutant := parent.with(values)
	if len(checksums) > 0 && r.IntN(2) == 0 { // it takes as long as a hundred runs on the machine
		mutant = f.repair(mutant, checksums, parent.trailer())
	}
	if test, novel := f.play(ctx, mutant, r.IntN(1+r.IntN(maxTail))); novel && len(f.untraced) < maxRecent {
		f.enqueue(test)
	}
}

// change alters, inserts, deletes or repeats some values, or splices in another sample's.
func (f *fuzzer) change(values []arith.Int, parent, other position) []arith.Int {
	r, inputs := f.random, 0
	if parent.from == nil {
		inputs = len(f.tracer.program.Inputs)
	}
	i := r.IntN(len(values))
	if r.IntN(2) == 0 {
		i = min(max(parent.taken-r.IntN(maxNear), 0), len(values)-1)
	}
	end := i + 1 + r.IntN(len(values)-i)
	value := f.variant(values[i], parent.ranges[min(i, len(parent.ranges)-1)])
	lead := other.values[:other.taken] // what brought the other to its label
	switch kind := r.IntN(14); {
	case kind < 4 || i < inputs:
		values[i] = value
		return values
	case kind == 4:
		return slices.Insert(values, i, slices.Repeat([]arith.Int{value}, 1+r.IntN(1<<r.IntN(7)))...)
	case kind == 5:
		return slices.Delete(values, i, min(end, i+2))
	case kind == 6:
		return slices.Insert(values, end, slices.Repeat(values[i:end], 1+r.IntN(3))...)
	case kind == 7:
		return slices.Insert(values, inputs, slices.Repeat(other.test(f.tracer.program).Stream, 1+r.IntN(2))...)
	case kind == 8 && len(f.tokens) > 0:
		return slices.Insert(values, i, f.tokens[r.IntN(len(f.tokens))]...)
	case kind <= 10:
		if r.IntN(2) == 0 {
			other = f.corpus.pick(nil, r)
			lead = other.values[:other.taken]
		}
		return slices.Insert(values, i, lead[max(len(lead)-1-r.IntN(1+r.IntN(maxNear)), 0):]...)
	case kind == 11:
		return append(values[:i], other.values[r.IntN(len(other.values)):]...)
	}
	return append(values, other.test(f.tracer.program).Stream...)
}

// maxTargets bounds the open words that mutation aims at.
const maxTargets = 1 << 12

// openWord picks a word that was open not long ago, or returns nil.
func (f *fuzzer) openWord() kwords.Word {
	if f.spent > f.targetedAt+f.targetedAt/8 {
		f.targets, f.targetedAt = f.targets[:0], f.spent
		for w := range f.recorder.ledger.Open() {
			if f.targets = append(f.targets, w); len(f.targets) == maxTargets {
				break
			}
		}
	}
	if len(f.targets) == 0 {
		return nil
	}
	return f.targets[f.random.IntN(len(f.targets))]
}

// variant returns a value near v, or near a constant of the program, or any byte.
func (f *fuzzer) variant(v arith.Int, r arith.Range) arith.Int {
	switch constants, kind := f.few.constants, f.random.IntN(4); {
	case kind == 0:
		v = arith.Of(f.random.Int64N(256))
	case kind == 1:
		v = v.Xor(one.Lsh(uint(f.random.IntN(8))))
	case kind == 2 && len(constants) > 0:
		v = constants[f.random.IntN(len(constants))]
		fallthrough
	default:
		v = v.Add(arith.Of(f.random.Int64N(3) - 1))
	}
	return r.Wrap(v)
}

// stringsOf is a dictionary of the program's string constants: runs of variables that start as text and then 0.
func stringsOf(p *ir.Program) (tokens [][]arith.Int) {
	const longest = 32
	var text []arith.Int
	for _, v := range p.Vars {
		c, _ := v.Initial.Int64()
		if v.Preset && (' ' <= c && c <= '~' || c == '\n' || c == '\r') {
			text = append(text, v.Initial)
			continue
		}
		if v.Preset && c == 0 && 1 < len(text) && len(text) <= longest {
			tokens = append(tokens, text)
		}
		text = nil
	}
	return tokens
}
