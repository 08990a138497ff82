package compare

import (
	"fmt"
	"strings"
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
)

func TestScreenedDealsAreTurnedIntoTheGamesRate(t *testing.T) {
	const game = "thirty-nine-steps-mini"
	text := "agent,game,deal,won\n"
	for _, source := range []string{"screened", "shuffled"} {
		for agent, wins := range map[string]int{"a1": 4, "a2": 4, "b1": 9, "b2": 9} {
			for i := range 20 {
				text += fmt.Sprintf("%s,%s,%s/validation/7/%d,%t\n", agent, game, source, i, i < wins)
			}
		}
	}
	passed, shuffles := deals.ScreenSample(must(engine.Load(game)))
	paths, share := []string{write(t, text)}, float64(passed)/float64(shuffles)

	policies := must(Policies(t.Context(), paths, 0))
	out := decode(policies, nil)
	wantAmong(t, out.Notes, "not the game's win rate")
	wantFields(t, out.Agents[0], map[string]any{"pass_share": share, "game_win_rate": share * out.Agents[0]["win_rate"].(float64)})
	wantFields(t, out.Agents[4], map[string]any{"deals": "shuffled", "pass_share": nil})
	for _, pair := range out.Pairs[:6] {
		wantFields(t, pair, map[string]any{"game_difference": share * pair["difference"].(float64)})
	}
	var csv strings.Builder
	if must(0, policies.Write(&csv, "csv")); !strings.Contains(csv.String(), ",pass_share,") {
		t.Errorf("the CSV lacks the share:\n%s", &csv)
	}

	out = decode(Methods(t.Context(), paths, []Method{must(ParseMethod("a*")), must(ParseMethod("b*"))}))
	wantFields(t, out.Methods[0], map[string]any{"mean": 0.2, "game_win_rate": share * 0.2})
	wantFields(t, out.Pairs[0], map[string]any{"game_difference": share * -0.25})
	if pair := out.Pairs[0]; pair["game_difference_low"].(float64) >= share*pair["difference_low"].(float64) {
		t.Errorf("the share's error does not widen the interval: %v", pair)
	}
}
