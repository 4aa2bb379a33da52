// Package usage is linked into a test binary. It tells sempath go if the binary
// only prints its usage, as for a mistyped flag, and so runs no test.
package usage

import (
	"flag"

	"github.com/sempath/sempath/internal/record/golang/probe/attach"
)

func init() {
	usage := flag.CommandLine.Usage
	flag.CommandLine.Usage = func() {
		attach.RanNothing()
		usage()
	}
}
