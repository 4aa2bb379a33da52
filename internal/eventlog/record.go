package eventlog

import (
	"slices"

	"github.com/sempath/sempath/lts"
)

// Record is one event. Its bytes are valid only until the next is read.
type Record struct {
	Event, Run, Output []byte // Run and Output are empty if they are not logged
	time               []byte
	Log                string // its [Title]
	Line               int
	// Open names the field, if any, at which the log breaks off with no line
	// end. It may be whole, or only the start of what was meant.
	Open Field
}

// Field names a part of a [Record].
type Field uint8

// The fields.
const (
	NoField Field = iota
	EventField
	RunField
	OutputField
	timeField
)

// Pos returns the place of the record.
func (r *Record) Pos() lts.Pos { return lts.Pos{File: r.Log, Line: r.Line} }

func (r *Record) clear(line int) {
	r.Event, r.Run, r.Output, r.time, r.Line, r.Open = nil, nil, nil, nil, line, NoField
}

func (r *Record) value(f Field) *[]byte {
	switch f { // an array of the four would be built for each call
	case EventField:
		return &r.Event
	case RunField:
		return &r.Run
	case OutputField:
		return &r.Output
	case timeField, NoField:
	}
	return &r.time
}

// add gives a field its value, or the next part of it.
func (r *Record) add(f Field, part []byte) {
	if value := r.value(f); len(*value) == 0 {
		*value = part
	} else if len(part) > 0 {
		*value = slices.Concat(*value, []byte(" "), part)
	}
}
