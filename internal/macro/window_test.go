package macro

import (
	"strings"
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
)

func TestTheWasteIsStuckOnlyIfNoCardCanLeaveItBeforeADraw(t *testing.T) {
	const stock = "thirty-nine-steps-stock"
	for _, c := range []struct {
		game, waste, stock string
		kingHome, want     bool
	}{
		{stock, "", "5S", false, true},
		{stock, "5S KS", "5S", false, true},
		{stock, "KS", "5S 5H 5H", false, false}, // the other 5S is in the tableau
		{stock, "KS", "5S", true, true},         // but it has gone home before the other King
		{stock, "KS", "5H", true, false},
		{stock, "5S QS", "5S", false, false},                       // it may find a parent
		{"thirty-nine-steps-classic", "5S KS", "5S", false, false}, // it may find a space
	} {
		s := must(must(deals.Open(must(engine.Load(c.game)), "shuffled", deals.Validation, 0)).Deal(0))
		var tree Tree
		tree.Reset(&s.View)
		at := tally{waste: uint8(len(strings.Fields(c.waste)))}
		for word := range strings.FieldsSeq(c.waste + " " + c.stock) {
			at.talon[at.end] = must(engine.ParseCard(word))
			at.end++
		}
		if c.kingHome {
			at.home.Add(must(engine.ParseCard("KS")))
		}
		if got := tree.wasteIsStuck(&at); got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}
