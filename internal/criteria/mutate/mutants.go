package mutate

import (
	"context"
	"crypto/sha256"
	"math/rand/v2"
	"slices"

	"github.com/sempath/sempath/internal/lang/while"
)

// Mutants lists the mutants of a program without judging them, so none is left out for embedding it.
func Mutants(ctx context.Context, tree *while.Program, opts Options) (all []Mutant) {
	p := newSource(tree, while.Lower(tree).Inputs)
	for _, s := range findMutants(ctx, p, opts.resolve(p)).scripts {
		all = append(all, Mutant{p, s})
	}
	return all
}

// chooser decides the forks in making a script.
type chooser interface {
	choose(options int) int
	// place chooses where the next edit starts, from first to last. Places before next have had their turn.
	place(first, next, last int) int
}

// enumerator lists all sequences of choices in lexicographic order, one for each run of its user.
type enumerator struct {
	choices []choice
	used    int
}

type choice struct{ at, size int }

func (o *enumerator) choose(options int) int {
	if o.used == len(o.choices) {
		o.choices = append(o.choices, choice{size: options})
	}
	o.used++
	return o.choices[o.used-1].at
}

func (o *enumerator) place(_, next, last int) int { return next + o.choose(last-next+1) }

// advance goes on to the next sequence, and reports whether there is one.
func (o *enumerator) advance() bool {
	for o.used = 0; len(o.choices) > 0; o.choices = o.choices[:len(o.choices)-1] {
		w := &o.choices[len(o.choices)-1]
		if w.at++; w.at < w.size {
			return true
		}
	}
	return false
}

type sampler struct{ *rand.Rand }

func (s sampler) choose(options int) int       { return s.IntN(options) }
func (s sampler) place(first, _, last int) int { return first + s.IntN(last-first+1) }

func isRandom(c chooser) bool {
	_, random := c.(sampler)
	return random
}

const maxDraws = 8

// scripter makes a script of at most a length, or nil.
type scripter func(c chooser, length int) script

func byGrammar(p *source) scripter {
	g, v, bracketed := newGrammar(p.tokens), newVocabulary(p), slices.Contains(p.tokens, openToken)
	return func(c chooser, length int) script {
		r := rewriter{grammar: g, vocabulary: v, chooser: c, bracketed: bracketed, left: cost{length, length}}
		for next := p.body; len(r.script) == 0 || r.affords(swap) && goesOn(c, length); {
			left, made := r.left, len(r.script)
			end := r.edit(c.place(p.body, next, len(p.tokens)))
			// Most places allow no edit that can be afforded, so another is drawn.
			for draws := 1; isRandom(c) && r.failed() && draws < maxDraws; draws++ {
				r.left, r.script = left, r.script[:made]
				end = r.edit(c.place(p.body, next, len(p.tokens)))
			}
			next = end
		}
		if r.failed() {
			return nil
		}
		return r.script
	}
}

func byReductions(p *source) scripter {
	var rules []script
	for _, s := range statements(p.tokens) {
		rules = append(rules, s.reductions()...)
	}
	return func(c chooser, length int) (made script) {
		for next, used := 0, 0; used < length && next < len(rules) && (used == 0 || goesOn(c, length)); used++ {
			chosen := c.place(0, next, len(rules)-1)
			made, next = append(made, rules[chosen]...), chosen+1
		}
		return made
	}
}

// goesOn chooses whether to make another edit. A sampler mostly does, to reach the far mutants.
func goesOn(c chooser, length int) bool {
	if isRandom(c) {
		return c.choose(length+1) > 0
	}
	return c.choose(2) > 0
}

// mutantSet is scripts that lead to different programs, nearest first.
type mutantSet struct {
	scripts []script
	// whole is the greatest distance up to which none is missing. The others are a sample.
	whole int
}

// triesPerMutant bounds the scripts that fail, or lead to a program that is known already.
const triesPerMutant = 100

func findMutants(ctx context.Context, p *source, opts Options) mutantSet {
	write := byGrammar(p)
	if opts.Reductions {
		write = byReductions(p)
	}
	var n mutantSet
	var tokens []token
	var keys [][sha256.Size]byte
	seen := map[[sha256.Size]byte]bool{sha256.Sum256([]byte(spell(p.tokens))): true}
	try := func(c chooser, length int) {
		s := write(c, length)
		if len(s) == 0 || !sorted(s) {
			return
		}
		if tokens = s.appendApplied(tokens[:0], p.tokens); wellFormed(tokens) {
			if key := sha256.Sum256([]byte(spell(tokens))); !seen[key] {
				seen[key], keys, n.scripts = true, append(keys, key), append(n.scripts, s)
			}
		}
	}
	tries := triesPerMutant * opts.Limit
	for ; n.whole < opts.D; n.whole++ {
		nearer, o, more := len(n.scripts), &enumerator{}, true
		for ; more && len(n.scripts) <= opts.Limit && tries > 0 && ctx.Err() == nil; more, tries = o.advance(), tries-1 {
			try(o, n.whole+1)
		}
		if more || len(n.scripts) > opts.Limit {
			for _, key := range keys[nearer:] {
				delete(seen, key)
			}
			n.scripts = n.scripts[:nearer]
			break
		}
	}
	d := sampler{rand.New(rand.NewPCG(opts.Seed, 0))}
	for tries = triesPerMutant * opts.Limit; n.whole < opts.D && len(n.scripts) < opts.Limit && tries > 0; tries-- {
		if ctx.Err() != nil && len(n.scripts) > 0 { // with none, the score would be 100%
			break
		}
		try(d, opts.D)
	}
	return n
}
