package flow

// Walk visits, once each, the points that control can come to from p, which is
// the first. It goes on from a point only if visit returns true.
func Walk(p *Point, visit func(*Point) bool) {
	seen := map[*Point]bool{nil: true}
	for todo := []*Point{p}; len(todo) > 0; todo = todo[1:] {
		if p := todo[0]; !seen[p] {
			if seen[p] = true; visit(p) {
				todo = append(todo, p.Next)
				for _, l := range p.Labels {
					todo = append(todo, l.Next)
				}
			}
		}
	}
}
