package eventlog

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/text"
)

// Rule picks an event out of free text.
type Rule struct {
	Event   string // if empty, the pattern's groups give it
	Pattern *regexp.Regexp
}

func (r Rule) String() string {
	if r.Event == "" {
		return "--match '" + text.Shorten(r.Pattern.String(), 40) + "'"
	}
	return "--rule '" + text.Shorten(r.Event+"="+r.Pattern.String(), 40) + "'"
}

// matcher applies rules to each line or, in a log with fields, to the event's field.
type matcher struct {
	opts    *Options
	rules   []boundRule
	fields  decoder // nil for free text
	summary *Summary
}

type boundRule struct {
	pattern *regexp.Regexp
	event   []byte
	groups  []group
}

type group struct {
	field Field
	index int
}

func newMatcher(opts *Options, summary *Summary) (*matcher, error) {
	// In a log with fields the flags name those, and the groups have their usual names.
	free, required := opts.Layout == "" || opts.Layout == Plain, []wanted{{EventField, "event"}}
	if free {
		required = opts.wanted()
	}
	fields := slices.Clone(required)
	for _, usual := range []wanted{{RunField, "run"}, {OutputField, "output"}} {
		if !slices.ContainsFunc(fields, func(w wanted) bool { return w.field == usual.field }) {
			fields = append(fields, usual)
		}
	}
	m := &matcher{opts: opts, summary: summary}
	for _, rule := range opts.Rules {
		bound := boundRule{pattern: rule.Pattern, event: []byte(rule.Event)}
		for _, w := range fields {
			if w.field == EventField && rule.Event != "" {
				continue
			}
			before := len(bound.groups)
			for i, name := range rule.Pattern.SubexpNames() {
				if strings.EqualFold(name, w.name) {
					bound.groups = append(bound.groups, group{w.field, i})
				}
			}
			// Not every line has a reply, and a reset may be for all runs.
			optional := w.field == OutputField && len(opts.Rules) > 1 || w.field == RunField && opts.Resets(bound.event)
			if len(bound.groups) == before && slices.Contains(required, w) && !optional {
				return nil, fmt.Errorf(`%s has no group named %s; write one as in (?P<%[2]s>\w+)%s`, rule, text.Safe(w.name), fieldAdvice(opts, w))
			}
		}
		m.rules = append(m.rules, bound)
	}
	if free && len(opts.Event) > 0 && !slices.ContainsFunc(opts.Rules, func(r Rule) bool { return r.Event == "" }) {
		return nil, errors.New("--rule gives the event of a whole line, so --event has no use; to match only that field, give --log-format")
	}
	return m, nil
}

// fieldAdvice is for a name that may be meant for a field of the log, and not for a group.
func fieldAdvice(opts *Options, w wanted) string {
	if opts.Layout != "" || !slices.Contains(opts.named(), w) {
		return ""
	}
	return ", or give --log-format if that is a field of the log"
}

// fieldOptions are those for reading the fields that the rules then see.
func (m *matcher) fieldOptions() *Options {
	if m.opts.Layout == Plain {
		return &Options{Layout: Plain}
	}
	opts := *m.opts
	opts.partial = true
	return &opts
}

func (m *matcher) decode(line []byte, r *Record) (bool, error) {
	if m.fields == nil {
		return m.apply(bytes.TrimRight(uncolour(line), " \t\r"), r)
	}
	if found, err := m.fields.decode(line, r); !found {
		return false, err
	}
	r.Open = NoField
	return m.apply(r.Event, r)
}

func (m *matcher) apply(subject []byte, r *Record) (bool, error) {
	for _, rule := range m.rules {
		spans := rule.pattern.FindSubmatchIndex(subject)
		if spans == nil {
			continue
		}
		found := Record{Event: rule.event}
		for _, g := range rule.groups {
			if start, end := spans[2*g.index], spans[2*g.index+1]; start >= 0 {
				if found.add(g.field, trim(subject[start:end])); end == len(subject) {
					found.Open = g.field
				}
			}
		}
		if len(found.Event) == 0 {
			continue
		}
		for f := EventField; f <= timeField; f++ {
			if value := *found.value(f); len(value) > 0 {
				*r.value(f) = value
			}
		}
		if r.Open = found.Open; m.opts.Layout == "" && len(m.opts.Time) == 0 { // a group of free text may be empty
			return true, nil
		}
		return m.opts.accept(r, "line")
	}
	m.summary.Unmatched++
	return false, nil
}
