package vm

import (
	"slices"

	"github.com/sempath/sempath/lts"
)

// diverging reports a run that follows a lasso. c is somewhere on it.
func (r *runner) diverging(c *core, l lasso) lts.Run {
	again := r.begin(r.noWords())
	again.keepOutputs, again.keepLabels = c.keepOutputs, c.keepLabels
	again.runTo(l.stem - stemTail)
	head, nearTurn := again.path, again.fork(r.noWords())
	again.path, again.keepLabels = nil, 0
	again.runTo(l.stem)
	turnStart, stemOutputs := again.fork(r.noWords()), again.outputs
	turnLabels := again.countLabels(l.end())
	run := lts.Run{
		Test: r.test, End: lts.Diverges, Reason: l.reason, At: turnStart.node().Pos, MoreOutput: again.outputs > stemOutputs,
	}
	switch {
	case r.opts.WordsOnly:
	case len(head) > lts.MaxKept && !r.opts.WholePath && r.differsFromTurn(nearTurn, l):
		run.Path = lts.Path{Prefix: head[:lts.MaxKept], Cut: true}
	default:
		stemLabels := r.begin(r.noWords()).countLabels(l.stem)
		run.Path, _ = lts.ReplayPath(r.ctx, r.replay(l.end()), stemLabels, turnLabels) // the context is asked below
	}
	if turnLabels > 0 {
		r.wrapAround(c, l, turnStart, turnLabels)
	}
	run.Steps, run.LastNewWordAt = max(l.end(), c.lastNewWordAt), c.lastNewWordAt

	again.keepLabels = 0
	again.runTo(run.Steps)
	run.Reads = again.reads
	for run.MoreOutput && again.outputs < r.expectedOutputs() && again.steps < r.bound && again.stop == Paused {
		again.runTo(min(again.steps+l.period, r.bound))
	}
	run.Output, run.Outputs = again.output, again.outputs
	if r.ctx.Err() != nil {
		c.stop = Interrupted
		return r.finite(c, "")
	}
	return run
}

// stemTail is how many steps at the end of a stem differsFromTurn looks at.
const stemTail = 1 << 12

// differsFromTurn reports whether a label between c and the end of the stem
// differs from the one a turn later. Even the shortest prefix then reaches
// beyond c, which spares tracing a long run only to cut its path.
func (r *runner) differsFromTurn(c *core, l lasso) bool {
	tail := func(from int64) []lts.Label {
		walker := c.fork(r.noWords())
		walker.runTo(from)
		walker.keepLabels = stemTail
		walker.runTo(from + stemTail)
		return walker.path
	}
	a, b := tail(c.steps), tail(c.steps+l.period)
	n := min(len(a), len(b))
	return !slices.Equal(a[len(a)-n:], b[len(b)-n:])
}

// wrapAround gives c the rest of the words of a lasso: it finishes its turn,
// and then slides the window over the labels that follow. Those are not run,
// since the integers of a proved lasso may outgrow their limit at any time.
func (r *runner) wrapAround(c *core, l lasso, turnStart *core, turnLabels int64) {
	turns := max(1, (c.steps-l.stem+l.period-1)/l.period)
	c.runTo(l.stem + turns*l.period)
	type emission struct {
		offset int64
		label  lts.Label
	}
	var first []emission
	turnStart.keepLabels = r.opts.K
	for int64(len(first)) < min(int64(r.opts.K), turnLabels) && turnStart.goesOn() {
		offset := turnStart.steps - l.stem
		if turnStart.step(); len(turnStart.path) > len(first) {
			first = append(first, emission{offset, turnStart.path[len(first)]})
		}
	}
	if r.ctx.Err() != nil {
		return
	}
	for i, start := 0, c.steps; i < r.opts.K; i++ {
		e := first[i%len(first)]
		c.steps = start + int64(i/len(first))*l.period + e.offset
		c.emit(e.label, true)
	}
}

// replay returns a way to go through the labels of the first steps again.
func (r *runner) replay(steps int64) func() lts.Cursor {
	return func() lts.Cursor {
		c := r.begin(r.noWords())
		var pending []lts.Label
		return func() lts.Label {
			if len(pending) == 0 {
				if pending = c.nextLabels(steps); len(pending) == 0 {
					return lts.Epsilon // interrupted
				}
			}
			label := pending[0]
			pending = pending[1:]
			return label
		}
	}
}

// nextLabels runs on and returns a batch of labels, or none if there are no more up to a step.
func (c *core) nextLabels(steps int64) []lts.Label {
	const batch = 1024
	c.path, c.keepLabels = c.path[:0], 2*batch
	for len(c.path) == 0 && c.steps < steps && c.stop == Paused {
		c.advance(c.steps+batch, steps)
	}
	return c.path
}

// countLabels runs to a step and counts the labels on the way.
func (c *core) countLabels(steps int64) (count int64) {
	for len(c.nextLabels(steps)) > 0 {
		count += int64(len(c.path))
	}
	return count
}
