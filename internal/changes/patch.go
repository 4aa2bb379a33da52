package changes

import (
	"cmp"
	"iter"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/sempath/sempath/internal/text"
)

// Lines are the changed lines of one file.
type Lines []span

// span is the lines from first to last.
type span struct {
	first, last int
	deletion    bool // what changed is only that something has gone from between them
}

// WholeFile is every line.
var WholeFile = Lines{{first: 1, last: math.MaxInt}}

// With returns the lines with some more.
func (l Lines) With(more iter.Seq[int]) Lines {
	all := slices.Clip(l)
	for line := range more {
		all = append(all, span{first: line, last: line})
	}
	return all
}

// Overlap reports whether a line from first to last has changed.
func (l Lines) Overlap(first, last int) bool {
	return slices.ContainsFunc(l, func(s span) bool { return s.first <= last && first <= s.last })
}

// Within is Overlap, but for a deletion just before first or just after last.
func (l Lines) Within(first, last int) bool {
	return slices.ContainsFunc(l, func(s span) bool {
		if s.deletion {
			return first <= s.first && s.last <= last
		}
		return s.first <= last && first <= s.last
	})
}

var (
	hunkHeader = text.Pattern(`^@@ -\S+ \+(\d+)(?:,(\d+))? @@`)
	remarkOnly = text.Pattern(`^\s*(//|%%|$)`)
)

// parsePatch reads a patch that has no context. It passes over a hunk of nothing
// but blank lines and comments, and counts the lines on both sides of a deletion
// as changed, since they now follow each other. Lines that were no code before
// count too, though git finds them unchanged.
func parsePatch(patch string) map[string]Lines {
	changed := map[string]Lines{}
	for section := range strings.SplitSeq("\n"+patch, "\ndiff --git ") {
		header, hunks, _ := strings.Cut(section, "\n@@ ")
		from, path := pathAfter(header, "rename from "), cmp.Or(pathAfter(header, "+++ "), pathAfter(header, "rename to "))
		if from != "" && kindOf(from) != kindOf(path) {
			changed[path] = WholeFile
		} else if lines := parseHunks("@@ " + hunks); lines != nil {
			changed[path] = lines
		}
	}
	return changed
}

// pathAfter returns the path in the line of a file's header that starts with prefix.
func pathAfter(header, prefix string) string {
	_, rest, _ := strings.Cut(header, "\n"+prefix)
	path, _, _ := strings.Cut(rest, "\n")
	path = strings.TrimSuffix(path, "\t")
	if unquoted, err := strconv.Unquote(path); err == nil {
		return unquoted
	}
	return path
}

// kindOf tells a language's source from other files, such as Go's tests and their data.
func kindOf(path string) string {
	if strings.HasSuffix(path, "_test.go") || strings.HasSuffix(path, ".go") && strings.Contains("/"+path, "/testdata/") {
		return ""
	}
	return filepath.Ext(path)
}

func parseHunks(hunks string) (changed Lines) {
	var hunk span
	counted, opened := true, 0 // opened is the line at which a /* has gone
	for line := range strings.SplitSeq(hunks, "\n") {
		if header := hunkHeader().FindStringSubmatch(line); header != nil {
			first, _ := strconv.Atoi(header[1])
			count, _ := strconv.Atoi(cmp.Or(header[2], "1"))
			hunk, counted = span{first, first + cmp.Or(count, 2) - 1, count == 0}, false
			continue
		}
		if !counted && line != "" && line[0] != '\\' && (!remarkOnly().MatchString(line[1:]) || strings.Contains(line, "sempath:")) {
			changed, counted = append(changed, hunk), true
		}
		switch gone, isGone := strings.CutPrefix(line, "-"); {
		case !isGone:
		case strings.TrimSpace(gone) == "//go:build ignore":
			return WholeFile
		case strings.HasPrefix(strings.TrimSpace(gone), "/*") && !strings.Contains(gone, "*/"):
			opened = hunk.first + 1
		case strings.Contains(gone, "*/"):
			if 0 < opened && opened < hunk.first {
				changed = append(changed, span{first: opened, last: hunk.first})
			}
			opened = 0
		}
	}
	return changed
}
