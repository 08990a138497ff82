package play

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"github.com/patience/patience/engine"
)

// pileKeys name the piles. Commands take the rest of the alphabet.
const pileKeys = "abcdefghijklmnop"

func (m *model) Init() tea.Cmd { return nil }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.ColorProfileMsg:
		m.plain = m.plain || msg.Profile < colorprofile.ANSI
	case tea.PasteMsg:
		if m.naming {
			m.path, m.confirming, m.message = m.path+strings.TrimSpace(msg.Content), "", ""
		}
	case tea.KeyPressMsg:
		if msg.String() == "ctrl+c" {
			return m, tea.Quit
		}
		if !m.naming {
			return m, m.press(strings.ToLower(msg.String()))
		}
		m.name(msg)
	case result:
		if msg.job == m.job {
			return m, msg.finish()
		}
	}
	return m, nil
}

func (m *model) press(key string) tea.Cmd {
	switch key {
	case "up":
		m.scroll = min(m.scroll+1, m.overflow())
		return nil
	case "down":
		m.scroll = max(min(m.scroll, m.overflow())-1, 0)
		return nil
	}
	// Any other key ends what was in progress, which it may then complete.
	picked, hint, confirmed, watching := m.picked, m.hint, m.confirming == key, m.watching
	m.interrupt()
	if watching {
		return nil
	}
	g, played := m.game, len(m.game.played())
	// No agent and no solver can help in a game that is over.
	if !g.now().State.CanMove() && (key == "?" || key == "x" || key == "v") {
		return nil
	}
	switch key {
	case "space":
		m.try(engine.Draw, engine.Redeal)
	case "enter":
		if picked != engine.NoMove {
			m.putDown(picked, engine.Foundation)
		} else if hint != engine.NoMove {
			g.play(hint)
		}
	case "w":
		m.touch(picked, engine.Waste)
	case "-":
		if picked != engine.NoMove {
			m.picked = engine.NewMove(picked.From(), 0, max(picked.Count()-1, 1))
		}
	case "u", "left", "backspace":
		g.seek(played - 1)
	case "r", "right":
		g.seek(played + 1)
	case "home":
		g.seek(0)
	case "end":
		g.seek(len(g.moves))
	case "tab":
		m.helpers = append(m.helpers[1:], m.helpers[0])
	case "?":
		return m.askHint()
	case "x":
		return m.watch()
	case "v":
		return m.askSolver()
	case "s":
		m.naming = true
	case "q", "z":
		return m.leave(key, confirmed)
	default:
		if i := strings.Index(pileKeys[:g.rules.NumPiles()], key); i >= 0 && len(key) == 1 {
			m.touch(picked, engine.Place(i))
		}
	}
	return nil
}

// interrupt drops whatever is picked up, hinted, asked or being worked out.
func (m *model) interrupt() {
	m.cancel()
	m.job++
	m.picked, m.hint, m.watching, m.confirming, m.message = engine.NoMove, engine.NoMove, false, "", ""
}

// touch picks cards up from a place, or puts the picked ones on it. Touching a
// place twice sends its card home.
func (m *model) touch(picked engine.Move, place engine.Place) {
	s := &m.game.now().State
	switch {
	case picked != engine.NoMove && picked.From() == place:
		m.putDown(picked, engine.Foundation)
	case picked != engine.NoMove && place.IsPile():
		m.putDown(picked, place)
	case place == engine.Waste && s.WasteTop() == engine.NoCard, place.IsPile() && s.Top(int(place)) == engine.NoCard:
		m.message = "There is no card there."
	case place.IsPile() && s.RunMoves():
		m.picked = engine.NewMove(place, 0, s.Run(int(place)))
	default:
		m.picked = engine.NewMove(place, 0, 1)
	}
}

// putDown moves as many of the picked cards as the rules allow.
func (m *model) putDown(picked engine.Move, to engine.Place) {
	var moves []engine.Move
	for n := picked.Count(); n > 0; n-- {
		moves = append(moves, engine.NewMove(picked.From(), to, n))
	}
	m.try(moves...)
}

// try plays the first of the moves that is legal.
func (m *model) try(moves ...engine.Move) {
	s := &m.game.now().State
	switch i := slices.IndexFunc(moves, s.Legal); {
	case i >= 0:
		m.game.play(moves[i])
	case moves[0] == engine.Draw:
		m.message = "There is nothing to draw."
	default:
		m.message = fmt.Sprintf("The rules forbid %s.", m.describe(moves[len(moves)-1]))
	}
}

// leave quits or deals again, but asks first if that would lose moves.
func (m *model) leave(key string, confirmed bool) tea.Cmd {
	if m.game.unsaved() && !confirmed {
		m.confirming, m.message = key, fmt.Sprintf("This game is not saved. Press %s again to leave it, or s to save.", key)
		return nil
	}
	if key == "q" {
		return tea.Quit
	}
	if err := m.deal(); err != nil {
		m.message = "Not dealt: " + err.Error()
	}
	return nil
}

// name edits the path to save to.
func (m *model) name(key tea.KeyPressMsg) {
	confirmed := m.confirming == "enter"
	m.confirming, m.message = "", ""
	switch key.String() {
	case "esc":
		m.naming = false
	case "backspace":
		_, size := utf8.DecodeLastRuneInString(m.path)
		m.path = m.path[:len(m.path)-size]
	case "ctrl+u":
		m.path = ""
	case "enter":
		path := cmp.Or(strings.TrimSpace(m.path), ".")
		if info, err := os.Stat(path); err == nil && !info.IsDir() && path != m.game.savedTo && !confirmed {
			m.confirming, m.message = "enter", "That file exists. Press enter again to replace all of it."
		} else if err := m.game.save(path); err != nil {
			m.message = "Not saved: " + err.Error()
		} else {
			m.naming, m.message = false, "Saved. To go on later: patience play "+path
		}
	default:
		m.path += key.Text
	}
}
