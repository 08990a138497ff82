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

// A build holds the tables that depend on which cards fit on which.
type build struct {
	cards [engine.CardLimit]card
	// turns holds the shuffles of bytes that move each suit of four [flagSets] on by n suits, or
	// clear it if cards do not fit across that distance.
	turns [engine.NumSuits][32]uint8
}

func (b *build) card(c engine.Card) *card { return &b.cards[c%engine.CardLimit] }

// builds is indexed by the suit of the key of a heart, which tells the ways to build apart.
var builds [engine.NumSuits]*build

func buildOf(v *engine.View) *build { return builds[buildIndex(v)] }

func buildIndex(v *engine.View) engine.Suit {
	return v.Key(engine.NewCard(engine.Ace, engine.Hearts)).Suit()
}

func init() {
	for _, way := range []engine.Build{engine.AnySuit, engine.AlternateColours, engine.SameSuit} {
		game, err := engine.NewGame(engine.Rules{Name: "tables", Decks: 1, Suits: []string{"clubs"}, Piles: []int{0}, Build: way, Fill: engine.FillNone})
		if err != nil {
			panic(err)
		}
		s, _ := game.Deal(game.Pack(nil))
		builds[buildIndex(&s.View)] = newBuild(&s.View)
	}
}

func newBuild(v *engine.View) *build {
	// A key's numbers are kept one place on, since that of an Ace's children is 0.
	at := func(key engine.Card) uint8 { return 4 * uint8(key+1) }
	var b build
	for c := range engine.AllCards.All() {
		b.cards[c] = card{uint8(c%8*8 + c/8), at(v.Key(c)), at(v.ChildKey(c)), uint8(c.Suit()), 4 * uint8(c.Rank())}
	}
	const nothing = 0x80
	for n := range engine.Suit(engine.NumSuits) {
		fits := v.Fits(engine.NewCard(engine.Ace, 0), engine.NewCard(engine.Ace+1, n))
		for i := range b.turns[n] {
			b.turns[n][i] = nothing
			if asIs := i/8 == homeFlags; asIs && n == 0 || !asIs && fits {
				b.turns[n][i] = uint8(i&8 + (i+2*int(n))%8)
			}
		}
	}
	return &b
}
