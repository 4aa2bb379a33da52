package pool

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/sempath/sempath/internal/record/golang/explore/linked/trial"
	"github.com/sempath/sempath/internal/text"
)

var (
	lastWords = text.Pattern(`(?m)^(panic|fatal error): (.*?)( \[recovered.*)?$`)
	frame     = text.Pattern(`(?m)^(\S+)\(.*\)\n\t(.+):(\d+)( .*)?$`)
	// byRuntime matches the panics that no call of panic raises.
	byRuntime = text.Pattern(`^(runtime error: |close of |send on closed|assignment to entry in nil map|interface conversion)`)
)

// postMortem reads what a dead worker wrote to its standard error.
func postMortem(said string) Outcome {
	o := Outcome{Outcome: trial.Outcome{End: trial.Died}, Flipped: -1}
	if at := strings.LastIndex(said, trial.Mark); at >= 0 {
		said = said[at+len(trial.Mark):]
		_, _ = fmt.Sscan(said, &o.Trial, &o.Flipped) // if it is cut short, the first trial takes the blame
	}
	if m := lastWords().FindStringSubmatch(said); m != nil {
		o.What, o.Runtime = m[1]+": "+m[2], m[1] != "panic" || byRuntime().MatchString(m[2])
	}
	// The first goroutine that was running is the one at fault.
	for goroutine := range strings.SplitSeq(said, "\ngoroutine ") {
		head, _, _ := strings.Cut(goroutine, "\n")
		if !strings.Contains(head, "[run") {
			continue
		}
		for _, m := range frame().FindAllStringSubmatch(goroutine, -1) {
			line, _ := strconv.Atoi(m[3])
			if m[1] == "panic" {
				m[1] = "runtime.gopanic"
			}
			o.Stack = append(o.Stack, trial.Frame{Func: m[1], File: m[2], Line: line})
		}
		break
	}
	return o
}
