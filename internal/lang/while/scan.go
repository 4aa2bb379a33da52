package while

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sempath/sempath/lts"
)

// A token is a word (a name, keyword, number or label), a symbol, or the end.
type token struct {
	text       string // in the usual spelling; "" at the end of the file
	isWord     bool
	pos        lts.Pos
	start, end int // offsets in the source
	// Between the last token and this one stands a sempath:ignore comment: on a
	// line of its own, or at the end of that token's line.
	ignoreAbove, ignoreBefore bool
}

// symbols has the longer of two that start alike first.
var symbols = []string{
	":=", "..", "<=", ">=", "==", "!=", "&&", "||", "←", "≠", "≤", "≥",
	"(", ")", "[", "]", "{", "}", ";", ",", "+", "-", "*", "/", "%", "<", ">", "=", "!",
}

var usualSpelling = map[string]string{"←": ":=", "≠": "!=", "≤": "<=", "≥": ">="}

type scanner struct {
	source string
	offset int
	pos    lts.Pos
}

func (s *scanner) scan() (token, error) {
	t := s.skipSpace()
	rest := s.source[s.offset:]
	length := len(rest) - len(strings.TrimLeftFunc(rest, inWord))
	t.isWord = length > 0
	for i := 0; length == 0 && i < len(symbols); i++ {
		if strings.HasPrefix(rest, symbols[i]) {
			length = len(symbols[i])
		}
	}
	if length == 0 && rest != "" {
		r, size := utf8.DecodeRuneInString(rest)
		if r == utf8.RuneError && size == 1 {
			return t, s.pos.Errorf("the byte %#x is not UTF-8; save the file as UTF-8 text", rest[0])
		}
		return t, s.pos.Errorf("the character %q is not part of the language; %s", r, adviceOn(r))
	}
	t.text = rest[:length]
	if usual, ok := usualSpelling[t.text]; ok {
		t.text = usual
	}
	s.advance(length)
	t.end = s.offset
	return t, nil
}

func adviceOn(r rune) string {
	switch r {
	case '&', '|':
		return "write && for and, || for or"
	case ':':
		return "write := to assign"
	case '.':
		return "values are integers, and a range is written 0..9"
	case '−', '–':
		return "write a plain - for minus"
	}
	return "remove it, or start a comment with // or #"
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '\'' }

// skipSpace returns a token that starts where the space ends.
func (s *scanner) skipSpace() (t token) {
	for lastLine, atStart := s.pos.Line, s.offset == 0; ; {
		rest := s.source[s.offset:]
		length := len(rest) - len(strings.TrimLeftFunc(rest, unicode.IsSpace))
		if strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "#") {
			comment, _, _ := strings.Cut(rest, "\n")
			length = len(comment)
			if strings.HasPrefix(strings.TrimLeft(comment, "/# \t"), "sempath:ignore") {
				trailing := s.pos.Line == lastLine && !atStart
				t.ignoreBefore, t.ignoreAbove = t.ignoreBefore || trailing, t.ignoreAbove || !trailing
			}
		}
		if length == 0 {
			t.pos, t.start = s.pos, s.offset
			return t
		}
		s.advance(length)
	}
}

func (s *scanner) advance(length int) {
	for _, r := range s.source[s.offset : s.offset+length] {
		s.pos.Col++
		if r == '\n' {
			s.pos.Line, s.pos.Col = s.pos.Line+1, 1
		}
	}
	s.offset += length
}
