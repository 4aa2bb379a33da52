package syntax

import (
	"strings"

	"modernc.org/cc/v4"
)

const ignoreWord = "sempath:ignore"

// ignores is where a file's sempath:ignore comments are.
type ignores struct {
	above    map[int]bool // the offset of the token after each that starts its line
	trailing map[int]bool // the line of each other
}

func (s *source) findIgnores() {
	if !strings.Contains(s.text, ignoreWord) {
		return
	}
	s.above, s.trailing = map[int]bool{}, map[int]bool{}
	startsLine, pending := true, false
	for i := 0; i < len(s.text); {
		switch token := s.text[i:tokenEnd(s.text, i)]; {
		case isComment(token):
			if strings.HasPrefix(strings.TrimLeft(token, "/* \t\n"), ignoreWord) {
				pending = pending || startsLine
				s.trailing[s.pos(i).Line] = !startsLine
			}
			startsLine = startsLine || strings.HasSuffix(token, "\n")
		case token == "\n":
			startsLine = true
		case token[0] > ' ':
			if pending {
				s.above[i] = true
			}
			startsLine, pending = false, false
		}
		i = tokenEnd(s.text, i)
	}
}

func (b *builder) ignoredAbove(n cc.Node) bool {
	s, offset := b.locate(n)
	return s.above[offset]
}

func (b *builder) ignoredLine(n cc.Node) bool {
	s, offset := b.locate(n)
	return len(s.trailing) > 0 && s.trailing[s.pos(offset).Line]
}

// ignoredWhole reports whether a comment stands above a statement, or ends the one line that it has.
func (b *builder) ignoredWhole(n cc.Node) bool {
	if !b.anyIgnores {
		return false
	}
	if !b.ignoredLine(n) {
		return b.ignoredAbove(n)
	}
	line, oneLine := b.pos(n).Line, true
	for _, t := range cc.NodeTokens(n) {
		oneLine = oneLine && b.pos(t).Line == line
	}
	return oneLine || b.ignoredAbove(n)
}

// ignoring makes the sites from here on ignored if so, until its result is called.
func (b *body) ignoring(so bool) (restore func()) {
	before := b.ignored
	b.ignored = before || so
	return func() { b.ignored = before }
}

// branch builds the statement that an outcome leads to.
func (b *builder) branch(n *cc.Statement, ignored bool) *Stmt {
	defer b.ignoring(ignored)()
	return b.stmt(n)
}

// ignoredOutcomes says which branches of an if have a comment on their opening line.
func (b *builder) ignoredOutcomes(n *cc.SelectionStatement) (yes, no bool) {
	if n.Statement2 == nil {
		return b.ignoredLine(n.Token3), false
	}
	inner := n.Statement2.SelectionStatement
	isChain := inner != nil && inner.Case != cc.SelectionStatementSwitch
	yes = b.ignoredLine(n.Token3) && b.pos(n.Token3).Line != b.pos(n.Token4).Line
	return yes, !isChain && b.ignoredLine(n.Token4) || b.ignoredAbove(n.Token4)
}
