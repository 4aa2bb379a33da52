package eventlog

import (
	"bytes"
	"errors"
	"io"

	"github.com/sempath/sempath/internal/text"
)

const (
	bufferSize = 64 << 10
	maxLine    = 16 << 20
)

// lineReader splits a stream into lines without copying them. Unlike
// bufio.Scanner it goes on after a line that is too long, tells whether the
// last line was ended, and can look ahead.
type lineReader struct {
	in                io.Reader
	buffer            []byte
	start, end, limit int // the current line is buffer[start:end], with its line end; limit ends what was read
	err               error
	lineEnd           byte

	number     int
	unfinished bool // the current line is the last, and has no line end
	tooLong    bool
}

func (l *lineReader) reset(in io.Reader) {
	if l.buffer == nil {
		l.buffer = make([]byte, bufferSize)
	}
	*l = lineReader{in: in, buffer: l.buffer, lineEnd: '\n'}
}

// fill reads more, and keeps all from the start of the current line.
func (l *lineReader) fill() {
	if l.start > 0 {
		l.limit = copy(l.buffer, l.buffer[l.start:l.limit])
		l.start, l.end = 0, l.end-l.start
	}
	if l.limit == len(l.buffer) {
		l.buffer = append(l.buffer, make([]byte, min(len(l.buffer), maxLine/4))...)
	}
	var n int
	n, l.err = l.in.Read(l.buffer[l.limit:])
	l.limit += n
}

// head returns the first bytes, and learns from them how lines end. They are
// the same however the stream is cut up, unless it is asked not to wait.
func (l *lineReader) head(promptly bool) []byte {
	for l.err == nil && l.limit < bufferSize && (!promptly || !bytes.ContainsAny(l.buffer[:l.limit], "\r\n")) {
		l.fill()
	}
	head := l.buffer[:l.limit]
	if bytes.IndexByte(head, '\n') < 0 && bytes.IndexByte(head[:max(len(head)-1, 0)], '\r') >= 0 {
		l.lineEnd = '\r'
	}
	return head
}

// Read gives the bytes that no line has taken, for a layout that has no lines.
func (l *lineReader) Read(p []byte) (int, error) {
	if l.start = l.end; l.end == l.limit {
		if l.err != nil {
			return 0, l.err
		}
		l.fill()
	}
	n := copy(p, l.buffer[l.end:l.limit])
	l.number += bytes.Count(p[:n], []byte{l.lineEnd})
	l.end += n
	return n, nil
}

// next returns the next line, without its line end.
func (l *lineReader) next() ([]byte, bool) {
	l.start, l.tooLong = l.end, false
	if i := bytes.IndexByte(l.buffer[l.start:l.limit], l.lineEnd); i >= 0 {
		l.end += i + 1
		l.number++
		return l.buffer[l.start : l.end-1], true
	}
	for !l.extend() {
		if l.end-l.start <= maxLine {
			return nil, false
		}
		l.start, l.tooLong = l.end, true
	}
	l.number++
	line := l.current()
	l.tooLong = l.tooLong || len(line) > maxLine
	return line, true
}

func (l *lineReader) current() []byte {
	return bytes.TrimSuffix(l.buffer[l.start:l.end], []byte{l.lineEnd})
}

// extend adds one more line to the current one. It fails at the end of the
// input, and once the line has passed the limit.
func (l *lineReader) extend() bool {
	for added := false; ; l.fill() {
		if i := bytes.IndexByte(l.buffer[l.end:l.limit], l.lineEnd); i >= 0 {
			l.end += i + 1
			return true
		}
		added, l.end = added || l.end < l.limit, l.limit
		if l.end-l.start > maxLine {
			return false
		}
		if l.err != nil {
			// A line that was cut because the reading stopped is not the log's last.
			l.unfinished = l.unfinished || (added || l.tooLong) && (errors.Is(l.err, io.EOF) || errors.Is(l.err, io.ErrUnexpectedEOF))
			return l.unfinished && (added || l.tooLong)
		}
	}
}

// retract undoes every extend since the current line had this length.
func (l *lineReader) retract(length int) {
	if end := l.start + length + 1; end < l.end {
		l.end, l.unfinished = end, false
	}
}

// trim is bytes.TrimSpace, but quick when there is nothing to do. It also takes
// off colours, and the byte order marks that joining files leaves within a log.
func trim(b []byte) []byte {
	if n := len(b); n > 0 && b[0]-'!' <= '~'-'!' && b[n-1]-'!' <= '~'-'!' {
		return b
	}
	return bytes.TrimSpace(uncolour(bytes.TrimPrefix(b, []byte("\ufeff"))))
}

var colourCode = text.Pattern("\x1b\\[[0-9;]*[mK]")

func uncolour(b []byte) []byte {
	if bytes.IndexByte(b, 0x1b) < 0 {
		return b
	}
	return colourCode().ReplaceAll(b, nil)
}
