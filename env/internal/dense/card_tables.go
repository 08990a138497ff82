package dense

import "github.com/patience/patience/engine"

// keyCounts holds four numbers for each key of [engine.View.Key], in the order of a card's last columns.
type keyCounts [4 * engine.CardLimit]float32

// A key's numbers are of the tableau: its heads, the free parents that it has, and those of them on top.
const (
	demand = 1 + iota
	supply
	onTop
)

// A card says where in the tables a card's columns are. The zero card is none, and has only zeros.
type card struct {
	flags         uint8 // where transposing sets of cards puts its flags
	key, childKey uint8 // in keyCounts
	suit, rank    uint8 // in Encoder.progress
}

// tables holds all that depends on which cards fit on which.
type tables struct {
	cards [engine.CardLimit]card
	// turns holds the shuffles of bytes that move each suit of four [flagSets] on by n suits, or
	// clear it if cards do not fit across that distance.
	turns [engine.NumSuits][32]uint8
}

func (t *tables) card(c engine.Card) *card { return &t.cards[c%engine.CardLimit] }

// allTables is indexed by the suit of the key of a heart, which tells the ways to build apart.
var allTables [engine.NumSuits]*tables

func tablesOf(v *engine.View) *tables { return allTables[wayToBuild(v)] }

func wayToBuild(v *engine.View) engine.Suit {
	return v.Key(engine.NewCard(engine.Ace, engine.Hearts)).Suit()
}

func init() {
	for _, way := range []engine.Build{engine.AnySuit, engine.AlternateColours, engine.SameSuit} {
		game, err := engine.NewGame(engine.Rules{Name: "tables", Decks: 1, Suits: []string{"clubs"}, Piles: []int{0}, Build: way, Fill: engine.FillNone})
		if err != nil {
			panic(err)
		}
		s, _ := game.Deal(game.Pack(nil))
		allTables[wayToBuild(&s.View)] = newTables(&s.View)
	}
}

func newTables(v *engine.View) *tables {
	// A key's numbers are kept one place on, since that of an Ace's children is 0.
	at := func(key engine.Card) uint8 { return 4 * uint8(key+1) }
	var t tables
	for c := range engine.AllCards.All() {
		t.cards[c] = card{transposedAt(c), at(v.Key(c)), at(v.ChildKey(c)), uint8(c.Suit()), 4 * uint8(c.Rank())}
	}
	// A shuffle fills byte i from the byte that its entry names, within the same 16, or with zero for
	// nothing. A set is 8 bytes, 2 for each suit. The set of homeFlags stays as it is.
	const nothing = 0x80
	for n := range engine.Suit(engine.NumSuits) {
		fits := v.Fits(engine.NewCard(engine.Ace, 0), engine.NewCard(engine.Ace+1, n))
		for i := range t.turns[n] {
			t.turns[n][i] = nothing
			asIs, setStart := i/8 == homeFlags, i%16/8*8
			if asIs && n == 0 || !asIs && fits {
				t.turns[n][i] = uint8(setStart + (i+2*int(n))%8)
			}
		}
	}
	return &t
}
