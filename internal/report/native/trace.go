package native

import (
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/report/render"
	"github.com/sempath/sempath/internal/suite"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// Trace is one run of the run command.
type Trace struct {
	Run         lts.Run
	Flag        string // the subject's own name for the run's end, if it has one
	Transitions iter.Seq[lts.Transition]
}

// roomForState is how many variables a line can hold. Of a larger state, only what changed is shown.
const roomForState = 10

type tracePage struct{ *render.Page }

// TracesText writes each transition as it comes.
func TracesText(w io.Writer, g *lts.Graph, traces iter.Seq[Trace], opts render.Options) error {
	p := tracePage{render.NewPage(w, opts)}
	width := 0
	for label := range lts.Label(g.NumLabels()) {
		width = max(width, min(len(g.Info(label).Name()), 32))
	}
	gap := ""
	for trace := range traces {
		p.Line("%s%s", gap, p.Paint(render.Bold, "test "+p.Title(trace.Run.Test)))
		if err := p.transitions(g, trace, width); err != nil {
			return err
		}
		p.ending(g, trace.Run, trace.Flag)
		gap = "\n"
	}
	return p.Flush()
}

func (p tracePage) transitions(g *lts.Graph, trace Trace, width int) error {
	state, lanes := newShownState(trace.Run.Test), newLanes(g)
	if heading := lanes.heading(); heading != "" {
		p.Line("%6s  %-*s  %s", "", width, "", p.Paint(render.Dim, heading))
	}
	step := 0
	for t := range trace.Transitions {
		step++
		if t.Rule == ir.InterruptRule {
			p.Line("%6d  %-*s  %s", step, width, t.Rule, p.Paint(render.Yellow, interruptAt(t)))
			continue
		}
		if t.Edge.Label == lts.Silent && len(t.Changed)+len(t.Output) == 0 {
			continue
		}
		after := text.Safe(state.apply(t.Changed))
		if len(t.Output) > 0 {
			after = strings.TrimSpace(after + "  " + p.Paint(render.Cyan, "output "+p.values(t.Output)))
		}
		p.Line("%6d  %-*s  %s  %s", step, width, text.Safe(g.Info(t.Edge.Label).Name()), lanes.place(t), after)
		if err := p.Flush(); err != nil {
			return err
		}
	}
	return nil
}

func (p tracePage) values(values []lts.Value) string {
	spelled := make([]string, len(values))
	for i, v := range values {
		spelled[i] = string(v)
	}
	return p.Shorten(strings.Join(spelled, " "), 400)
}

func (p tracePage) ending(g *lts.Graph, run lts.Run, flag string) {
	outcome, why := coverage.Judge(run)
	end := fmt.Sprintf("%s after %s", render.End(run.End, flag), text.Count(run.Steps, "step"))
	if run.At != (lts.Pos{}) {
		end += " at " + run.At.String()
	}
	if run.Reason != "" {
		end += ": " + run.Reason
	}
	p.Line("end      %s", text.Safe(end))
	if run.End == lts.Diverges {
		p.Line("path     %s", p.Shorten(run.Path.Format(g), 600))
	}
	if run.Outputs > 0 {
		output := p.values(run.Output)
		if run.MoreOutput || run.Outputs > int64(len(run.Output)) {
			output = strings.TrimSuffix(output, "…") + " …"
		}
		p.Line("output   %s", output)
	}
	switch outcome {
	case coverage.Pass:
		p.Line("verdict  %s", p.Paint(render.Green, string(outcome)))
	case coverage.Fail, coverage.Error:
		p.Line("verdict  %s: %s", p.Paint(render.Red, string(outcome)), text.Safe(why))
	case coverage.None:
	}
}

// shownState is the variables that have a value, in the order in which they got one.
type shownState struct {
	bindings []lts.Binding
	index    map[string]int
}

func newShownState(test lts.Test) *shownState {
	s := &shownState{index: map[string]int{}}
	for _, name := range slices.Sorted(maps.Keys(test.Inputs)) {
		s.apply([]lts.Binding{{Name: name, Value: test.Inputs[name]}})
	}
	return s
}

// apply makes the changes, and spells the state after them.
func (s *shownState) apply(changed []lts.Binding) string {
	for _, b := range changed {
		if _, known := s.index[b.Name]; !known {
			s.index[b.Name], s.bindings = len(s.bindings), append(s.bindings, b)
		}
		s.bindings[s.index[b.Name]] = b
	}
	if len(s.bindings) <= roomForState {
		changed = s.bindings
	}
	spelled := make([]string, len(changed))
	for i, b := range changed {
		spelled[i] = b.Name + "=" + text.Shorten(string(b.Value), 60)
	}
	return strings.Join(spelled, " ")
}

// TracesJSON writes the runs with their transitions. cutoff is asked once they are done.
func TracesJSON(w io.Writer, g *lts.Graph, traces iter.Seq[Trace], cutoff func() render.Cutoff) error {
	type jsonTransition struct {
		Label   string                     `json:"label"`
		Rule    string                     `json:"rule,omitzero"`
		Thread  int                        `json:"thread,omitzero"`
		Line    int                        `json:"line"`
		Changed map[string]suite.JSONValue `json:"changed,omitempty"`
		Output  []suite.JSONValue          `json:"output,omitzero"`
	}
	type jsonOutcome struct {
		jsonRun
		Output  []suite.JSONValue `json:"output"`
		NoWords struct{}          `json:"last_new_word_at,omitzero"` // hides that of jsonRun
	}
	o := render.NewObject(w)
	head := func(trace Trace) jsonOutcome {
		return jsonOutcome{jsonRun: runToJSON(g, trace.Run, trace.Flag), Output: render.OrEmpty(suite.JSONValues(trace.Run.Output))}
	}
	render.Nested(o, "runs", traces, head, func(trace Trace) {
		render.List(o, "transitions", trace.Transitions, func(t lts.Transition) jsonTransition {
			j := jsonTransition{g.Info(t.Edge.Label).Name(), t.Rule, t.Thread, t.Edge.Pos.Line, map[string]suite.JSONValue{}, suite.JSONValues(t.Output)}
			for _, b := range t.Changed {
				j.Changed[b.Name] = suite.JSONValue(b.Value)
			}
			return j
		})
	})
	cutoff().Members(o)
	return o.Close()
}
