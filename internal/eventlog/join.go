package eventlog

import (
	"context"
	"encoding/binary"
	"errors"
	"time"

	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// rankBits of a rank number an event within its log, and the rest number the log.
const rankBits = 40

// joiner orders the events of several logs by their times. Events of one time
// keep the order of the logs and of their lines; in a log that runs from the
// newest to the oldest, that is from the last line up.
type joiner struct {
	opts      Options
	times     *timeParser
	sorter    *sorter
	summaries []Summary
	payload   []byte

	log         timeRange // the one being read
	least, most instant   // of all the logs
	firstOfAll  instant
}

// timeRange is what a log's times have shown so far.
type timeRange struct {
	events              uint64
	last                instant
	lastLength          int
	rises, falls, stays bool
}

func (r timeRange) isNewestFirst() bool { return r.falls && !r.rises }

func readByTime(ctx context.Context, names []string, opts Options, sink Sink) ([]Summary, error) {
	opts.traces = new(int)
	j := &joiner{opts: opts, times: newTimeParser(opts.TimeFormat), sorter: &sorter{budget: sortBudget(opts.Memory)}}
	defer j.sorter.close()
	for _, name := range names {
		j.log = timeRange{}
		summary, err := readOne(ctx, name, opts, Sink{j.collect, func() {}})
		if j.summaries = append(j.summaries, summary); err != nil {
			return j.summaries, err
		}
		last := len(j.summaries) - 1
		if j.orderTies(last); j.log.isNewestFirst() && j.log.stays {
			j.summaries[last].remark("the times run from the newest to the oldest, so events of one time were taken from the last line up")
		}
	}
	// Events from a part of the logs would seem consecutive where they are not, so an interruption gives none.
	if ctx.Err() != nil {
		return j.summaries, nil
	}
	err := j.deliver(ctx, sink)
	sink.EndRuns()
	return j.summaries, err
}

func (j *joiner) collect(r *Record) error {
	if r.Open == timeField && len(r.time) < j.log.lastLength {
		return ErrHalfWritten
	}
	isFirst := j.times.scale == ""
	t, err := j.times.parse(r.time)
	if err != nil {
		return err
	}
	switch order := t.compare(j.log.last); {
	case isFirst:
		j.firstOfAll, j.least, j.most = t, t, t
	case j.log.events == 0 && j.times.scale == number && differInUnit(t, j.firstOfAll):
		return r.Pos().Errorf("the time %s is not in the unit of an earlier log's %s; convert one to the other's", r.time, j.times.first)
	case j.log.events > 0:
		j.log.rises, j.log.falls, j.log.stays = j.log.rises || order > 0, j.log.falls || order < 0, j.log.stays || order == 0
	}
	if t.compare(j.least) < 0 {
		j.least = t
	} else if t.compare(j.most) > 0 {
		j.most = t
	}
	j.log.last, j.log.lastLength = t, len(r.time)
	j.log.events++
	if j.sorter.isFull() {
		if j.orderTies(len(j.summaries)); j.sorter.spill() != nil {
			return j.sorter.err
		}
	}
	j.sorter.add(key{t, uint64(len(j.summaries))<<rankBits | j.log.events}, j.encode(r))
	return nil
}

// differInUnit tells seconds since 1970 from milliseconds, and so on.
func differInUnit(a, b instant) bool {
	small, large := min(a.whole, b.whole), max(a.whole, b.whole)
	return small > 1e8 && large/small > 500
}

// orderTies reverses the ranks of a log's events in memory, if its times have only fallen.
func (j *joiner) orderTies(log int) {
	if !j.log.isNewestFirst() {
		return
	}
	for i := range j.sorter.entries {
		if e := &j.sorter.entries[i]; e.rank>>rankBits == uint64(log) {
			e.rank ^= 1<<rankBits - 1
		}
	}
}

func (j *joiner) encode(r *Record) []byte {
	p := append(j.payload[:0], byte(r.Open))
	p = binary.AppendUvarint(p, uint64(r.Line))
	j.payload = append(appendSized(appendSized(p, r.Event), r.Run), r.Output...)
	return j.payload
}

func decodePayload(p []byte, r *Record) {
	line, n := binary.Uvarint(p[1:])
	r.Open, r.Line = Field(p[0]), int(line)
	r.Event, p = cutSized(p[1+n:])
	r.Run, r.Output = cutSized(p)
	if r.Open == timeField {
		r.Open = NoField
	}
}

func (j *joiner) deliver(ctx context.Context, sink Sink) error {
	var r Record
	var count int
	ties, lastTick := tieFinder{logOf: map[string]uint64{}}, time.Now()
	for k, payload := range j.sorter.sorted() {
		summary := &j.summaries[k.rank>>rankBits]
		decodePayload(payload, &r)
		if r.Log = summary.Name; len(j.summaries) > 1 {
			ties.see(k, &r)
		}
		if err := sink.Take(&r); errors.Is(err, ErrHalfWritten) {
			summary.HalfWritten = r.Line
			summary.Events--
		} else if err != nil {
			return err
		}
		if count++; count%4096 == 0 && time.Since(lastTick) > tickInterval {
			if lastTick = time.Now(); ctx.Err() != nil {
				break
			} else if j.opts.Tick != nil {
				j.opts.Tick()
			}
		}
	}
	if doubt := j.times.scale.wrapsAround(j.least, j.most); doubt != "" {
		j.summaries[0].remark("%s", doubt)
	}
	if ties.count > 0 {
		j.summaries[0].remark("%s, the first at %s, had the very time of an event of the same run in another log; the order of the --log flags decided",
			text.Count(ties.count, "event"), ties.first)
	}
	return j.sorter.err
}

// tieFinder counts the events whose order within a run nothing in the logs settles.
type tieFinder struct {
	at    instant
	logOf map[string]uint64 // the log of each run's last event at that instant
	count int64
	first lts.Pos
}

// maxTied bounds the runs that are remembered for one instant.
const maxTied = 1 << 16

func (t *tieFinder) see(k key, r *Record) {
	if k.instant != t.at {
		if t.at = k.instant; len(t.logOf) > 8 { // a large map is slow to clear
			t.logOf = map[string]uint64{}
		}
		clear(t.logOf)
	}
	log, seen := t.logOf[string(r.Run)]
	if seen && log != k.rank>>rankBits {
		if t.count++; t.count == 1 {
			t.first = r.Pos()
		}
	}
	if seen || len(t.logOf) < maxTied {
		t.logOf[string(r.Run)] = k.rank >> rankBits
	}
}
