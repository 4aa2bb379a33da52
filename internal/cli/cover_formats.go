package cli

import (
	"context"
	"io"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/report/ci"
	"github.com/sempath/sempath/internal/report/html"
	"github.com/sempath/sempath/internal/report/native"
	"github.com/sempath/sempath/internal/report/render"
)

// reportFormat is a way of writing a coverage report.
type reportFormat struct {
	format
	write reportWriter
	// terse marks a format in which nobody would see the report's notes.
	terse bool
}

type reportWriter func(context.Context, io.Writer, *coverage.Report, native.Options) error

var htmlFormat = format{"html", []string{".html", ".htm"}}

var reportFormats = []reportFormat{
	{format: textFormat, write: forPeople(native.CoverText)},
	{format: jsonFormat, write: func(_ context.Context, w io.Writer, r *coverage.Report, opts native.Options) error {
		return native.CoverJSON(w, r, opts.Change)
	}},
	{format: htmlFormat, write: func(ctx context.Context, w io.Writer, r *coverage.Report, opts native.Options) error {
		return html.Write(ctx, w, r, html.Options{Change: opts.Change})
	}},
	{format: format{"markdown", []string{".md", ".markdown"}}, write: forPeople(native.Markdown)},
	{format: format{"sarif", []string{".sarif"}}, write: forTools(ci.SARIF), terse: true},
	{format: format{"lcov", []string{".info", ".lcov"}}, write: forTools(ci.LCOV), terse: true},
	{format: format{"cobertura", []string{".xml"}}, write: forTools(ci.Cobertura), terse: true},
}

func forPeople(write func(io.Writer, *coverage.Report, native.Options) error) reportWriter {
	return func(_ context.Context, w io.Writer, r *coverage.Report, opts native.Options) error {
		return write(w, r, opts)
	}
}

func forTools(write func(io.Writer, *coverage.Report) error) reportWriter {
	return func(_ context.Context, w io.Writer, r *coverage.Report, _ native.Options) error {
		return write(w, r)
	}
}

// document is a result that can be written for people and for programs.
type document interface {
	WriteText(io.Writer, render.Options) error
	WriteJSON(io.Writer) error
}

func (o *output) writeResult(d document, all bool) error {
	if o.isJSON() {
		return o.write(d.WriteJSON)
	}
	return o.write(func(w io.Writer) error { return d.WriteText(w, o.textOptions(all)) })
}

func newReportOutput(inv *invocation) *output {
	formats := make([]format, len(reportFormats))
	for i, f := range reportFormats {
		formats[i] = f.format
	}
	return newOutput(inv, formats...)
}

// writeReport also tells the user what would go unseen: the score of a report
// that goes to a file, and the notes of one that is only for tools.
func (o *output) writeReport(r *coverage.Report, opts native.Options) error {
	f := reportFormats[slices.IndexFunc(reportFormats, func(f reportFormat) bool { return f.name == o.format })]
	if err := o.write(func(w io.Writer) error { return f.write(o.ctx, w, r, opts) }); err != nil {
		return err
	}
	if o.file != "" {
		o.notify("%s; wrote %s", native.Headline(r), o.file)
	}
	if f.terse {
		for _, remark := range native.Remarks(r) {
			o.notify("%s", remark)
		}
	}
	return nil
}
