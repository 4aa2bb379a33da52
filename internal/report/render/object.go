package render

import (
	"bufio"
	"encoding/json"
	"io"
	"iter"
	"strings"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/suite"
	"github.com/sempath/sempath/lts"
)

// Format is the version of every JSON report.
const Format = 1

// Object streams one JSON object: a member a line, and a line for each item
// of a list, so that a report of millions of words is never held whole and
// two reports can be compared with diff.
type Object struct {
	w   *bufio.Writer
	err error // the first
}

// NewObject starts an object with its format. It must be closed.
func NewObject(w io.Writer) *Object {
	o := &Object{w: bufio.NewWriter(w)}
	o.raw(`{"format": `)
	o.raw(encode(o, Format))
	return o
}

func (o *Object) raw(s string) {
	if o.err == nil {
		_, o.err = o.w.WriteString(s)
	}
}

func encode[T any](o *Object, v T) string {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false) // conditions are full of < and &&
	if err := encoder.Encode(v); err != nil {
		o.err = err
	}
	return strings.TrimSuffix(encoded.String(), "\n")
}

// Member writes one value.
func Member[T any](o *Object, name string, v T) {
	o.raw(",\n \"" + name + "\": ")
	o.raw(encode(o, v))
}

// List writes a list, converting each item as it goes.
func List[T, J any](o *Object, name string, items iter.Seq[T], convert func(T) J) {
	o.raw(",\n \"" + name + "\": [")
	separator := "\n  "
	for item := range items {
		if o.err != nil {
			return
		}
		o.raw(separator)
		o.raw(encode(o, convert(item)))
		separator = ",\n  "
	}
	o.raw("]")
}

// Nested writes a list of objects that stream too. Each starts with the fields
// of its head, a struct, and rest adds further members.
func Nested[T, J any](o *Object, name string, items iter.Seq[T], head func(T) J, rest func(T)) {
	o.raw(",\n \"" + name + "\": [")
	separator := "\n "
	for item := range items {
		o.raw(separator + strings.TrimSuffix(encode(o, head(item)), "}"))
		rest(item)
		o.raw("}")
		separator = ",\n "
	}
	o.raw("]")
}

// Close ends the object, and returns the first error.
func (o *Object) Close() error {
	if o.raw("}\n"); o.err != nil {
		return o.err
	}
	return o.w.Flush()
}

// Cutoff says why a report may know less than another call would.
type Cutoff struct {
	TimedOut, Interrupted bool
}

// CutoffOf returns a report's cutoff.
func CutoffOf(r *coverage.Report) Cutoff { return Cutoff{r.TimedOut, r.Interrupted} }

// Members writes the cutoff.
func (c Cutoff) Members(o *Object) {
	Member(o, "partial", c.Interrupted)
	Member(o, "timed_out", c.TimedOut)
}

// OrEmpty makes an absent list come out as [].
func OrEmpty[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

// Witness converts a test that may be nil.
func Witness(t *lts.Test) *suite.JSONTest {
	if t == nil {
		return nil
	}
	if t.Go != "" {
		return &suite.JSONTest{Go: t.Go}
	}
	return new(suite.ToJSON(*t))
}
