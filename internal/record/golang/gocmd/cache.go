package gocmd

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/sempath/sempath/internal/record/golang/instrument"
	"github.com/sempath/sempath/internal/safefile"
)

// cache keeps the last instrumented version of each package, so that a rebuild
// type-checks only what changed. It is a convenience: any failure is a miss.
type cache struct {
	dir  string // empty if there is none
	tool string // tells this build of sempath from others
}

// cacheLife is how long an entry stays after it was written.
const cacheLife = 7 * 24 * time.Hour

func openCache() cache {
	home, err := os.UserCacheDir()
	if err != nil {
		return cache{}
	}
	self, _ := os.Executable() // Stat fails if this did
	info, err := os.Stat(self)
	c := cache{dir: filepath.Join(home, "sempath", "go")}
	if err != nil || os.MkdirAll(c.dir, 0o700) != nil {
		return cache{}
	}
	c.tool = fmt.Sprint(self, info.Size(), info.ModTime().UnixNano())
	entries, _ := os.ReadDir(c.dir)
	for _, e := range entries {
		if info, err := e.Info(); err == nil && time.Since(info.ModTime()) > cacheLife {
			_ = os.Remove(filepath.Join(c.dir, e.Name()))
		}
	}
	return c
}

// instrument is instrument.Package. buildID stands for the package's imports and target.
func (c cache) instrument(buildID string, src instrument.Source, opts instrument.Options) (*instrument.Result, error) {
	if c.dir == "" {
		return instrument.Package(src, opts)
	}
	name := filepath.Join(c.dir, fmt.Sprintf("%x", sha256.Sum256([]byte(src.Files[0].Path))))
	digest := sha256.New()
	fmt.Fprintf(digest, "%q %q %v", []string{c.tool, buildID, src.Path, src.Build, src.Digest(src.Path)}, [][]string{src.Others, src.Foreign, src.Redeclared}, opts)
	for _, f := range src.Files {
		fmt.Fprintf(digest, "%q %q %t %d ", f.Path, f.Name, f.Embedded, len(f.Content))
		digest.Write(f.Content)
	}
	key := digest.Sum(nil)
	data, _ := os.ReadFile(name)
	if data, hit := bytes.CutPrefix(data, key); hit {
		var result instrument.Result
		if gob.NewDecoder(bytes.NewReader(data)).Decode(&result) == nil {
			return &result, nil
		}
	}
	result, err := instrument.Package(src, opts)
	if err == nil {
		_ = safefile.Write(name, func(w io.Writer) error {
			_, _ = w.Write(key) // an error comes again from Encode
			return gob.NewEncoder(w).Encode(result)
		})
	}
	return result, err
}
