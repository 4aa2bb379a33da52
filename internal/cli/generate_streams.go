package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/sempath/sempath/internal/safefile"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// streamEncoder is a subject whose compiled form does not take one value a line.
type streamEncoder interface {
	// WriteStream writes the first count events of a test as the program reads them
	// within so many steps. The note, if any, says what the file could not hold.
	WriteStream(w io.Writer, test lts.Test, count, steps int64) (note string, err error)
}

// writeStreams writes each test's events as a file in a folder, and removes nothing.
func (j *job) writeStreams(folder string, tests []lts.Test, operands []string) error {
	names := make([]string, len(tests))
	for i := range tests {
		names[i] = fmt.Sprintf("test-%04d.txt", i+1)
		if name := filepath.Join(folder, names[i]); isOneOf(name, j.sources(operands)) {
			return wouldOverwrite(name, "folder")
		}
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return text.FileError(folder, err)
	}
	for i, test := range tests {
		count := int64(len(test.Stream))
		if len(test.Cycle) > 0 {
			run, _ := j.subject.Run(context.WithoutCancel(j.ctx), test, lts.RunOptions{Steps: j.opts.Steps})
			count = max(count, run.Reads)
		}
		if err := safefile.Write(filepath.Join(folder, names[i]), func(w io.Writer) error { return j.writeStream(w, test, count) }); err != nil {
			return err
		}
	}
	if len(j.subject.Describe().Inputs) > 0 {
		j.notify("the files hold streams only; for the tests' inputs, write the suite too")
	}
	if slices.ContainsFunc(tests, func(t lts.Test) bool { return len(t.Schedule)+len(t.ScheduleCycle) > 0 }) {
		j.notify("the files hold no schedules, so they need not run the same words; for those, write the suite too")
	}
	if _, err := os.Stat(filepath.Join(folder, fmt.Sprintf("test-%04d.txt", len(tests)+1))); err == nil {
		j.notify("%s has files after the %s of this suite; they were left as they are", folder, text.Number(len(tests)))
	}
	return nil
}

func (j *job) writeStream(w io.Writer, test lts.Test, count int64) error {
	if encoder, ok := j.subject.(streamEncoder); ok {
		note, err := encoder.WriteStream(w, test, count, lts.RunOptions{Steps: j.opts.Steps}.Bound(test))
		if note != "" {
			j.notify("%s", note)
		}
		return err
	}
	for i := range count {
		event, _ := test.Event(i)
		if _, err := fmt.Fprintln(w, event); err != nil {
			return err
		}
	}
	return nil
}
