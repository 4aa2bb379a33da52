package suite

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

var (
	firstItem  = text.Pattern(`(?m)^( *)-\s`)
	formatLine = text.Pattern(`(?m)^(format: *)\d+`)
	comment    = text.Pattern(`(?m)(^|\s)#[^"]*$`)
)

// HasComments reports whether writing a suite anew would lose a comment.
func HasComments(source string) bool { return comment().MatchString(source) }

// Extend returns a YAML suite with those of all written after it that it
// lacks, or "" if the result would not read as exactly all.
func Extend(source string, all []lts.Test, kind Values) string {
	present, err := Parse("", source, kind)
	item := firstItem().FindStringSubmatch(source)
	if err != nil || item == nil || len(present) > len(all) {
		return ""
	}
	var written, extended strings.Builder
	_ = WriteYAML(&written, all[len(present):]) // a Builder does not fail
	if needed := formatOf(all); needed > formatOf(present) {
		source = formatLine().ReplaceAllString(source, "${1}"+strconv.Itoa(needed))
	}
	extended.WriteString(strings.TrimSuffix(source, "\n") + "\n")
	for line := range strings.Lines(written.String()) {
		if rest, ok := strings.CutPrefix(line, "  "); ok {
			extended.WriteString(item[1] + rest)
		}
	}
	if read, err := Parse("", extended.String(), kind); err != nil || !sameTests(read, all) {
		return ""
	}
	return extended.String()
}

func sameTests(a, b []lts.Test) bool {
	var first, second bytes.Buffer
	return WriteJSON(&first, a) == nil && WriteJSON(&second, b) == nil && bytes.Equal(first.Bytes(), second.Bytes())
}
