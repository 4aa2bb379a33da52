package eventlog

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
)

// xesReader reads IEEE 1849, the event logs of process mining: a <log> of
// <trace>s of <event>s, each with attributes such as <string key= value=>.
type xesReader struct {
	*document
	xml       *xml.Decoder
	defaults  attributes // the log's own, and the <global> values for events
	traces    *int
	lifecycle string // the first lifecycle:transition
}

func readXES(d *document) error {
	x := &xesReader{document: d, xml: xml.NewDecoder(&d.lines), defaults: attributes{}, traces: cmp.Or(d.opts.traces, new(int))}
	x.xml.CharsetReader = func(charset string, in io.Reader) (io.Reader, error) {
		encoding, err := htmlindex.Get(charset)
		if err != nil || strings.HasPrefix(strings.ToLower(charset), "utf-16") { // which is decoded already
			return in, err
		}
		return encoding.NewDecoder().Reader(in), nil
	}
	err := x.children(func(root xml.StartElement) error {
		if root.Name.Local != "log" {
			return x.at(x.line()).Errorf("this is XML but not XES, whose root is <log>; give --match to read it as free text")
		}
		return x.children(x.inLog)
	})
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return x.at(syntax.Line).Errorf("this is not XML: %s; export the log again", syntax.Msg)
	}
	if err != nil && strings.HasPrefix(err.Error(), "xml: ") {
		return x.at(x.line()).Errorf("%s; export the log again, in UTF-8", strings.TrimPrefix(err.Error(), "xml: "))
	}
	return err
}

func (x *xesReader) line() int {
	line, _ := x.xml.InputPos()
	return line
}

// children calls each with the elements within the current one, which each must read to their end.
func (x *xesReader) children(each func(xml.StartElement) error) error {
	for {
		token, err := x.xml.Token()
		switch token := token.(type) {
		case xml.StartElement:
			err = each(token)
		case xml.EndElement:
			return nil
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (x *xesReader) inLog(e xml.StartElement) error {
	switch e.Name.Local {
	case "trace":
		return x.trace()
	case "event":
		return x.event("", nil)
	case "global":
		if attribute(e, "scope") != "trace" {
			return x.children(func(e xml.StartElement) error { return x.store(x.defaults, "", e) })
		}
	}
	return x.xml.Skip()
}

func (x *xesReader) trace() error {
	*x.traces++
	trace := attributes{}
	err := x.children(func(e xml.StartElement) error {
		if e.Name.Local != "event" {
			return x.store(trace, "case:", e)
		}
		return x.event(x.runOf(trace), trace)
	})
	if len(x.opts.Run) == 0 {
		x.EndRuns()
	}
	return err
}

// runOf names the current trace. Sorting mixes the traces, and then only their numbers keep apart two of one name.
func (x *xesReader) runOf(trace attributes) string {
	name, number := trace["case:concept:name"], strconv.Itoa(*x.traces)
	if len(x.opts.Time) == 0 {
		return cmp.Or(name, number)
	}
	return strings.TrimSpace(name + " #" + number)
}

func (x *xesReader) event(run string, trace attributes) error {
	line, event := x.line(), attributes{}
	if err := x.children(func(e xml.StartElement) error { return x.store(event, "", e) }); err != nil {
		return err
	}
	scopes := []attributes{event, x.defaults}
	if stage := find(scopes, "lifecycle:transition"); len(x.opts.Event) == 0 && stage != "" {
		if x.lifecycle = cmp.Or(x.lifecycle, stage); !strings.EqualFold(x.lifecycle, stage) {
			x.summary.remark("an activity counts once for each stage, such as start and complete; to tell those apart, give --event concept:name --event lifecycle:transition")
		}
	}
	usual := attributes{"event": find(scopes, "concept:name"), "time": find(scopes, "time:timestamp")}
	if len(x.opts.Event) == 0 {
		delete(event, "event")
	}
	return x.emit(line, run, event, trace, x.defaults, usual)
}

// store keeps an attribute, and passes over those within it.
func (x *xesReader) store(into attributes, prefix string, e xml.StartElement) error {
	into[prefix+attribute(e, "key")] = attribute(e, "value")
	return x.xml.Skip()
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
