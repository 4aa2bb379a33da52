package cli

import (
	"io"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/record"
	"github.com/sempath/sempath/internal/record/golang/profile"
	"github.com/sempath/sempath/internal/report/ci"
	"github.com/sempath/sempath/internal/report/html"
	"github.com/sempath/sempath/internal/report/native"
	"github.com/sempath/sempath/lts"
)

// reportFormat is a way of writing a coverage report.
type reportFormat struct {
	format
	write reportWriter
	// forTools marks a format that has paths for --root, and in which nobody would see the report's notes.
	forTools bool
}

type reportWriter func(io.Writer, result) error

// result is all that a format may need.
type result struct {
	*job
	report  *coverage.Report
	options native.Options
	paths   ci.Paths
}

var (
	htmlFormat    = format{"html", []string{".html", ".htm"}}
	profileFormat = format{"coverprofile", []string{".out", ".coverprofile"}}
)

var reportFormats = []reportFormat{
	{format: textFormat, write: func(w io.Writer, r result) error { return native.CoverText(w, r.report, r.options) }},
	{format: jsonFormat, write: func(w io.Writer, r result) error { return native.CoverJSON(w, r.report, r.options.Change) }},
	{format: htmlFormat, write: func(w io.Writer, r result) error {
		ctx, cancel := r.limits.layout(r.ctx)
		defer cancel()
		return html.Write(ctx, w, r.report, html.Options{Change: r.options.Change, Interruptible: r.options.Interruptible})
	}},
	{format: format{"markdown", []string{".md", ".markdown"}}, write: func(w io.Writer, r result) error { return native.Markdown(w, r.report, r.options) }},
	{format: format{"sarif", []string{".sarif"}}, write: withPaths(ci.SARIF), forTools: true},
	{format: format{"lcov", []string{".info", ".lcov"}}, write: withPaths(ci.LCOV), forTools: true},
	{format: format{"cobertura", []string{".xml"}}, write: withPaths(ci.Cobertura), forTools: true},
	{format: profileFormat, write: writeProfile, forTools: true},
}

func withPaths(write func(io.Writer, *coverage.Report, ci.Paths) error) reportWriter {
	return func(w io.Writer, r result) error { return write(w, r.report, r.paths) }
}

func writeProfile(w io.Writer, r result) error {
	recorded, ok := r.subject.(*record.Subject)
	if !ok {
		return lts.Pos{File: r.report.Subject.Name}.Errorf("coverprofile is for the recordings of Go programs; write --format lcov")
	}
	return profile.Write(w, recorded, r.report, profile.Options{PassingOnly: r.opts.PassingOnly, Paths: r.paths})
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
func (c *cover) writeReport(report *coverage.Report, opts native.Options, operands []string) (err error) {
	f, r := reportFormats[slices.Index(c.out.names(), c.out.format)], result{job: c.job, report: report, options: opts}
	if f.forTools {
		if r.paths, err = c.pathsFromRoot(operands); err != nil {
			return err
		}
	}
	if err := c.out.write(func(w io.Writer) error { return f.write(w, r) }); err != nil {
		return err
	}
	if c.out.file != "" {
		c.notify("%s; wrote %s", native.Headline(report), c.out.file)
	}
	if f.forTools {
		for _, remark := range native.Remarks(report) {
			c.notify("%s", remark)
		}
	}
	return nil
}
