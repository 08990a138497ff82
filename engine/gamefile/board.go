package gamefile

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/patience/patience/engine"
)

// maxBoardLines bounds a board, with its title and comments.
const maxBoardLines = 1000

var (
	// These are the lines that "patience replay" puts before and after boards.
	nextBoard = regexp.MustCompile(`^move \d+: `)
	outcome   = regexp.MustCompile(`^\w+: \d+ of \d+ cards home`)
	namesGame = regexp.MustCompile(`^(?i:game\s*[:=]\s*"?([^"]+)"?|(.+?), (?:deal|played by) ".*)$`)

	comment = regexp.MustCompile(`#(\D.*|$)|//.*|[-=_]{3,}`)
	nothing = regexp.MustCompile(`[-–—]|\b(empty|none|no)\b`)
	unknown = regexp.MustCompile(`\?|\b(unseen|unknown|hidden|face.down)\b`)
	filler  = regexp.MustCompile(`\b(cards?|left)\b|redeals?|` + unknown.String())
	placed  = regexp.MustCompile(`^(?:(home|foundations?|stock|waste|w|f|tableau|piles?|col(?:umn)?s?)(?:\b|(\d))|(t) ?(\d))`)
	number  = regexp.MustCompile(`^ *(\d{1,3})\b`)
)

// A board is a position that is being read from text.
type board struct {
	sketch
	begun  bool // whether the title is over
	labels []string
}

// readBoard reads a position with a pile a line. Of the boards of a replay it takes the last. An error
// comes with its line.
func readBoard(r io.Reader) (*sketch, int, error) {
	text, err := io.ReadAll(io.LimitReader(r, maxRecordBytes+1))
	if len(text) > maxRecordBytes {
		err = errTooLong
	}
	if err != nil {
		return nil, 0, err
	}
	var heading string
	var lines []string
	first, ended := 1, false
	n := 0
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))) {
		switch n, line = n+1, strings.TrimSpace(line); {
		case strings.HasPrefix(line, "{"):
			return nil, n, errors.New("nothing may come before JSON")
		case ended && line != "":
			return nil, n, errors.New("a second game begins here: give one")
		case outcome.MatchString(line), ended:
			ended = true
		case nextBoard.MatchString(line):
			if first == 1 && lines != nil {
				heading = lines[0]
			}
			lines, first = nil, n+1
		case len(lines) == maxBoardLines:
			return nil, n, fmt.Errorf("a board has at most %d lines", maxBoardLines)
		default:
			lines = append(lines, line)
		}
	}
	var b board
	b.title(heading)
	for i, line := range lines {
		if err := b.read(line); err != nil {
			return nil, first + i, err
		}
	}
	if i := slices.IndexFunc(b.Tableau, func(pile []engine.Card) bool { return pile == nil }); i >= 0 {
		return nil, 0, fmt.Errorf(`pile %d has no line: write "t%[1]d --" if it is empty`, i+1)
	}
	if b.Tableau == nil {
		return nil, 0, errors.New("holds no board: write a pile a line, bottom card first")
	}
	return &b.sketch, 0, nil
}

// plain returns a text in lower case, with one space in place of any punctuation.
func plain(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.In(r, unicode.P, unicode.Sm, unicode.Sk, unicode.Cf)
	}), " ")
}

// title takes the game from a line, if that names one.
func (b *board) title(line string) {
	parts := namesGame.FindStringSubmatch(line)
	if parts != nil {
		line = strings.TrimSpace(parts[1] + parts[2])
		b.game = line
	}
	for _, name := range engine.Games() { // a name comes before those that it begins
		if plain(line) == plain(name) || parts == nil && strings.Contains(plain(line), plain(name)) {
			b.game = name
		}
	}
}

func (b *board) read(line string) error {
	if namesGame.MatchString(line) {
		b.title(line)
		return nil
	}
	text := comment.ReplaceAllString(strings.ToLower(line), "")
	empty := nothing.MatchString(text) && !unknown.MatchString(text)
	text = plain(nothing.ReplaceAllString(text, " "))
	var place string
	if parts := placed.FindStringSubmatch(text); parts != nil {
		place, text = parts[1]+parts[3], parts[2]+parts[4]+text[len(parts[0]):]
	} else if strings.Contains(text, "redeal") {
		place = "redeals"
	}
	text = filler.ReplaceAllString(text, "")

	// A number that is no card's rank is a pile's, or a count.
	n := -1
	cards, err := parseCards(text)
	if parts := number.FindStringSubmatch(text); err != nil && parts != nil && place != "home" && place != "waste" && place != "w" {
		if rest, bad := parseCards(text[len(parts[0]):]); bad == nil || place != "" || len(rest) > len(cards) {
			n, _ = strconv.Atoi(parts[1])
			cards, err = rest, bad
		}
	}
	switch unlabelled := place == "" || place == "pile" || place == "piles"; {
	case unlabelled && !b.begun && (err != nil || len(cards) == 0 && !empty) && !slices.ContainsFunc(strings.Fields(text), isCard):
		b.title(line)
		return nil
	case err != nil:
		return err
	}
	b.begun = true
	return b.put(place, n, cards, empty)
}

// isCard reports whether a word of a title would be a card, but for the one that is English too.
func isCard(word string) bool {
	_, err := engine.ParseCard(word)
	return err == nil && word != "as"
}

// put takes a line's label, its number or -1, and its cards.
func (b *board) put(place string, n int, cards []engine.Card, empty bool) error {
	if empty && len(cards) == 0 && (place == "stock" || place == "redeals") {
		n = max(n, 0)
	}
	switch place {
	case "home", "f", "foundation", "foundations":
		return b.putHome(cards, n >= 0)
	case "stock":
		if b.Stock = cards; n >= 0 {
			b.stockSize = &n
		}
	case "waste", "w":
		b.Waste, place = cards, "waste"
	case "redeals":
		if n < 0 || len(cards) > 0 {
			return errors.New(`write the redeals that are left as "redeals left: 1"`)
		}
		b.redeals = &n
	default:
		if n < 0 && len(cards) == 0 && !empty { // a heading, or a blank line
			return nil
		}
		if n < 0 {
			n = len(b.Tableau) + 1
		}
		if n < 1 || n > engine.MaxPiles {
			return fmt.Errorf("piles count from 1 to at most %d, and this is pile %d", engine.MaxPiles, n)
		}
		b.Tableau = append(b.Tableau, make([][]engine.Card, max(n-len(b.Tableau), 0))...)
		b.Tableau[n-1], place = cards, fmt.Sprint("pile ", n)
	}
	if slices.Contains(b.labels, place) {
		return fmt.Errorf("%s is given twice", place)
	}
	b.labels = append(b.labels, place)
	return nil
}

// putHome takes the top cards of some foundations, or all of their cards from the Ace up.
func (b *board) putHome(cards []engine.Card, numbered bool) error {
	var pair []engine.Card
	whole := numbered
	for i := 1; i < len(cards); i++ {
		if cards[i].Rank() == 2 && cards[i] == cards[i-1]+1 {
			pair, whole = cards[i-1:i+1], whole || i+1 < len(cards) && cards[i+1] == cards[i]+1
		}
	}
	if pair != nil && !whole {
		return fmt.Errorf(`%v %v may be one foundation or two: write "%[2]v" for one, or "%[2]v %[1]v" for two`, pair[0], pair[1])
	}
	for i, c := range cards {
		if covered := pair != nil && i+1 < len(cards) && cards[i+1] == c+1; !covered {
			b.Foundations = append(b.Foundations, slices.Collect(c.Suit().UpTo(c.Rank()).All()))
		}
	}
	return nil
}

// parseCards reads cards that may run together, as in "A♠K♦", or hold spaces, as in "ace of spades". With
// an error it returns those before the fault.
func parseCards(text string) ([]engine.Card, error) {
	const longest = len("queen of diamonds")
	cards := []engine.Card{}
	for rest := strings.TrimSpace(text); rest != ""; {
		card, n := engine.NoCard, min(len(rest), longest)+1
		for card == engine.NoCard && n > 0 {
			n--
			card, _ = engine.ParseCard(rest[:n])
		}
		if card == engine.NoCard {
			read := strings.TrimSuffix(strings.TrimSpace(text), rest)
			word := read[strings.LastIndex(read, " ")+1:] + strings.Fields(rest)[0]
			return cards, fmt.Errorf("%.20q is not a card: write a rank and a suit, as in AS, 10d or Q♥", strings.ToUpper(word))
		}
		cards, rest = append(cards, card), strings.TrimSpace(rest[n:])
	}
	return cards, nil
}
