package cli_test

import (
	"flag"
	"fmt"
	"maps"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

var genhtml = flag.String("genhtml", "genhtml", "the `program` that must take each LCOV file with no warning, if it is installed")

// profiles, given go's profile and sempath's, fails unless they have the same blocks
// and go's has each that sempath's says ran. It prints those that only go's says ran.
func profiles(ts *testscript.TestScript, _ bool, args []string) {
	read := func(file string) map[string]bool {
		ran := map[string]bool{}
		for _, line := range strings.Split(strings.TrimSpace(ts.ReadFile(file)), "\n")[1:] {
			ran[line[:len(line)-2]] = strings.HasSuffix(line, " 1")
		}
		return ran
	}
	want, got := read(args[0]), read(args[1])
	blocks := slices.Sorted(maps.Keys(want))
	if own := slices.Sorted(maps.Keys(got)); !slices.Equal(blocks, own) {
		ts.Fatalf("the blocks are\n%q, not\n%q", own, blocks)
	}
	for _, block := range blocks {
		if got[block] && !want[block] {
			ts.Fatalf("%s did not run", block)
		} else if want[block] && !got[block] {
			fmt.Fprintln(ts.Stdout(), block)
		}
	}
}

var lcovRecord = regexp.MustCompile(`(?m)^(FN|BRDA|DA):(\d+),(?:.*,)?(.*)$`)

// tracefile holds an LCOV file against genhtml, and against the rules that came
// with its version 2.3, since the one that is installed may be older.
func tracefile(ts *testscript.TestScript, _ bool, args []string) {
	content := ts.ReadFile(args[0])
	if !strings.Contains(content, "\nBRDA:") {
		ts.Fatalf("there is no branch")
	}
	for file := range strings.SplitSeq(content, "end_of_record") {
		lines, branches, functions := map[string]bool{}, map[string]bool{}, map[string]string{}
		for _, record := range lcovRecord.FindAllStringSubmatch(file, -1) {
			line, last := record[2], record[3]
			switch count, _ := strconv.Atoi(last); record[1] {
			case "DA":
				lines[line] = count > 0
			case "BRDA":
				branches[line] = branches[line] || count > 0
			case "FN":
				if functions[last] != "" {
					ts.Fatalf("two functions are named %s", last)
				}
				functions[last] = line
			}
		}
		for name, line := range functions {
			if _, listed := lines[line]; !listed {
				ts.Fatalf("the line of %s has no record", name)
			}
		}
		for line, taken := range branches {
			if hit, listed := lines[line]; !listed || hit != taken {
				ts.Fatalf("line %s and its branches disagree", line)
			}
		}
	}
	if _, err := exec.LookPath(*genhtml); err == nil {
		for _, branches := range []string{"--branch-coverage", "--no-branch-coverage"} {
			ts.Check(ts.Exec(*genhtml, "-q", branches, args[0], "-o", "genhtml.out"))
			if said := ts.ReadFile("stderr"); said != "" {
				ts.Fatalf("genhtml says: %s", said)
			}
		}
	}
}
