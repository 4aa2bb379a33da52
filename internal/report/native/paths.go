package native

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/report/render"
	"github.com/sempath/sempath/internal/suite"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// Paths is the result of the paths command.
type Paths struct {
	Subject  string
	Graph    *lts.Graph
	Classes  []lts.Class
	Runs     []lts.Run // of the tests that were partitioned; none for the whole input space
	Complete bool      // the subject has no other path
	Limited  bool      // the list stops at the limit that the user set
	// EndNames are the subject's own names for the ends of runs, if it has any.
	EndNames    map[lts.End]string
	PassingOnly bool // Classes holds only the runs that pass
	render.Cutoff
}

// WriteJSON writes the paths for a program.
func (r Paths) WriteJSON(w io.Writer) error {
	type jsonClass struct {
		jsonPath
		End     lts.End         `json:"end"`
		Flag    string          `json:"flag,omitzero"`
		Tests   []string        `json:"tests"`
		Witness *suite.JSONTest `json:"witness,omitzero"`
	}
	o := render.NewObject(w)
	render.Member(o, "complete", r.Complete)
	r.Members(o)
	render.List(o, "paths", slices.Values(r.Classes), func(c lts.Class) jsonClass {
		j := jsonClass{jsonPath: pathToJSON(r.Graph, c.Path), End: c.End, Flag: r.EndNames[c.End], Tests: []string{}}
		for _, test := range c.Tests {
			j.Tests = append(j.Tests, test.Title())
		}
		if len(r.Runs) == 0 && len(c.Tests) > 0 {
			j.Witness = render.Witness(&c.Tests[0])
		}
		return j
	})
	return o.Close()
}

// WriteText writes the paths for a person.
func (r Paths) WriteText(w io.Writer, opts render.Options) error {
	p := render.NewPage(w, opts)
	p.Line("%s: %s", text.Safe(r.Subject), r.headline())
	p.Cutoff(r.Cutoff)
	for i, c := range r.Classes {
		path := p.Shorten(c.Path.Format(r.Graph), 600)
		if path == "" {
			path = "(no label)"
		}
		p.Line("\n%3d  %s", i+1, p.Paint(render.Bold, path))
		end := render.End(c.End, r.EndNames[c.End])
		if c.End.CutShort() {
			end += ", so only known this far"
		}
		p.Line("     %s: %s", end, r.tests(p, c))
	}
	p.Failures(r.Runs)
	return p.Flush()
}

func (r Paths) headline() string {
	count := text.Count(len(r.Classes), "semantic path")
	if len(r.Runs) > 0 {
		known, tests := 0, text.Count(len(r.Runs), "test")
		for _, c := range r.Classes {
			if c.Path.Known() {
				known++
			}
		}
		if r.PassingOnly {
			tests = "those that pass of " + tests
		}
		if count = text.Count(known, "semantic path") + " in " + tests; known < len(r.Classes) {
			count += fmt.Sprintf(", besides %s known only in part", text.Number(len(r.Classes)-known))
		}
	}
	switch {
	case r.Complete:
		return count + ", and the subject has no other"
	case len(r.Runs) > 0:
		return count
	case r.Limited:
		return count + ", the shortest found; --max-paths lists more. A program with a loop may have endlessly many."
	}
	return count + "; there may be others"
}

func (r Paths) tests(p *render.Page, c lts.Class) string {
	shown := p.Shown(len(c.Tests), 3)
	var names []string
	for _, test := range c.Tests[:shown] {
		if len(r.Runs) == 0 || test.Name == "" {
			names = append(names, p.Flags(test))
		} else {
			names = append(names, p.Title(test))
		}
	}
	return strings.Join(appendCount(names, len(c.Tests)-shown, "more"), ", ")
}
