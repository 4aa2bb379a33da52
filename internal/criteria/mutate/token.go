package mutate

import (
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/while"
	"github.com/sempath/sempath/lts"
)

// class is the part that a token plays. Up to unary it is a nonterminal, whose
// tokens stand for each other at a distance of 1.
type class uint8

const (
	operand    class = iota // a variable or a constant, in an expression
	target                  // the variable of an assignment, read or input
	bound                   // of a range
	arithmetic              // the paper's ⟨operator⟩
	relation
	connective
	unary
	keyword // the one token that marks a kind of statement
	opening
	closing
	punctuation
)

func (c class) replaceable() bool { return c <= unary }
func (c class) binary() bool      { return arithmetic <= c && c <= connective }

// steps is how many productions it takes to derive a token of each class. An
// operator takes two: one makes room for it, and one says which it is.
var steps = [...]int{operand: 1, target: 1, bound: 1, arithmetic: 2, relation: 2, connective: 2, unary: 2, keyword: 1, opening: 1, punctuation: 0}

type token struct {
	class class
	text  string
}

var (
	assignToken = token{keyword, " := "}
	skipToken   = token{keyword, "skip"}
	printToken  = token{keyword, "print "}
	assertToken = token{keyword, "assert "}
	readToken   = token{keyword, "read "}
	inputToken  = token{keyword, "input "}
	ifToken     = token{keyword, "if ("}
	whileToken  = token{keyword, "while ("}

	openToken  = token{opening, "("}
	closeToken = token{closing, ")"}
	inToken    = token{punctuation, " in "}
	toToken    = token{punctuation, ".."}

	// These end a line.
	semicolon = token{punctuation, ";"}
	bodyToken = token{punctuation, ") {"}
	elseToken = token{punctuation, "} else {"}
	endToken  = token{punctuation, "}"}
)

func (t token) endsLine() bool {
	return t.class == punctuation && t != inToken && t != toToken
}

func (t token) startsOperand() bool {
	return t.class == operand || t.class == unary || t.class == opening
}
func (t token) endsOperand() bool { return t.class == operand || t.class == closing }

var operators = [...][]ir.Op{
	arithmetic: {ir.Add, ir.Sub, ir.Mul, ir.Div, ir.Rem},
	relation:   {ir.Eq, ir.Ne, ir.Lt, ir.Le, ir.Gt, ir.Ge},
	connective: {ir.And, ir.Or},
	unary:      {ir.Not, ir.Neg},
}

func operatorToken(op ir.Op) token {
	switch {
	case op == ir.Not || op == ir.Neg:
		return token{unary, op.Symbol()}
	case op == ir.And || op == ir.Or:
		return token{connective, " " + op.Symbol() + " "}
	case op.Compares():
		return token{relation, " " + op.Symbol() + " "}
	}
	return token{arithmetic, " " + op.Symbol() + " "}
}

// source is a program as the grammar sees it. Labels, comments and layout are
// gone, both spellings are one, and every if has an else, which may be empty.
type source struct {
	tokens []token
	places []lts.Pos // of the statement that each token is in, and then of the last again
	body   int       // the first token after the inputs
}

func newSource(tree *while.Program, inputs []ir.Input) *source {
	w := tokenizer{vars: tree.Vars, brackets: tree.Brackets, place: lts.Pos{File: tree.File}}
	for _, input := range inputs {
		w.add(inputToken)
		w.declare(input.Var, input.Range)
		w.add(semicolon)
	}
	w.body = len(w.tokens)
	w.block(tree.Body)
	w.places = append(w.places, w.place)
	return &w.source
}

type tokenizer struct {
	source
	vars     []ir.Var
	brackets map[*ir.Expr]int
	place    lts.Pos
}

func (w *tokenizer) add(tokens ...token) {
	for _, t := range tokens {
		w.tokens, w.places = append(w.tokens, t), append(w.places, w.place)
	}
}

func (w *tokenizer) declare(v ir.VarID, r arith.Range) {
	w.add(token{target, w.vars[v].Name})
	if r.Bounded {
		w.add(inToken, token{bound, r.Lo.String()}, toToken, token{bound, r.Hi.String()})
	}
}

var keywords = [...]token{
	while.Assign: assignToken, while.Skip: skipToken, while.Print: printToken, while.Assert: assertToken,
	while.Read: readToken, while.If: ifToken, while.While: whileToken,
}

func (w *tokenizer) block(block []*while.Stmt) {
	for _, s := range block {
		if w.place = s.Pos; s.Kind == while.Assign {
			w.add(token{target, w.vars[s.Var].Name})
		}
		w.add(keywords[s.Kind])
		switch s.Kind {
		case while.If, while.While:
			w.expr(s.Expr, max(w.brackets[s.Expr]-1, 0)) // the first pair belongs to the statement
			w.add(bodyToken)
			w.block(s.Body)
			if s.Kind == while.If {
				w.add(elseToken)
				w.block(s.Else)
			}
			w.add(endToken)
			continue
		case while.Read:
			w.declare(s.Var, s.Range)
		case while.Skip:
		case while.Assign, while.Print, while.Assert:
			w.operand(s.Expr, 0)
		case while.Await, while.Atomic, while.Par, while.Thread:
			panic("mutate: a program with threads was not refused")
		}
		w.add(semicolon)
	}
}

// operand adds e with the parentheses that it was written in, or else those that its place needs.
func (w *tokenizer) operand(e *ir.Expr, precedence int) {
	if w.brackets[e] == 0 && e.Op.Precedence() < precedence {
		w.expr(e, 1)
	} else {
		w.expr(e, w.brackets[e])
	}
}

func (w *tokenizer) expr(e *ir.Expr, brackets int) {
	for range brackets {
		w.add(openToken)
	}
	//exhaustive:ignore While's other ops are binary
	switch own := e.Op.Precedence(); e.Op {
	case ir.Const:
		w.add(token{operand, e.Value.String()})
	case ir.Load:
		w.add(token{operand, w.vars[e.Var].Name})
	case ir.Neg, ir.Not:
		w.add(operatorToken(e.Op))
		w.operand(e.X, own)
	default:
		w.operand(e.X, own)
		w.add(operatorToken(e.Op))
		w.operand(e.Y, own+1)
	}
	for range brackets {
		w.add(closeToken)
	}
}

// spell returns tokens as While, with no indentation.
func spell(tokens []token) string {
	var b strings.Builder
	b.Grow(5 * len(tokens))
	for _, t := range tokens {
		if b.WriteString(t.text); t.endsLine() {
			b.WriteByte('\n')
		}
	}
	return b.String()
}

// spellProgram is spell for a whole program, with each else-if as such, since a chain of those is not nesting.
func spellProgram(tokens []token) string {
	chained, all := slices.Clone(tokens), statements(tokens)
	for _, s := range all {
		if s.keyword == ifToken && s.parent >= 0 && s.start == all[s.parent].otherwise+1 && s.end == all[s.parent].end-1 {
			chained[s.start-1], chained[s.end] = token{text: "} else "}, token{}
		}
	}
	return spell(chained)
}

// wellFormed reports whether operands and operators alternate, and parentheses match.
// Splices keep the rest of the syntax by themselves.
func wellFormed(tokens []token) bool {
	depth, due := 0, false // an operand is due
	for _, t := range tokens {
		switch {
		case t.startsOperand() != due:
			return false
		case t.class == opening:
			depth++
		case t.class == closing:
			depth--
		}
		if depth < 0 || t.class == punctuation && depth > 0 {
			return false
		}
		due = t.class.binary() || t.class == unary || t.class == opening ||
			t.class == keyword && t != skipToken && t != readToken && t != inputToken
	}
	return true
}
