package engine

import (
	"fmt"
	"strings"
)

// String draws the position as text, one pile a line, each bottom card first.
func (v View) String() string {
	var b strings.Builder
	line := func(label string, cards []Card) {
		fmt.Fprintf(&b, "%-5s", label)
		for _, c := range cards {
			b.WriteString(" " + c.String())
		}
		if len(cards) == 0 {
			b.WriteString(" " + NoCard.String())
		}
		b.WriteByte('\n')
	}

	var tops []Card
	for _, pile := range v.Position().Foundations {
		top := NoCard
		if len(pile) > 0 {
			top = pile[len(pile)-1]
		}
		tops = append(tops, top)
	}
	line("home", tops)
	if v.knownLen > 0 {
		line("stock", v.KnownStock())
	} else if v.hiddenLen > 0 {
		fmt.Fprintf(&b, "stock %d unseen\n", v.hiddenLen)
	}
	if v.StockLen() > 0 || v.wasteLen > 0 {
		line("waste", v.Waste())
		fmt.Fprintf(&b, "redeals left: %d\n", v.redeals)
	}
	for i := range v.NumPiles() {
		line(Place(i).String(), v.Pile(i))
	}
	return b.String()
}
