package mutate

// reductions lists what the seven rules of the paper's section 3 make of a
// statement.
func (s statement) reductions() []script {
	whole := script{{start: s.start, end: s.end}}
	body := script{{start: s.start, end: s.body}, {start: s.otherwise, end: s.end}}
	switch {
	case s.keyword == assignToken: // rule 1
		return []script{whole}
	case s.body == 0:
		return nil
	case s.otherwise+2 >= s.end: // rules 4 to 7: a while, or an if with no else
		return []script{whole, body}
	}
	otherwise := script{{start: s.start, end: s.otherwise + 1}, {start: s.end - 1, end: s.end}}
	return []script{body, otherwise} // rules 2 and 3
}
