package cli

import (
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/sempath/sempath/internal/suite"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

var (
	yamlFormat  = format{"yaml", []string{".yaml", ".yml"}}
	stdinFormat = format{name: "stdin"}
	cFormat     = format{"c", []string{".c"}}
)

// settleSuite is [output.settle] for a suite, which by default takes the form of the first one given.
func (j *job) settleSuite(out *output, sources []string) error {
	if out.format == stdinFormat.name {
		if out.file == "" || out.file == "-" {
			return j.usageError("--format stdin writes one file for each test, so it needs a folder: -o DIR")
		}
		out.file = filepath.Clean(out.file)
		if info, err := os.Stat(out.file); err == nil && !info.IsDir() {
			return lts.Pos{File: out.file}.Errorf("this is not a folder, which --format stdin needs; give -o another name")
		}
	}
	if out.format == "" && filepath.Ext(out.file) == "" && len(j.suites) > 0 && oneFileWith(jsonFormat.extensions...)(j.suites[:1]) {
		out.format = jsonFormat.name
	}
	return out.settle(sources...)
}

func writeSuite(out *output, tests []lts.Test) error {
	return out.write(func(w io.Writer) error {
		if out.isJSON() {
			return suite.WriteJSON(w, tests)
		}
		return suite.WriteYAML(w, tests)
	})
}

// writeExtended writes the given tests and then the added ones. The first suite
// keeps its comments and its layout, if more can simply be written after it.
func (j *job) writeExtended(out *output, added []lts.Test) error {
	all := slices.Concat(j.tests, added)
	for i, file := range j.suites {
		if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
			continue // a pipe can be read only once
		}
		source, err := text.ReadFile(file)
		if err != nil {
			return err
		}
		var extended string
		if i == 0 && !out.isJSON() {
			extended = suite.Extend(source, all, j.valueKind())
		}
		if extended != "" && !isOneOf(out.file, j.suites[1:]) {
			return out.write(func(w io.Writer) error { _, err := io.WriteString(w, extended); return err })
		}
		if sameFile(out.file, file) && suite.HasComments(source) {
			return lts.Pos{File: file}.Errorf("writing it anew would lose its comments; give -o another name")
		}
	}
	return writeSuite(out, all)
}
