package cli

import (
	"cmp"
	"context"

	"github.com/spf13/pflag"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/lang/fsm"
	"github.com/sempath/sempath/lts"
)

func setupModel(f *pflag.FlagSet) opener {
	var opts fsm.Options
	f.StringArrayVar(&opts.Starts, "start", nil, "begin in `STATE`; --start any lets the runs of logs begin anywhere; may be repeated")
	f.IntVar(&opts.Diagram, "diagram", 0, "read the `N`th state diagram of a Markdown file, counting from 1")
	arrows := f.String("arrows", "split", "`HOW` to read an arrow's text: split it at , | and /, or take it whole as one event")
	logs := newLogFlags(f)
	return func(j *job, operands []string) (coverage.Subject, error) {
		if j.alphabet(lts.AllLabels) != lts.AllLabels {
			return nil, j.usageError("a state machine has no decisions, only transitions; leave out --labels")
		}
		if err := logs.check(j); err != nil {
			return nil, err
		}
		if opts.WholeArrows = *arrows == "whole"; !opts.WholeArrows && *arrows != "split" {
			return nil, j.usageError("--arrows is %q; give split or whole", *arrows)
		}
		if f.Changed("diagram") && opts.Diagram < 1 {
			return nil, j.usageError("--diagram is %d, but diagrams are counted from 1", opts.Diagram)
		}
		ctx, cancel := context.WithTimeout(j.ctx, cmp.Or(j.opts.Timeout, coverage.DefaultTimeout))
		defer cancel()
		opts.Memory = j.opts.Memory
		subject, err := fsm.Open(ctx, operands[0], opts)
		if err != nil {
			return nil, err
		}
		if !j.givesNotes {
			logs.Note = func(note string) { j.notify("%s", note) }
			for _, note := range subject.Describe().Notes {
				logs.Note(note)
			}
		}
		if len(logs.Names) == 0 {
			return subject, nil
		}
		logs.Watch = logs.newWatcher(j.invocation).watchScore
		return subject.WithLogs(logs.Logs), nil
	}
}
