package cli

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/sempath/sempath/internal/eventlog"
	"github.com/sempath/sempath/internal/lang/fsm"
	"github.com/sempath/sempath/internal/text"
)

// logFlags are the flags about logs. They are also the value of --log, which is
// how a command finds them when there is no subject to open.
type logFlags struct {
	fsm.Logs
	untilQuiet time.Duration
	dependents []string // the flags that mean nothing without --log
}

func (l *logFlags) Set(name string) error { l.Names = append(l.Names, name); return nil }
func (l *logFlags) String() string        { return strings.Join(l.Names, ",") }
func (l *logFlags) Type() string          { return "FILE" }

func logFlagsOf(inv *invocation) *logFlags { return inv.flags.Lookup("log").Value.(*logFlags) }

func newLogFlags(flags *pflag.FlagSet) *logFlags {
	l, f := &logFlags{}, newFlagSet("logs")
	f.StringVar(&l.Event, "event", "", "the `FIELD` of a log that holds the event (default event)")
	f.StringVar(&l.Run, "run", "", "the `FIELD` that tells interleaved runs apart, such as a connection's id")
	f.StringVar(&l.Output, "output", "", "the `FIELD` that holds the reply, to check against the model's")
	f.Var(&checked[*regexp.Regexp]{value: &l.Match, typeName: "REGEXP", parse: regexp.Compile},
		"match", "read free text, with groups named event and perhaps run and output")
	f.Var(choiceFlag(&l.Layout, eventlog.Plain, eventlog.Table, eventlog.JSONLines), "log-format", "plain, csv or jsonl (default: as the log looks)")
	f.StringVar(&l.Reset, "reset", "", "start a new run at this `EVENT`")
	f.BoolVar(&l.IgnoreUnknown, "ignore-unknown", false, "pass over events that the model never names, and count them")
	f.BoolVar(&l.SkipBad, "skip-bad", false, "pass over malformed lines, and count them")
	f.BoolVar(&l.Follow, "follow", false, "go on reading the last log as it grows, with a live score, until Ctrl-C")
	f.Var(durationFlag(&l.untilQuiet), "until-quiet", "with --follow, stop when no new word has come for this long")
	f.VisitAll(func(flag *pflag.Flag) { l.dependents = append(l.dependents, flag.Name) })

	flags.Var(l, "log", "take runs from a log: plain, CSV or JSON Lines, gzip too, - for standard input; may be repeated")
	flags.AddFlagSet(f)
	return l
}

// check refuses, before any log is read, what could not work.
func (l *logFlags) check(j *job) error {
	l.Stdin = j.stdin
	stdin := slices.Index(l.Names, "-")
	switch used := slices.IndexFunc(l.dependents, j.flags.Changed); {
	case len(l.Names) == 0 && used >= 0:
		return j.usageError("--%s says how to read logs, and there is no --log (a result goes to a file with -o)", l.dependents[used])
	case len(l.Names) > 0 && j.testsOnly:
		return j.usageError("%s takes tests, not logs; `sempath cover` and `sempath paths` take --log", j.name)
	case l.untilQuiet > 0 && !l.Follow:
		return j.usageError("--until-quiet needs --follow")
	case l.Match != nil && l.Layout != "":
		return j.usageError("--match reads free text, so leave out --log-format")
	case stdin >= 0 && slices.Contains(l.Names[stdin+1:], "-"):
		return j.usageError("standard input can be read only once")
	}
	for _, name := range l.Names {
		if _, err := os.Stat(name); err != nil && name != "-" {
			return text.FileError(name, err)
		}
		if result := j.flags.ShorthandLookup("o"); result != nil && sameFile(result.Value.String(), name) {
			return wouldOverwrite(name, "name")
		}
	}
	return nil
}
