package eventlog

import (
	"bytes"
	"errors"
)

// maxRowLines bounds a quoted field, so that a stray quote spoils one row only.
const maxRowLines = 1000

// splitRow splits a row, and takes in more lines while a quote is open. Many
// writers of TSV never quote, so there a quote that would take in a row is text.
func (t *table) splitRow(line []byte) error {
	err := t.split(line, t.separator)
	if !errors.Is(err, errOpenQuote) {
		return err
	}
	length, whole := len(line), t.isRow(line)
	stray := func() bool { return whole && t.separator == '\t' }
	added, rows := 0, 0
	for ; errors.Is(err, errOpenQuote) && added < maxRowLines && (rows == 0 || !stray()) && t.lines.extend(); added++ {
		row := t.lines.current()
		if whole && t.isRow(row[bytes.LastIndexByte(row, t.lines.lineEnd)+1:]) {
			rows++
		}
		err = t.split(row, t.separator)
	}
	if err == nil && (rows == 0 || !stray()) {
		t.lines.number += added
		t.summary.Swallowed += rows
		return nil
	}
	if t.lines.retract(length); !stray() {
		return err
	}
	t.cells = t.cells[:0]
	for cell := range bytes.SplitSeq(t.lines.current(), []byte{t.separator}) {
		if cell = trim(cell); len(cell) > 1 && cell[0] == '"' && cell[len(cell)-1] == '"' {
			cell = cell[1 : len(cell)-1]
		}
		t.cells = append(t.cells, trim(cell))
	}
	return nil
}

// isRow reports whether a line would be a row if quotes were text.
func (t *table) isRow(line []byte) bool {
	cells, event := bytes.Split(line, []byte{t.separator}), t.columns[0].index
	return event < len(cells) && (len(cells) == len(t.header) && len(cells) > 1 || t.opts.knows(trim(cells[event])))
}

const (
	errOpenQuote  = malformed("a quote is never closed")
	errAfterQuote = malformed("text follows a closing quote")
)

// split puts a line's fields in t.cells, with no quotes or spaces around them.
func (t *table) split(line []byte, separator byte) error {
	t.cells = t.cells[:0]
	if separator == ' ' {
		line = trim(line)
	}
	for more := true; more; {
		for len(line) > 0 && line[0] == ' ' {
			line = line[1:]
		}
		var cell, rest []byte
		quoted := len(line) > 0 && (line[0] == '"' || line[0] == '\'')
		if quoted {
			var err error
			if cell, rest, more, err = cutQuoted(line, separator); err != nil && line[0] == '"' && (separator != '\t' || errors.Is(err, errOpenQuote)) {
				return err
			}
			quoted = err == nil // an apostrophe, or a quote between tabs, may be mere text
		}
		if !quoted {
			end := bytes.IndexByte(line, separator)
			if cell, more = line, end >= 0; more {
				cell, rest = line[:end], line[end+1:]
			}
		}
		t.cells, line = append(t.cells, trim(cell)), rest
	}
	return nil
}

// cutQuoted takes a field off a line that starts with a quote. A quote within
// it is doubled, or has a backslash before it.
func cutQuoted(line []byte, separator byte) (cell, rest []byte, more bool, err error) {
	quote, escaped := line[0], false
	for i := 1; i < len(line); i++ {
		if line[i] != quote {
			continue
		}
		rest = line[i+1:]
		for len(rest) > 0 && rest[0] != separator && (rest[0] == ' ' || rest[0] == '\r') {
			rest = rest[1:]
		}
		switch {
		case len(rest) == 0 || rest[0] == separator:
			if cell = line[1:i]; escaped {
				cell = bytes.ReplaceAll(cell, []byte{quote, quote}, []byte{quote})
				cell = bytes.ReplaceAll(cell, []byte{'\\', quote}, []byte{quote})
			}
			return cell, rest[min(len(rest), 1):], len(rest) > 0, nil
		case line[i+1] == quote && (line[i-1] != '\\' || i+2 < len(line) && line[i+2] != separator && line[i+2] != '\r'):
			i++
		case line[i-1] != '\\':
			return nil, nil, false, errAfterQuote
		}
		escaped = true
	}
	return nil, nil, false, errOpenQuote
}
