package synth

import "context"

// limits are what makes a search fail: the clock and the memory.
type limits struct {
	ctx    context.Context
	memory int64 // bytes that are left
	err    error
}

func (l *limits) hold(bytes int) {
	if l.memory -= int64(bytes); l.memory < 0 && l.err == nil {
		l.err = ErrMemory
	}
}

func (l *limits) failure() error {
	if l.err == nil {
		l.err = l.ctx.Err()
	}
	return l.err
}

// meter counts the effort of one part of the search. To run out of it is no
// failure, and happens at the same point on every machine.
type meter struct {
	*limits
	left  int64
	polls int
}

func (m *meter) spend(work int) { m.left -= int64(work) }

func (m *meter) spent() bool {
	const pollEvery = 1 << 12
	if m.polls++; m.polls%pollEvery == 0 {
		_ = m.failure()
	}
	return m.left < 0 || m.err != nil
}
