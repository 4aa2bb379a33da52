// Package suite reads and writes tests: one on a command line, or a suite of
// them in YAML or JSON.
package suite

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// Format is the newest version of suites. Format 2 adds schedules and expected states.
const Format = 2

// formatOf returns the oldest version that holds the tests, so that earlier releases read what they can.
func formatOf(tests []lts.Test) int {
	if slices.ContainsFunc(tests, func(t lts.Test) bool {
		return len(t.Schedule)+len(t.ScheduleCycle) > 0 || t.Expect != nil && t.Expect.States != nil
	}) {
		return 2
	}
	return 1
}

// Values says what the inputs, events and outputs of a subject are.
type Values uint8

// The kinds of value.
const (
	Integers Values = iota
	Names
	// Numbers are C's: integers, floating-point numbers, and names such as EOF.
	Numbers
)

// parse works from the text, since YAML would read 010 as 8 and nothing as 0.
func (kind Values) parse(pos lts.Pos, s string) (lts.Value, error) {
	if kind == Names {
		return lts.Value(s), nil
	}
	n, ok := arith.Parse(s)
	if !ok && kind == Numbers {
		if f, ok := arith.ParseFloat(s); ok {
			return lts.Value(arith.FormatFloat(f)), nil
		}
		return lts.Value(s), nil // the program knows its own names
	}
	if !ok {
		return "", pos.Errorf("%q is not an integer; write one in decimal digits, of at most 2^20 bits", text.Shorten(s, 40))
	}
	return lts.Value(n.String()), nil
}

// parseThread reads an entry of a schedule, with its @ or without.
func parseThread(pos lts.Pos, s string) (int, error) {
	thread, err := strconv.Atoi(strings.TrimPrefix(s, "@"))
	if err != nil || thread < 1 {
		return 0, pos.Errorf("%q names no thread; they are numbered from 1", text.Shorten(s, 40))
	}
	return thread, nil
}

// ReadFile reads a suite.
func ReadFile(name string, kind Values) ([]lts.Test, error) {
	source, err := text.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return Parse(name, source, kind)
}

// Parse reads a suite from clean text.
func Parse(file, source string, kind Values) ([]lts.Test, error) {
	return parseFolding(file, source, kind, longList)
}

func parseFolding(file, source string, kind Values, atLeast int) ([]lts.Test, error) {
	if blanked, folded := fold(source, atLeast); len(folded) > 0 && isJSON(blanked) == isJSON(source) {
		// A mistake, or a list that was none, is left to the reading of the text as it is.
		if tests, err := parse(file, blanked, kind, folded); err == nil && len(folded) == 0 {
			return tests, nil
		}
	}
	return parse(file, source, kind, nil)
}

// parse deletes from folded the lists that it reads.
func parse(file, source string, kind Values, folded map[place]string) ([]lts.Test, error) {
	root, err := parseDocument(file, source)
	if err != nil {
		return nil, err
	}
	r := reader{file: file, kind: kind, lists: map[*yaml.Node][]lts.Value{}, schedules: map[*yaml.Node][]int{}, anchored: map[*yaml.Node][]entry{}, folded: folded}
	tests := r.suite(root)
	if r.err != nil {
		return nil, r.err
	}
	return tests, nil
}

// reader turns a document into tests, and keeps the first error.
type reader struct {
	file      string
	kind      Values
	lists     map[*yaml.Node][]lts.Value // so that aliases cannot multiply memory
	schedules map[*yaml.Node][]int       // likewise
	anchored  map[*yaml.Node][]entry     // nor time; nil while a mapping is being merged
	folded    map[place]string
	err       error
}

func (r *reader) pos(n *yaml.Node) lts.Pos { return lts.Pos{File: r.file, Line: n.Line, Col: n.Column} }

func (r *reader) fail(n *yaml.Node, format string, args ...any) {
	if r.err == nil {
		r.err = r.pos(n).Errorf(format, args...)
	}
}

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// mapping calls each with the entries of n. Unless keys is nil, it allows no others.
func (r *reader) mapping(n *yaml.Node, what string, keys []string, each func(key string, value *yaml.Node)) {
	for _, e := range r.entries(n, what) {
		if keys != nil && !slices.Contains(keys, e.key.Value) {
			r.fail(e.key, "unknown key %q; the keys here are %s", text.Shorten(e.key.Value, 40), strings.Join(keys, ", "))
		}
		if r.err == nil {
			each(e.key.Value, e.value)
		}
	}
}

type entry struct{ key, value *yaml.Node }

// entries lists a mapping's own entries, and then those that its merge key << adds.
func (r *reader) entries(n *yaml.Node, what string) (entries []entry) {
	if known, visited := r.anchored[n]; visited {
		if known == nil {
			r.fail(n, "this mapping is merged into itself; remove the << that does so")
		}
		return known
	}
	if n.Kind != yaml.MappingNode {
		r.fail(n, "expected %s", what)
		return nil
	}
	r.anchored[n] = nil
	entries, seen, merged := []entry{}, map[string]bool{}, []*yaml.Node{}
	for i := 0; i+1 < len(n.Content); i += 2 {
		e := entry{resolve(n.Content[i]), resolve(n.Content[i+1])}
		switch {
		case seen[e.key.Value]:
			r.fail(e.key, "the key %q comes twice; remove one", text.Shorten(e.key.Value, 40))
		case e.key.Tag != "!!merge":
			entries = append(entries, e)
		case e.value.Kind == yaml.SequenceNode:
			merged = e.value.Content
		default:
			merged = []*yaml.Node{e.value}
		}
		seen[e.key.Value] = true
	}
	for _, other := range merged {
		for _, e := range r.entries(resolve(other), "a mapping to merge, such as *base, or a list of them") {
			if !seen[e.key.Value] {
				entries, seen[e.key.Value] = append(entries, e), true
			}
		}
	}
	if r.anchored[n] = entries; n.Anchor == "" {
		delete(r.anchored, n)
	}
	return entries
}

func (r *reader) sequence(n *yaml.Node, what string, each func(*yaml.Node)) {
	if n.Kind != yaml.SequenceNode {
		r.fail(n, "expected %s", what)
	}
	for i := 0; i < len(n.Content) && r.err == nil; i++ {
		each(resolve(n.Content[i]))
	}
}

func (r *reader) scalar(n *yaml.Node) string {
	if n.Kind != yaml.ScalarNode {
		r.fail(n, "expected a single value, not a list or a mapping")
	} else if n.Value == "" && n.Style == 0 {
		r.fail(n, "the value is empty; write one, or remove its key")
	}
	return n.Value
}

func (r *reader) suite(root *yaml.Node) []lts.Test {
	const what = `a suite: the key "tests" with a list of tests`
	// The version comes first, since a newer suite may have keys that this one does not know.
	keys := []string{"format", "tests"}
	r.mapping(root, what, nil, func(key string, value *yaml.Node) {
		if strings.HasPrefix(key, "x-") { // a place for anchors, as in Compose files
			keys = append(keys, key)
		}
		if key == "format" && !slices.Contains([]string{"1", "2"}, r.scalar(value)) {
			r.fail(value, "this suite has format %q, and this sempath reads formats up to %d; correct the number, or upgrade sempath", text.Shorten(value.Value, 40), Format)
		}
	})
	var tests []lts.Test
	r.mapping(root, what, keys, func(key string, value *yaml.Node) {
		if key == "tests" {
			tests = []lts.Test{}
			r.sequence(value, "a list of tests, or [] for none", func(n *yaml.Node) { tests = append(tests, r.test(n)) })
		}
	})
	if tests == nil {
		r.fail(root, "expected %s", what)
	}
	return tests
}

func (r *reader) test(n *yaml.Node) lts.Test {
	test := lts.Test{Pos: r.pos(n)}
	keys := []string{"name", "inputs", "stream", "cycle", "steps", "expect"}
	if r.kind == Integers {
		keys = append(keys, "schedule", "schedule_cycle")
	}
	r.mapping(n, "a test, such as {inputs: {x: 1}, stream: [2, 1]}", keys, func(key string, value *yaml.Node) {
		switch key {
		case "name":
			test.Name = r.scalar(value)
		case "inputs":
			test.Inputs = map[string]lts.Value{}
			r.mapping(value, "inputs by name, such as {x: 1}", nil, func(name string, n *yaml.Node) { test.Inputs[name] = r.value(n) })
		case "stream":
			test.Stream = r.values(value)
		case "cycle":
			test.Cycle = r.values(value)
		case "schedule":
			test.Schedule = r.threads(value)
		case "schedule_cycle":
			test.ScheduleCycle = r.threads(value)
		case "steps":
			var err error
			if test.Steps, err = strconv.ParseInt(r.scalar(value), 10, 64); err != nil || test.Steps < 1 {
				r.fail(value, "steps is %q; write a whole number from 1 to 2^63 - 1", text.Shorten(value.Value, 40))
			}
		case "expect":
			test.Expect = r.expect(value)
		}
	})
	return test
}

func (r *reader) expect(n *yaml.Node) *lts.Expect {
	var want lts.Expect
	r.mapping(n, "what to expect, such as {output: [0], end: waiting}", []string{"output", "end", "states"}, func(key string, value *yaml.Node) {
		if key == "states" {
			if r.kind != Names {
				r.fail(value, "only a state machine has states to expect; remove them")
			}
			want.States = r.values(value)
			return
		}
		if key == "output" {
			want.Output = r.values(value)
			return
		}
		switch want.End = lts.End(r.scalar(value)); want.End {
		case lts.Terminated, lts.Faulted, lts.Diverges, lts.Waiting:
		case lts.Truncated:
			r.fail(value, "a test cannot expect to be truncated, which says nothing of the subject; remove end, or raise steps")
		default:
			r.fail(value, "unknown end %q; the ends are terminated, faulted, diverges, waiting", text.Shorten(value.Value, 40))
		}
	})
	if want.Output == nil && want.End == "" && want.States == nil {
		return nil
	}
	return &want
}

func (r *reader) values(n *yaml.Node) []lts.Value {
	if r.lists[n] == nil {
		list := make([]lts.Value, 0, len(n.Content))
		r.sequence(n, "a list, such as [2, 1] or []", func(item *yaml.Node) { list = append(list, r.value(item)) })
		if at := (place{n.Line, n.Column}); r.folded[at] != "" && len(list) == 0 {
			list = r.unfold(n, r.folded[at])
			delete(r.folded, at)
		}
		r.lists[n] = list
	}
	return r.lists[n]
}

func (r *reader) threads(n *yaml.Node) []int {
	if r.schedules[n] == nil {
		names := *r
		names.kind, names.lists = Names, map[*yaml.Node][]lts.Value{}
		values := names.values(n)
		r.err = names.err
		for _, v := range values {
			thread, err := parseThread(r.pos(n), string(v))
			r.schedules[n], r.err = append(r.schedules[n], thread), cmp.Or(r.err, err)
		}
	}
	return r.schedules[n]
}

func (r *reader) unfold(n *yaml.Node, items string) []lts.Value {
	list, item := make([]lts.Value, 0, strings.Count(items, ",")+1), *n
	item.Kind = yaml.ScalarNode
	for word := range strings.SplitSeq(items, ",") {
		item.Value = wordOf(word)
		list = append(list, r.value(&item))
	}
	return list
}

func (r *reader) value(n *yaml.Node) lts.Value {
	value, err := r.kind.parse(r.pos(n), r.scalar(n))
	if r.err == nil {
		r.err = err
	}
	return value
}
