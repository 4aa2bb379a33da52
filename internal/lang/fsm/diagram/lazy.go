package diagram

import (
	"regexp"
	"sync"
)

// lazyRegexp compiles a pattern at its first use, since most commands read no diagram.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func matches(pattern func() *regexp.Regexp) func(string) bool {
	return func(s string) bool { return pattern().MatchString(s) }
}
