package c

import "github.com/sempath/sempath/internal/lang/c/syntax"

// An access races if a handler writes what it reads, or uses what it writes. It
// is then one step, however many cells it has, with a chance of an interrupt before it.

// sharing says what the handlers do with a column.
type sharing uint8

const (
	handlerReads sharing = 1 << iota
	handlerWrites
)

// access is a statement's use of a column.
type access struct {
	site   *syntax.Site
	block  *block
	column int
}

// races notes a handler's access, and reports whether one of the rest of the program races with any.
func (l *lowerer) races(b *block, pieces []piece, use sharing) (found bool) {
	if len(l.handlers) == 0 || b.phase == evaluating || b.phase == storing || b.inHandler || b.temporary != nil {
		return false
	}
	for _, p := range pieces {
		for _, w := range p.ways {
			found = l.races(b, w.pieces, use) || found
		}
		if p.ways != nil || p.column == outside {
			continue
		}
		if f := &b.facts[p.column]; l.inHandler {
			l.again, f.sharing = l.again || f.sharing&use == 0, f.sharing|use
		} else {
			found = found || f.sharing&handlerWrites != 0 || f.sharing != 0 && use == handlerWrites
		}
	}
	return found
}

// readPieces is gather, after any interrupt that could change the result.
func (l *lowerer) readPieces(b *block, pieces []piece, t *syntax.Type) value {
	if !l.races(b, pieces, handlerReads) {
		return l.gather(b, pieces, t)
	}
	l.mayBeInterrupted("before the read of " + b.Name)
	l.lastRead = access{l.site, b, pieces[0].column}
	first := len(l.steps)
	v := l.saved(l.gather(b, pieces, t))
	for _, s := range l.steps[first:] {
		s.racing = true
	}
	return v
}

// writePieces is scatter, between the interrupts that could tell.
func (l *lowerer) writePieces(at location, pieces []piece, v value, t *syntax.Type) {
	b, between := at.block, "between the read and the write of "+at.block.Name
	bytes, bytesType := l.bytesAround(at, t)
	switch {
	case bytesType.Width() > t.Width() && !l.inHandler && l.races(b, bytes, handlerReads):
		// A bit-field is written by reading its bytes and writing them back, neighbours and all.
		first := len(l.steps)
		old := l.readPieces(b, bytes, bytesType)
		l.mayBeInterrupted(between)
		l.scatter(b, bytes, old, bytesType)
		for _, s := range l.steps[first:] {
			s.unseen = true
		}
	case !l.races(b, pieces, handlerWrites):
		l.scatter(b, pieces, v, t)
		return
	case l.lastRead == access{l.site, b, pieces[0].column}:
		l.mayBeInterrupted(between)
	default:
		l.mayBeInterrupted("before the write of " + b.Name)
	}
	l.lastRead = access{}
	l.scatter(b, pieces, v, t)
	l.mayBeInterrupted("after the write of " + b.Name)
}

// bytesAround returns the whole bytes that hold a bit-field of a block that a handler uses.
func (l *lowerer) bytesAround(at location, t *syntax.Type) ([]piece, *syntax.Type) {
	if !t.BitField || !at.block.handled {
		return nil, t
	}
	before := at.start % 8
	bits := (before + t.Width() + 7) / 8 * 8
	return locate(l.layoutOf(at.block), at.after(-before), bits), syntax.Unsigned(bits)
}

// mayChange reports whether a place can lose what was just written to it.
func (p place) mayChange() bool { return p.volatile || p.block != nil && p.block.handled }
