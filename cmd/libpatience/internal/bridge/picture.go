package bridge

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
)

// Sizes in pixels.
const (
	cardWidth, cardHeight = 40, 54
	gap                   = 8
	fan                   = 15 // what shows of a covered card
	tableauTop            = 2*gap + cardHeight + fan
)

var (
	felt  = color.RGBA{0x1f, 0x5e, 0x3e, 0xff}
	space = color.RGBA{0x18, 0x4b, 0x31, 0xff}
	back  = color.RGBA{0x2f, 0x4f, 0x94, 0xff}
	paper = color.RGBA{0xfb, 0xfa, 0xf5, 0xff}
	black = color.RGBA{0x20, 0x20, 0x24, 0xff}
	red   = color.RGBA{0xc0, 0x22, 0x28, 0xff}
)

// pips holds the suits' symbols, nine pixels square, a word a row.
var pips = [engine.NumSuits][9]uint16{
	engine.Clubs:    {0o070, 0o174, 0o070, 0o326, 0o777, 0o777, 0o326, 0o020, 0o070},
	engine.Diamonds: {0o020, 0o070, 0o174, 0o376, 0o777, 0o376, 0o174, 0o070, 0o020},
	engine.Spades:   {0o020, 0o070, 0o174, 0o376, 0o777, 0o777, 0o326, 0o020, 0o070},
	engine.Hearts:   {0o306, 0o757, 0o777, 0o777, 0o777, 0o376, 0o174, 0o070, 0o020},
}

// pictureSize has room for every position of a game, so that frames make a video.
func pictureSize(g *engine.Game) image.Point {
	rules := g.Rules()
	columns := max(g.NumPiles(), 3+rules.Decks*len(rules.Suits))
	tallest := max(1, slices.Max(rules.Piles)) + engine.King - 1
	// Video encoders want even sizes.
	return image.Pt(gap+columns*(cardWidth+gap), (tableauTop+(tallest-1)*fan+cardHeight+gap+1)&^1)
}

// drawPicture draws the view as rows of red, green and blue bytes.
func drawPicture(e *env.Env, m *Memory) (any, error) {
	g, v := e.Config().Game, e.View()
	size := pictureSize(g)
	pixels, err := elements[byte](m.Pixels, "the picture", 3*size.X*size.Y)
	if err != nil {
		return nil, err
	}
	p := picture{image.NewRGBA(image.Rectangle{Max: size})}
	p.fill(p.Rect, felt)
	column := func(i int) int { return gap + i*(cardWidth+gap) }

	if g.StockSize() > 0 {
		p.card(column(0), gap, engine.NoCard)
		if v.StockLen() > 0 {
			p.blank(column(0), gap, back)
		}
		p.card(column(1), gap, v.WasteTop())
		p.text(column(0), gap+cardHeight+fan-2, paper,
			fmt.Sprintf("stock %d  waste %d  redeals %d", v.StockLen(), len(v.Waste()), v.RedealsLeft()))
	}
	x := size.X
	for suit := range engine.Suit(engine.NumSuits) {
		high, low := v.Foundations(suit)
		for _, rank := range []int{low, high}[:v.Decks()] {
			if v.Cards().Has(engine.NewCard(engine.Ace, suit)) {
				x -= cardWidth + gap
				p.card(x, gap, engine.NewCard(rank, suit))
			}
		}
	}
	for i := range v.NumPiles() {
		p.card(column(i), tableauTop, engine.NoCard)
		for j, c := range v.Pile(i) {
			p.card(column(i), tableauTop+j*fan, c)
		}
	}
	for i := range size.X * size.Y {
		copy(pixels[3*i:3*i+3], p.Pix[4*i:])
	}
	return nil, nil
}

type picture struct{ *image.RGBA }

func (p picture) fill(r image.Rectangle, c color.Color) {
	draw.Draw(p.RGBA, r, image.NewUniform(c), image.Point{}, draw.Src)
}

func (p picture) text(x, baseline int, c color.Color, text string) {
	(&font.Drawer{Dst: p.RGBA, Src: image.NewUniform(c), Face: basicfont.Face7x13, Dot: fixed.P(x, baseline)}).DrawString(text)
}

func (p picture) blank(x, y int, c color.Color) {
	r := image.Rect(x, y, x+cardWidth, y+cardHeight)
	p.fill(r, space)
	p.fill(r.Inset(1), c)
}

// card draws c, or a space if it has no rank.
func (p picture) card(x, y int, c engine.Card) {
	if c.Rank() == 0 {
		p.blank(x, y, space)
		return
	}
	p.blank(x, y, paper)
	ink := black
	if c.Suit().Red() {
		ink = red
	}
	p.text(x+4, y+12, ink, strings.Replace(c.String()[:1], "T", "10", 1))
	p.pip(x+cardWidth-13, y+3, 1, c.Suit(), ink)
	p.pip(x+(cardWidth-27)/2, y+fan+5, 3, c.Suit(), ink)
}

func (p picture) pip(x, y, scale int, suit engine.Suit, ink color.Color) {
	for row, bits := range pips[suit] {
		for column := range 9 {
			if bits>>column&1 != 0 {
				p.fill(image.Rect(column*scale, row*scale, (column+1)*scale, (row+1)*scale).Add(image.Pt(x, y)), ink)
			}
		}
	}
}
