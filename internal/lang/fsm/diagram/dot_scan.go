package diagram

import (
	"strings"
	"unicode/utf8"

	"github.com/sempath/sempath/lts"
)

type tokenKind uint8

const (
	endOfFile tokenKind = iota
	bare                // a name, a number or a keyword
	quoted
	markup // an HTML string, without its outer brackets
	punctuation
)

type token struct {
	kind tokenKind
	text string
	pos  lts.Pos
}

func (t token) is(mark string) bool { return t.kind == punctuation && t.text == mark }

func (t token) isKeyword(word string) bool { return t.kind == bare && strings.EqualFold(t.text, word) }

func (t token) isID() bool { return t.kind == bare || t.kind == quoted || t.kind == markup }

type dotScanner struct {
	rest string
	pos  lts.Pos
	// comment is given each one, and reports whether it has the ignoreMark.
	comment func(string, lts.Pos) bool

	lastLine    int          // of the last token
	ignored     map[int]bool // the lines that an ignore comment speaks of
	ignoresNext bool
}

func (s *dotScanner) skipComment(length int) {
	pos, trails := s.pos, s.pos.Line == s.lastLine
	if !s.comment(s.take(length), pos) {
		return
	}
	if s.ignoresNext = !trails; trails {
		s.ignored[s.lastLine] = true
	}
}

func (s *dotScanner) take(n int) string {
	taken := s.rest[:n]
	s.rest = s.rest[n:]
	lastLine := taken
	if i := strings.LastIndexByte(taken, '\n'); i >= 0 {
		s.pos.Line += strings.Count(taken, "\n")
		s.pos.Col, lastLine = 1, taken[i+1:]
	}
	s.pos.Col += utf8.RuneCountInString(lastLine)
	return taken
}

func (s *dotScanner) skipSpace() error {
	for {
		s.take(len(s.rest) - len(strings.TrimLeft(s.rest, " \t\n\r\f\v\u00a0\ufeff\x1a")))
		switch {
		case strings.HasPrefix(s.rest, "//"), strings.HasPrefix(s.rest, "#"):
			line, _, _ := strings.Cut(s.rest, "\n")
			s.skipComment(len(line))
		case strings.HasPrefix(s.rest, "/*"):
			end := strings.Index(s.rest[2:], "*/")
			if end < 0 {
				return s.pos.Errorf("this comment is never closed; add */")
			}
			s.skipComment(end + 4)
		default:
			return nil
		}
	}
}

func (s *dotScanner) scan() (token, error) {
	if err := s.skipSpace(); err != nil {
		return token{}, err
	}
	pos := s.pos
	if s.ignoresNext {
		s.ignored[pos.Line], s.ignoresNext = true, false
	}
	defer func() { s.lastLine = s.pos.Line }()
	switch {
	case s.rest == "":
		return token{endOfFile, "", pos}, nil
	case s.rest[0] == '"':
		return s.scanQuoted()
	case s.rest[0] == '<':
		return s.scanMarkup()
	case strings.HasPrefix(s.rest, "->"), strings.HasPrefix(s.rest, "--"):
		return token{punctuation, s.take(2), pos}, nil
	}
	n := 0
	if len(s.rest) > 1 && s.rest[0] == '-' && strings.IndexByte(".0123456789", s.rest[1]) >= 0 {
		n++
	}
	for n < len(s.rest) && isNameByte(s.rest[n]) && !strings.HasPrefix(s.rest[n:], "\u00a0") {
		n++
	}
	if n == 0 {
		return token{punctuation, s.take(1), pos}, nil
	}
	return token{bare, s.take(n), pos}, nil
}

func isNameByte(c byte) bool {
	return c == '_' || c == '.' || c >= utf8.RuneSelf || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// A quoted string keeps its other escapes, whose meaning depends on its use.
var quotedEscapes = strings.NewReplacer(`\\`, `\\`, `\"`, `"`, "\\\n", "")

func (s *dotScanner) scanQuoted() (token, error) {
	pos := s.pos
	for i := 1; i < len(s.rest); i++ {
		switch s.rest[i] {
		case '\\':
			i++
		case '"':
			return token{quoted, quotedEscapes.Replace(s.take(i + 1)[1:i]), pos}, nil
		}
	}
	return token{}, pos.Errorf(`this string is never closed; add a "`)
}

func (s *dotScanner) scanMarkup() (token, error) {
	pos, depth := s.pos, 0
	for i := range len(s.rest) {
		switch s.rest[i] {
		case '<':
			depth++
		case '>':
			if depth--; depth == 0 {
				return token{markup, s.take(i + 1)[1:i], pos}, nil
			}
		}
	}
	return token{}, pos.Errorf("this HTML label is never closed; add a >")
}
