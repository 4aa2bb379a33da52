package changes

import (
	"cmp"
	"iter"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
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
	hunkHeader = regexp.MustCompile(`^@@ -\S+ \+(\d+)(?:,(\d+))? @@`)
	remarkOnly = regexp.MustCompile(`^\s*(//|%%|$)`)
)

// parsePatch reads a patch that has no context. It passes over a hunk of nothing
// but blank lines and comments, and counts the lines on both sides of a deletion
// as changed, since they now follow each other.
func parsePatch(patch string) map[string]Lines {
	changed := map[string]Lines{}
	var hunk Lines // until a line of code is met in it
	path, inHeader := "", false
	for line := range strings.SplitSeq(patch, "\n") {
		if strings.HasPrefix(line, "diff --git ") {
			hunk, inHeader = nil, true
		} else if name, ok := strings.CutPrefix(line, "+++ "); ok && inHeader {
			path, inHeader = strings.TrimSuffix(name, "\t"), false
			if unquoted, err := strconv.Unquote(path); err == nil {
				path = unquoted
			}
		} else if header := hunkHeader.FindStringSubmatch(line); header != nil {
			first, _ := strconv.Atoi(header[1])
			count, _ := strconv.Atoi(cmp.Or(header[2], "1"))
			hunk = Lines{{first, first + cmp.Or(count, 2) - 1, count == 0}}
		} else if hunk != nil && line != "" && line[0] != '\\' && (!remarkOnly.MatchString(line[1:]) || strings.Contains(line, "sempath:")) {
			changed[path], hunk = append(changed[path], hunk...), nil
		}
	}
	return changed
}
