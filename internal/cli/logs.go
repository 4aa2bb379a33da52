package cli

import (
	"errors"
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
	f.StringArrayVar(&l.Event, "event", nil, "the `FIELD` of a log that holds the event (default event); may be repeated, to join fields")
	f.StringArrayVar(&l.Run, "run", nil, "the `FIELD` that tells interleaved runs apart, such as a connection's id; may be repeated, to join fields")
	f.StringVar(&l.Output, "output", "", "the `FIELD` that holds the reply, to check against the model's")
	f.StringArrayVar(&l.Time, "time", nil, "sort the events by this `FIELD`, and join all the logs into one; may be repeated, for a date and a time")
	f.StringVar(&l.TimeFormat, "time-format", "", "how an unusual time is written: a `LAYOUT` of Go's, such as '02/01/2006 15:04:05'")
	f.Func("match", "read free text by a `REGEXP` with groups named event and perhaps run and output; may be repeated",
		func(pattern string) error { return l.addRule("", pattern) })
	f.Func("rule", "in free text, take a line that matches for an event, as `EVENT=REGEXP`; may be repeated", func(rule string) error {
		event, pattern, found := strings.Cut(rule, "=")
		if event = strings.TrimSpace(event); !found || event == "" {
			return errors.New(`it must be an event, = and a regular expression, as in 'start=took job (?P<run>\d+)'`)
		}
		return l.addRule(event, pattern)
	})
	f.Var(choiceFlag(&l.Layout, eventlog.Plain, eventlog.Table, eventlog.JSONLines, eventlog.Logfmt, eventlog.XES, eventlog.OpenTelemetry),
		"log-format", "plain, csv, jsonl, logfmt, xes or otel (default: as the log looks)")
	f.StringVar(&l.Reset, "reset", "", "start a new run at this `EVENT`")
	f.BoolVar(&l.IgnoreUnknown, "ignore-unknown", false, "pass over events that the model never names, and count them")
	f.BoolVar(&l.SkipBad, "skip-bad", false, "pass over malformed lines, and count them")
	f.BoolVar(&l.Follow, "follow", false, "go on reading the last log as it grows, with a live score, until Ctrl-C")
	f.Var(durationFlag(&l.untilQuiet), "until-quiet", "with --follow, stop when no new word has come for this long")
	f.VisitAll(func(flag *pflag.Flag) { l.dependents = append(l.dependents, flag.Name) })

	flags.Var(l, "log", "take runs from a log: plain, CSV, JSON Lines, logfmt, XES or OpenTelemetry, gzip too, - for standard input; may be repeated")
	flags.AddFlagSet(f)
	return l
}

// addRule keeps --match and --rule in one order.
func (l *logFlags) addRule(event, pattern string) error {
	compiled, err := regexp.Compile(pattern)
	l.Rules = append(l.Rules, eventlog.Rule{Event: event, Pattern: compiled})
	return err
}

// check refuses, before any log is read, what could not work.
func (l *logFlags) check(j *job) error {
	l.Stdin, l.Memory = j.stdin, j.opts.Memory
	stdin := slices.Index(l.Names, "-")
	switch used := slices.IndexFunc(l.dependents, j.flags.Changed); {
	case len(l.Names) == 0 && used >= 0:
		return j.usageError("--%s says how to read logs, and there is no --log (a result goes to a file with -o)", l.dependents[used])
	case len(l.Names) > 0 && j.testsOnly:
		return j.usageError("%s takes tests, not logs; `sempath cover` and `sempath paths` take --log", j.name)
	case l.untilQuiet > 0 && !l.Follow:
		return j.usageError("--until-quiet needs --follow")
	case len(l.Time) > 0 && l.Follow:
		return j.usageError("--time must read the logs to their ends before it can sort them; leave out --follow")
	case l.TimeFormat != "" && len(l.Time) == 0:
		return j.usageError("--time-format needs --time")
	case stdin >= 0 && slices.Contains(l.Names[stdin+1:], "-"):
		return j.usageError("standard input can be read only once")
	}
	for i, name := range l.Names {
		if _, err := os.Stat(name); err != nil && name != "-" {
			return text.FileError(name, err)
		}
		if len(l.Time) > 0 && slices.ContainsFunc(l.Names[:i], func(earlier string) bool { return sameFile(earlier, name) }) {
			return j.usageError("%s is given twice, so --time would take each of its events twice in a row; give it once", name)
		}
		if result := j.flags.ShorthandLookup("o"); result != nil && sameFile(result.Value.String(), name) {
			return wouldOverwrite(name, "name")
		}
	}
	return nil
}
