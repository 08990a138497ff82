package deals

import (
	"fmt"
	"sync"

	"github.com/patience/patience/engine"
)

const (
	minedGame = "thirty-nine-steps"
	minedSeed = 39
)

// minedIndices are the test shuffles that `patience mine --seed 39 --count 100`
// found. Results name the list, so it never changes.
var minedIndices = [...]int{
	6, 28, 87, 150, 172, 185, 198, 211, 220, 235, 293, 309, 310, 339, 350, 361, 374, 393, 405, 411, 431, 440, 462,
	475, 564, 592, 607, 621, 630, 664, 666, 695, 726, 743, 774, 781, 824, 911, 957, 979, 985, 1003, 1012, 1034,
	1037, 1039, 1045, 1057, 1073, 1106, 1119, 1121, 1141, 1145, 1161, 1174, 1186, 1208, 1209, 1233, 1249, 1263,
	1280, 1289, 1292, 1320, 1323, 1329, 1439, 1443, 1452, 1465, 1490, 1500, 1505, 1533, 1557, 1569, 1576, 1600,
	1649, 1669, 1681, 1690, 1691, 1708, 1724, 1727, 1743, 1751, 1766, 1819, 1858, 1877, 1890, 1906, 1907, 1919,
	1943, 1959,
}

var minedIDs = sync.OnceValue(func() map[string]bool {
	ids := map[string]bool{}
	for i := range minedIndices {
		ids[newMined(nil).ID(i)] = true
	}
	return ids
})

// mined deals the shuffles at minedIndices.
type mined struct{ shuffles shuffled }

func openMined(game *engine.Game) (Source, error) {
	if game.BuiltIn() != minedGame {
		return nil, fmt.Errorf("the mined deals are of %s, not %s; `patience mine` finds deals of any game", minedGame, game.Name())
	}
	return newMined(game), nil
}

func newMined(game *engine.Game) mined {
	return mined{shuffled{stream{game, "shuffled", Test, minedSeed}}}
}

func (m mined) Name() string           { return "mined" }
func (m mined) Len() int               { return len(minedIndices) }
func (m mined) WithSeed(uint64) Source { return m }

func (m mined) ID(index int) string {
	if index < 0 || index >= m.Len() {
		return fmt.Sprintf("mined/%d", index)
	}
	return m.shuffles.ID(minedIndices[index])
}

func (m mined) Deal(index int) (engine.State, error) {
	if index < 0 || index >= m.Len() {
		return engine.State{}, noSuchDeal(m.Name(), m.Len(), index)
	}
	return m.shuffles.Deal(minedIndices[index])
}
