package mutate

import (
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/arith"
)

// vocabulary holds the terminals of a program's mutants, by class.
type vocabulary struct {
	terminals [unary + 1][]token
	binary    []token
	ranges    [][]token // what follows the variable of each kind of read
}

// newVocabulary takes the program's variables, and its constants plus and minus one.
// Ranges say what the tests are, and stay as they are.
func newVocabulary(p *source) *vocabulary {
	v := &vocabulary{}
	var names []string
	var constants []arith.Int
	for i, t := range p.tokens {
		if value, isConstant := arith.Parse(t.text); t.class == operand && isConstant {
			constants = append(constants, value.Sub(arith.Of(1)), value, value.Add(arith.Of(1)))
		} else if t.class == operand || t.class == target {
			names = append(names, t.text)
		} else if t == readToken {
			rest := p.tokens[i+2:]
			v.ranges = append(v.ranges, rest[:slices.Index(rest, semicolon)])
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		v.terminals[target] = append(v.terminals[target], token{target, name})
		v.terminals[operand] = append(v.terminals[operand], token{operand, name})
	}
	slices.SortFunc(constants, arith.Int.Cmp)
	for _, c := range slices.DeleteFunc(constants, arith.Int.TooBig) {
		v.terminals[operand] = append(v.terminals[operand], token{operand, c.String()})
	}
	v.terminals[operand] = slices.Compact(v.terminals[operand])
	slices.SortFunc(v.ranges, func(a, b []token) int { return strings.Compare(spell(a), spell(b)) })
	v.ranges = slices.CompactFunc(v.ranges, slices.Equal)
	for c, ops := range operators {
		for _, op := range ops {
			v.terminals[c] = append(v.terminals[c], operatorToken(op))
		}
	}
	v.binary = slices.Concat(v.terminals[arithmetic : connective+1]...)
	return v
}

// rewriter makes one script, asking a chooser at every fork. The same code
// thus lists a mutantSet and samples it.
type rewriter struct {
	*grammar
	*vocabulary
	chooser
	bracketed bool // the program has parentheses
	left      cost // below zero, the script has failed
	script    script
	made      []token // for the splice under way
}

func (r *rewriter) failed() bool         { return !r.affords(cost{}) }
func (r *rewriter) affords(c cost) bool  { return c.within(r.left) }
func (r *rewriter) spend(c cost)         { r.left = r.left.minus(c) }
func (r *rewriter) emit(tokens ...token) { r.made = append(r.made, tokens...) }

// option is one way on, which needs at least so many steps.
type option struct {
	possible bool
	needs    cost
	take     func()
}

// either takes one of the options that are possible and can be afforded.
func (r *rewriter) either(options ...option) {
	options = slices.DeleteFunc(options, func(o option) bool { return !o.possible || !r.affords(o.needs) })
	if len(options) == 0 {
		r.left = cost{-1, -1}
		return
	}
	options[r.choose(len(options))].take()
}

// perhaps chooses whether to do something further that needs so many steps.
func (r *rewriter) perhaps(needs cost) bool { return r.affords(needs) && r.choose(2) == 1 }

func forward(n int) cost { return cost{n, 0} }

// derive emits one of the tokens, and pays for it.
func (r *rewriter) derive(tokens ...token) {
	if len(tokens) == 0 || r.failed() {
		r.left = cost{-1, -1}
		return
	}
	t := tokens[r.choose(len(tokens))]
	r.spend(forward(steps[t.class]))
	r.emit(t)
}

// edit adds a splice that starts at i, and returns where the next may start.
func (r *rewriter) edit(i int) (end int) {
	t, before := r.at(i), r.at(i-1)
	end, r.made = i, nil
	undo := func(among []phrase) {
		among = slices.DeleteFunc(among, func(p phrase) bool { return !r.affords(p.cost.undone()) })
		if len(among) == 0 {
			r.left = cost{-1, -1}
			return
		}
		chosen := among[r.choose(len(among))]
		r.spend(chosen.cost.undone())
		end = chosen.end
	}
	r.either(
		option{t.class.replaceable() && t.class != bound, swap, func() {
			all := r.terminals[t.class]
			r.spend(swap)
			r.emit(all[r.choose(len(all))])
			end++
		}},
		option{t.class != punctuation, cheapestDeletion(t), func() { undo(r.insertions(i)) }},
		option{t.startsOperand(), cost{2, 1}, func() { undo(r.expressions(i)); r.expression() }},
		option{t.startsOperand(), cost{1, 2}, func() { undo(r.expressions(i)); r.derive(r.terminals[operand]...) }},
		option{r.grammar.statement[i].end > 0, cost{2, 1}, func() { undo([]phrase{r.grammar.statement[i]}); r.statement() }},
		option{before.endsLine(), cost{2, 1}, func() { r.spend(room); r.statement() }},
		option{t.startsOperand(), cost{2, 1}, func() { r.spend(room); r.prefix() }},
		option{before.endsOperand() && (r.opened() || r.affords(cost{3, 1})), swap, func() { r.spend(room); r.suffix() }},
	)
	r.script = append(r.script, splice{i, end, r.made})
	return end
}

// cheapestDeletion is the least that it costs to delete something that starts with t.
func cheapestDeletion(t token) cost {
	if t.class == opening || t.class == closing || t == skipToken {
		return swap
	}
	return cost{1, 2}
}

// opened reports whether there may be a parenthesis to close, here or in another place than before.
func (r *rewriter) opened() bool {
	return r.bracketed || slices.ContainsFunc(r.script, func(s splice) bool { return slices.Contains(s.with, openToken) })
}

// prefix emits a short cut that goes before an operand.
func (r *rewriter) prefix() {
	r.either(
		option{true, forward(2), func() { r.derive(r.terminals[unary]...) }},
		option{true, cost{2, 1}, func() { r.derive(openToken) }},
		option{true, forward(3), func() {
			r.expression()
			if r.derive(r.binary...); r.perhaps(swap) {
				r.emit(openToken)
			}
		}},
	)
}

// suffix emits a short cut that goes after an operand.
func (r *rewriter) suffix() {
	r.either(
		option{r.opened(), forward(1), func() { r.spend(forward(1)); r.emit(closeToken) }},
		option{true, forward(3), func() {
			if r.opened() && r.perhaps(cost{}) {
				r.emit(closeToken)
			}
			r.derive(r.binary...)
			r.expression()
		}},
	)
}

func (r *rewriter) expression() {
	for r.term(); r.perhaps(forward(3)); r.term() {
		r.derive(r.binary...)
	}
}

func (r *rewriter) term() {
	r.either(
		option{true, forward(1), func() { r.derive(r.terminals[operand]...) }},
		option{true, forward(3), func() { r.derive(r.terminals[unary]...); r.term() }},
		option{true, forward(2), func() { r.derive(openToken); r.expression(); r.emit(closeToken) }},
	)
}

// statement emits any statement but skip, which is as good as none.
func (r *rewriter) statement() {
	r.either(
		option{true, forward(3), func() { r.derive(r.terminals[target]...); r.derive(assignToken); r.expression(); r.emit(semicolon) }},
		option{true, forward(2), func() { r.derive(printToken, assertToken); r.expression(); r.emit(semicolon) }},
		option{len(r.ranges) > 0, forward(2), func() {
			r.derive(readToken)
			r.derive(r.terminals[target]...)
			for _, t := range r.ranges[r.choose(len(r.ranges))] {
				r.derive(t)
			}
			r.emit(semicolon)
		}},
		option{true, forward(3), func() { r.head(whileToken); r.emit(endToken) }},
		option{true, forward(3), func() { r.head(ifToken); r.emit(elseToken); r.block(); r.emit(endToken) }},
	)
}

// head emits an if or a while, up to the end of its first body.
func (r *rewriter) head(word token) {
	r.derive(word)
	r.expression()
	if r.emit(bodyToken); !r.block() {
		r.spend(forward(1))
	}
}

// block emits statements, and reports whether there were any.
func (r *rewriter) block() (filled bool) {
	for further := (cost{}); r.perhaps(further.plus(forward(2))); further, filled = room, true {
		r.spend(further)
		r.statement()
	}
	return filled
}
