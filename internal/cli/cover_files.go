package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/changes"
	"github.com/sempath/sempath/internal/record"
	"github.com/sempath/sempath/internal/record/golang/checkout"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// findFiles says where the subject's files are on the disk. Only those of
// recordings have to be looked for.
func (c *cover) findFiles(operands []string) *checkout.Checkout {
	if recorded, ok := c.subject.(*record.Subject); ok {
		return checkout.Find(c.ctx, recorded.Sources(), operands...)
	}
	found, seen := &checkout.Checkout{}, map[string]bool{"": true}
	add := func(name string) {
		if !seen[name] {
			seen[name] = true
			if _, err := os.Stat(name); err == nil { // it may be a header that comes with sempath
				found.Files = append(found.Files, checkout.File{Name: name, Path: name})
			}
		}
	}
	for _, operand := range operands {
		add(operand)
	}
	for e := range c.subject.Graph().Edges() {
		add(e.Pos.File)
	}
	return found
}

// onDisk leaves out the files that were not found, and names them in a note that says what follows.
func onDisk(files []checkout.File, flag, otherwise string) (found []checkout.File, notes []string, err error) {
	var lost []string
	for _, f := range files {
		if f.Path == "" {
			lost = append(lost, f.Name)
		} else {
			found = append(found, f)
		}
	}
	switch {
	case len(lost) == 0:
		return found, nil, nil
	case len(found) == 0:
		return nil, nil, fmt.Errorf("--%s needs the recorded source, and %s of %s is not here; run it in the checkout, or record again", flag, lost[0], files[0].Package)
	}
	return found, []string{"recorded, but not found here, so " + otherwise + ": " + text.Some(lost)}, nil
}

// measureChanges scores only the words that touch changed lines.
func (c *cover) measureChanges(operands []string) (*coverage.Report, error) {
	tree := c.findFiles(operands)
	measured, notes, err := onDisk(tree.Files, "diff", "taken as unchanged")
	if err != nil {
		return nil, err
	}
	files := slices.Concat(measured, tree.Unrecorded(c.ctx))
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = f.Path
	}
	byPath, gitNotes, err := changes.Since(c.ctx, c.revision, paths)
	if err != nil {
		return nil, err
	}
	byName := map[string]changes.Lines{}
	var edited, unrecorded []string
	for i, f := range files {
		switch lines := byPath[f.Path]; {
		case len(lines) == 0 || c.excludesFile(f):
		case f.Edited: // its lines are no longer those that the labels have
			byName[f.Name], edited = changes.WholeFile, append(edited, f.Name)
		case i < len(measured):
			byName[f.Name] = lines.With(f.StandIns(lines.Within))
		case f.HasFunction(lines.Within):
			unrecorded = append(unrecorded, f.Name)
		}
	}
	if len(edited) > 0 {
		notes = append(notes, "edited after they were recorded, so all their old words count and none of their new; record again: "+text.Some(edited))
	}
	if len(unrecorded) > 0 {
		notes = append(notes, "changed, but in no recording; record a build that has them, or leave them out with --exclude: "+text.Some(unrecorded))
	}
	touched := changes.Labels(c.subject.Graph(), byName)
	c.opts.Focus = func(l lts.Label) bool { return touched[l] }
	report, err := coverage.Measure(c.ctx, c.subject, c.tests, c.opts)
	if err != nil {
		return nil, err
	}
	scope := "only words that touch lines changed since " + c.revision + " are scored; the rest are excluded"
	report.Subject.Notes = slices.Concat(report.Subject.Notes, []string{scope}, gitNotes, notes)
	report.Unmeasured = slices.Concat(edited, unrecorded)
	return report, nil
}

// leftUnrecorded names the Go files that had words in the baseline, are still
// there, and are in no recording. Their words would pass for no longer asked for.
func (c *cover) leftUnrecorded(operands []string) (names []string) {
	recorded, ok := c.subject.(*record.Subject)
	if !ok {
		return nil
	}
	had := c.baseline.CoveredFiles()
	for _, source := range recorded.Sources() {
		delete(had, source.Name)
	}
	if len(had) == 0 {
		return nil
	}
	for _, f := range c.findFiles(operands).Unrecorded(c.ctx) {
		if had[f.Name] && !c.excludesFile(f) && f.HasFunction(changes.WholeFile.Overlap) {
			names = append(names, f.Name)
		}
	}
	return names
}

// gateOnAbsence fails --baseline if it cannot tell whether words were lost.
func (c *cover) gateOnAbsence(operands []string) error {
	if c.baseline == nil {
		return nil
	}
	if names := c.leftUnrecorded(operands); len(names) > 0 {
		c.notify("%s has words of files that are in no recording; record a build that has them, or leave them out with --exclude: %s", c.baselineFile, text.Some(names))
		return exitFailed
	}
	return nil
}

// excludesFile reports whether --exclude leaves out a whole file of a package.
func (j *job) excludesFile(f checkout.File) bool {
	return f.Package != "" && slices.ContainsFunc(j.excludes, func(pattern string) bool {
		return labelMatcher(pattern)(lts.LabelInfo{Site: f.Name, Pos: lts.Pos{File: f.Name}}, lts.Unit{Name: f.Name, Group: f.Package})
	})
}

func (c *cover) checkRoot() error {
	if !c.flags.Changed("root") {
		return nil
	}
	if info, err := os.Stat(c.root); err != nil || !info.IsDir() {
		return c.usageError("--root takes a folder, and there is none at %q", c.root)
	}
	return nil
}

// pathsFromRoot gives each file's path from --root, by its name. It is nil without that flag.
func (c *cover) pathsFromRoot(operands []string) (map[string]string, error) {
	if c.root == "" {
		return nil, nil
	}
	found, notes, err := onDisk(c.findFiles(append(slices.Clone(operands), c.root)).Files, "root", "named as they were")
	for _, note := range notes {
		c.notify("%s", note)
	}
	paths := map[string]string{}
	for _, f := range found {
		// The file itself may be a link, which is what the repository holds.
		file := filepath.Join(realPath(filepath.Dir(f.Path)), filepath.Base(f.Path))
		if relative, err := filepath.Rel(realPath(c.root), file); err == nil {
			file = relative
		}
		paths[f.Name] = filepath.ToSlash(file)
	}
	return paths, err
}

// realPath returns the absolute path of a folder that exists, through no link.
func realPath(dir string) string {
	if !filepath.IsAbs(dir) {
		here, _ := os.Getwd()
		dir = here + string(filepath.Separator) + dir // Join would take ".." back through a link
	}
	if actual, err := filepath.EvalSymlinks(dir); err == nil {
		return actual
	}
	return dir
}
