package deals

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/patience/patience/engine/gamefile"
)

// The first release's files have no origin.
func TestAFileWithoutOriginsIsJudgedByItsIDs(t *testing.T) {
	game := mustLoad(t, "thirty-nine-steps")
	shuffles, _ := Open(game, "shuffled", Test, minedSeed)
	for want, source := range map[Kind]Source{
		KindWinnable: mustOpen(t, game.Name(), "winnable:hard"), KindMined: mustOpen(t, game.Name(), "mined"), "": shuffles,
	} {
		var text bytes.Buffer
		for r := range Records(game, source, 7) {
			r.Origin = ""
			_ = gamefile.NewWriter(&text).Write(r)
		}
		path := filepath.Join(t.TempDir(), "deals.jsonl")
		if err := os.WriteFile(path, text.Bytes(), 0o666); err != nil {
			t.Fatal(err)
		}
		// Shuffle 6 is in the mined list, but was not chosen for that here.
		if got := Selection(mustOpen(t, game.Name(), path), 6); got != want {
			t.Errorf("a file of %s is %q", source.Name(), got)
		}
	}
}
