package eventlog

import (
	"bytes"
	"cmp"
	"path/filepath"
	"strings"

	"github.com/sempath/sempath/internal/text"
)

// Layout is the way in which a log holds its events.
type Layout string

// The layouts. The zero value asks Read to tell from the name and the first lines.
const (
	Plain         Layout = "plain"
	Table         Layout = "csv" // with any usual separator
	JSONLines     Layout = "jsonl"
	Logfmt        Layout = "logfmt"
	XES           Layout = "xes"
	OpenTelemetry Layout = "otel"
)

var layoutByExtension = map[string]Layout{
	".csv": Table, ".tsv": Table, ".jsonl": JSONLines, ".ndjson": JSONLines, ".json": JSONLines, ".logfmt": Logfmt, ".xes": XES,
}

func (r *reader) layoutByName() Layout {
	return layoutByExtension[filepath.Ext(strings.TrimSuffix(strings.ToLower(r.summary.Name), ".gz"))]
}

// XES and OpenTelemetry's JSON say what they are in their first bytes.
var (
	xesSignature  = text.Pattern(`^(<\?xml\s|<log[\s>]|<!--)`)
	otelSignature = text.Pattern(`^\{\s*"resource(Logs|Spans|Metrics)"`)
)

// documentLayout returns the layout as far as it can be told without reading lines.
func (r *reader) documentLayout(head []byte) Layout {
	switch {
	case r.opts.Layout != "" || len(r.opts.Rules) > 0:
		return r.opts.Layout
	case xesSignature().Match(trim(head)):
		return XES
	case otelSignature().Match(trim(head)):
		return OpenTelemetry
	}
	return r.layoutByName()
}

func (r *reader) chooseDecoder(head []byte) (decoder, error) {
	if bytes.IndexByte(trim(head)[:min(len(trim(head)), 16)], 0) >= 0 && !r.opts.SkipBad {
		return nil, r.at(0).Errorf("the file is not text; a log may be compressed with gzip, but in no other way")
	}
	if len(r.opts.Rules) == 0 {
		return r.fieldDecoder(&r.opts, head)
	}
	m, err := newMatcher(&r.opts, &r.summary)
	if err == nil && r.opts.Layout != "" {
		m.fields, err = r.fieldDecoder(m.fieldOptions(), head)
	}
	return m, err
}

func (r *reader) fieldDecoder(opts *Options, head []byte) (decoder, error) {
	t := &table{opts: opts, lines: &r.lines, at: r.at, summary: &r.summary}
	layout := cmp.Or(opts.Layout, t.layoutOf(head), r.layoutByName())
	switch {
	case layout == JSONLines && jsonArray().Match(trim(head)):
		return nil, r.at(1).Errorf("this is one JSON array, but a log has an object on each line; jq -c '.[]' converts it")
	case layout == JSONLines:
		return newJSONDecoder(opts), nil
	case layout == Logfmt:
		return newLogfmtDecoder(opts), nil
	case layout == Plain && opts.namesFields():
		return nil, r.at(0).Errorf("a plain log has no fields for --event, --run, --output or --time to name")
	case layout == Table || opts.namesFields():
		r.table = t
		return t, nil
	}
	return plain{opts}, nil
}

var jsonArray = text.Pattern(`^\[\s*[{"\]]`)

// layoutOf says what the first lines show of the layout, if anything.
func (t *table) layoutOf(head []byte) (otherwise Layout) {
	lines := 0
	for line := range bytes.FieldsFuncSeq(head, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = trim(line)
		switch lines++; {
		case lines > maxTitleLines, t.opts.knows(line):
			return otherwise
		case jsonObject().Match(line), lines == 1 && jsonArray().Match(line):
			return JSONLines
		}
		// A lone word further down is more likely an event than a header.
		if separator, names := t.findHeader(line); separator != 0 && (len(names) > 1 || lines == 1) {
			return Table
		}
		if lines == 1 && t.opts.namesFields() && logfmtPairs().Match(uncolour(line)) {
			otherwise = Logfmt // unless it is a title
		}
	}
	return otherwise
}

var (
	jsonObject  = text.Pattern(`^\{\s*("|$)`)
	logfmtPairs = text.Pattern(`^[\w.@-]+=("(\\.|[^"\\])*"|[^\s",;]*) +[\w.@-]+=`)
)

// plain reads a whole line as one event.
type plain struct{ opts *Options }

func (p plain) decode(line []byte, r *Record) (bool, error) {
	event := trim(line)
	switch last := len(event) - 1; {
	case event[0] == '#' && !p.opts.knows(event):
		return false, nil
	case event[0] == 0:
		return false, malformed("the line starts with a zero byte")
	case event[0] == '"' && last > 1 && event[last] == '"' && !p.opts.knows(event):
		event = event[1:last]
	}
	r.Event, r.Open = event, EventField
	return true, nil
}
