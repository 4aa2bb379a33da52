package eventlog

import (
	"errors"
	"io"
	"strings"
)

// documentReaders read the layouts in which an event is not a line.
var documentReaders = map[Layout]func(*document) error{XES: readXES, OpenTelemetry: readOpenTelemetry}

// document is one reading of such a log.
type document struct {
	*reader
	matcher *matcher
	record  Record
}

// attributes are what a document says of an event, or of something around it.
type attributes map[string]string

// find returns the value of a name in the innermost scope that has it, as it
// is spelled or else in another letter case.
func find(scopes []attributes, name string) string {
	for _, scope := range scopes {
		if value, ok := scope[name]; ok {
			return value
		}
	}
	for _, scope := range scopes {
		found := ""
		for key, value := range scope {
			if strings.EqualFold(key, name) {
				found = max(found, value) // whatever the order of the map
			}
		}
		if found != "" {
			return found
		}
	}
	return ""
}

func (r *reader) readDocument(read func(*document) error) (err error) {
	d := &document{reader: r, record: Record{Log: r.summary.Name}}
	if len(r.opts.Rules) > 0 {
		if d.matcher, err = newMatcher(&r.opts, &r.summary); err != nil {
			return err
		}
	}
	err = read(d)
	// What a parser makes of input that was cut off says less than the cause.
	if cause := r.lines.err; err == nil || cause != nil && !errors.Is(cause, io.EOF) && errors.Is(err, cause) {
		return r.explain(cause)
	}
	return err
}

// emit hands over one event. run is that of an event whose run no flag names.
func (d *document) emit(line int, run string, scopes ...attributes) error {
	r := &d.record
	r.clear(line)
	for _, w := range d.opts.wanted() {
		r.add(w.field, trim([]byte(find(scopes, w.name))))
	}
	if len(d.opts.Run) == 0 {
		r.Run = []byte(run)
	}
	found, err := false, error(nil)
	if d.matcher != nil {
		found, err = d.matcher.apply(r.Event, r)
	} else {
		found, err = d.opts.accept(r, "event")
	}
	if r.Open = NoField; found {
		if err = d.Take(r); err == nil {
			d.summary.Events++
		}
	}
	if err != nil {
		return d.reject(r, err)
	}
	return nil
}
