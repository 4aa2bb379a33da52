package native

import (
	"fmt"
	"strings"

	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// lanes gives each thread of a trace a column of its own.
type lanes struct{ threads, width int }

const (
	// roomForStatement is the width of a statement, and roomForLanes that of all the lanes if it can be.
	roomForStatement, roomForLanes = 34, 72
	narrowestLane                  = 10
)

func newLanes(g *lts.Graph) (l lanes) {
	longest := 0
	for label := range lts.Label(g.NumLabels()) {
		if info := g.Info(label); info.Thread > 0 {
			l.threads, longest = max(l.threads, info.Thread), max(longest, len(info.Text))
		}
	}
	l.width = max(narrowestLane, min(longest+2, roomForStatement, roomForLanes/max(l.threads, 1)))
	return l
}

func (l lanes) heading() (heading string) {
	for t := range l.threads {
		heading += fmt.Sprintf("%-*s", l.width, fmt.Sprint("thread ", t+1))
	}
	return strings.TrimSpace(heading)
}

// place pads a step's statement to the width of all the lanes. One of no thread may span them.
func (l lanes) place(t lts.Transition) string {
	whole := max(roomForStatement, l.threads*l.width)
	indent := min(max(t.Thread-1, 0)*l.width, whole-l.width)
	return fmt.Sprintf("%*s%-*s", indent, "", whole-indent, text.Safe(text.Shorten(t.Edge.Text, min(roomForStatement, whole-indent))))
}
