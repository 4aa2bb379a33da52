package record

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// pkg is the current version of a package, gathered from all its recordings.
type pkg struct {
	path    string
	k       int // the least that was asked for in a recording that counts
	files   []file
	skipped []Skipped
	// setAside names the functions of which an older version had recorded words.
	setAside []string
}

type file struct {
	name, text string
	funcs      []*function
}

// function is a function as it is now, with its own recording and then each
// other of the same text that has a word.
type function struct {
	*Func
	samples []sample
	// Programs are the ways in which it was lowered. They differ when it was built
	// with other constants or word sizes, and a proof must hold for each.
	Programs []json.RawMessage
}

// sample is one recording of a function.
type sample struct {
	*Func
	digest string // of its recording
	askedK int
	cells  []byte // the function's own, and then its stray cell
	number *Numbering
}

// current sorts recordings, which come newest first, into packages.
func current(recordings []*Recording) []*pkg {
	versions := map[string][]*Recording{}
	for _, r := range recordings {
		versions[r.Package.Path] = append(versions[r.Package.Path], r)
	}
	var packages []*pkg
	for _, path := range slices.Sorted(maps.Keys(versions)) {
		packages = append(packages, gather(versions[path]))
	}
	return packages
}

// gather takes each file from the newest version that has it, provided that
// every newer one merely built without it, as for another system.
func gather(versions []*Recording) *pkg {
	newest := versions[0].Package
	p := &pkg{path: newest.Path, k: newest.K, skipped: newest.Skipped}
	functions := map[string]*function{}
	var wanted []string
	for age, r := range versions {
		digest := r.Head.Digest()
		for _, f := range r.Package.Files {
			keys := keysOf(f)
			if age == 0 || slices.Contains(wanted, f.Name) {
				taken := file{name: f.Name, text: f.Text}
				for i, key := range keys {
					functions[key] = &function{Func: &f.Funcs[i]}
					taken.funcs = append(taken.funcs, functions[key])
				}
				p.files = append(p.files, taken)
			}
			for i, key := range keys {
				t := sample{Func: &f.Funcs[i], digest: digest, askedK: r.Package.K, number: Number(&f.Funcs[i])}
				t.cells = r.Cells[t.First : t.number.Stray()+1]
				if now := functions[key]; now != nil && len(now.Labels) == len(t.Labels) {
					now.addProgram(t.Proof)
					if len(now.samples) == 0 || slices.Contains(t.cells, 1) {
						now.samples, p.k = append(now.samples, t), min(p.k, t.askedK)
					}
				} else if slices.Contains(t.cells, 1) && !slices.Contains(p.setAside, t.Name) {
					p.setAside = append(p.setAside, t.Name)
				}
			}
		}
		if age == 0 {
			wanted = slices.Clone(newest.Others)
		}
		wanted = slices.DeleteFunc(wanted, func(name string) bool { return !slices.Contains(r.Package.Others, name) })
	}
	slices.SortFunc(p.files, func(a, b file) int { return strings.Compare(a.name, b.name) })
	slices.Sort(p.setAside)
	return p
}

// keysOf identifies each function of a file across versions. Literals are told
// apart by their text, not their numbers, which shift when another is added.
func keysOf(f File) []string {
	seen := map[string]int{}
	keys := make([]string, len(f.Funcs))
	for i, fn := range f.Funcs {
		outer, _, _ := strings.Cut(fn.Name, ".func")
		key := f.Name + " " + outer + " " + fn.Sum
		seen[key]++
		keys[i] = fmt.Sprint(key, " ", seen[key])
	}
	return keys
}

func (f *function) addProgram(program json.RawMessage) {
	if !slices.ContainsFunc(f.Programs, func(known json.RawMessage) bool { return bytes.Equal(known, program) }) {
		f.Programs = append(f.Programs, program)
	}
}
