package c

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/c/syntax"
	"github.com/sempath/sempath/lts"
)

// WriteStream writes, as standard input for the compiled program, the first count
// values that a test gives it within a number of steps. A value that neither scanf nor
// getchar reads is a decimal number. It stops short, with a note, where no file can do as the test does.
func (p *Program) WriteStream(w io.Writer, test lts.Test, count, steps int64) (note string, err error) {
	decoded, err := p.Decode(test)
	if err != nil {
		return "", err
	}
	out := stdin{Writer: bufio.NewWriter(w), bytewise: slices.ContainsFunc(p.byNode, port.readsByte)}
	var impossible string
	for x := p.Execute(decoded); impossible == "" && x.End == "" && x.Reads < count && steps > 0; steps-- {
		from := p.byNode[x.At]
		event, _ := decoded.Event(x.Reads)
		if n, _ := x.Step(); n != nil && n.Action == ir.Read {
			ending, _ := n.Ending(event)
			impossible = out.add(from, event, ending.Name)
		}
	}
	if impossible != "" {
		note = fmt.Sprintf("the file for %s stops short: no file can give %s", test.Title(), impossible)
	}
	return note, out.close()
}

func (p port) readsByte() bool {
	return p.source == fromGetchar || p.source == fromScanf && p.conversion.Verb == 'c'
}

// stdin is a file being written for scanf and getchar to share.
type stdin struct {
	*bufio.Writer
	bytewise bool // the program reads bytes too, and would see a line end

	swallows   string // the bytes that the last conversion or directive would take too
	afterValue bool
	unfit      bool // scanf is to fail at the next byte
	ended      bool
}

const (
	spaces = " \t\n\v\f\r"
	digits = "0123456789"
)

// add writes one value, or says why it cannot.
func (s *stdin) add(from port, event arith.Int, ending string) (impossible string) {
	format := cmp.Or(from.conversion, &syntax.Conversion{Verb: 'd'})
	switch {
	case from.source == fromNowhere:
		return "the value of a local that is read before it has one"
	case from.source == fromSchedule:
		return "the moment of an interrupt"
	case ending == "EOF" && !s.unfit:
		s.ended = true
		return ""
	case s.ended:
		return "more input after EOF"
	case ending == "BAD":
		s.unfit = true
		return ""
	case from.source == fromGetchar && ending == "":
		return s.text(string([]byte{byte(event.Low64())}))
	case s.unfit:
		return "a number or EOF where scanf has just failed"
	}
	if impossible = s.literal(format.Before); impossible != "" {
		return impossible
	}
	if format.Verb == 'c' {
		impossible = s.text(string([]byte{byte(event.Low64())}))
	} else {
		s.number(format, event)
	}
	return cmp.Or(impossible, s.literal(format.After))
}

func (s *stdin) text(text string) (impossible string) {
	if strings.IndexByte(s.swallows, text[0]) >= 0 {
		return fmt.Sprintf("%+q straight after what scanf has read, since scanf would take it too", text[:1])
	}
	if s.unfit && strings.IndexByte(spaces+digits+"+-.aAbBcCdDeEfFiInN", text[0]) >= 0 {
		return fmt.Sprintf("%+q as the byte at which scanf has just failed", text[:1])
	}
	_, _ = s.WriteString(text) // Flush reports any error
	s.swallows, s.afterValue, s.unfit = "", false, false
	return ""
}

// literal writes the text of a format. Space in it matches any amount, and so may be left out.
func (s *stdin) literal(format string) (impossible string) {
	for i := 0; i < len(format) && impossible == ""; i++ {
		if strings.IndexByte(spaces, format[i]) < 0 {
			impossible = s.text(format[i : i+1])
			continue
		}
		if s.afterValue {
			_ = s.WriteByte('\n')
		}
		s.swallows, s.afterValue = spaces, false
	}
	return impossible
}

// number parts a value from the one before. scanf skips space before a number, but leaves any after it.
func (s *stdin) number(format *syntax.Conversion, event arith.Int) {
	if s.bytewise {
		_ = s.WriteByte(' ')
	} else if s.afterValue {
		_ = s.WriteByte('\n')
	}
	if format.Type != nil && format.Type.Kind == syntax.Integer && format.Verb != 'd' && format.Verb != 'i' {
		event = format.Type.Range().Wrap(event)
	}
	spelled, swallows := event.String(), digits
	switch f, isFloat := event.Float(); {
	case format.Verb == 'x' || format.Verb == 'X':
		spelled, swallows = event.Big().Text(16), digits+"abcdefABCDEFxX"
	case format.Verb == 'o':
		spelled, swallows = event.Big().Text(8), digits[:8]
	case format.Verb == 'i' && event.IsZero():
		swallows += "xXbB"
	case isFloat && (format.Type == nil || format.Type.Kind == syntax.Float):
		spelled = strconv.FormatFloat(f, 'g', -1, 64)
		fallthrough
	case format.Type != nil && format.Type.Kind == syntax.Float:
		swallows += ".eExXiI("
	}
	_, _ = s.WriteString(spelled)
	s.swallows, s.afterValue = swallows, true
}

func (s *stdin) close() error {
	if s.afterValue && !s.bytewise {
		_ = s.WriteByte('\n')
	}
	if s.unfit {
		_ = s.WriteByte('?')
	}
	return s.Flush()
}
