package cli

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/report/render"
	"github.com/sempath/sempath/internal/safefile"
	"github.com/sempath/sempath/lts"
)

// format is a way of writing a result.
type format struct {
	name       string
	extensions []string
}

var (
	textFormat = format{"text", []string{".txt", ".text"}}
	jsonFormat = format{"json", []string{".json"}}
)

// names reports whether a file's extension is the format's.
func (f format) names(file string) bool {
	return slices.Contains(f.extensions, strings.ToLower(filepath.Ext(file)))
}

// output is where a result goes, and in which format.
type output struct {
	*invocation
	file    string
	format  string // the name of one of formats, once settled
	formats []format
}

// newOutput declares -o and --format. The first format is the default.
func newOutput(inv *invocation, formats ...format) *output {
	o := &output{invocation: inv, formats: formats}
	inv.flags.Var(choiceFlag(&o.format, o.names()...), "format", strings.Join(o.names(), ", ")+" (default "+formats[0].name+")")
	inv.flags.StringVarP(&o.file, "out", "o", "", "write to `FILE`, whose extension implies the format")
	return o
}

func (o *output) names() []string {
	names := make([]string, len(o.formats))
	for i, f := range o.formats {
		names[i] = f.name
	}
	return names
}

// settle fixes the format, and refuses before any work is done a file that
// cannot be written or that is one of the sources.
func (o *output) settle(sources ...string) error {
	if o.file == "-" {
		o.file = ""
	}
	if extension := strings.ToLower(filepath.Ext(o.file)); o.format == "" {
		i := slices.IndexFunc(o.formats, func(f format) bool { return extension == "" || f.names(o.file) })
		if i < 0 {
			return o.usageError("%s cannot write %s files; name the format with --format, one of %s", o.name, extension, strings.Join(o.names(), ", "))
		}
		o.format = o.formats[i].name
	}
	if o.file == "" {
		return nil
	}
	if _, err := os.Stat(filepath.Dir(o.file)); err != nil {
		return lts.Pos{File: o.file}.Errorf("cannot be written, as its folder does not exist; create that first")
	}
	if isOneOf(o.file, sources) {
		return wouldOverwrite(o.file, "name")
	}
	return nil
}

// action settles the output and loads the job, before the command's own work.
func (j *job) action(out interface{ settle(...string) error }, load func([]string) error, work func() error) func([]string) error {
	return func(operands []string) error {
		if err := out.settle(j.sources(operands)...); err != nil {
			return err
		}
		if err := load(operands); err != nil {
			return err
		}
		return work()
	}
}

func wouldOverwrite(file, instead string) error {
	return lts.Pos{File: file}.Errorf("this is being read, and would be overwritten; give -o another %s", instead)
}

func isOneOf(file string, others []string) bool {
	return slices.ContainsFunc(others, func(other string) bool { return sameFile(file, other) })
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

// write sends a result to standard output, or replaces the file whole.
func (o *output) write(result func(io.Writer) error) error {
	o.progress.show("writing the result")
	o.progress.clear()
	switch {
	case o.file != "":
		return safefile.Write(o.file, result)
	case o.limits.watchdog != nil:
		return result(o.limits.watchdog.Untimed(o.stdout))
	}
	return result(o.stdout)
}

func (o *output) isJSON() bool { return o.format == jsonFormat.name }

func (o *output) textOptions(all bool) render.Options {
	return render.Options{All: all, Color: o.file == "" && isTerminal(o.stdout) && colorWanted()}
}

func colorWanted() bool { return os.Getenv("NO_COLOR") == "" }
