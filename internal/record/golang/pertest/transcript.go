package pertest

import (
	"bytes"
	"cmp"
	"io"
	"strings"

	"github.com/sempath/sempath/internal/record"
	"github.com/sempath/sempath/internal/text"
)

// frame starts package testing's own lines under go test -json.
const frame = "\x16"

var (
	progress = text.Pattern(`^(=== [A-Z]+ |\s*--- (PASS|SKIP): )`)
	logged   = text.Pattern(`^\s+([^\s:][^:]*\.go:\d+: .*)`)
	crash    = text.Pattern(`^(panic|fatal error): `)
)

// transcript reads the verbose output of one test, and passes on what the user asked for.
type transcript struct {
	name    string
	out     io.Writer
	verbose bool

	unfinished []byte
	held       bytes.Buffer // shown only if the test fails

	started, skipped, failed bool
	lastLog, crash           string
}

func (t *transcript) Write(p []byte) (int, error) {
	for line := range bytes.Lines(p) {
		if t.unfinished = append(t.unfinished, line...); line[len(line)-1] == '\n' {
			t.endLine()
		}
	}
	return len(p), nil
}

func (t *transcript) endLine() {
	raw := string(t.unfinished)
	t.unfinished = t.unfinished[:0]
	line := strings.TrimRight(strings.TrimPrefix(raw, frame), "\r\n")
	beforeStart, starts := strings.CutSuffix(line, "=== RUN   "+t.name)
	t.started = t.started || starts
	t.skipped = t.skipped || strings.Contains(line, "--- SKIP: "+t.name+" (")
	t.failed = t.failed || strings.HasPrefix(line, "--- FAIL: "+t.name+" (")
	if match := logged().FindStringSubmatch(line); match != nil {
		t.lastLog = match[1]
	} else if t.crash == "" && crash().MatchString(line) {
		t.crash, _, _ = strings.Cut(line, " [recovered")
	}
	switch {
	case line == "PASS", line == "FAIL", line == "testing: warning: no tests to run": // these speak of the whole binary
	case t.verbose:
		_, _ = io.WriteString(t.out, raw) // a failure comes again with the last line
	case starts:
		t.held.WriteString(beforeStart)
	case !progress().MatchString(line):
		t.held.WriteString(raw)
	}
}

// close returns the verdict, given how the process ended.
func (t *transcript) close(exit error, interrupted bool) (verdict record.Verdict, why string) {
	if len(t.unfinished) > 0 {
		t.unfinished = append(t.unfinished, '\n')
		t.endLine()
	}
	switch {
	case t.failed:
		verdict, why = record.Fail, cmp.Or(t.crash, t.lastLog, "it failed")
	case interrupted:
		verdict = record.Interrupted
		t.held.WriteString("sempath: " + t.name + " was interrupted\n")
	case exit != nil:
		verdict, why = record.Fail, cmp.Or(t.crash, exit.Error())
		t.held.WriteString("sempath: " + t.name + ": " + exit.Error() + "\n")
	case t.skipped:
		return record.Skip, "skipped"
	case t.started:
		return record.Pass, ""
	default:
		return "", ""
	}
	_, _ = t.held.WriteTo(t.out)
	return verdict, text.Shorten(why, 400)
}
