package instrument

import (
	"cmp"
	"go/token"
	"slices"
	"strings"
)

// edits is text to insert into one file.
type edits []edit

type edit struct {
	at   token.Pos
	rank int // orders the edits at one place
	text string
}

// At one place, what closes a statement comes first, the innermost before the
// others, then the label that opens a block, then what leads the next statement.
const (
	opening = iota
	leading
)

func (e *edits) insert(at token.Pos, text string) { *e = append(*e, edit{at, opening, text}) }
func (e *edits) lead(at token.Pos, text string)   { *e = append(*e, edit{at, leading, text}) }

// close adds text at the end of the statement that runs from start to end.
func (e *edits) close(start, end token.Pos, text string) {
	*e = append(*e, edit{end, -int(start), text})
}

func (e edits) mention(text string) bool {
	return slices.ContainsFunc(e, func(edit edit) bool { return strings.Contains(edit.text, text) })
}

func (e edits) apply(file *token.File, content []byte) []byte {
	slices.SortStableFunc(e, func(a, b edit) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.rank, b.rank)) })
	var out []byte
	done := 0
	for _, edit := range e {
		offset := file.Offset(edit.at)
		out = append(append(out, content[done:offset]...), edit.text...)
		done = offset
	}
	return append(out, content[done:]...)
}
