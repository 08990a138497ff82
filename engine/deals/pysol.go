package deals

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mathext/prng"

	"github.com/patience/patience/engine"
)

const (
	pysolPrefix = "pysol:"
	// maxDigits bounds a game number, which then fits in maxWords of 32 bits.
	maxDigits = 100
	maxWords  = 11
	// firstTwisted is the first game number that seeds the Mersenne Twister.
	firstTwisted = 32000
	// msPrefix asks for Microsoft's generator whatever the number, which then has at most msBits.
	msPrefix = "ms"
	msBits   = 33
)

// pysol deals a range of game numbers as PySolFC 3.6.1 does.
type pysol struct {
	game    *engine.Game
	first   *big.Int
	words   [maxWords]uint32 // first, least significant word first
	n       int
	ms      bool // whether the numbers have msPrefix
	redeals int
	pyramid bool // laid out as Thieves of Egypt, not in rounds
}

// openPysol reads "32001", "32001-33000" or "ms5".
func openPysol(game *engine.Game, numbers string) (Source, error) {
	rules := game.Rules()
	piles := rules.Piles
	p := &pysol{game: game, redeals: rules.Redeals, pyramid: slices.Equal(piles, []int{1, 3, 5, 7, 9, 10, 8, 6, 4, 2})}
	inRounds := len(piles) == 13 && slices.Min(piles) == slices.Max(piles)
	if game.NumCards() != engine.MaxCards || !p.pyramid && !inRounds {
		return nil, fmt.Errorf("%s has no PySolFC game numbers: they deal 104 cards as Thieves of Egypt or to 13 equal piles", game.Name())
	}
	var err error
	if p.first, p.n, p.ms, err = parseRange(numbers); err != nil {
		return nil, fmt.Errorf("deal source %.40q: %w", pysolPrefix+numbers, err)
	}
	rest := new(big.Int).Set(p.first)
	for i := range p.words {
		p.words[i] = uint32(new(big.Int).And(rest, big.NewInt(math.MaxUint32)).Uint64())
		rest.Rsh(rest, 32)
	}
	return p, nil
}

// numberSpelling drops the separators that PySolFC allows in a game number, but
// for the hyphen, which here makes a range.
var numberSpelling = strings.NewReplacer(" ", "", "\u00a0", "", "#", "", "_", "", ".", "", ",", "", "–", "-")

// parseRange returns a range's first number, how many it holds, and whether they are of
// Microsoft's generator by their prefix.
func parseRange(text string) (first *big.Int, n int, ms bool, err error) {
	from, to, isRange := strings.Cut(numberSpelling.Replace(text), "-")
	if !isRange {
		to = from
	}
	from, ms = strings.CutPrefix(from, msPrefix)
	to, toMs := strings.CutPrefix(to, msPrefix)
	if first, err = parseNumber(from); err != nil {
		return nil, 0, false, err
	}
	last, err := parseNumber(to)
	if err != nil {
		return nil, 0, false, err
	}
	ms = ms || toMs && first.Cmp(big.NewInt(firstTwisted)) < 0
	switch {
	case toMs && !ms:
		return nil, 0, false, errors.New("a range cannot end at an ms number unless it starts at one")
	case ms && last.BitLen() > msBits:
		return nil, 0, false, fmt.Errorf("ms numbers end at %d", int64(1)<<msBits-1)
	}
	switch span := last.Sub(last, first); {
	case span.Sign() < 0:
		return nil, 0, false, errors.New("the range ends before it starts")
	case span.Cmp(big.NewInt(math.MaxInt32)) >= 0:
		return nil, 0, false, fmt.Errorf("the range holds more than the limit of %d deals", math.MaxInt32)
	default:
		return first, int(span.Int64()) + 1, ms, nil
	}
}

func parseNumber(digits string) (*big.Int, error) {
	if digits == "" || strings.Trim(digits, "0123456789") != "" {
		return nil, errors.New("write a game number or a range, as in pysol:32001-33000")
	}
	switch digits = strings.TrimLeft(digits, "0"); {
	case digits == "":
		return nil, errors.New("game numbers start at 1")
	case len(digits) > maxDigits:
		return nil, fmt.Errorf("a game number has at most %d digits", maxDigits)
	}
	number, _ := new(big.Int).SetString(digits, 10)
	return number, nil
}

func (p *pysol) Len() int               { return p.n }
func (p *pysol) WithSeed(uint64) Source { return p }
func (p *pysol) ID(index int) string    { return pysolPrefix + p.number(index) }

func (p *pysol) Name() string {
	if p.n == 1 {
		return p.ID(0)
	}
	return p.ID(0) + "-" + p.number(p.n-1)
}

// number has the prefix only where that makes another deal, so that each deal has one id.
func (p *pysol) number(index int) string {
	n := new(big.Int).Add(p.first, big.NewInt(int64(index)))
	if p.ms && n.Cmp(big.NewInt(firstTwisted)) >= 0 {
		return msPrefix + n.String()
	}
	return n.String()
}

func (p *pysol) Deal(index int) (engine.State, error) {
	if index < 0 || index >= p.n {
		return engine.State{}, noSuchDeal(p.Name(), p.n, index)
	}
	words, used, carry := p.words, 0, uint64(index)
	for i := range words {
		carry += uint64(words[i])
		words[i], carry = uint32(carry), carry>>32
		if words[i] != 0 {
			used = i + 1
		}
	}
	pack := pysolShuffle(words[:used], p.ms)

	var (
		cards [engine.MaxPiles][engine.MaxDealt]engine.Card
		piles [engine.MaxPiles][]engine.Card
	)
	rest := pack[:]
	for i := range p.game.NumPiles() {
		piles[i] = cards[i][:p.game.Dealt(i)]
		if p.pyramid { // all but the pile's top card
			rest = rest[copy(piles[i][:len(piles[i])-1], rest):]
		}
	}
	rounds := p.game.Dealt(0) // the pyramid's first pile has one card
	for left := rounds; left > 0; left-- {
		for _, pile := range piles[:p.game.NumPiles()] {
			pile[len(pile)-left], rest = rest[0], rest[1:]
		}
	}
	turned := min(1, len(rest))
	return p.game.Start(engine.Layout{
		Tableau: piles[:p.game.NumPiles()], Waste: rest[:turned], Stock: rest[turned:], RedealsLeft: p.redeals,
	})
}

// pysolShuffle returns the cards of a game number in the order they are dealt.
func pysolShuffle(number []uint32, ms bool) (pack [engine.MaxCards]engine.Card) {
	suits := [...]engine.Suit{engine.Clubs, engine.Spades, engine.Hearts, engine.Diamonds}
	for i := range pack {
		pack[i] = engine.NewCard(i%engine.King+1, suits[i/engine.King%len(suits)])
	}
	var twister prng.MT19937
	state, twisted := number[0], !ms && (len(number) > 1 || number[0] >= firstTwisted)
	if twisted {
		twister.SeedFromKeys(number)
	}
	for i := len(pack) - 1; i > 0; i-- {
		var j int
		if twisted { // Python's random(), scaled
			high, low := uint64(twister.Uint32()>>5), uint64(twister.Uint32()>>6)
			j = int(float64(high<<26|low) / (1 << 53) * float64(i+1))
		} else { // the rand() of Microsoft's C library
			state = state*214013 + 2531011
			j = msOutput(number, state) % (i + 1)
		}
		pack[i], pack[j] = pack[j], pack[i]
	}
	slices.Reverse(pack[:])
	return pack
}

// msOutput returns what the congruential generator gives in a state. Microsoft's game numbers end
// below 2^31, and PySolFC keeps those above apart from them by other outputs.
func msOutput(number []uint32, state uint32) int {
	switch {
	case len(number) > 1:
		return int(state>>16) + 1
	case number[0] >= 1<<31:
		return int(state>>16 | 0x8000)
	}
	return int(state >> 16 & 0x7fff)
}
