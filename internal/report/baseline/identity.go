package baseline

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// Label describes a label well enough to find it again after its line has moved.
type Label struct {
	Name    string `json:"name"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Text    string `json:"text"`
	Unit    string `json:"unit"`
	Context string `json:"context"` // the last line of code above it

	label lts.Label
}

// Labels lists the labels of the report's alphabet.
func Labels(r *coverage.Report) []Label {
	var labels []Label
	sources := map[string][]string{}
	for e := range r.Level(1) {
		info := r.Graph.Info(e.Word[0])
		file := info.Pos.File
		if sources[file] == nil {
			source, _ := r.Graph.Source(file)
			sources[file] = strings.Split(source, "\n")
		}
		labels = append(labels, Label{
			info.Name(), file, info.Pos.Line, info.Pos.Col, info.Text, r.Graph.Units()[info.Unit].Name,
			codeAbove(sources[file], info.Pos.Line), e.Word[0],
		})
	}
	return labels
}

func codeAbove(lines []string, line int) string {
	const reach = 20
	for i := min(line-2, len(lines)-1); i >= max(0, line-reach); i-- {
		if code := text.Excerpt(lines[i]); code != "" && !strings.HasPrefix(code, "//") && !strings.HasPrefix(code, "#") {
			return code
		}
	}
	return ""
}

// essence is what a label is wherever it stands: the name that the user gave
// it or, if its name is a position, its text and outcome.
func (l Label) essence() string {
	if _, outcome, positional := strings.Cut(l.Name, fmt.Sprintf("%d:%d", l.Line, l.Column)); positional {
		return l.Text + "\x00" + outcome
	}
	if parts := instructionLabel().FindStringSubmatch(l.Name); parts != nil && strings.EqualFold(filepath.Ext(l.File), ".pga") {
		return parts[1] + l.Text + "\x00" + parts[2]
	}
	return l.Name
}

// instructionLabel matches a thread, the number of an instruction, which is a position too, and an outcome.
var instructionLabel = text.Pattern(`^(.*\.)?i\d+(\.\w+)?$`)

// StableNames gives each label a name that survives the moving of lines, and a ./ before its file.
func StableNames(r *coverage.Report) map[lts.Label]string {
	names, seen := map[lts.Label]string{}, map[string]int{}
	for _, l := range Labels(r) {
		name := filepath.ToSlash(filepath.Clean(l.File)) + "\x00" + l.soleUnit() + "\x00" + l.essence()
		seen[name]++
		names[l.label] = fmt.Sprintf("%s\x00%d", name, seen[name])
	}
	return names
}

// matchLabels pairs the labels of an earlier report with today's, by name.
// It pairs those that agree in most first, and equals in source order.
func matchLabels(earlier, today []Label) map[string]lts.Label {
	matched, taken := map[string]lts.Label{"ε": lts.Epsilon}, map[lts.Label]bool{}
	for _, key := range []func(Label) [3]string{
		func(l Label) [3]string { return [3]string{l.essence(), l.File + l.Unit, l.Context} },
		func(l Label) [3]string { return [3]string{l.essence(), l.File + l.Unit} },
		func(l Label) [3]string { return [3]string{l.essence(), l.Unit} },    // moved to another file
		func(l Label) [3]string { return [3]string{l.essence(), l.Context} }, // in a renamed function or file
		func(l Label) [3]string { return [3]string{l.essence(), l.soleUnit()} },
	} {
		waiting := map[[3]string][]lts.Label{}
		for _, l := range today {
			if !taken[l.label] {
				waiting[key(l)] = append(waiting[key(l)], l.label)
			}
		}
		for _, l := range earlier {
			if queue := waiting[key(l)]; matched[l.Name] == lts.Silent && len(queue) > 0 {
				matched[l.Name], taken[queue[0]], waiting[key(l)] = queue[0], true, queue[1:]
			}
		}
	}
	return matched
}

// shareAFile goes by the last part of a path, since the rest depends on where sempath ran.
func shareAFile(earlier, today []Label) bool {
	files := map[string]bool{}
	for _, l := range earlier {
		files[filepath.Base(l.File)] = true
	}
	return slices.ContainsFunc(today, func(l Label) bool { return files[filepath.Base(l.File)] })
}

// soleUnit is the unit's name, unless the unit is a whole file, which may have
// been named by another path.
func (l Label) soleUnit() string {
	if l.Unit == l.File {
		return ""
	}
	return l.Unit
}
