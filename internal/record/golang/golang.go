// Package golang is Go as a [record.Language].
//
// The packages below it make the recordings, in this order:
//
//	gocmd       runs the go command with an overlay
//	flow        labels each function's decisions
//	lower       turns a function into a program for proofs
//	order       finds the words that depend on the order of a map or a select
//	instrument  inserts the probes
//	probe       is the code that the measured program links
//	pertest     runs each test in a process of its own
package golang

import (
	"regexp"
	"strings"

	"github.com/sempath/sempath/internal/record"
)

// Open is [record.Open] for the recordings of Go programs.
func Open(dirs []string, only *regexp.Regexp) (*record.Subject, error) {
	return record.Open(language{}, dirs, only)
}

type language struct{}

// Kind implements [record.Language].
func (language) Kind() string { return "go" }

// Select returns a value for go test's -run.
func (language) Select(tests []string) string { return "^(" + strings.Join(tests, "|") + ")$" }
