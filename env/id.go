package env

import (
	"fmt"
	"slices"
	"strings"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/suggest"
)

// IDs returns the ids of the built-in games' environments, such as
// "Patience/ThievesOfEgypt-v0", in the order of [engine.Games].
func IDs() []string {
	ids := engine.Games()
	for i, name := range ids {
		var title strings.Builder
		for word := range strings.SplitSeq(name, "-") {
			title.WriteString(strings.ToUpper(word[:1]) + word[1:])
		}
		ids[i] = formatID(title.String())
	}
	return ids
}

func formatID(title string) string { return fmt.Sprintf("Patience/%s-v%d", title, Version) }

// ID returns the id of game's environment. Rules that are not built in are named
// by their hash.
func ID(game *engine.Game) string {
	if game.BuiltIn() == game.Name() {
		return IDs()[slices.Index(engine.Games(), game.Name())]
	}
	return formatID("Rules" + game.Hash())
}

// Make returns the environment of one of [IDs]. It fills in c.Game.
func Make(id string, c Config) (*Env, error) {
	i := slices.Index(IDs(), id)
	if i < 0 {
		return nil, suggest.Unknown("environment", id, IDs())
	}
	var err error
	if c.Game, err = engine.Load(userfile.Shipped + engine.Games()[i]); err != nil {
		return nil, err
	}
	return New(c)
}
