package syntax

import (
	"fmt"
	"path/filepath"

	"modernc.org/cc/v4"

	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// siteKey tells apart the sites whose labels could be spelled alike.
type siteKey struct {
	name string
	kind lts.Kind
}

// site names the place of a token, and quotes the source between two offsets.
// Units that include one header share its sites.
func (b *builder) site(at cc.Node, kind lts.Kind, from, to int) *Site {
	s, offset := b.locate(at)
	pos := s.pos(offset)
	called := s.presumed(pos)
	called.File = text.Safe(filepath.Base(called.File))
	key := siteKey{called.String(), kind}
	for {
		numbered := key
		if b.siteCounts[key]++; b.siteCounts[key] > 1 {
			numbered.name += fmt.Sprintf("#%d", b.siteCounts[key])
		}
		site := &Site{Name: numbered.name, Pos: pos, Text: s.excerpt(from, to), Ignored: b.ignored || b.ignoredCase}
		switch old := b.sites[numbered]; {
		case b.isLibrary:
			return site
		case old == nil:
			b.sites[numbered] = site
			return site
		case old.Pos == pos:
			return old
		}
	}
}

// span is site for the source from a node up to a token.
func (b *builder) span(first cc.Node, kind lts.Kind, end cc.Token) *Site {
	return b.site(first, kind, offset(first), offset(end))
}

func offset(n cc.Node) int { return n.Position().Offset }

func (b *builder) locate(n cc.Node) (*source, int) {
	p := n.Position()
	if s := b.sources[p.Filename]; s != nil {
		return s, p.Offset
	}
	return b.main, 0
}

func (b *builder) pos(n cc.Node) lts.Pos {
	s, offset := b.locate(n)
	return s.pos(offset)
}
