// Package explore generates tests for Go packages: witnesses of the words that
// their own tests leave, crashes, and regression suites.
//
//	api      models a package's exported API
//	seeds    gathers its constants, and the literals of its tests
//	sites    lets the search watch and flip its conditions
//	guard    keeps generated input from the system
//	linked   is compiled with it, and makes its test binary a worker
//	pool     runs the workers
//	mutator  makes and changes sequences of calls
//	search   drives them all
//	source   prints what is kept as Go
//
// The search runs sequences by reflection. Nothing that it finds is believed
// until it has been printed, compiled and run again, which this package does.
package explore

import (
	"context"
	"errors"
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/sempath/sempath/internal/record"
	"github.com/sempath/sempath/internal/record/golang/explore/api"
	"github.com/sempath/sempath/internal/record/golang/explore/guard"
	"github.com/sempath/sempath/internal/record/golang/explore/linked/trial"
	"github.com/sempath/sempath/internal/record/golang/explore/pool"
	"github.com/sempath/sempath/internal/record/golang/explore/search"
	"github.com/sempath/sempath/internal/record/golang/explore/source"
	"github.com/sempath/sempath/internal/record/golang/gocmd"
	"github.com/sempath/sempath/internal/text"
)

// SuiteFile is the file of each package to which tests are added.
const SuiteFile = "sempath_test.go"

// Options say how to explore each package.
type Options struct {
	// The search ends with the first of these that is not 0 to run out.
	Timeout time.Duration
	Budget  int // in tests
	Seed    uint64
	Memory  int64 // in bytes, for all the workers; 0 is no limit
	Write   bool
	// FuzzOnly leaves out all entry points but the fuzz targets, so that the search can be set beside go test -fuzz.
	FuzzOnly bool
	// Excluded, if not nil, names functions that must not be called, such as ring.(*Ring).Push.
	Excluded func(pkg, file, function string) bool

	Progress func(doing string) // may be nil
	Done     func(Result)       // is told of each package; may be nil
}

// Result is how the exploring of one package went. What was found is in the folder of recordings.
type Result struct {
	Package string
	Skipped string // why it was not explored, if it was not
	Tried   int
	Written int
}

// skip is an error that concerns one package alone.
type skip string

func (s skip) Error() string { return string(s) }

type explorer struct {
	Options
	stage    *gocmd.Stage
	standard map[string][]string // the files of the packages that the guard patches
	folder   *record.Folder
	dir      string // of the recordings
	temp     string
}

// Run runs go test with some arguments, and then explores the packages that they name.
func Run(ctx context.Context, recording gocmd.Options, opts Options, args []string) (gocmd.Outcome, error) {
	stage, err := gocmd.NewStage(ctx, recording, args, api.StandardImports)
	if err != nil {
		return gocmd.Outcome{}, err
	}
	if version.IsValid(stage.GoVersion) && version.Compare(stage.GoVersion, "go1.25") < 0 {
		return gocmd.Outcome{}, fmt.Errorf("explore needs the virtual time of Go 1.25, and this is %s; use a newer toolchain", stage.GoVersion)
	}
	if len(recording.Packages) == 0 && slices.ContainsFunc(stage.Targets, func(t *gocmd.Target) bool { return !t.Main && t.Refusal == "" }) {
		for _, t := range stage.Targets {
			recording.Packages = append(recording.Packages, t.Path)
		}
	}
	recording.NeedsNoTest = true
	outcome, err := gocmd.Run(ctx, recording, "test", args)
	if err != nil || outcome.Status != 0 && !outcome.Ran || ctx.Err() != nil {
		return outcome, err
	}
	e := &explorer{Options: opts, stage: stage, dir: recording.Dir}
	outcome.Ran = true
	if err = e.all(ctx); ctx.Err() != nil {
		return outcome, nil // what is in the folder is still worth a report
	}
	return outcome, err
}

func (e *explorer) all(ctx context.Context) (err error) {
	if e.folder, err = record.Read(e.dir); err != nil {
		return err
	}
	if e.standard, err = e.stage.StandardFiles(ctx, guard.Packages()); err != nil {
		return err
	}
	if e.temp, err = os.MkdirTemp("", "sempath-explore-"); err != nil {
		return err
	}
	defer os.RemoveAll(e.temp)
	for _, t := range e.stage.Targets {
		result, err := e.explore(ctx, t)
		if why, ok := errors.AsType[skip](err); ok {
			result.Skipped, err = string(why), nil
		} else if why, ok := errors.AsType[pool.StartError](err); ok {
			result.Skipped, err = why.Error(), nil
		}
		if err != nil {
			return err
		}
		if result.Package = t.Path; e.Done != nil {
			e.Done(result)
		}
	}
	return nil
}

func (e *explorer) progress(t *gocmd.Target, doing string) {
	if e.Progress != nil {
		e.Progress(t.Path + ": " + doing)
	}
}

func (e *explorer) explore(ctx context.Context, t *gocmd.Target) (result Result, err error) {
	if t.Refusal != "" {
		return result, skip(t.Refusal)
	}
	e.progress(t, "building")
	p, err := e.load(t)
	if err != nil {
		return result, err
	}
	findings := &record.Findings{Package: t.Path, Digest: p.Head.Digest(), Sources: p.sources()}
	at := slices.IndexFunc(e.folder.Recordings, func(r *record.Recording) bool { return r.Head.Digest() == findings.Digest })
	if at < 0 {
		return result, skip("it was not recorded as it is now; if --pkg leaves it out, name it there")
	}
	if e.FuzzOnly {
		p.model.Entries = slices.DeleteFunc(p.model.Entries, func(op *api.Op) bool { return op.Role != api.Fuzz })
	}
	if len(p.model.Entries) == 0 {
		findings.Notes = p.notes(nil)
		return result, errors.Join(findings.AddTo(e.dir), skip("it exports nothing that a test could call"))
	}
	written := p.writtenTests()
	binary, err := p.build(ctx, source.Link{Ops: true, Tests: written}, nil)
	if err != nil {
		return result, p.explain(ctx, err)
	}
	e.progress(t, "searching")
	found, err := search.Run(ctx, search.Config{
		Model: p.model, Seeds: p.seeds, Binary: binary, Layout: p.layout(), Workers: e.workers(),
		Seed: e.Seed, Timeout: e.Timeout, Budget: e.Budget, Covered: e.folder.Recordings[at].Cells, WantSuite: e.Write, Written: written,
		Place: p.place, Targets: p.fuzzTargets(), Standard: p.isStandard, Progress: func(doing string) { e.progress(t, doing) },
	})
	if err != nil {
		return result, err
	}
	e.progress(t, "replaying from source")
	suite, err := p.replay(ctx, found, findings)
	if err != nil {
		return result, err
	}
	findings.Notes = append(findings.Notes, p.notes(found.Stopped)...)
	if found.Hurried {
		findings.Notes = append(findings.Notes, "time ran out, so some tests of "+t.Path+" are not shrunk or are left out; give a greater --timeout")
	}
	if err := findings.AddTo(e.dir); err != nil {
		return result, err
	}
	result.Tried = found.Tried
	result.Written, err = p.write(ctx, suite)
	return result, err
}

// LeastMemory is what one worker needs.
const LeastMemory = trial.WorkerMemory

// workers is as many as one coordinator can keep busy, as there are cores, or as fit in the memory.
// The number bears on what is found, so with a budget it is the same on every machine.
func (e *explorer) workers() int {
	n := min(runtime.GOMAXPROCS(0), 8)
	if e.Budget > 0 {
		n = 4
	}
	if e.Memory > 0 {
		n = int(max(min(int64(n), e.Memory/LeastMemory), 1))
	}
	return n
}

func (p *subject) layout() trial.Layout {
	return trial.Layout{Cells: p.Cells, Sites: len(p.sites), Ops: len(p.model.Ops)}
}

// notes says what was not explored.
func (p *subject) notes(stopped map[string]string) (notes []string) {
	const room = 30
	note := func(what string, names []string) {
		if slices.Sort(names); len(names) > room {
			names = append(names[:room:room], "and "+text.Number(len(names)-room)+" more")
		}
		if len(names) > 0 {
			notes = append(notes, what+": "+strings.Join(names, ", "))
		}
	}
	var names []string
	for op, boundary := range stopped {
		names = append(names, fmt.Sprintf("%s.%s (%s)", p.target.Name, op, boundary))
	}
	note("not explored beyond where they reach files, processes, the network, the environment, exit or excluded code", names)
	for why, skipped := range p.model.Skipped {
		names = nil
		for _, name := range skipped {
			names = append(names, p.target.Name+"."+name)
		}
		note("not explored, as "+why, names)
	}
	slices.Sort(notes)
	return notes
}

func (p *subject) suitePath() string { return filepath.Join(p.target.Dir, SuiteFile) }
