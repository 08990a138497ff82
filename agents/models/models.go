// Package models holds the files of the networks that are shipped for the built-in games.
// Package model reads them.
package models

import (
	"embed"

	"github.com/patience/patience/engine"
)

//go:embed value ppo
var files embed.FS

// File returns the model file that is shipped for an agent, "value" or "ppo", and for a game
// with these rules, or nil if there is none.
func File(agent string, game *engine.Game) []byte {
	file, _ := files.ReadFile(agent + "/" + game.BuiltIn() + ".safetensors")
	return file
}
