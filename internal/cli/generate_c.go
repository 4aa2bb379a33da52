package cli

import (
	"context"
	"io"
	"slices"

	"github.com/sempath/sempath/internal/lang/c"
	"github.com/sempath/sempath/lts"
)

// replayer returns the subject if the suite is to be written as C. It first sees to it that
// the output is none of the subject's files, which a database or an #include may have named.
func (j *job) replayer(out *output) (*c.Subject, error) {
	subject, isC := j.subject.(*c.Subject)
	switch {
	case isC && isOneOf(out.file, subject.Files()):
		return nil, wouldOverwrite(out.file, "file")
	case out.format != cFormat.name:
		return nil, nil
	case !isC:
		return nil, j.usageError("--format c is for a C program; use yaml, json or stdin")
	case slices.ContainsFunc(j.suites, func(suite string) bool { return sameFile(suite, out.file) }):
		return nil, wouldOverwrite(out.file, "file")
	}
	return subject, subject.CanReplay()
}

func (j *job) writeReplay(out *output, subject *c.Subject, tests []lts.Test) error {
	runs := make([]lts.Run, len(tests))
	for i, test := range tests {
		runs[i], _ = subject.Run(context.WithoutCancel(j.ctx), test, lts.RunOptions{Steps: j.opts.Steps})
	}
	return out.write(func(w io.Writer) error {
		notes, err := subject.WriteReplay(w, runs)
		for _, note := range notes {
			j.notify("%s", note)
		}
		return err
	})
}
