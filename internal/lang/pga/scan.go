package pga

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// scanner stands at the start of a token, and keeps the first error. After an
// error it is at the end of the file, which stops every loop.
type scanner struct {
	rest string
	pos  lts.Pos
	err  error
}

func (s *scanner) failAt(pos lts.Pos, format string, args ...any) {
	if s.err == nil {
		s.err, s.rest = pos.Errorf(format, args...), ""
	}
}

// expected fails at the next token.
func (s *scanner) expected(what string) {
	found := "the end of the file"
	if _, size := utf8.DecodeRuneInString(s.rest); size > 0 {
		found = quote(s.rest[:max(size, len(s.word()))])
	}
	s.failAt(s.pos, "expected %s, but found %s", what, found)
}

func quote(token string) string { return strconv.Quote(text.Shorten(token, 40)) }

// take consumes a token, and the white space and comments after it.
func (s *scanner) take(token string) string {
	after := strings.TrimLeftFunc(s.rest[len(token):], unicode.IsSpace)
	for strings.HasPrefix(after, "//") {
		_, after, _ = strings.Cut(after, "\n")
		after = strings.TrimLeftFunc(after, unicode.IsSpace)
	}
	for _, r := range s.rest[:len(s.rest)-len(after)] {
		if s.pos.Col++; r == '\n' {
			s.pos.Line, s.pos.Col = s.pos.Line+1, 1
		}
	}
	s.rest = after
	return token
}

func (s *scanner) at(symbol string) bool { return strings.HasPrefix(s.rest, symbol) }

func (s *scanner) accept(symbol string) bool { return s.at(symbol) && s.take(symbol) != "" }

// word returns the keyword, name, number or whole call that comes next, without taking it.
func (s *scanner) word() string {
	for i, r := range s.rest {
		if !inName(r) && r != '.' && (r != '/' || strings.HasPrefix(s.rest[i:], "//")) {
			return s.rest[:i]
		}
	}
	return s.rest
}

func inName(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == ':' || r == '\''
}

func isName(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return (unicode.IsLetter(first) || first == '_') && strings.TrimFunc(word, inName) == ""
}

func isNumber(word string) bool { return word != "" && strings.Trim(word, "0123456789") == "" }
