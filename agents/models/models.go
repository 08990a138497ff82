// Package models holds the files of the networks that are shipped for the built-in games.
// Package model reads them.
package models

import (
	"embed"
	"slices"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/files/userfile"
)

//go:embed value ppo
var files embed.FS

// File returns the model file that is shipped for an agent, "value" or "ppo", and for a game
// with these rules, or nil if there is none.
func File(agent string, game *engine.Game) []byte {
	file, _ := files.ReadFile(agent + "/" + game.BuiltIn() + ".safetensors")
	return file
}

// Nearest returns the agent's shipped model for the built-in game that has most rules in common
// with game, which is game's own if it has one. It returns nil for an agent that has no models.
func Nearest(agent string, game *engine.Game) (file []byte) {
	most, ours := -1, game.Rules()
	for _, name := range engine.Games() {
		other, err := engine.Load(userfile.Shipped + name)
		if err != nil || File(agent, other) == nil {
			continue
		}
		theirs, common := other.Rules(), 0
		for _, same := range []bool{
			ours.Decks == theirs.Decks, slices.Equal(ours.Suits, theirs.Suits), len(ours.Piles) == len(theirs.Piles), slices.Equal(ours.Piles, theirs.Piles),
			ours.Build == theirs.Build, ours.RunMoves == theirs.RunMoves, ours.Fill == theirs.Fill, ours.Redeals == theirs.Redeals,
			game.Hash() == other.Hash(),
		} {
			if same {
				common++
			}
		}
		if common > most {
			most, file = common, File(agent, other)
		}
	}
	return file
}
