package c

import (
	"fmt"
	"io"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/program"
	"github.com/sempath/sempath/lts"
)

// NewSubject makes a lowered C program a subject.
func NewSubject(code *ir.Program, opts program.Options) (coverage.Subject, error) {
	subject, err := program.New(code, opts)
	if err == nil && ReadsCharacters(code) {
		return characterReader{subject, code}, nil
	}
	return subject, err
}

// characterReader is a C program whose standard input is not just numbers.
type characterReader struct {
	*program.Subject
	code *ir.Program
}

func (r characterReader) WriteStream(w io.Writer, test lts.Test, count, steps int64) (note string, err error) {
	whole, err := WriteStream(w, r.code, test, count, steps)
	if err == nil && !whole {
		note = fmt.Sprintf("the file for %s stops short: no file can give a digit straight after a number, or more input after EOF", test.Title())
	}
	return note, err
}
