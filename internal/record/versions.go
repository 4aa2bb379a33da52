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
	orders   []*Order // of the versions that have its files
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
	builds   []build // the versions that count
}

type build struct {
	*Package
	constants string
}

// sample is one recording of a function.
type sample struct {
	*Func
	digest string // of its recording
	askedK int
	cells  []byte // the function's own, and then its stray cell
	number *Numbering
}

// current sorts recordings, which come newest first, into packages. It also
// returns the packages that were asked for, and that no recording has.
func current(recordings []*Recording) (packages []*pkg, unbuilt []Skipped) {
	versions := map[string][]*Recording{}
	for _, r := range recordings {
		if r.Package.Unbuilt {
			unbuilt = append(unbuilt, r.Package.Skipped...)
		} else {
			versions[r.Package.Path] = append(versions[r.Package.Path], r)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(versions)) {
		packages = append(packages, gather(versions[path]))
	}
	return packages, slices.DeleteFunc(unbuilt, func(s Skipped) bool { return versions[s.What] != nil })
}

// gather takes each file from the newest version that has it, provided that
// every newer one merely built without it, as for another system.
func gather(versions []*Recording) *pkg {
	newest := versions[0].Package
	p := &pkg{path: newest.Path, k: newest.K, skipped: slices.Clone(newest.Skipped)}
	functions := map[string]*function{}
	var wanted []string
	for age, r := range versions {
		digest := r.Head.Digest()
		files := len(p.files)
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
				if now := functions[key]; now != nil && len(now.Labels) == len(t.Labels) && now.admits(build{r.Package, t.Constants}) {
					now.addProgram(t.Proof)
					if len(now.samples) == 0 || slices.Contains(t.cells, 1) {
						now.samples, p.k = append(now.samples, t), min(p.k, t.askedK)
					}
				} else if slices.Contains(t.cells, 1) && !slices.Contains(p.setAside, t.Name) {
					p.setAside = append(p.setAside, t.Name)
				}
			}
		}
		if len(p.files) > files && r.Package.Order != nil {
			p.orders = append(p.orders, r.Package.Order)
		}
		for _, skip := range r.Package.Skipped {
			if slices.Contains(wanted, skip.What) {
				p.skipped = append(p.skipped, skip)
			}
		}
		if age == 0 {
			wanted = slices.Clone(newest.Others)
		}
		wanted = slices.DeleteFunc(wanted, func(name string) bool { return !slices.Contains(r.Package.Others, name) })
	}
	for _, name := range wanted {
		p.skipped = append(p.skipped, Skipped{What: name, Why: Excluded})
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

// admits reports whether a version of the same text is the same function. Its
// constants may have other values only if the system or the tags gave them those.
func (f *function) admits(b build) bool {
	same := func(known build) bool { return known.constants == b.constants || known.Build == "" || b.Build == "" } // format 1 does not say
	edited := func(known build) bool {
		for path, digest := range b.Sources {
			if other, ok := known.Sources[path]; ok && other != digest {
				return true
			}
		}
		return known.Build == b.Build
	}
	if !slices.ContainsFunc(f.builds, same) && slices.ContainsFunc(f.builds, edited) {
		return false
	}
	f.builds = append(f.builds, b)
	return true
}

func (f *function) addProgram(program json.RawMessage) {
	if !slices.ContainsFunc(f.Programs, func(known json.RawMessage) bool { return bytes.Equal(known, program) }) {
		f.Programs = append(f.Programs, program)
	}
}
