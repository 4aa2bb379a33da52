package suite

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// ParseTest reads a test as the -t flag takes it: x=1 y=-2 1 0 (2 3)* @1 (@2 @1)*
func ParseTest(line string, kind Values) (lts.Test, error) {
	l := newLine("-t", line, "=()*")
	test := lts.Test{Pos: lts.Pos{File: l.origin}}
	for l.err == nil && !l.atEnd() {
		if l.accept("(") {
			l.cycle(&test, kind)
		} else if pos, word := l.word(); l.accept("=") {
			l.input(&test, pos, word, kind)
		} else {
			l.item(&test, pos, word, kind, &test.Stream, &test.Schedule)
		}
	}
	return test, l.err
}

// ParseWord reads labels with spaces between them, in double quotes where
// needed. flag names the flag that gave them, for messages.
func ParseWord(flag, line string, g *lts.Graph) (kwords.Word, error) {
	l := newLine(flag, line, "")
	l.separators = ""
	var w kwords.Word
	for l.err == nil && !l.atEnd() {
		pos, name := l.word()
		label, known := g.Lookup(name)
		switch {
		case !known:
			l.failAt(pos, "there is no label %q; `sempath cover -k 1 --all` lists them", name)
		case len(w) == 0 && label == lts.Epsilon, len(w) > 0 && w[len(w)-1] == lts.Epsilon && label != lts.Epsilon:
			l.failAt(pos, "ε only pads the end of a word; start with a real label and put none after ε")
		}
		w = append(w, label)
	}
	if len(w) == 0 || len(w) > kwords.MaxK {
		l.fail("a word has 1 to %d labels, and this has %d", kwords.MaxK, len(w))
	}
	return w, l.err
}

// line scans the value of a flag, and keeps the first error.
type line struct {
	origin     string
	rest       string
	column     int
	separators string // besides white space
	symbols    string
	err        error
}

func newLine(flag, value, symbols string) *line {
	return &line{origin: flag + " '" + text.Shorten(value, 40) + "'", rest: value, column: 1, separators: ",", symbols: symbols}
}

func (l *line) separates(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune(l.separators, r)
}

func (l *line) take(length int) string {
	taken := l.rest[:length]
	l.rest, l.column = l.rest[length:], l.column+utf8.RuneCountInString(taken)
	return taken
}

func (l *line) atEnd() bool {
	l.take(len(l.rest) - len(strings.TrimLeftFunc(l.rest, l.separates)))
	return l.rest == ""
}

func (l *line) pos() lts.Pos { return lts.Pos{File: l.origin, Line: 1, Col: l.column} }

func (l *line) failAt(pos lts.Pos, format string, args ...any) {
	if l.err == nil {
		l.err = pos.Errorf(format, args...)
	}
}

func (l *line) fail(format string, args ...any) { l.failAt(l.pos(), format, args...) }

func (l *line) accept(symbol string) bool {
	return !l.atEnd() && strings.HasPrefix(l.rest, symbol) && l.take(len(symbol)) != ""
}

func (l *line) word() (lts.Pos, string) {
	l.atEnd()
	pos := l.pos()
	if strings.HasPrefix(l.rest, `"`) {
		quoted, err := strconv.QuotedPrefix(l.rest)
		if err != nil {
			l.fail(`this quote is not closed, or holds a bad escape; write \" and \\ inside quotes`)
		}
		word, _ := strconv.Unquote(l.take(len(quoted)))
		return pos, word
	}
	length := strings.IndexFunc(l.rest, func(r rune) bool { return l.separates(r) || strings.ContainsRune(l.symbols, r) })
	if length < 0 {
		length = len(l.rest)
	}
	if length == 0 {
		l.fail("expected a value here; a test reads like x=1 2 3 (4 5)*, with double quotes around an event that holds any of = ( ) *")
	}
	return pos, l.take(length)
}

func (l *line) value(pos lts.Pos, word string, kind Values) lts.Value {
	value, err := kind.parse(pos, word)
	if l.err == nil {
		l.err = err
	}
	return value
}

func (l *line) input(test *lts.Test, pos lts.Pos, name string, kind Values) {
	if _, twice := test.Inputs[name]; twice {
		l.failAt(pos, "the input %s is given twice; remove one", name)
	}
	if len(test.Stream)+len(test.Cycle) > 0 {
		l.failAt(pos, "inputs come before the stream; move %s to the front", name)
	}
	if test.Inputs == nil {
		test.Inputs = map[string]lts.Value{}
	}
	pos, word := l.word()
	test.Inputs[name] = l.value(pos, word, kind)
}

// item adds a value or a thread to its list, unless the test has a cycle of those already.
func (l *line) item(test *lts.Test, pos lts.Pos, word string, kind Values, values *[]lts.Value, threads *[]int) {
	isEntry := kind == Integers && strings.HasPrefix(word, "@")
	switch {
	case isEntry && len(test.ScheduleCycle) > 0, !isEntry && len(test.Cycle) > 0:
		l.failAt(pos, "nothing can follow a cycle, which repeats for ever; move this before it")
	case isEntry:
		thread, err := parseThread(pos, word)
		*threads, l.err = append(*threads, thread), cmp.Or(l.err, err)
	default:
		*values = append(*values, l.value(pos, word, kind))
	}
}

func (l *line) cycle(test *lts.Test, kind Values) {
	const form = `a cycle is one or more values between ( and )*; put double quotes around an event that holds a parenthesis`
	var values []lts.Value
	var threads []int
	for l.err == nil && !l.atEnd() && !strings.HasPrefix(l.rest, ")") {
		pos, word := l.word()
		l.item(test, pos, word, kind, &values, &threads)
	}
	if len(values)+len(threads) == 0 || !l.accept(")") || !l.accept("*") {
		l.fail(form)
	}
	test.Cycle, test.ScheduleCycle = append(test.Cycle, values...), append(test.ScheduleCycle, threads...)
}
