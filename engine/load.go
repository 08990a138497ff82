package engine

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/patience/patience/configs"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/suggest"
)

// Games returns the names of the built-in games, in the order that tables use.
func Games() []string {
	return []string{
		"thieves-of-egypt",
		"thirty-nine-steps",
		"thirty-nine-steps-stock",
		"thirty-nine-steps-mini",
		"thirty-nine-steps-classic",
	}
}

// Load returns the built-in game of the given name, or else the game of the
// TOML rules file at that path. A file that gives no name is named after itself.
//
// A name that a file in the working folder has too is refused: write "./NAME" for the file, and
// "shipped:NAME" for the built-in game. The same holds for deal sources, agents and configs.
func Load(nameOrPath string) (*Game, error) {
	if name := strings.ToLower(strings.TrimSpace(userfile.Bare(nameOrPath))); slices.Contains(Games(), name) {
		if err := userfile.CheckWord(nameOrPath, "game", userfile.IsText); err != nil {
			return nil, err
		}
		return loadBuiltIn(name)
	}
	text, err := userfile.Read(nameOrPath, userfile.MaxConfig)
	if errors.Is(err, os.ErrNotExist) && !strings.ContainsAny(nameOrPath, `./\`) {
		return nil, suggest.Unknown("game", nameOrPath, Games())
	}
	if err != nil {
		return nil, err
	}
	return parseRules(nameOrPath, text)
}

func loadBuiltIn(name string) (*Game, error) {
	path := "games/" + name + ".toml"
	text, err := configs.FS.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return parseRules(path, text)
}

func parseRules(path string, text []byte) (*Game, error) {
	rules := Rules{Name: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))}
	file, err := userfile.ParseTOML(path, text)
	if err != nil {
		return nil, err
	}
	// A later version may have keys that this one lacks: then the version is the fault.
	if err := file.Decode(&rules, nil); err != nil && rules.Version <= rulesVersion {
		return nil, err
	}
	g, err := NewGame(rules)
	return g, file.Place(err)
}

// builtIn holds the names of the built-in games by the hashes of their rules.
var builtIn = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for _, name := range Games() {
		if g, err := loadBuiltIn(name); err == nil {
			names[g.Hash()] = name
		}
	}
	return names
})

// BuiltIn returns the name of the built-in game that has g's rules, or "" if none has.
func (g *Game) BuiltIn() string { return builtIn()[g.Hash()] }
