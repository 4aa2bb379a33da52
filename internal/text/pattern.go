package text

import (
	"regexp"
	"sync"
)

// Pattern is regexp.MustCompile, put off until first use so that no command pays at start-up for the patterns of another.
func Pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
