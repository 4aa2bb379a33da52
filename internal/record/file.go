package record

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Extension ends the name of every recording.
const Extension = ".sprec"

// The layout of a file. Package probe/attach knows where the stamp is.
const (
	family    = "sempath rec "
	magic     = family + "2\n\x00\x00"
	magic1    = family + "1\n\x00\x00" // differs only in the fields that its description may have
	stampAt   = 16                     // 8 bytes: nanoseconds since 1970. Numbers are big-endian.
	lengthAt  = 24                     // 8 bytes: the length of the description
	digestAt  = 32                     // 32 bytes: its SHA-256
	headerLen = 64                     // then the description, as gzipped JSON, and then the cells

	maxDescription = 1 << 30 // unzipped
	shortDigest    = 16      // how many of its digits a file's name has
)

// Head is the part of a file that comes before the cells, with a zero stamp.
type Head []byte

// NewHead encodes a description.
func NewHead(p *Package) (Head, error) {
	file := bytes.NewBuffer(make([]byte, headerLen))
	zipped, _ := gzip.NewWriterLevel(file, 2) // the level is valid, and fast
	encoder := json.NewEncoder(zipped)
	encoder.SetEscapeHTML(false)
	if err := errors.Join(encoder.Encode(p), zipped.Close()); err != nil {
		return nil, err
	}
	head := file.Bytes()
	copy(head, magic)
	binary.BigEndian.PutUint64(head[lengthAt:], uint64(len(head)-headerLen))
	digest := sha256.Sum256(head[headerLen:])
	copy(head[digestAt:], digest[:])
	return head, nil
}

// Digest tells this version of a package from every other.
func (h Head) Digest() string { return hex.EncodeToString(h[digestAt:headerLen]) }

// FileName returns the name, less the extension, of the recordings that have this head.
func (h Head) FileName(importPath string) string {
	return plainName(path.Base(importPath)) + "-" + h.Digest()[:shortDigest]
}

// digestInName returns the start of the digest that FileName has put in a name, or "".
func digestInName(name string) string {
	parts := strings.Split(strings.TrimSuffix(filepath.Base(name), Extension), "-")
	if len(parts) < 2 || len(parts[1]) != shortDigest {
		return ""
	}
	return parts[1]
}

// plainName returns a name that every file system takes.
func plainName(name string) string {
	return fmt.Sprintf("%.40s", strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, strings.ToLower(name)))
}

// Stamp says how recent a version of a package is. Stamps compare as bytes.
type Stamp [8]byte

// StampOf returns the stamp of a moment.
func StampOf(t time.Time) (s Stamp) {
	binary.BigEndian.PutUint64(s[:], uint64(max(t.UnixNano(), 0)))
	return s
}

// Compare orders stamps, the earlier first.
func (s Stamp) Compare(other Stamp) int { return bytes.Compare(s[:], other[:]) }

// Recording is the content of one file, or the union of files that have the same head.
type Recording struct {
	Package *Package
	Head    Head
	Stamp   Stamp
	Cells   []byte
}

// decode reads a file's bytes, and keeps them.
func decode(data []byte) (*Recording, error) {
	r, err := split(data)
	if err != nil {
		return nil, err
	}
	return r, r.describe()
}

func otherFormat(data []byte, known string) error {
	version, _, _ := bytes.Cut(data[len(family):min(len(data), stampAt)], []byte("\n"))
	return fmt.Errorf("it has format %q, and this sempath reads %s", version, known)
}

// split finds the parts of a file, and leaves its description unread.
func split(data []byte) (*Recording, error) {
	switch {
	case len(data) == 0:
		return nil, errors.New("it is empty")
	case !bytes.HasPrefix(data, []byte(family)):
		return nil, errors.New("it does not start as a recording does")
	case len(data) < headerLen:
		return nil, errors.New("it is cut short")
	case !bytes.HasPrefix(data, []byte(magic)) && !bytes.HasPrefix(data, []byte(magic1)):
		return nil, otherFormat(data, "formats 1 and 2")
	}
	length := binary.BigEndian.Uint64(data[lengthAt:])
	if length > uint64(len(data)-headerLen) {
		return nil, errors.New("it is cut short")
	}
	r := &Recording{Head: data[:headerLen+length], Stamp: Stamp(data[stampAt:]), Cells: data[headerLen+length:]}
	clear(r.Head[stampAt:lengthAt])
	return r, nil
}

func (r *Recording) describe() error {
	if sha256.Sum256(r.Head[headerLen:]) != [sha256.Size]byte(r.Head[digestAt:]) {
		return errors.New("its description fails its checksum")
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(r.Head[headerLen:]))
	if err == nil {
		err = json.NewDecoder(io.LimitReader(unzipped, maxDescription)).Decode(&r.Package)
	}
	switch {
	case err != nil || !r.Package.valid():
		return errors.New("its description makes no sense")
	case len(r.Cells) < r.Package.Cells:
		return errors.New("it is cut short")
	case len(r.Cells) > r.Package.Cells || slices.Max(r.Cells) > 1:
		return errors.New("it has bytes that no program wrote")
	}
	return nil
}

func (p *Package) valid() bool {
	if p == nil || p.K < 1 || p.K > MaxK || p.Cells < 1 {
		return false
	}
	for _, file := range p.Files {
		for i := range file.Funcs {
			if !file.Funcs[i].valid(p) {
				return false
			}
		}
	}
	return true
}

func (f *Func) valid(p *Package) bool {
	if f.K < 1 || f.K > p.K || len(f.Labels) == 0 || f.Labels[0].At != 0 || f.First < 0 || f.First >= p.Cells {
		return false
	}
	last := f.Labels[len(f.Labels)-1].At
	exists := func(place Place) bool { return Nowhere <= place && place <= last }
	at := Place(0)
	for _, l := range f.Labels {
		if _, known := Kinds[l.Kind]; !known || !exists(l.Next) || l.At != at && l.At != at+1 {
			return false
		}
		at = l.At
	}
	if !exists(f.Start) {
		return false
	}
	for _, u := range f.Unordered {
		if slices.ContainsFunc(slices.Concat(u.Head, u.Body, u.Varies, u.Rivals), func(i int) bool { return i < 0 || i >= len(f.Labels) }) {
			return false
		}
	}
	n := Number(f)
	return (f.K == 1 || n.Words <= MaxWords) && n.Stray() < p.Cells
}
