package ci

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/text"
)

// The elements of coverage-04.dtd.
type (
	xmlCoverage struct {
		XMLName xml.Name `xml:"coverage"`
		xmlRates
		LinesCovered    int         `xml:"lines-covered,attr"`
		LinesValid      int         `xml:"lines-valid,attr"`
		BranchesCovered int         `xml:"branches-covered,attr"`
		BranchesValid   int         `xml:"branches-valid,attr"`
		Version         string      `xml:"version,attr"`
		Timestamp       int         `xml:"timestamp,attr"` // 0, so that the same input gives the same bytes
		Source          string      `xml:"sources>source"`
		Packages        xmlPackages `xml:"packages"`
	}
	xmlPackages struct {
		All []xmlPackage `xml:"package"`
	}
	xmlPackage struct {
		Name string `xml:"name,attr"`
		xmlRates
		Classes []xmlClass `xml:"classes>class"`
	}
	xmlClass struct {
		Name     string `xml:"name,attr"`
		Filename string `xml:"filename,attr"`
		xmlRates
		Methods struct{}  `xml:"methods"`
		Lines   []xmlLine `xml:"lines>line"`
	}
	xmlLine struct {
		Number     int    `xml:"number,attr"`
		Hits       int    `xml:"hits,attr"`
		Branch     bool   `xml:"branch,attr"`
		Conditions string `xml:"condition-coverage,attr,omitempty"`
	}
	xmlRates struct {
		LineRate   string `xml:"line-rate,attr"`
		BranchRate string `xml:"branch-rate,attr"`
		Complexity int    `xml:"complexity,attr"`
	}
)

// rate is rounded down, as scores are.
func (s share) rate() string {
	if s.covered == s.total {
		return "1"
	}
	return fmt.Sprintf("0.%04d", s.covered*10_000/s.total)
}

func ratesOf(lines []*sourceLine) xmlRates {
	ofLines, ofBranches := sharesOf(lines)
	return xmlRates{LineRate: ofLines.rate(), BranchRate: ofBranches.rate()}
}

// Cobertura writes line and branch data as Cobertura's XML, with a class for each file.
func Cobertura(w io.Writer, r *coverage.Report, paths Paths) error {
	groups := map[string][]*sourceFile{}
	for _, f := range sourceFiles(r, paths, isObligation) {
		name := cmp.Or(f.group, path.Dir(filepath.ToSlash(f.path)))
		groups[name] = append(groups[name], f)
	}
	report := xmlCoverage{Version: "sempath", Source: "."}
	var all []*sourceLine
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		group, before := xmlPackage{Name: text.Safe(name)}, len(all)
		for _, f := range groups[name] {
			group.Classes, all = append(group.Classes, classOf(f)), append(all, f.lines...)
		}
		group.xmlRates = ratesOf(all[before:])
		report.Packages.All = append(report.Packages.All, group)
	}
	lines, branches := sharesOf(all)
	report.xmlRates = ratesOf(all)
	report.LinesCovered, report.LinesValid = lines.covered, lines.total
	report.BranchesCovered, report.BranchesValid = branches.covered, branches.total

	encoded, err := xml.MarshalIndent(report, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, encoded)
	return err
}

func classOf(f *sourceFile) xmlClass {
	file := text.Safe(filepath.ToSlash(f.path))
	class := xmlClass{Name: path.Base(file), Filename: file, xmlRates: ratesOf(f.lines)}
	for i, line := range f.lines {
		x := xmlLine{Number: line.number, Hits: len(line.hits), Branch: len(line.branches) > 0}
		if _, taken := sharesOf(f.lines[i : i+1]); x.Branch {
			x.Conditions = fmt.Sprintf("%d%% (%d/%d)", taken.covered*100/taken.total, taken.covered, taken.total)
		}
		class.Lines = append(class.Lines, x)
	}
	return class
}
