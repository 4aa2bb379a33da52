package explicit

import (
	"context"
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
)

// mutate changes, inserts, deletes or repeats some values of a sample, or adds another's at either end.
func (f *fuzzer) mutate(ctx context.Context) {
	r := f.random
	pick := func() sample {
		pool := f.corpus
		if len(f.checked) > 0 && r.IntN(2) == 0 {
			pool = f.checked
		}
		return pool[len(pool)-1-r.IntN(1+r.IntN(len(pool)))]
	}
	parent := pick()
	values, inputs := slices.Clone(parent.values), 0
	if parent.from == nil {
		inputs = len(f.tracer.program.Inputs)
	}
	for changes := 1 + r.IntN(1+r.IntN(4)); changes > 0 && len(values) > 0 && len(values) < 2*maxSuffix; changes-- {
		i := r.IntN(len(values))
		end := i + 1 + r.IntN(len(values)-i)
		value := f.variant(values[i], parent.ranges[min(i, len(parent.ranges)-1)])
		switch kind := r.IntN(11); {
		case kind < 4 || i < inputs:
			values[i] = value
		case kind == 4:
			values = slices.Insert(values, i, slices.Repeat([]arith.Int{value}, 1+r.IntN(1<<r.IntN(7)))...)
		case kind == 5:
			values = slices.Delete(values, i, min(end, i+2))
		case kind == 6:
			values = slices.Insert(values, end, slices.Repeat(values[i:end], 1+r.IntN(3))...)
		case kind == 10 && len(f.tokens) > 0:
			values = slices.Insert(values, i, f.tokens[r.IntN(len(f.tokens))]...)
		case kind == 7:
			values = slices.Insert(values, inputs, slices.Repeat(pick().test(f.tracer.program).Stream, 1+r.IntN(2))...)
		default:
			values = append(values, pick().test(f.tracer.program).Stream...)
		}
	}
	mutant := parent.with(values)
	if len(parent.checksums) > 0 && r.IntN(4) == 0 { // it takes as long as a hundred runs on the machine
		mutant = f.repair(mutant, parent.checksums)
	}
	f.try(ctx, mutant, false)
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
