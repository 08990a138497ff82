package engine_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/seed"
)

var update = flag.Bool("update", false, "rewrite the golden files in testdata")

func compareGolden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	// Git may check the file out with CRLF.
	want := strings.ReplaceAll(string(must(os.ReadFile(path))), "\r", "")
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s differs (-want +got):\n%s", path, diff)
	}
}

// fixedChoice stands in for a random choice, with no library's generator in it.
func fixedChoice(moves []engine.Move, deal, step int) engine.Move {
	return moves[seed.Derive(uint64(deal), uint64(step))%uint64(len(moves))]
}

// A playthrough is there to be read against the rules: every move with its card
// and the alternatives, and the board now and then.
func TestPlaythroughs(t *testing.T) {
	for _, name := range engine.Games() {
		var b strings.Builder
		s := shuffle(must(engine.Load(name)), 0)
		for step := 0; step < 150 && s.CanMove(); step++ {
			if step%30 == 0 {
				fmt.Fprintf(&b, "\n%v\n", s)
			}
			moves := s.Moves(nil)
			m := fixedChoice(moves, 0, step)
			card := s.Moved(m)
			s.Do(m)
			if m == engine.Draw {
				card = s.WasteTop()
			}
			fmt.Fprintf(&b, "%3d. %-9v %v   of %s\n", step+1, m, card, strings.Join(texts(moves), " "))
		}
		fmt.Fprintf(&b, "\n%v\n%d cards home, %d legal moves\n", s, s.Home(), len(s.Moves(nil)))
		compareGolden(t, filepath.Join("playthroughs", name+".txt"), name+"\n"+b.String())
	}
}

// perft counts the lines of play of the given length.
func perft(s *engine.State, depth int) int {
	var buf [engine.MaxMoves]engine.Move
	moves := s.Moves(buf[:0])
	if depth == 1 {
		return len(moves)
	}
	n := 0
	for _, m := range moves {
		next := *s
		next.Do(m)
		n += perft(&next, depth-1)
	}
	return n
}

// The signature shows that a speed-up changed nothing else. It depends on the
// order in which moves are listed, as seeded agents' results do.
func TestBenchSignature(t *testing.T) {
	const row = "%-26v %8v %8v %8v %6v %5v %5v  %v\n"
	text := fmt.Sprintf(row, "game", "perft(5)", "steps", "listed", "home", "won", "lost", "first deal")
	for _, name := range engine.Games() {
		g := must(engine.Load(name))
		var lines, played, listed, home, won, lost int
		var moves []engine.Move
		for deal := range 200 {
			s := shuffle(g, deal)
			if deal < 10 {
				lines += perft(&s, 5)
			}
			for step := 0; step < 1000 && s.CanMove(); step++ {
				moves = s.Moves(moves[:0])
				s.Do(fixedChoice(moves, deal, step))
				played, listed = played+1, listed+len(moves)
			}
			home += s.Home()
			if s.Won() {
				won++
			} else if !s.CanMove() {
				lost++
			}
		}
		first := shuffle(g, 0)
		text += fmt.Sprintf(row, name, lines, played, listed, home, won, lost, first.DealHash())
	}
	compareGolden(t, "signature.txt", text)
}
