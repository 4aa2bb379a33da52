package c

import (
	"bufio"
	"io"
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

// characters is what getchar can return: a byte, or EOF. No type has this
// range, so it marks the reads that take bytes and not numerals.
var characters = arith.Between(arith.Of(-1), arith.Of(255))

func readsCharacter(n ir.Node) bool {
	return n.Action == ir.Read && n.Range.Bounded && n.Range.Lo.Cmp(characters.Lo) == 0 && n.Range.Hi.Cmp(characters.Hi) == 0
}

// ReadsCharacters reports whether a program calls getchar, and so needs [WriteStream].
func ReadsCharacters(p *ir.Program) bool { return slices.ContainsFunc(p.Nodes, readsCharacter) }

// WriteStream writes, as standard input for the compiled program, the first
// count values that a test gives it within a number of steps. It stops short,
// and returns false, where no file can do as the test does: at a digit straight
// after a number, and at anything but EOF after EOF.
func WriteStream(w io.Writer, p *ir.Program, test lts.Test, count, steps int64) (whole bool, err error) {
	decoded, err := p.Decode(test)
	if err != nil {
		return false, err
	}
	out := stdin{Writer: bufio.NewWriter(w)}
	whole = true
	for x := p.Execute(decoded); whole && x.End == "" && x.Reads < count && steps > 0; steps-- {
		if n, effect := x.Step(); n != nil && n.Action == ir.Read {
			whole = out.add(effect.Value, readsCharacter(*n))
		}
	}
	return whole, out.Flush()
}

// stdin is a file being written for scanf and getchar to share.
type stdin struct {
	*bufio.Writer
	afterNumber, ended bool
}

func (s *stdin) add(event arith.Int, isCharacter bool) (possible bool) {
	c, _ := event.Int64()
	switch {
	case isCharacter && c < 0:
		s.ended = true
	case s.ended, isCharacter && s.afterNumber && '0' <= c && c <= '9':
		return false
	case isCharacter:
		_ = s.WriteByte(byte(c)) // Flush reports any error
	default:
		// scanf skips space before a number, but would leave any after it to getchar.
		_, _ = s.WriteString(" " + event.String())
	}
	s.afterNumber = !isCharacter
	return true
}
