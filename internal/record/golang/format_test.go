package golang_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/record"
	"github.com/sempath/sempath/internal/record/golang"
	"github.com/sempath/sempath/internal/report/native"
	"github.com/sempath/sempath/internal/report/render"
)

// frozen was written by the first sempath that had format 1, and must never change.
const frozen = "../../../testdata/formats/recordings-1"

func TestFrozenRecordings(t *testing.T) {
	s, err := golang.Open([]string{frozen}, nil)
	require.NoError(t, err)
	require.Empty(t, s.Warnings)
	r, err := coverage.Measure(t.Context(), s, nil, coverage.Options{})
	require.NoError(t, err)
	settled := map[string]string{}
	for e := range r.Words(r.K) {
		if e.Status == coverage.Covered {
			outcome, _ := coverage.Judge(r.Runs[e.Runs[0]])
			settled[r.Graph.Format(e.Word)] = r.Runs[e.Runs[0]].Test.Name + " " + string(outcome)
		} else if e.Status != coverage.Unknown {
			settled[r.Graph.Format(e.Word)] = "infeasible"
		}
	}
	assert.Equal(t, map[string]string{
		"lamp.go:7:2.F lamp.go:7:2.T":   "TestPresses fail",
		"lamp.go:16:2.F lamp.go:19:2.T": "TestEvening pass",
		"lamp.go:19:2.T lamp.go:22:2.T": "TestEvening pass",
		"lamp.go:22:2.T ε":              "TestEvening pass",
		"lamp.go:19:2.T lamp.go:22:2.F": "infeasible",
		"lamp.go:19:2.F lamp.go:22:2.T": "infeasible",
	}, settled)
	assert.Equal(t, 7, r.Counts(r.K).Unknown)
}

func TestFrozenRecordingsOfFormat2(t *testing.T) {
	s, err := golang.Open([]string{"../../../testdata/formats/recordings-2"}, nil)
	require.NoError(t, err)
	require.Empty(t, s.Warnings)
	r, err := coverage.Measure(t.Context(), s, nil, coverage.Options{})
	require.NoError(t, err)
	assert.Equal(t, coverage.Counts{Covered: 7, Unknown: 15, Infeasible: 2}, r.Counts(r.K))
	var report strings.Builder
	require.NoError(t, native.CoverText(&report, r, native.Options{Options: render.Options{All: true}}))
	for what, want := range map[string]string{
		"events":   `door.go:16:2.case door.go:14:2.case +TestVisit`,
		"branches": `door.go:9:2.F +TestVisit`,
		"proofs":   `door.go:32:2.T door.go:35:2.F +even holds at line 32`,
		"dataflow": `chosen \(new call\)\n +why: line 15 writes d.open`,
	} {
		assert.Regexp(t, want, report.String(), what)
	}
	var unordered []string
	for e := range r.Words(r.K) {
		if cause, _ := r.Subject.Unordered(e.Word); cause != "" && e.Status == coverage.Covered {
			unordered = append(unordered, r.Graph.Format(e.Word)+" by "+cause)
		}
	}
	assert.Equal(t, []string{"door.go:23:3.T door.go:22:2.F by the map range at door.go:22"}, unordered)
}

func TestFrozenFindings(t *testing.T) {
	s, err := golang.Open([]string{"../../../testdata/formats/generated-1"}, nil)
	require.NoError(t, err)
	require.Empty(t, s.Warnings)
	r, err := coverage.Measure(t.Context(), s, nil, coverage.Options{})
	require.NoError(t, err)
	assert.Equal(t, coverage.Counts{Covered: 5, Missing: 6}, r.Counts(r.K))
	witnesses := map[string][]string{}
	for e := range r.Level(1) {
		if e.Witness != nil {
			witnesses[r.Graph.Format(e.Word)] = e.Witness.GoBody()
		}
	}
	assert.Equal(t, []string{"list := playlist.New()", "list.Playing()"}, witnesses["playlist.go:40:2.T"])
	require.Len(t, r.Subject.Crashes, 1)
	crash := r.Subject.Crashes[0]
	assert.Equal(t, "playlist.go:43 panic: runtime error: index out of range [1] with length 1", crash.At.String()+" "+crash.What)
	assert.Len(t, crash.Witness.GoBody(), 6)
}

// TestDamage spoils each file in each place. It must be named, and the others read.
func TestDamage(t *testing.T) {
	names, err := filepath.Glob(frozen + "/*")
	require.NoError(t, err)
	require.Len(t, names, 3)
	for _, name := range names {
		whole, err := os.ReadFile(name)
		require.NoError(t, err)
		dir := t.TempDir()
		refused := func(content []byte) bool {
			require.NoError(t, os.WriteFile(filepath.Join(dir, filepath.Base(name)), content, 0o666))
			folder, err := record.Read(frozen, dir)
			require.NoError(t, err)
			require.Len(t, folder.Tests, 2)
			return len(folder.Damaged) == 1
		}
		unchecked := 0
		for i := range whole {
			require.True(t, refused(whole[:i]), "%s cut at %d", name, i)
			spoiled := slices.Clone(whole)
			if spoiled[i] ^= 0x42; !refused(spoiled) {
				unchecked++
			}
		}
		assert.LessOrEqual(t, unchecked, 8, "%s: only a stamp, or gzip's header, has no check", name)
	}
}

// FuzzDescription gives the reader descriptions that pass their checksum.
func FuzzDescription(f *testing.F) {
	folder, err := record.Read(frozen)
	require.NoError(f, err)
	unzipped, err := gzip.NewReader(bytes.NewReader(folder.Recordings[0].Head[64:]))
	require.NoError(f, err)
	description, err := io.ReadAll(unzipped)
	require.NoError(f, err)
	f.Add(description, folder.Recordings[0].Cells)
	f.Fuzz(func(t *testing.T, description, cells []byte) {
		r := record.Recording{Package: &record.Package{}}
		if json.Unmarshal(description, r.Package) != nil || r.Package.Cells < 1 || r.Package.Cells > 1<<16 {
			return
		}
		r.Cells = make([]byte, r.Package.Cells)
		for i := range min(len(cells), len(r.Cells)) {
			r.Cells[i] = cells[i] & 1
		}
		head, err := record.NewHead(r.Package)
		require.NoError(t, err)
		r.Head = head
		dir := t.TempDir()
		require.NoError(t, r.AddTo(dir))
		reportOrRefuse(t, dir)
	})
}

// FuzzFiles gives the reader any bytes as each kind of file, and any JSON as a test or as findings that pass their checksum.
func FuzzFiles(f *testing.F) {
	const testMagic = "sempath run 1\n"
	folder, err := record.Read(frozen)
	require.NoError(f, err)
	test, err := json.Marshal(folder.Tests[0])
	require.NoError(f, err)
	f.Add(slices.Concat([]byte(folder.Recordings[0].Head), folder.Recordings[0].Cells))
	f.Add([]byte(testMagic))
	f.Add(test)
	f.Add([]byte(`{"digest": "` + folder.Recordings[0].Head.Digest() + `", "witnesses": [{"source": "x", "cells": [-1, 1, 99999]}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		zipped := bytes.NewBufferString(testMagic)
		w, _ := gzip.NewWriterLevel(zipped, gzip.NoCompression) // nothing here can fail
		_, _ = w.Write(data)
		require.NoError(t, w.Close())
		findings := slices.Concat([]byte("sempath gen 1\n"), zipped.Bytes()[len(testMagic):])
		dir := t.TempDir()
		for name, content := range map[string][]byte{"a.sprec": data, "b.sptest": data, "c.sptest": zipped.Bytes(), "d.spfound": findings} {
			require.NoError(t, os.WriteFile(filepath.Join(dir, name), content, 0o666))
		}
		require.True(t, reportOrRefuse(t, frozen, dir), "the good files must still be read")
	})
}

func reportOrRefuse(t *testing.T, dirs ...string) (reported bool) {
	s, err := golang.Open(dirs, nil)
	if err != nil {
		return false
	}
	report, err := coverage.Measure(t.Context(), s, nil, coverage.Options{Timeout: time.Second})
	require.NoError(t, err)
	require.NoError(t, native.CoverText(io.Discard, report, native.Options{Options: render.Options{All: true}}))
	return true
}
