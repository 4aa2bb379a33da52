package chain

import (
	"encoding/binary"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/analysis"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

const (
	// A leg that takes more steps, or a larger number, is followed no further.
	maxLegSteps = 20_000
	maxBits     = 512
	// maxEvents bounds the values that are tried at one read.
	maxEvents = 32
)

// state is a program waiting at a read.
type state struct {
	*ir.State
	legs map[string]*leg // by event
}

// leg is what a program does from one read to the next, or from its start to the first.
type leg struct {
	values []arith.Int // the event, or the inputs
	trace  *trace
	steps  int64
	to     *state // nil if the run goes no further
}

// trace is the labels of a leg, with ε if it ends the run. Many legs share one.
type trace struct {
	labels []lts.Label
	inner  []kwords.ID // the wanted words that lie wholly within it
	next   int         // no word of inner before this one is lacking
	last   kwords.ID   // its last k-1 labels, if it has that many
}

// stop is a state with the last k-1 labels: all that the words to come depend on.
type stop struct {
	*state
	window kwords.ID
	moves  []*move // nil until it is expanded

	fruitless [2]bool // by aim: nothing that is lacking can be reached from here
	search    int     // the last search that came here
}

// move is a leg taken from a stop.
type move struct {
	*leg
	from, to   *stop
	straddling []kwords.ID // the wanted words that begin before the leg and end in it
}

// space is the part of a program's stops and moves that has been asked for.
type space struct {
	program  *ir.Program
	liveness analysis.Liveness
	k        int
	words    *kwords.Set
	wanted   []bool // by ID
	events   map[lts.Node][]arith.Int

	states map[string]*state
	traces map[string]*trace
	stops  map[stopKey]*stop
	joints map[jointKey]joint
	work   int64 // in steps, roughly
	bytes  int64 // held, roughly
}

type stopKey struct {
	state  *state
	window kwords.ID
}

type jointKey struct {
	window kwords.ID
	trace  *trace
}

// joint is what a trace does to a window.
type joint struct {
	words  []kwords.ID
	window kwords.ID
}

func newSpace(p *ir.Program, k int) *space {
	s := &space{
		program: p, liveness: analysis.Live(p), k: k, words: kwords.NewSet(k), events: map[lts.Node][]arith.Int{},
		states: map[string]*state{}, traces: map[string]*trace{}, stops: map[stopKey]*stop{}, joints: map[jointKey]joint{},
	}
	for at, n := range p.Nodes {
		if n.Action == ir.Read {
			s.events[lts.Node(at)], _ = n.Range.Values(maxEvents / 4)
		}
	}
	return s
}

// offer makes an event one of those that are tried at a read.
func (s *space) offer(at lts.Node, event arith.Int) {
	for _, known := range s.events[at] {
		if known.Cmp(event) == 0 {
			return
		}
	}
	if len(s.events[at]) < maxEvents {
		s.events[at] = append(s.events[at], event)
	}
}

// start returns the move from the start of the program, on these inputs.
func (s *space) start(origin *stop, inputs []arith.Int) *move {
	return s.take(origin, s.run(s.program.Start(inputs), inputs, false))
}

// feed returns the move that a stop makes on an event.
func (s *space) feed(from *stop, event arith.Int) *move {
	key := event.String()
	if from.legs[key] == nil {
		from.legs[key] = s.run(from.Clone(), []arith.Int{event}, true)
	}
	return s.take(from, from.legs[key])
}

// expand returns a stop's moves on the events that are tried there, but one of any that are alike.
func (s *space) expand(from *stop) []*move {
	if from.moves != nil || from.state == nil {
		return from.moves
	}
	from.moves = []*move{}
events:
	for _, event := range s.events[from.At] {
		m := s.feed(from, event)
		for _, other := range from.moves {
			if other.trace == m.trace && other.to == m.to {
				continue events
			}
		}
		from.moves = append(from.moves, m)
	}
	s.bytes += int64(80 * len(from.moves))
	return from.moves
}

// run takes now to the next read. If fed, it starts with a read of values[0].
func (s *space) run(now *ir.State, values []arith.Int, fed bool) *leg {
	l := &leg{values: values}
	var labels []lts.Label
	for ; now.At != lts.Exit && l.steps < maxLegSteps; l.steps++ {
		var event arith.Int
		if s.program.Nodes[now.At].Action == ir.Read {
			if !fed {
				l.to = s.stateOf(now)
				break
			}
			event, fed = values[0], false
		}
		effect := s.program.Step(now, event)
		if effect.Label != lts.Silent {
			labels = append(labels, effect.Label)
		}
		if _, small := effect.Value.Int64(); effect.Failure.Cause != ir.OK && effect.Label != lts.Silent {
			now.At = lts.Exit
		} else if effect.Failure.Cause != ir.OK || !small && effect.Value.Big().BitLen() > maxBits {
			break
		}
	}
	for i := 1; i < s.k && now.At == lts.Exit; i++ {
		labels = append(labels, lts.Epsilon)
	}
	l.trace = s.traceOf(labels)
	s.work += l.steps + int64(len(now.Values))
	s.bytes += 128
	return l
}

// stateOf returns the one state that stands for all that agree with now on the variables that steer.
func (s *space) stateOf(now *ir.State) *state {
	steering := now.Clone()
	for v := range steering.Has {
		steering.Has[v] = steering.Has[v] && s.liveness.Has(now.At, ir.VarID(v))
	}
	key := steering.Key()
	if s.states[key] == nil {
		s.states[key] = &state{now, map[string]*leg{}}
		s.bytes += int64(400 + len(key) + 17*len(now.Values))
	}
	return s.states[key]
}

func (s *space) traceOf(labels []lts.Label) *trace {
	key := make([]byte, 0, 2*len(labels))
	for _, label := range labels {
		key = binary.AppendUvarint(key, uint64(label))
	}
	t := s.traces[string(key)]
	if t == nil {
		t = &trace{labels: labels}
		t.inner, t.last = s.slide(kwords.Empty, labels)
		s.traces[string(key)] = t
		s.bytes += int64(128 + 10*len(labels))
	}
	return t
}

// slide returns the wanted words that labels complete, each once, and the last k-1 labels.
func (s *space) slide(window kwords.ID, labels []lts.Label) (found []kwords.ID, last kwords.ID) {
	seen, known := map[kwords.ID]bool{}, s.words.NumIDs()
	for _, label := range labels {
		if window = s.words.Slide(window, label); int(window) < len(s.wanted) && s.wanted[window] && !seen[window] {
			found, seen[window] = append(found, window), true
		}
	}
	if s.words.Len(window) == s.k {
		window = s.words.Suffix(window)
	}
	s.work += int64(len(labels))
	s.bytes += int64(48 * (s.words.NumIDs() - known))
	return found, window
}

func (s *space) take(from *stop, l *leg) *move {
	key := jointKey{from.window, l.trace}
	j, known := s.joints[key]
	if !known {
		labels := l.trace.labels
		if j.words, j.window = s.slide(from.window, labels[:min(len(labels), s.k-1)]); len(labels) >= s.k {
			j.window = l.trace.last
		}
		s.joints[key] = j
		s.bytes += 96
	}
	m := &move{leg: l, from: from, straddling: j.words}
	if l.to != nil {
		at := stopKey{l.to, j.window}
		if s.stops[at] == nil {
			s.stops[at] = &stop{state: l.to, window: j.window}
			s.bytes += 128
		}
		m.to = s.stops[at]
	}
	s.work += 8
	return m
}
