package eventlog

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

// Options say how to read logs. The zero value reads a field named event.
type Options struct {
	Layout Layout
	// These name fields, or the groups of Rules. Several make one value, with spaces between.
	Event, Run []string
	Output     string
	// Time names the fields by which all the logs are sorted into one. TimeFormat
	// is its layout for [time.Parse], if it is not a usual one.
	Time       []string
	TimeFormat string
	Memory     int64  // unless 0, the bytes of which sorting may take a part
	Rules      []Rule // pick events out of free text; the first that matches counts
	SkipBad    bool   // count malformed lines, and go on
	// Reset is the event that starts a new run. If it names no run, it ends them all.
	Reset string
	// Known, if not nil, says whether an event is expected. It settles what is
	// otherwise guessed, such as whether "# note" is a comment.
	Known func(event []byte) bool
	Stdin io.Reader // the log named "-"
	// Follow makes Read wait at the end of a file for more, through rotation.
	Follow bool
	// Tick, if not nil, is called between records about ten times a second,
	// also while waiting. If it returns false, Read waits no more: it stops,
	// with no error, once it has read what is there.
	Tick func() bool

	partial bool // a record may lack any field, since rules have yet to see it
	traces  *int // if the logs are joined, counts the XES traces of them all
}

// tickInterval is also how often a followed file is looked at.
const tickInterval = 100 * time.Millisecond

// wanted is a field with its name in the log.
type wanted struct {
	field Field
	name  string
}

// flags names the flag that names each field.
var flags = [...]string{EventField: "--event", RunField: "--run", OutputField: "--output", timeField: "--time"}

// wanted lists the fields to read, the event first.
func (o *Options) wanted() []wanted {
	fields := o.named()
	if len(o.Event) == 0 {
		return slices.Insert(fields, 0, wanted{EventField, "event"})
	}
	return fields
}

// named lists the fields that the user has named.
func (o *Options) named() (fields []wanted) {
	for field, names := range [...][]string{EventField: o.Event, RunField: o.Run, OutputField: {o.Output}, timeField: o.Time} {
		for _, name := range names {
			if name != "" {
				fields = append(fields, wanted{Field(field), name})
			}
		}
	}
	return fields
}

func (o *Options) namesFields() bool { return len(o.named()) > 0 }

func (o *Options) knows(event []byte) bool {
	return o.Known != nil && o.Known(event) || o.Resets(event)
}

// Resets reports whether the event starts a new run.
func (o *Options) Resets(event []byte) bool { return o.Reset != "" && string(event) == o.Reset }

// lacks returns a field that the record should have and does not.
func (o *Options) lacks(r *Record) Field {
	switch {
	case o.partial:
	case len(r.Event) == 0:
		return EventField
	case len(o.Run) > 0 && len(r.Run) == 0 && !o.Resets(r.Event) && (o.Known == nil || o.Known(r.Event)):
		return RunField
	case len(o.Time) > 0 && len(r.time) == 0:
		return timeField
	}
	return NoField
}

// accept ends a decoder's work on a record, which is a "line" or the like.
func (o *Options) accept(r *Record, noun string) (bool, error) {
	if o.lacks(r) != NoField {
		return false, o.refuse(r, "the "+noun+" has no value for %q, which %s names")
	}
	return true, nil
}

// refuse words what a record lacks, from the field's name and its flag.
func (o *Options) refuse(r *Record, format string) error {
	field, fields := o.lacks(r), o.wanted()
	name := fields[slices.IndexFunc(fields, func(w wanted) bool { return w.field == field })].name
	return malformed(fmt.Sprintf(format, name, flags[field]) + joinAdvice(wanted{field, name}))
}

// joinAdvice is for a name that looks like a list of names.
func joinAdvice(w wanted) string {
	if w.field == OutputField || !strings.ContainsAny(w.name, ",+") {
		return ""
	}
	return "; to join several fields, repeat " + flags[w.field]
}

// keyedField is a wanted field of a layout in which each line names its fields.
type keyedField struct {
	wanted
	key   []byte
	value []byte // on the current line
	exact bool   // its key there has the letter case that was asked for
}

func keyedFields(opts *Options) (fields []keyedField) {
	for _, w := range opts.wanted() {
		fields = append(fields, keyedField{wanted: w, key: []byte(w.name)})
	}
	return fields
}

func (f *keyedField) forget() { f.value, f.exact = nil, false }

// startsWith reports whether key is the field's, or a part of it that ends at
// a dot. Another letter case will do until the right one is found.
func (f *keyedField) startsWith(key []byte) (exact, ok bool) {
	n := len(key)
	if len(f.key) < n || len(f.key) > n && f.key[n] != '.' {
		return false, false
	}
	exact = bytes.Equal(f.key[:n], key)
	return exact, exact || !f.exact && bytes.EqualFold(f.key[:n], key)
}
