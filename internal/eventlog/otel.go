package eventlog

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
)

// otelReader reads OTLP/JSON, as the OpenTelemetry Collector's file exporter
// writes it: batches of log records or of spans, grouped by resource and scope.
// Each record, span, and event of a span is an event.
type otelReader struct {
	*document
	json     *json.Decoder
	resource attributes
}

// otelItem is a resource, a log record, a span, or an event of one.
type otelItem struct {
	Name, EventName, SeverityText                            string
	TraceID, SpanID, ParentSpanID                            string
	TimeUnixNano, ObservedTimeUnixNano                       otelScalar
	StartTimeUnixNano, EndTimeUnixNano, SeverityNumber, Kind otelScalar

	Status     struct{ Code, Message otelScalar }
	Body       otelValue
	Attributes []otelPair
	Events     []otelItem
}

type otelPair struct {
	Key   string
	Value otelValue
}

type otelValue struct {
	StringValue, IntValue, DoubleValue, BoolValue, BytesValue otelScalar
	KvlistValue                                               struct{ Values []otelPair }
}

// otelScalar is a value as text. A 64-bit number may be written with quotes or without.
type otelScalar string

func (s *otelScalar) UnmarshalJSON(literal []byte) error {
	if literal[0] == '"' {
		*s = otelScalar(unescape(literal))
	} else if string(literal) != "null" {
		*s = otelScalar(literal)
	}
	return nil
}

func (v otelValue) String() string {
	return string(cmp.Or(v.StringValue, v.IntValue, v.DoubleValue, v.BoolValue, v.BytesValue))
}

func (a attributes) flatten(prefix string, pairs []otelPair) attributes {
	for _, pair := range pairs {
		a[prefix+pair.Key] = pair.Value.String()
		a.flatten(prefix+pair.Key+".", pair.Value.KvlistValue.Values)
	}
	return a
}

// scopes gives an item's attributes, then its own fields.
func (item *otelItem) scopes() []attributes {
	given := attributes{}.flatten("", item.Body.KvlistValue.Values).flatten("body.", item.Body.KvlistValue.Values).flatten("", item.Attributes)
	own := attributes{}
	for name, value := range map[string]string{
		"name": item.Name, "eventName": item.EventName, "body": item.Body.String(), "severityText": item.SeverityText,
		"traceId": item.TraceID, "spanId": item.SpanID, "parentSpanId": item.ParentSpanID,
		"severityNumber": string(item.SeverityNumber), "kind": string(item.Kind),
		"status.code": string(item.Status.Code), "status.message": string(item.Status.Message),
		"timeUnixNano": string(item.TimeUnixNano), "observedTimeUnixNano": string(item.ObservedTimeUnixNano),
		"startTimeUnixNano": string(item.StartTimeUnixNano), "endTimeUnixNano": string(item.EndTimeUnixNano),
		"event": cmp.Or(item.EventName, given["event.name"], item.Name, item.Body.String()),
		// A time of 0 is one that is not known.
		"time": cmp.Or(strings.TrimLeft(string(item.TimeUnixNano), "0"), string(item.StartTimeUnixNano), string(item.ObservedTimeUnixNano)),
	} {
		if value != "" {
			own[name] = value
		}
	}
	return []attributes{given, own}
}

func readOpenTelemetry(d *document) error {
	o := &otelReader{document: d, json: json.NewDecoder(&d.lines)}
	var err error
	for err == nil && o.json.More() {
		err = o.object()
	}
	if err == nil { // More says nothing of why there is no more
		if _, err = o.json.Token(); errors.Is(err, io.EOF) {
			return nil
		}
	}
	_, isSyntax := errors.AsType[*json.SyntaxError](err)
	switch mismatch, isMismatch := errors.AsType[*json.UnmarshalTypeError](err); {
	case isMismatch:
		return o.notOTLP("the field " + mismatch.Field + " holds a " + mismatch.Value)
	case isSyntax:
		return o.notOTLP(err.Error())
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		o.summary.HalfWritten = o.lines.number + 1
		return nil
	}
	return err
}

func (o *otelReader) notOTLP(why string) error {
	return o.at(o.line()).Errorf("this is not OpenTelemetry's JSON: %s; for other JSON give --log-format jsonl", why)
}

// line returns the line of the next token.
func (o *otelReader) line() int {
	var ahead lineEnds
	_, _ = io.Copy(&ahead, o.json.Buffered()) // from memory
	return o.lines.number + 1 - ahead.count
}

// lineEnds counts the line ends after the first token.
type lineEnds struct{ count int }

func (l *lineEnds) Write(p []byte) (int, error) {
	l.count += bytes.Count(bytes.TrimLeft(p, ", \t\r\n"), []byte("\n"))
	return len(p), nil
}

// object reads a batch, or a group within one, without holding it whole.
func (o *otelReader) object() error {
	return o.within('{', func() error {
		key, err := o.json.Token()
		if err != nil {
			return err
		}
		switch key {
		case "resourceLogs", "resourceSpans":
			return o.within('[', func() error { o.resource = nil; return o.object() })
		case "scopeLogs", "scopeSpans", "instrumentationLibraryLogs", "instrumentationLibrarySpans":
			return o.within('[', o.object)
		case "logRecords", "spans":
			return o.within('[', o.item)
		case "resource":
			var resource otelItem
			err = o.json.Decode(&resource)
			o.resource = attributes{}.flatten("", resource.Attributes)
			return err
		}
		return o.json.Decode(new(json.RawMessage))
	})
}

// within calls each until the object or array that comes next ends.
func (o *otelReader) within(opening json.Delim, each func() error) error {
	token, err := o.json.Token()
	if err != nil || token == nil {
		return err
	} else if token != opening {
		return o.notOTLP("expected " + opening.String())
	}
	for err == nil && o.json.More() {
		err = each()
	}
	if err == nil {
		_, err = o.json.Token()
	}
	return err
}

func (o *otelReader) item() error {
	var item otelItem
	line := o.line()
	if err := o.json.Decode(&item); err != nil {
		return err
	}
	if item.EndTimeUnixNano != "" && len(o.opts.Time) == 0 {
		o.summary.remark("spans are written as they end, and were taken in that order; give --time time to take them as they start")
	}
	scopes := append(item.scopes(), o.resource)
	err := o.emit(line, "", scopes...)
	for i := 0; i < len(item.Events) && err == nil; i++ {
		if own := item.Events[i].scopes(); o.namesEvent(own) {
			err = o.emit(line, "", append(own, scopes...)...)
		} else {
			o.summary.remark("passed over the events of spans that have no value of their own for --event")
		}
	}
	return err
}

// namesEvent reports whether a span's event says what it is. If not, it would count as its span once more.
func (o *otelReader) namesEvent(own []attributes) bool {
	return slices.ContainsFunc(o.opts.wanted(), func(w wanted) bool { return w.field == EventField && find(own, w.name) != "" })
}
