package bench

import (
	"bytes"
	"flag"
	"os"
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/table"
)

var update = flag.Bool("update", false, "write the signature into the manual")

func TestSignatureIsTheManuals(t *testing.T) {
	var games []*engine.Game
	for _, name := range engine.Games() {
		game, err := engine.Load(name)
		if err != nil {
			t.Fatal(err)
		}
		games = append(games, game)
	}
	signature, err := Signature(games)
	if err != nil {
		t.Fatal(err)
	}
	var got bytes.Buffer
	if err := signature.Write(&got, table.Markdown); err != nil {
		t.Fatal(err)
	}

	const path = "testdata/signature.md"
	if *update {
		if err := os.WriteFile(path, got.Bytes(), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(path); err != nil || !bytes.Equal(got.Bytes(), want) {
		t.Errorf("the signature is\n%s\nand was\n%s%v\nIf a mask or an observation was meant to change, "+
			"raise its version and run this test with -update.", &got, want, err)
	}
}
