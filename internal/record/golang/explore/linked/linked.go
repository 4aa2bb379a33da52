// Package linked holds the source that is compiled with a package under exploration.
//
//	the standard library, patched ─▶ hook   ◀─┐
//	the package, with its sites   ─▶ watch  ◀─┤
//	the generated driver          ─▶ worker ──┴▶ trial
//
// The packages below this one are that source. They are compiled here too, to
// be vetted, and trial is the protocol that both sides speak.
package linked

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed hook watch trial worker
var source embed.FS

const home = "github.com/sempath/sempath/internal/record/golang/explore/linked"

// The import paths that the packages have in a worker's build, where they are part of the standard library.
const (
	Root   = "_sempath"
	Hook   = Root + "/hook"
	Watch  = Root + "/watch"
	Worker = Root + "/worker"
)

// Source returns the files, by their paths below GOROOT/src.
func Source() map[string][]byte {
	files := map[string][]byte{}
	names, _ := fs.Glob(source, "*/*.go") // the pattern is constant, and the files embedded
	for _, name := range names {
		content, _ := source.ReadFile(name)
		files[Root+"/"+name] = []byte(strings.ReplaceAll(string(content), home, Root))
	}
	return files
}
