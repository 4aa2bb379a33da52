// Package source prints sequences as Go tests, and adds them to a file.
package source

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/sempath/sempath/internal/record/golang/explore/api"
	"github.com/sempath/sempath/internal/record/golang/explore/linked/trial"
	"github.com/sempath/sempath/internal/text"
)

// Test is a sequence, and what is known of its runs.
type Test struct {
	Steps trial.Sequence
	// Outcome gives the traits. If it has results, they are asserted.
	Outcome trial.Outcome
	// Repeat says that what it is there for depends on chance, so that it must run many times.
	Repeat bool
	// Crashes says that it is meant to fail.
	Crashes bool
	// RealTime says that it must do without synctest.
	RealTime bool
}

// StandsAlone reports whether the test is one call that needs nothing around it.
func (t Test) StandsAlone() bool {
	return len(t.Steps) == 1 && t.Outcome.Log == "" && t.Outcome.Traits&^trial.Chancy == 0
}

// Join makes one test of some that stand alone.
func Join(tests []Test) (all Test) {
	for i, t := range tests {
		step := t.Steps[0]
		step.ID = i
		all.Steps, all.Outcome.Results = append(all.Steps, step), append(all.Outcome.Results, t.Outcome.Results...)
	}
	return all
}

// repeats is how often a test with Repeat runs.
const repeats = 200

// maxLog bounds the log of callbacks that is asserted.
const maxLog = 300

type variable struct{ step, index int }

type printer struct {
	*api.Model
	Test
	logs   bool
	names  map[variable]string
	types  map[string]*api.Type // of each variable that has been declared
	kept   map[string]bool      // the variables that later steps use
	params []string             // of the callback being printed
}

// Func returns the declaration of a test.
func Func(m *api.Model, name string, t Test) string {
	p := &printer{Model: m, Test: t, names: map[variable]string{}, types: map[string]*api.Type{}, kept: map[string]bool{}}
	if m.Ops[t.Steps[0].Op].Role == api.Fuzz {
		return p.fuzzTarget(name)
	}
	log := t.Outcome.Log
	p.logs = t.Outcome.Results != nil && log != "" && len(log) <= maxLog && !incidental().MatchString(log)
	body := p.body()
	if p.logs {
		body = slices.Concat([]string{"var calls " + p.helper("callLog")}, body, p.wantEqual("calls.String()", quote(log)))
	}
	return fmt.Sprintf("func %s(t *testing.T) {\n%s\n}\n", name, p.surround(strings.Join(body, "\n")))
}

var usesStart = text.Pattern(`\bstart\.Add\(|\.(Sub|Since)\(start\)`)

// surround gives a body its clock, and what else its traits call for.
func (p *printer) surround(body string) string {
	traits := p.Outcome.Traits
	if usesStart().MatchString(body) {
		body, traits = "start := time.Now()\n"+body, traits|trial.Timed
	}
	if strings.Contains(body, "time.Sleep(") {
		traits |= trial.Timed
	}
	if p.Outcome.End == trial.Panicked && !p.Crashes {
		body = "defer func() { t.Log(recover()) }() // the last call panics\n" + body
	}
	var before string
	if p.RealTime {
		body = strings.ReplaceAll(body, "\nsynctest.Wait()", "\ntime.Sleep(time.Millisecond)")
	} else if traits&(trial.Timed|trial.Concurrent|trial.Leaks) != 0 {
		body = "synctest.Test(t, func(t *testing.T) {\n" + body + "\n})"
		if !p.Allows("go1.23") {
			before = "t.Setenv(\"GODEBUG\", \"asynctimerchan=0\") // as synctest needs\n"
		}
	}
	if traits&trial.Leaks != 0 && !p.Crashes {
		before += "defer " + p.helper("allowLeaks") + "()\n"
	}
	if p.Repeat {
		body = fmt.Sprintf("for i := 0; i < %d; i++ { // what it runs depends on map order or the like\n%s\n}", repeats, body)
	}
	return before + body
}

// fuzzTarget gives the steps to one of the package's fuzz targets, as further seeds.
func (p *printer) fuzzTarget(name string) string {
	var seeds []string
	for _, step := range p.Steps {
		seeds = append(seeds, p.call(p.Ops[step.Op], step.Args))
	}
	return fmt.Sprintf("func %s(f *testing.F) {\n%s\n%s(f)\n}\n", name, strings.Join(seeds, "\n"), p.Ops[p.Steps[0].Op].Func)
}

func (p *printer) body() (lines []string) {
	asserted, used := make([][][]string, len(p.Steps)), map[variable]bool{}
	made := map[variable][]string{}
	for i, step := range p.Steps {
		op := p.Ops[step.Op]
		if i < len(p.Outcome.Results) && p.asserts(op) {
			for j, snapshot := range p.Outcome.Results[i] {
				asserted[i] = append(asserted[i], p.assertions(got, op.Results[j].Type, snapshot))
			}
		}
		if len(asserted[i]) > 0 && op.OnVariable() && op.Results[0].Type == op.Params[0].Type { // it gives back its receiver
			asserted[i][0] = slices.DeleteFunc(asserted[i][0], onlyNotNil)
		}
		p.dropUnchanged(i, asserted[i], made)
		if !isIdle(op, asserted[i]) {
			p.Steps[i : i+1].Walk(func(v *trial.Value) {
				if v.Kind == trial.Result {
					used[variable{int(v.Int), v.Index}] = true
				}
			})
		}
	}
	for i, step := range p.Steps {
		if isIdle(p.Ops[step.Op], asserted[i]) {
			continue
		}
		lines = append(lines, p.step(step, asserted[i], used)...)
		if p.Outcome.Woke&(1<<i) != 0 && (i < len(p.Steps)-1 || p.logs) {
			lines = append(lines, "synctest.Wait()")
		}
	}
	return lines
}

// dropUnchanged spares the reader the settings of an object on which a test goes on to work:
// its fields are asserted only where they have changed. made has the assertions that held of each at first.
func (p *printer) dropUnchanged(at int, asserted [][]string, made map[variable][]string) {
	step := p.Steps[at]
	op := p.Ops[step.Op]
	for i := range asserted {
		if op.Role == api.Inspect {
			v := api.VariableOf(step.Args[0])
			asserted[i] = slices.DeleteFunc(asserted[i], func(a string) bool { return slices.Contains(made[variable{int(v.Int), v.Index}], a) })
			continue
		}
		workedOn := slices.ContainsFunc(p.Steps[at+1:], func(later trial.Step) bool { return !later.Check && later.Uses(step.ID) })
		if t := op.Results[i].Type.Base(); workedOn && t.Class == api.Struct && t.Own && !t.Whole {
			made[variable{step.ID, i}], asserted[i] = asserted[i], nil
		}
	}
}

// isIdle reports whether a step has neither an effect nor an assertion.
func isIdle(op *api.Op, asserted [][]string) bool {
	return (op.Role == api.Inspect || op.Role == api.Helper && op.Shared) && len(slices.Concat(asserted...)) == 0
}

// asserts reports whether the results of an op say something of the package. The wording of an error does not.
func (p *printer) asserts(op *api.Op) bool {
	return op == p.Elapsed || op.Role != api.Declare && op.Role != api.Helper && op.Role != api.Fake && op.Name != "Error"
}

func (p *printer) step(step trial.Step, asserted [][]string, used map[variable]bool) (lines []string) {
	op := p.Ops[step.Op]
	call := p.call(op, step.Args)
	if step.Go {
		return []string{"go " + call}
	}
	asserted = append(asserted, make([][]string, len(op.Results)-len(asserted))...)
	if len(op.Results) == 1 && !used[variable{step.ID, 0}] && (len(asserted[0]) == 1 || op.Role == api.Inspect) {
		return fill(asserted[0], call)
	}
	var names, deferred []string
	operator := "="
	for i, result := range op.Results {
		v, cancels := variable{step.ID, i}, result.Type.Is("context", "CancelFunc")
		if used[v] {
			asserted[i] = slices.DeleteFunc(asserted[i], onlyNotNil)
		}
		name := "_"
		if used[v] || len(asserted[i]) > 0 || cancels {
			if name = p.declare(result, used[v] || cancels, names); p.types[name] == nil {
				operator = ":="
			}
			p.names[v], p.types[name] = name, result.Type
		}
		if names = append(names, name); cancels {
			deferred = append(deferred, "defer "+name+"()")
		}
		if last := i == len(op.Results)-1; last && (result.Type.IsError() || result.Type.Class == api.Bool) {
			lines = slices.Concat(fill(asserted[i], name), lines) // it says whether the others mean anything
		} else {
			lines = append(lines, fill(asserted[i], name)...)
		}
	}
	if !slices.ContainsFunc(names, func(name string) bool { return name != "_" }) {
		return []string{discarded(op, call)}
	}
	return slices.Concat([]string{strings.Join(names, ", ") + " " + operator + " " + call}, deferred, lines)
}

func fill(assertions []string, e string) (lines []string) {
	for _, assertion := range assertions {
		lines = append(lines, strings.ReplaceAll(assertion, got, e))
	}
	return lines
}

// discarded makes a statement of a call whose results are not wanted.
func discarded(op *api.Op, call string) string {
	if len(op.Results) == 0 || op.Own() && op.Name != "String" && op.Name != "Error" {
		return call
	}
	return strings.Repeat("_, ", len(op.Results)-1) + "_ = " + call
}

// declare names a result. One that is only asserted may take over the variable of another such.
func (p *printer) declare(result api.Param, keep bool, beside []string) string {
	base := nameFor(result)
	if !keep && result.Type.Class != api.Bool && !result.Type.IsError() && result.Name == "" {
		base = "got"
	}
	for n := 1; ; n++ {
		name := numbered(base, n)
		if p.types[name] == result.Type && !keep && !p.kept[name] && !slices.Contains(beside, name) || p.isFree(name) {
			p.kept[name] = keep
			return name
		}
	}
}

func numbered(base string, n int) string {
	if n == 1 {
		return base
	}
	return base + strconv.Itoa(n)
}

func (p *printer) free(base string, beside []string) string {
	for n := 1; ; n++ {
		if name := numbered(base, n); p.isFree(name) && !slices.Contains(beside, name) {
			return name
		}
	}
}

func (p *printer) isFree(name string) bool {
	return p.types[name] == nil && p.Imports[name] == "" && p.Fakes[name] == "" && helpers[name] == "" &&
		!token.IsKeyword(name) && types.Universe.Lookup(name) == nil && !slices.Contains([]string{"t", "start", "calls"}, name)
}

var classNames = map[api.Class]string{
	api.Bool: "ok", api.Int: "n", api.Uint: "n", api.Float: "x", api.String: "s", api.Bytes: "buf",
	api.Slice: "list", api.Array: "array", api.Map: "m", api.Func: "fn", api.Chan: "ch",
}

// nameFor suggests a variable's name.
func nameFor(p api.Param) string {
	switch t := p.Type.Base(); {
	case t.IsError():
		return "err"
	case t.Is("context", "Context"):
		return "ctx"
	case t.Is("context", "CancelFunc"):
		return "cancel"
	case t.Short != "" && (p.Name == "" || p.Name == "_" || !t.Basic()):
		name := lowerFirst(t.Short)
		if strings.HasPrefix(t.Name, name+".") { // the package has that name
			return name[:1]
		}
		return name
	case p.Name != "" && p.Name != "_":
		return lowerFirst(p.Name)
	default:
		return cmp.Or(classNames[t.Class], "v")
	}
}

// lowerFirst turns Ring into ring, and URLPath into urlPath.
func lowerFirst(name string) string {
	runes := []rune(name)
	for i := 0; i < len(runes) && unicode.IsUpper(runes[i]) && (i == 0 || i+1 == len(runes) || !unicode.IsLower(runes[i+1])); i++ {
		runes[i] = unicode.ToLower(runes[i])
	}
	return string(runes)
}

// Title says what a test does, as in Ring_PushThenPopFails.
func Title(m *api.Model, t Test) string {
	const room = 3
	var calls []string
	var receiver, ending string
	for i, step := range t.Steps {
		op := m.Ops[step.Op]
		if step.Check && len(calls) > 0 || !op.Own() && op != m.Sleep && op.Role != api.Assign {
			continue
		}
		if op.Role == api.Method && receiver == "" {
			calls = nil // what made the receiver goes without saying
		}
		receiver, ending = cmp.Or(op.Receiver, receiver), ""
		if last := len(op.Results) - 1; last >= 0 && i < len(t.Outcome.Results) && !step.Go &&
			op.Results[last].Type.IsError() && t.Outcome.Results[i][last].Kind == trial.Opaque {
			ending = "Fails"
		}
		name := op.Name
		if maker := slices.IndexFunc(t.Steps, func(s trial.Step) bool { return step.Uses(s.ID) }); op.Role == api.Invoke && m.Ops[t.Steps[maker].Op].Role == api.Helper {
			name = cmp.Or(m.Ops[t.Steps[maker].Op].Name, name) // a variable of the package
		}
		if len(calls) > 0 && strings.TrimSuffix(calls[len(calls)-1], "Again") == name {
			calls[len(calls)-1] = name + "Again"
		} else {
			calls = append(calls, name)
		}
	}
	title := strings.Join(calls[max(len(calls)-room, 0):], "Then") + ending
	if receiver == "" {
		return cmp.Or(title, "Values")
	}
	return strings.ToUpper(receiver[:1]) + receiver[1:] + "_" + title
}
