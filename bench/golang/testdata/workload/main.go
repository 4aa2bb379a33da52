// Workload does a piece of work for each byte of its input, and prints how many
// nanoseconds that took. So several builds can take turns, and share any noise.
//
//	workload NAME GOROUTINES GO-FILE
package main

import (
	"bytes"
	"compress/flate"
	"encoding/json"
	"fmt"
	"go/parser"
	"go/token"
	"io"
	"os"
	"regexp"
	"runtime"
	"strconv"
	"strings"
)

type record struct {
	Name  string
	Score float64
	Tags  []string
	Parts []record
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// prepare returns one goroutine's work. The input is a large Go file.
func prepare(name string, source []byte) func() {
	switch name {
	case "encoding/json":
		var records []record
		for i, line := range strings.Split(string(source), "\n")[:1500] {
			records = append(records, record{line, float64(i) / 7, strings.Fields(line), []record{{Name: "part"}}})
		}
		return func() {
			var back []record
			must(0, json.Unmarshal(must(json.Marshal(records)), &back))
		}
	case "regexp":
		call := regexp.MustCompile(`([a-z]\w*)\.([A-Z]\w*)\(([^()]*)\)`)
		return func() { call.FindAllSubmatchIndex(source, -1) }
	case "compress/flate":
		w := must(flate.NewWriter(nil, flate.DefaultCompression))
		return func() {
			var packed bytes.Buffer
			w.Reset(&packed)
			must(w.Write(source))
			must(0, w.Close())
			must(io.Copy(io.Discard, flate.NewReader(&packed)))
		}
	case "go/parser":
		return func() { must(parser.ParseFile(token.NewFileSet(), "", source, parser.ParseComments)) }
	}
	objects := make([]*Door, must(strconv.Atoi(strings.TrimPrefix(name, "handler/"))))
	for i := range objects {
		objects[i] = &Door{}
	}
	return func() {
		for i := range 100_000 {
			objects[i*31%len(objects)].handle(i % 3)
		}
	}
}

// Door is a small state machine.
type Door struct{ state int }

//go:noinline
//sempath:handler
func (d *Door) handle(event int) {
	switch event {
	case 0:
		d.state = 0
	case 1:
		if d.state == 0 {
			d.state = 1
		}
	default:
		d.state = 2
	}
}

func main() {
	source := must(os.ReadFile(os.Args[3]))
	works := make([]func(), must(strconv.Atoi(os.Args[2])))
	for i := range works {
		works[i] = prepare(os.Args[1], source)
	}
	turns, took := make([]chan bool, len(works)), make(chan int64)
	for i, work := range works {
		turns[i] = make(chan bool, 1)
		go func() {
			runtime.LockOSThread()
			pin(i)
			for range turns[i] {
				start := now()
				work()
				took <- now() - start
			}
		}()
	}
	for input := make([]byte, 1); ; {
		if _, err := os.Stdin.Read(input); err != nil {
			return
		}
		for _, turn := range turns {
			turn <- true
		}
		var longest int64
		for range works {
			longest = max(longest, <-took)
		}
		fmt.Println(longest)
	}
}
