package syntax

import (
	"bytes"
	"embed"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing/fstest"

	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

//go:embed include
var headers embed.FS

// ownHeaders is the folder in which the parser is told to find the embedded headers.
const ownHeaders = "<sempath>"

// source is one of the user's files.
type source struct {
	name, text string
	lines      []int // where each line starts
	marks      []lineMark
	parsed     []byte // text, as the parser is given it
	ignores
}

// lineMark is a #line directive: the line numbered from is to be called line of file.
type lineMark struct {
	from, line int
	file       string
}

var lineDirective = text.Pattern(`^[ \t]*#[ \t]*(?:line[ \t]+)?(\d{1,9})[ \t]*("[^"]*")?`)

// newSource indexes a file. The parser never sees the file names of #line, so
// that its positions always name the file that holds their offset.
func newSource(name, content string) (*source, error) {
	s := &source{name: name, text: content, parsed: []byte(content + "\n")}
	offset, file := 0, name
	for line := range strings.Lines(content + "\n") {
		s.lines = append(s.lines, offset)
		if strings.Contains(line, "#") {
			if m := lineDirective().FindStringSubmatchIndex(line); m != nil {
				number, _ := strconv.Atoi(line[m[2]:m[3]])
				if m[4] >= 0 {
					file = line[m[4]+1 : m[5]-1]
					copy(s.parsed[offset+m[4]:], bytes.Repeat([]byte{' '}, m[5]-m[4]))
				}
				s.marks = append(s.marks, lineMark{len(s.lines) + 1, number, file})
			}
		}
		offset += len(line)
	}
	if offset, problem := screen(content); problem != "" {
		return nil, s.pos(offset).Errorf("%s", problem)
	}
	s.tolerateSlips()
	s.findIgnores()
	return s, nil
}

// tolerateSlips mends, with no change of length, two things that gcc only warns of: a
// lone quote, as in #error can't, and space between a backslash and the end of its line.
func (s *source) tolerateSlips() {
	content := s.text + "\n"
	for i := 0; i < len(content); {
		end := tokenEnd(content, i)
		switch token := content[i:end]; {
		case (token[0] == '"' || token[0] == '\'') && content[end-1] == '\n':
			s.parsed[i], end = '`', i+1
		case token == `\` || strings.HasPrefix(token, "//"):
			line, _, _ := strings.Cut(content[i:], "\n")
			if kept := strings.TrimRight(line, " \t"); strings.HasSuffix(kept, `\`) {
				s.parsed[i+len(kept)-1], s.parsed[i+len(line)-1] = ' ', '\\'
			}
		}
		i = end
	}
}

// pos returns where an offset is in the file as it is stored.
func (s *source) pos(offset int) lts.Pos {
	line, _ := slices.BinarySearch(s.lines, offset+1)
	return lts.Pos{File: s.name, Line: line, Col: offset - s.lines[line-1] + 1}
}

// presumed returns what #line calls a position.
func (s *source) presumed(p lts.Pos) lts.Pos {
	i, _ := slices.BinarySearchFunc(s.marks, p.Line+1, func(m lineMark, line int) int { return m.from - line })
	if i > 0 {
		m := s.marks[i-1]
		p.File, p.Line = m.file, m.line+p.Line-m.from
	}
	return p
}

// excerpt quotes the text between two offsets. Within a macro they coincide,
// and the rest of the line stands in.
func (s *source) excerpt(from, to int) string {
	rest := s.text[min(from, len(s.text)):]
	if to <= from || to > len(s.text) {
		line, _, _ := strings.Cut(rest[:min(len(rest), 1000)], "\n")
		return text.Excerpt(line)
	}
	return text.Excerpt(rest[:min(to-from, 1000)])
}

// files serves the parser the embedded headers and, as clean text, the user's files.
type files struct {
	sources   map[string]*source
	opened    map[string]bool    // by the unit at hand
	undefined map[string]lts.Pos // see Program.Undefined
	// lacksAVRDevice says that avr/io.h was the built-in one alone, which has no registers.
	lacksAVRDevice bool
	err            error // about the first file that exists but cannot be taken
}

// dropLineDirectives makes the parser's next complaint name a line of the file
// as it is stored. It reports whether there were any.
func (f *files) dropLineDirectives() (dropped bool) {
	for _, s := range f.sources {
		for _, m := range s.marks {
			line, _, _ := bytes.Cut(s.parsed[s.lines[m.from-2]:], []byte("\n"))
			copy(line, bytes.Repeat([]byte{' '}, len(lineDirective().Find(line))))
			dropped = true
		}
	}
	return dropped
}

func (f *files) Open(name string) (fs.File, error) {
	header, own := strings.CutPrefix(name, ownHeaders+"/")
	if own {
		f.lacksAVRDevice = f.lacksAVRDevice || header == "avr/io.h"
		return headers.Open(path.Join("include", header))
	}
	s, known := f.sources[name]
	if !known {
		// A pipe or a device could keep us waiting for ever.
		if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
			return nil, fs.ErrNotExist
		}
		content, err := text.ReadFile(name)
		if err == nil {
			s, err = newSource(name, content)
		}
		if err != nil {
			if f.err == nil {
				f.err = err
			}
			return nil, err
		}
		f.sources[name] = s
	}
	f.opened[name], f.lacksAVRDevice = true, f.lacksAVRDevice && !strings.HasSuffix(name, "avr/sfr_defs.h")
	return fstest.MapFS{"file": {Data: s.parsed}}.Open("file")
}
