package planner

import (
	"slices"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/macro"
)

// maxDetours is the most positions in which [direct] looks for a shorter way.
const maxDetours = 5000

// direct returns the line with as few moves as it finds before the first that cannot be taken back. A search
// plans from a tidy position, so halfway through carrying a run it would first put the run back, and one who
// asked again after every move would go round for ever.
func direct(from *engine.View, line []engine.Move) []engine.Move {
	stations, index := []engine.View{*from}, map[macro.Fingerprint]int{macro.FingerprintOf(from): 0}
	for v := *from; len(stations) <= len(line) && v.Reversible(line[len(stations)-1]); {
		v.Do(line[len(stations)-1])
		index[macro.FingerprintOf(&v)], stations = len(stations), append(stations, v)
	}
	best, saved := line, 0
	seen := map[macro.Fingerprint]bool{macro.FingerprintOf(from): true}
	// The search is breadth first, and its queue holds the moves to each position.
	for queue := [][]engine.Move{nil}; len(queue) > 0 && len(queue[0])+saved < len(stations)-1; queue = queue[1:] {
		path, v := queue[0], after(from, queue[0])
		if at, ok := index[macro.FingerprintOf(&v)]; ok && at-len(path) > saved {
			best, saved = slices.Concat(path, renumber(line[at:], &stations[at], &v)), at-len(path)
		}
		for _, m := range v.Moves(nil) {
			if next := v; v.Reversible(m) && len(seen) < maxDetours {
				next.Do(m)
				if key := macro.FingerprintOf(&next); !seen[key] {
					seen[key], queue = true, append(queue, append(slices.Clip(path), m))
				}
			}
		}
	}
	return best
}

// after returns the position that some legal moves lead to.
func after(from *engine.View, moves []engine.Move) engine.View {
	v := *from
	for _, m := range moves {
		v.Do(m)
	}
	return v
}

// renumber returns the moves of one position as those of another, which has its piles in another order.
func renumber(moves []engine.Move, of, in *engine.View) (renumbered []engine.Move) {
	place := map[engine.Place]engine.Place{engine.Waste: engine.Waste, engine.Stock: engine.Stock, engine.Foundation: engine.Foundation}
	var taken [engine.MaxPiles]bool
	for i := range of.NumPiles() {
		j := 0
		for taken[j] || !slices.Equal(of.Pile(i), in.Pile(j)) {
			j++
		}
		place[engine.Place(i)], taken[j] = engine.Place(j), true
	}
	for _, m := range moves {
		renumbered = append(renumbered, engine.NewMove(place[m.From()], place[m.To()], m.Count()))
	}
	return renumbered
}
