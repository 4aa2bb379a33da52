package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/sempath/sempath/internal/text"
)

// progressInterval is also the wait before the first line, so quick work shows none.
const progressInterval = 300 * time.Millisecond

// progress keeps one line of a terminal up to date. Elsewhere it does nothing.
type progress struct {
	terminal *os.File
	started  time.Time

	mu    sync.Mutex
	doing string
	timer *time.Timer // nil while there is nothing to show
	drawn bool
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
}

func newProgress(stderr *os.File) *progress {
	if !isTerminal(stderr) {
		return &progress{}
	}
	return &progress{terminal: stderr, started: time.Now()}
}

// show says what is being done now.
func (p *progress) show(doing string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.doing = doing; p.terminal != nil && p.timer == nil {
		p.timer = time.AfterFunc(progressInterval, p.draw)
	}
}

// last returns what was shown last, on a terminal or not.
func (p *progress) last() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.doing
}

func (p *progress) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil {
		return
	}
	width, _, err := term.GetSize(int(p.terminal.Fd()))
	if err != nil || width < 2 {
		width = 80
	}
	line := fmt.Sprintf("%ds  %s", int(time.Since(p.started).Seconds()), text.Safe(p.doing))
	fmt.Fprint(p.terminal, "\r\x1b[K", text.Shorten(line, width-1))
	p.drawn = true
	p.timer.Reset(progressInterval)
}

// clear takes the line away until the next call of show.
func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		p.timer.Stop()
	}
	if p.drawn {
		fmt.Fprint(p.terminal, "\r\x1b[K")
	}
	p.timer, p.drawn = nil, false
}
