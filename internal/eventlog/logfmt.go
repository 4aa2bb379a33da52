package eventlog

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/go-logfmt/logfmt"
)

// logfmtDecoder reads lines of key=value pairs.
type logfmtDecoder struct {
	opts   *Options
	fields []keyedField
}

func newLogfmtDecoder(opts *Options) *logfmtDecoder { return &logfmtDecoder{opts, keyedFields(opts)} }

func (d *logfmtDecoder) decode(line []byte, r *Record) (bool, error) {
	if line = trim(uncolour(line)); len(line) == 0 || line[0] == '#' {
		return false, nil
	}
	for i := range d.fields {
		d.fields[i].forget()
	}
	pairs := logfmt.NewDecoderSize(bytes.NewReader(line), len(line)+1)
	for pairs.ScanRecord(); pairs.ScanKeyval(); {
		r.Open = NoField
		for i := range d.fields {
			f := &d.fields[i]
			if exact, ok := f.startsWith(pairs.Key()); ok && len(f.key) == len(pairs.Key()) {
				if f.value, f.exact = trim(pairs.Value()), exact; line[len(line)-1] != '"' {
					r.Open = f.field
				}
			}
		}
	}
	if syntax, ok := errors.AsType[*logfmt.SyntaxError](pairs.Err()); ok {
		return false, malformed(fmt.Sprintf("the line is not logfmt: %s at byte %d", syntax.Msg, syntax.Pos))
	}
	for _, f := range d.fields {
		r.add(f.field, f.value)
	}
	return d.opts.accept(r, "line")
}
