package agents

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"

	"github.com/patience/patience/configs"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/heuristic"
	"github.com/patience/patience/internal/macro"
)

// ruleBased plays the macro move after which the heuristic scores the position highest.
type ruleBased struct {
	weights *heuristic.Weights
	tree    macro.Tree
	line    line
}

func (a *ruleBased) Reset(uint64) { a.line.clear() }

func (a *ruleBased) Act(t *Turn) engine.Move {
	return a.line.next(&t.View, func(dst []engine.Move) []engine.Move { return a.weights.Line(dst, &a.tree, &t.View) })
}

func openHeuristic(game *engine.Game, opts *Options) (Factory, error) {
	file, err := loadWeights(game, opts.Text("weights"))
	if err != nil {
		return Factory{}, err
	}
	// As with a model, a run's manifest then tells whether the weights have changed.
	options := map[string]string{"weights_hash": fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, *file.Weights)))}
	return Factory{Options: options, TestDeals: file.TestDeals, New: func() Agent { return &ruleBased{weights: file.Weights} }}, nil
}

// loadWeights reads the file at path, or with no path the game's shipped weights. A
// user's own game has the untuned ones.
func loadWeights(game *engine.Game, path string) (*heuristic.File, error) {
	var text []byte
	var err error
	if path != "" {
		text, err = userfile.Read(path, userfile.MaxConfig)
	} else {
		path = "heuristic/" + game.BuiltIn() + ".toml"
		if text, err = configs.FS.ReadFile(path); errors.Is(err, fs.ErrNotExist) {
			return &heuristic.File{Weights: heuristic.Untuned()}, nil
		}
	}
	if err != nil {
		return nil, err
	}
	return heuristic.Parse(path, text)
}
