package gocmd

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"

	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// overlay is the go command's way to build with files that are not in the tree.
type overlay struct {
	Replace map[string]string
	dir     string
	count   int
}

// newOverlay starts from the user's own overlay, if there is one.
func newOverlay(own, workDir string) (*overlay, error) {
	absolute := func(name string) string {
		if name == "" || filepath.IsAbs(name) {
			return name
		}
		return filepath.Join(workDir, name)
	}
	o := &overlay{Replace: map[string]string{}}
	if own != "" {
		var given overlay
		data, err := os.ReadFile(absolute(own))
		if err != nil {
			return nil, text.FileError(own, err)
		}
		if err := json.Unmarshal(data, &given); err != nil {
			return nil, lts.Pos{File: own}.Errorf("not an overlay: %v; see go help build", err)
		}
		for from, to := range given.Replace {
			o.Replace[filepath.Clean(absolute(from))] = absolute(to)
		}
	}
	var err error
	o.dir, err = os.MkdirTemp("", "sempath-go-")
	return o, err
}

// actual returns the file that the go command reads in place of name.
func (o *overlay) actual(name string) string {
	if replacement, ok := o.Replace[name]; ok {
		return replacement
	}
	return name
}

func (o *overlay) put(name string, content []byte) error {
	o.count++
	o.Replace[name] = filepath.Join(o.dir, strconv.Itoa(o.count)+"-"+filepath.Base(name))
	return os.WriteFile(o.Replace[name], content, 0o600)
}

func saveJSON[T any](dir, name string, value T) (path string, err error) {
	path = filepath.Join(dir, name)
	data, _ := json.Marshal(value) // plain data always encodes
	return path, os.WriteFile(path, data, 0o600)
}

func (o *overlay) remove() { _ = os.RemoveAll(o.dir) }
