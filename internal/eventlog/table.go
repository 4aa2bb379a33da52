package eventlog

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

const (
	separators = ",\t;| "
	// maxTitleLines is how far down a header is looked for.
	maxTitleLines = 50
	// maxTitleWidth is how much of each line above it is kept.
	maxTitleWidth = 4096
)

// table reads rows under a header. encoding/csv cannot find a separator, go on
// after a stray quote, or read a row without allocating.
type table struct {
	opts    *Options
	lines   *lineReader
	at      func(line int) lts.Pos
	summary *Summary

	title     []string // the lines above the header
	separator byte
	header    []string
	columns   []column // nil until the header is found
	cells     [][]byte
	directed  bool // the header was a directive, so no line that starts with # is a row
}

// fieldsDirective starts the header in the W3C's extended log format, and in Zeek's.
var fieldsDirective = text.Pattern(`^#(Fields: *|fields\t)`)

type column struct {
	wanted
	index int
}

// findHeader splits a line that has a column for the event.
func (t *table) findHeader(line []byte) (separator byte, names []string) {
	event := t.opts.wanted()[0].name
	directive := fieldsDirective().Find(line)
	line = line[len(directive):]
	for _, s := range []byte(separators) {
		if s == ' ' && (names != nil || t.opts.Layout != Table && directive == nil) {
			break // or a title would pass for a header
		}
		if t.split(bytes.TrimLeft(line, "#"), s) != nil || len(t.cells) <= len(names) {
			continue
		}
		candidate := make([]string, len(t.cells))
		for i, cell := range t.cells {
			candidate[i] = string(cell)
		}
		if indexOfName(candidate, event) >= 0 {
			separator, names = s, candidate
		}
	}
	return separator, names
}

// indexOfName finds a name as it is spelled, or else in another letter case or
// with other marks between its words.
func indexOfName(names []string, name string) int {
	if i := slices.Index(names, name); i >= 0 {
		return i
	}
	name = wordMarks.Replace(name)
	return slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(wordMarks.Replace(n), name) })
}

var wordMarks = strings.NewReplacer(" ", "", "_", "", "-", "", "\u00a0", "")

func (t *table) seekHeader(line []byte) error {
	separator, names := t.findHeader(line)
	if separator == 0 {
		if t.title = append(t.title, text.Shorten(string(line), maxTitleWidth)); len(t.title) > maxTitleLines {
			return t.noHeader()
		}
		return nil
	}
	var columns []column
	for _, w := range t.opts.wanted() {
		i := indexOfName(names, w.name)
		if i < 0 {
			if t.lines.unfinished {
				return ErrHalfWritten
			}
			return t.at(t.lines.number).Errorf("no column is named %q for %s; the header has %s%s",
				w.name, flags[w.field], text.Safe(text.Excerpt(strings.Join(names, ", "))), joinAdvice(w))
		}
		if slices.Contains(names[i+1:], names[i]) {
			return t.at(t.lines.number).Errorf("two columns are named %q; rename one", names[i])
		}
		columns = append(columns, column{w, i})
	}
	for names[len(names)-1] == "" {
		names = names[:len(names)-1]
	}
	t.separator, t.header, t.columns, t.directed = separator, names, columns, fieldsDirective().Match(line)
	for _, line := range t.title {
		if (!t.directed || line[0] != '#') && t.looksLikeRow([]byte(line)) {
			t.summary.AboveHeader++
		}
	}
	return nil
}

// looksLikeRow tells a title from a row of a file that was cut before another was joined to it.
func (t *table) looksLikeRow(line []byte) bool {
	if t.split(line, t.separator) != nil || len(t.cells) < len(t.header) {
		return false
	}
	event := t.cells[t.columns[0].index]
	return t.opts.knows(event) || t.opts.Known == nil && len(t.header) > 1 && !slices.ContainsFunc(t.cells, func(c []byte) bool { return len(c) == 0 })
}

// lacksHeader reports whether a whole line has come, and yet no header.
func (t *table) lacksHeader() bool {
	return t.columns == nil && (len(t.title) > 1 || len(t.title) == 1 && !t.lines.unfinished)
}

func (t *table) noHeader() error {
	event := t.opts.wanted()[0]
	return t.at(0).Errorf("no header has a column named %q, and the log starts %q; name the column with --event, or give --match for free text, or --log-format plain or logfmt%s",
		event.name, text.Excerpt(t.title[0]), joinAdvice(event))
}

func (t *table) decode(line []byte, r *Record) (bool, error) {
	if t.directed && fieldsDirective().Match(line) { // the columns may change
		t.title, t.columns = nil, nil
	}
	switch {
	case t.columns == nil:
		return false, t.seekHeader(line)
	case t.directed && line[0] == '#':
		return false, nil
	case t.directed && bytes.Count(line, []byte("\t")) == len(t.header)-1: // whatever stands between the names
		t.separator = '\t'
	}
	if err := t.splitRow(line); err != nil {
		return false, err
	}
	filled := len(t.cells)
	for filled > 0 && len(t.cells[filled-1]) == 0 {
		filled--
	}
	if filled == 0 {
		return false, nil
	}
	complete := true
	for _, c := range t.columns {
		if c.index >= len(t.cells) {
			complete = complete && c.field == OutputField
			continue
		}
		if r.add(c.field, t.cells[c.index]); c.index == len(t.cells)-1 {
			r.Open = c.field
		}
	}
	// Spreadsheets leave out empty cells at the end of a row, but so does damage.
	short := len(t.cells) < len(t.header) && !t.opts.knows(r.Event)
	switch {
	case t.repeatsHeader():
		return false, nil
	case (short || len(r.Event) == 0) && bytes.HasPrefix(t.cells[0], []byte("#")):
		return false, nil
	case !complete || short || filled > len(t.header):
		return false, malformed(fmt.Sprintf("the row has %s, but the header has %d", text.Count(len(t.cells), "field"), len(t.header)))
	case t.opts.lacks(r) != NoField:
		return false, t.opts.refuse(r, "the field %[1]q is empty")
	}
	return true, nil
}

// repeatsHeader reports whether the row is the header again, as in joined files.
func (t *table) repeatsHeader() bool {
	i := t.columns[0].index
	if i >= len(t.cells) || !bytes.EqualFold(t.cells[i], []byte(t.header[i])) {
		return false
	}
	if len(t.header) == 1 {
		return !t.opts.knows(t.cells[i])
	}
	return len(t.cells) >= len(t.header) && slices.EqualFunc(t.cells[:len(t.header)], t.header, func(cell []byte, name string) bool {
		return strings.EqualFold(strings.TrimLeft(string(cell), "# "), name)
	})
}
