// Package eventlog streams the events of logs, in bounded memory.
//
// A log is plain, with one event a line; a table with a header; JSON Lines;
// logfmt; XES; OpenTelemetry's JSON; or free text from which regular expressions
// pick the events. It may be compressed with gzip, in UTF-16, or still growing.
// Whichever it is, [Read] hands over the same [Record]s:
//
//	time;Conn;Event          {"conn": 7, "event": "open"}
//	09:00;7;"open"           {"conn": 7, "event": "send"}
//
// A line that cannot be read is an error that gives its number. The exception
// is a last line with no line end, which its writer may not have finished.
// The package knows no model: what a sequence of events means is up to the caller.
package eventlog

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// Summary tells what became of a log's lines.
type Summary struct {
	Name        string
	Events      int64
	Unmatched   int64 // lines that Match passed over
	AboveHeader int   // lines that were taken for a title, though they look like rows
	Swallowed   int   // lines within quoted fields that look like rows
	Bad         int64 // malformed lines that were skipped
	FirstBad    error
	HalfWritten int // the number of a last line that was left out, or 0
	Truncated   bool
	Rotations   int
	remarks     []string
}

// Notes words what a reader must know of the log.
func (s Summary) Notes() []string {
	var notes []string
	note := func(applies bool, format string, args ...any) {
		if applies {
			notes = append(notes, s.Name+": "+fmt.Sprintf(format, args...))
		}
	}
	note(s.Events == 0, "the log holds no event")
	note(s.Unmatched > 0, "passed over %s with no match", text.Count(s.Unmatched, "line"))
	note(s.AboveHeader > 0, "passed over %s above the header; to have rows read, put the header first", text.Count(s.AboveHeader, "row"))
	note(s.Swallowed > 0, "took %s that look like rows for part of a quoted field; if a quote is stray, remove it or double it", text.Count(s.Swallowed, "line"))
	note(s.Bad > 0, "skipped %s; the first is %v", text.Count(s.Bad, "malformed line"), s.FirstBad)
	note(s.HalfWritten > 0, "left out line %d, the last, which looks half-written", s.HalfWritten)
	note(s.Truncated, "the compressed data breaks off; what comes before that was read")
	note(s.Rotations > 0, "followed through %s; line numbers start again in each file", text.Count(s.Rotations, "rotation"))
	for _, remark := range s.remarks {
		note(true, "%s", remark)
	}
	return notes
}

// remark adds a note once.
func (s *Summary) remark(format string, args ...any) {
	if remark := fmt.Sprintf(format, args...); !slices.Contains(s.remarks, remark) {
		s.remarks = append(s.remarks, remark)
	}
}

// A decoder fills in a record from a line that is not blank. It reports false
// for a line that rightly holds no event.
type decoder interface {
	decode(line []byte, r *Record) (bool, error)
}

// malformed is a fault of one line, which leaves the rest readable.
type malformed string

func (m malformed) Error() string { return string(m) }

// ErrHalfWritten is what the caller of Read returns for a record whose open
// field it takes to be cut short.
var ErrHalfWritten = errors.New("the line is half-written")

// Title names a log in messages.
func Title(name string) string {
	if name == "-" {
		return "standard input"
	}
	return name
}

// Sink takes what logs hold.
type Sink struct {
	Take func(*Record) error
	// EndRuns is called where no run goes on: after a log that is not joined to
	// others, and after a trace of XES.
	EndRuns func()
}

// Read gives the sink every event of the logs, until they or ctx end or the
// sink returns an error. The end of ctx is no error. The logs come one after
// another and only the last is followed, unless opts.Time joins them.
func Read(ctx context.Context, names []string, opts Options, sink Sink) ([]Summary, error) {
	if len(opts.Time) > 0 {
		return readByTime(ctx, names, opts, sink)
	}
	var summaries []Summary
	for i := 0; i < len(names) && ctx.Err() == nil; i++ {
		one := opts
		one.Follow = opts.Follow && i == len(names)-1
		summary, err := readOne(ctx, names[i], one, sink)
		if summaries = append(summaries, summary); err != nil {
			return summaries, err
		}
		sink.EndRuns()
	}
	return summaries, nil
}

func readOne(ctx context.Context, name string, opts Options, sink Sink) (Summary, error) {
	r := &reader{opts: opts, Sink: sink, summary: Summary{Name: Title(name)}}
	src, err := open(ctx, name, &opts)
	if err != nil {
		return r.summary, err
	}
	defer src.close()
	for {
		if err := r.readFile(src); errors.Is(err, errStopped) {
			return r.summary, nil
		} else if err != nil || !src.rotate() {
			return r.summary, err
		}
		r.summary.Rotations++
	}
}

type reader struct {
	Sink
	opts    Options
	lines   lineReader
	decoder decoder
	table   *table // if the decoder is one, or is built on one
	summary Summary
}

func (r *reader) at(line int) lts.Pos { return lts.Pos{File: r.summary.Name, Line: line} }

func (r *reader) readFile(src *source) error {
	in, err := decompress(src)
	if err != nil {
		return r.explain(err)
	}
	r.lines.reset(text.NewReader(in))
	head := r.lines.head(r.opts.Follow)
	if read := documentReaders[r.documentLayout(head)]; read != nil {
		return r.readDocument(read)
	}
	if r.decoder == nil && len(trim(head)) > 0 {
		if r.decoder, err = r.chooseDecoder(head); err != nil {
			return err
		}
	}
	if t := r.table; t != nil && r.summary.Rotations > 0 && t.layoutOf(head) == Table {
		t.title, t.columns = nil, nil // the new file has a header of its own, perhaps with other columns
	}
	record := Record{Log: r.summary.Name}
	for {
		line, ok := r.lines.next()
		if !ok {
			break
		}
		if err := r.readLine(line, &record); err != nil {
			return err
		}
	}
	switch t := r.table; {
	case t != nil && t.lacksHeader() && errors.Is(r.lines.err, io.EOF):
		return t.noHeader()
	case r.opts.Follow && len(trim(r.lines.current())) > 0: // its line end never came
		r.summary.HalfWritten = r.lines.number + 1
	}
	return r.explain(r.lines.err)
}

func (r *reader) readLine(line []byte, record *Record) error {
	record.clear(r.lines.number)
	var err error
	switch {
	case r.lines.tooLong:
		err = malformed("the line is longer than the limit of 16 MiB")
	case len(trim(line)) == 0:
		return nil
	case r.decoder == nil: // the head was blank
		if r.decoder, err = r.chooseDecoder(line); err != nil {
			return err
		}
		fallthrough
	default:
		var found bool
		if found, err = r.decoder.decode(line, record); found {
			if !r.lines.unfinished {
				record.Open = NoField
			}
			if err = r.Take(record); err == nil {
				r.summary.Events++
			}
		}
	}
	if err == nil {
		return nil
	}
	return r.reject(record, err)
}

// reject passes over a record, if the error and the options allow it.
func (r *reader) reject(record *Record, err error) error {
	bad, isBad := errors.AsType[malformed](err)
	switch {
	case errors.Is(err, ErrHalfWritten), isBad && r.lines.unfinished && !r.lines.tooLong:
		r.summary.HalfWritten = record.Line
	case !isBad:
		return err
	case !r.opts.SkipBad:
		return r.at(record.Line).Errorf("%s; --skip-bad passes over such lines", bad)
	default:
		if r.summary.Bad++; r.summary.Bad == 1 {
			r.summary.FirstBad = fmt.Errorf("line %d: %w", record.Line, bad)
		}
	}
	return nil
}

// explain says what the end of the input means.
func (r *reader) explain(err error) error {
	switch {
	case errors.Is(err, io.EOF):
		return nil
	case errors.Is(err, io.ErrUnexpectedEOF):
		r.summary.Truncated = true
		return nil
	case errors.Is(err, errStopped):
		return err
	}
	return text.FileError(r.summary.Name, err)
}
