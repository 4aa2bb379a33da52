package cli

import (
	"github.com/spf13/pflag"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/lang/fsm"
	"github.com/sempath/sempath/lts"
)

func setupModel(f *pflag.FlagSet) opener {
	starts := f.StringArray("start", nil, "begin in `STATE`; --start any lets the runs of logs begin anywhere; may be repeated")
	logs := newLogFlags(f)
	return func(j *job, operands []string) (coverage.Subject, error) {
		if j.alphabet(lts.AllLabels) != lts.AllLabels {
			return nil, j.usageError("a state machine has no decisions, only transitions; leave out --labels")
		}
		if err := logs.check(j); err != nil {
			return nil, err
		}
		subject, err := fsm.Load(operands[0], *starts...)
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
