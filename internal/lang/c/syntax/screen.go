package syntax

import (
	"fmt"
	"strings"

	"github.com/sempath/sempath/internal/text"
)

// The parser recurses, and a stack that overflows cannot be recovered from.
// Its time also grows with the square of a chain of operators or of else if.
const (
	maxNesting   = 10_000 // of brackets
	maxOperators = 20_000 // on one way down an expression
	maxChain     = 40_000 // of parentheses, labels and do in one statement, its elses included
)

// screen returns why the parser would not survive a text, and where, or "".
func screen(s string) (offset int, problem string) {
	if i := strings.IndexByte(s, 0); i >= 0 {
		return i, "the file holds a NUL byte, so it is not C source; check the path"
	}
	// depth is how far the parser has recursed. Each open bracket keeps the depth at which it opened.
	type depth struct{ operators, chain int }
	var now depth
	open, ended := []depth{{}}, false
	for i := 0; i < len(s); {
		token := s[i:tokenEnd(s, i)]
		if isSpace := token[0] <= ' ' || isComment(token); !isSpace {
			if ended && token != "else" {
				now = open[len(open)-1]
			}
			ended = token == ";" || token == "}"
			switch c := token[0]; {
			case c == '(' || c == '[' || c == '{':
				open = append(open, now)
			case c == ')' || c == ']' || c == '}':
				if len(open) > 1 {
					now, open = open[len(open)-1], open[:len(open)-1]
				}
				if c != '}' {
					now.chain++
				}
			case c == ',' || c == '#':
				now = open[len(open)-1]
			case c == ';':
				now.operators = open[len(open)-1].operators
			case c == ':' || token == "do":
				now.chain++
			case strings.IndexByte(operatorBytes, c) >= 0 || token == "sizeof":
				now.operators++
			}
		}
		switch {
		case len(open)-1 > maxNesting:
			return i, tooDeep("nesting", maxNesting, "level")
		case now.operators > maxOperators:
			return i, tooDeep("an expression", maxOperators, "operator")
		case now.chain > maxChain:
			return i, tooDeep("a statement", maxChain, "part")
		}
		i += len(token)
	}
	return 0, ""
}

const operatorBytes = "+-*/%&|^~!<>=?."

func tooDeep(what string, limit int, unit string) string {
	return fmt.Sprintf("%s passes the limit of %s; split it", what, text.Count(limit, unit))
}

// tokenEnd returns the end of the comment, literal, word, operator or single byte at i.
func tokenEnd(s string, i int) int {
	past := func(end string) int {
		if n := strings.Index(s[i+2:], end); n >= 0 {
			return i + 2 + n + len(end)
		}
		return len(s)
	}
	switch c := s[i]; {
	case strings.HasPrefix(s[i:], "/*"):
		return past("*/")
	case strings.HasPrefix(s[i:], "//"):
		return past("\n")
	case c == '"' || c == '\'':
		for i++; i < len(s) && s[i] != c && s[i] != '\n'; i++ {
			if s[i] == '\\' {
				i++
			}
		}
	case isWordByte(c):
		for i+1 < len(s) && isWordByte(s[i+1]) {
			i++
		}
	case i+1 < len(s) && strings.IndexByte(operatorBytes, c) >= 0 && (s[i+1] == '=' || s[i+1] == c && strings.IndexByte("&|<>+-", c) >= 0):
		i++
	}
	return min(i+1, len(s))
}

func isComment(token string) bool {
	return strings.HasPrefix(token, "/*") || strings.HasPrefix(token, "//")
}

func isWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}
