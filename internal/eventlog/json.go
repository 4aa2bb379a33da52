package eventlog

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-faster/jx"
)

// jsonDecoder reads JSON Lines, and builds no values. A name such as req.kind
// is that key, or the key kind within the object req.
type jsonDecoder struct {
	opts   *Options
	fields []keyedField // with values as they are written
	tokens jx.Decoder
}

func newJSONDecoder(opts *Options) *jsonDecoder {
	return &jsonDecoder{opts: opts, fields: keyedFields(opts)}
}

func (d *jsonDecoder) decode(line []byte, r *Record) (bool, error) {
	if line = trim(line); line[0] == '#' || bytes.HasPrefix(line, []byte("//")) {
		return false, nil
	}
	if !d.scan(line) {
		return false, whyNotAnObject(line)
	}
	for i := range d.fields {
		f := &d.fields[i]
		value := f.value
		switch {
		case string(value) == "null":
			value = nil
		case len(value) == 0:
		case value[0] == '"':
			value = trim(unescape(value))
		case value[0] == '{' && f.field == EventField:
			return false, malformed(fmt.Sprintf("the field %q is an object; name a field within it, as in --event %[1]s.type", f.name))
		}
		r.add(f.field, value)
	}
	return d.opts.accept(r, "line")
}

// scan finds the wanted values, and reports whether the line is one object.
func (d *jsonDecoder) scan(line []byte) bool {
	for i := range d.fields {
		d.fields[i].forget()
	}
	d.tokens.ResetBytes(line)
	return line[0] == '{' && d.object(&d.tokens, nil) == nil && errors.Is(d.tokens.Skip(), io.EOF)
}

// object reads an object whose members' paths start with prefix.
func (d *jsonDecoder) object(tokens *jx.Decoder, prefix []byte) error {
	return tokens.ObjBytes(func(tokens *jx.Decoder, path []byte) error {
		if prefix != nil {
			path = slices.Concat(prefix, path)
		}
		var value []byte
		var err error
		for i := 0; i < len(d.fields) && err == nil; i++ {
			f, n := &d.fields[i], len(path)
			exact, ok := f.startsWith(path)
			if !ok {
				continue
			}
			if value == nil {
				if value, err = tokens.Raw(); err != nil {
					return err
				}
				value = trim(value)
			}
			if len(f.key) == n {
				f.value, f.exact = value, exact
			} else if value[0] == '{' {
				err = d.object(jx.DecodeBytes(value), f.key[:n+1])
			}
		}
		if value == nil {
			return tokens.Skip()
		}
		return err
	})
}

func whyNotAnObject(line []byte) error {
	if err := json.Unmarshal(line, new(json.RawMessage)); err != nil {
		return malformed("the line is not JSON: " + strings.TrimPrefix(err.Error(), "json: "))
	}
	return malformed("the line is not a JSON object")
}

// unescape returns what a valid JSON string spells.
func unescape(literal []byte) []byte {
	if bytes.IndexByte(literal, '\\') < 0 {
		return literal[1 : len(literal)-1]
	}
	spelled, _ := jx.DecodeBytes(literal).StrBytes() // it was checked
	return spelled
}
