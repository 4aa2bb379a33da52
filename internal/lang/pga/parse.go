package pga

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

const (
	// maxPlaces bounds the instructions, and the places that threads can be at
	// together. Each takes a few kilobytes once it is lowered and compiled.
	maxPlaces  = 500_000
	maxBits    = 10_000
	maxNesting = 10_000
)

var roles = map[string]role{"aux": auxiliary, "input": input, "output": output}

type parser struct {
	scanner
	file    *file
	thread  *thread // being read
	threads map[string]bool
	bits    map[string]*bit
	earlier int // the instructions of the threads before this one
	jumps   []*instruction
}

// parse reads clean text.
//
//	file     = { decl } ( sequence | thread { thread } )
//	decl     = ( "input" | "output" | "aux" ) name { "," name } [";"]
//	thread   = "thread" name "{" { decl } sequence "}"
//	sequence = part { ";" part } [";"]
//	part     = [ "+" | "-" ] call | "#" number | "!" | "(" sequence ")" [ "^" ( "ω" | "w" | number ) ]
func parse(name, source string) (*file, error) {
	p := &parser{
		scanner: scanner{rest: source, pos: lts.Pos{File: name, Line: 1, Col: 1}},
		file:    &file{name: name, source: source}, threads: map[string]bool{}, bits: map[string]*bit{},
	}
	p.take("")
	p.declarations("")
	if p.word() != "thread" {
		p.body("")
		if p.rest != "" {
			p.expected(`";" or the end of the file`)
		}
	}
	for p.rest != "" {
		p.threadBlock()
	}
	return p.file, p.err
}

func (p *parser) name(what string) (string, lts.Pos) {
	pos := p.pos
	if !isName(p.word()) {
		p.expected(what)
	}
	return p.take(p.word()), pos
}

// declarations reads those of a thread or, if owner is empty, of the file.
func (p *parser) declarations(owner string) {
	for r := roles[p.word()]; r != 0; r = roles[p.word()] {
		if owner != "" && r != auxiliary {
			p.failAt(p.pos, "all threads share the inputs and outputs; move this to the top of the file")
			return
		}
		p.take(p.word())
		for more := true; more; more = p.accept(",") {
			p.declare(owner, r)
		}
		p.accept(";")
	}
}

func (p *parser) declare(owner string, r role) {
	name, pos := p.name("the name of a bit")
	b := cmp.Or(p.bits[name], p.bits[qualified(owner, name)])
	switch {
	case b == nil && len(p.file.bits) == maxBits:
		p.failAt(pos, "this passes the limit of %s bits; declare fewer", text.Number(maxBits))
		return
	case b == nil:
		b = &bit{name: qualified(owner, name), index: len(p.file.bits)}
		p.bits[b.name], p.file.bits = b, append(p.file.bits, b)
	case b.role&r != 0 || (b.role|r)&auxiliary != 0:
		p.failAt(pos, "%s is declared twice; a bit is an auxiliary, an input, an output, or both of the last two", quote(name))
	}
	if b.role |= r; r == input {
		p.file.inputs = append(p.file.inputs, b)
	} else if r == output {
		p.file.outputs = append(p.file.outputs, b)
	}
}

func qualified(thread, name string) string {
	if thread == "" {
		return name
	}
	return thread + "." + name
}

func (p *parser) threadBlock() {
	if p.word() != "thread" {
		p.expected(`another "thread NAME { ... }" or the end of the file`)
		return
	}
	p.take("thread")
	name, pos := p.name("the name of the thread")
	if p.threads[name] {
		p.failAt(pos, "there is already a thread %s; rename one", quote(name))
	}
	p.threads[name] = true
	if !p.accept("{") {
		p.expected(`"{" after the name of the thread`)
	}
	p.declarations(name)
	if p.body(name); !p.accept("}") {
		p.expected(`";" or the "}" that ends the thread`)
	}
	p.accept(";")
}

func (p *parser) body(name string) {
	t := &thread{name: name}
	p.thread, p.jumps = t, nil
	p.sequence(0)
	for _, j := range p.jumps {
		j.distance = t.shortDistance(j.text[1:])
	}
	p.file.threads, p.earlier = append(p.file.threads, t), p.earlier+len(t.instructions)
}

// shortDistance reads a number of any length as a distance that lands on the same instruction.
func (t *thread) shortDistance(digits string) (distance int) {
	for _, digit := range digits {
		if distance = 10*distance + int(digit-'0'); distance > len(t.instructions) {
			distance = len(t.instructions) + (distance-len(t.instructions))%max(t.period, 1)
		}
	}
	return distance
}

func (p *parser) sequence(depth int) {
	for p.part(depth); p.accept(";") && p.rest != "" && !p.at(")") && !p.at("}"); {
		if p.thread.period > 0 {
			p.failAt(p.pos, "nothing can follow a part that repeats for ever; move this before it")
		}
		p.part(depth)
	}
}

func (p *parser) part(depth int) {
	t, pos := p.thread, p.pos
	if !p.accept("(") {
		if p.fits(pos, 1) {
			t.instructions = append(t.instructions, p.instruction())
		}
		if p.at("^") {
			p.failAt(p.pos, "only a part in parentheses can repeat; write ( ... )^ω")
		}
		return
	}
	if depth == maxNesting {
		p.failAt(pos, "this passes the limit of %s levels of parentheses; use fewer", text.Number(maxNesting))
		return
	}
	start := len(t.instructions)
	if p.sequence(depth + 1); !p.accept(")") {
		p.expected(`";" or the ")" for the "(" at ` + lts.Pos{Line: pos.Line, Col: pos.Col}.String())
	}
	if p.accept("^") {
		p.repeat(t.instructions[start:])
	}
}

func (p *parser) repeat(part []*instruction) {
	t, power := p.thread, p.word()
	switch {
	case t.period > 0:
		p.failAt(p.pos, "this repeats a part that already goes on for ever; remove one of the two powers")
		return
	case power == "ω" || power == "w":
		t.period = len(part)
	case isNumber(power) && strings.Trim(power, "0") != "":
		times, _ := strconv.Atoi(power) // one that is too big reads as the biggest
		if !p.fits(p.pos, int64(min(times-1, maxPlaces))*int64(len(part))) {
			return
		}
		t.instructions = append(t.instructions, slices.Repeat(part, times-1)...)
	default:
		p.expected(`ω, w or a number from 1 up after "^"`)
		return
	}
	p.take(power)
}

func (p *parser) fits(pos lts.Pos, more int64) bool {
	if int64(p.earlier+len(p.thread.instructions))+more > maxPlaces {
		p.failAt(pos, "this passes the limit of %s instructions, with repetitions written out; shorten the sequence", text.Number(maxPlaces))
	}
	return p.err == nil
}

func (p *parser) instruction() *instruction {
	i := &instruction{pos: p.pos}
	switch word := p.word(); {
	case p.accept("!"):
		i.kind, i.text = halt, "!"
	case p.accept("#"):
		if !isNumber(p.word()) {
			p.failAt(i.pos, `a jump is "#" and a distance of 0 or more, such as #2; a comment starts with "//"`)
		}
		i.kind, i.text = jump, "#"+p.take(p.word())
		p.jumps = append(p.jumps, i)
	case p.accept("+"):
		i.kind, i.text = positiveTest, "+"+p.call(i)
	case p.accept("-"):
		i.kind, i.text = negativeTest, "-"+p.call(i)
	case p.at(`\`):
		p.failAt(i.pos, "there are no backward jumps; put the loop in ( ... )^ω and jump forward into its next turn")
	case roles[word] != 0:
		p.failAt(i.pos, "declarations come before the instructions; move this up")
	case word == "thread":
		p.failAt(i.pos, "threads do not nest or follow bare instructions; put each sequence in a thread NAME { ... } of its own")
	case word == "":
		p.expected("an instruction (f.m, +f.m, -f.m, #n or !)")
	default:
		i.text = p.call(i)
	}
	return i
}

func (p *parser) call(i *instruction) string {
	focus, name, _ := strings.Cut(p.word(), ".")
	if !isName(focus) || name == "" || strings.Contains(name, ".") {
		p.expected("a call, which is a focus, a dot and a method, such as f.m")
	}
	if i.bit = cmp.Or(p.bits[focus], p.bits[qualified(p.thread.name, focus)]); i.bit != nil {
		const functions = string(zero) + string(one) + string(identity) + string(complement)
		m := cmp.Or(namedMethods[name], name)
		if len(m) == 3 && m[1] == '/' && strings.Trim(m, functions) == "/" {
			i.method = method{reply: function(m[0]), effect: function(m[2])}
		} else {
			p.failAt(p.pos, "the bit %s has no method %s; use get, set:0, set:1, com, or REPLY/EFFECT with each of 0, 1, i and c", quote(focus), quote(name))
		}
	}
	i.call = p.take(p.word())
	return i.call
}
