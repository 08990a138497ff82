import json
from pathlib import Path

import numpy as np
import pytest

from patience_gym import PatienceEnv, PatienceVectorEnv, load_games

DEALS = ("--game=thieves-of-egypt", "--split=validation", "--episodes=3")


@pytest.fixture
def records(patience):
    agents = ("--agent=greedy", "--agent=random")
    patience("eval", *DEALS, *agents, "--max-steps=400", "--record=games.jsonl", "--out=run")
    return [json.loads(line) for line in Path("games.jsonl").read_text().splitlines()]


def test_a_deal_is_found_by_its_id(records):
    env = PatienceEnv()
    env.reset(options={"deal": records[2]["id"]})
    assert env.position()["tableau"] == records[2]["tableau"] != records[0]["tableau"]
    env.reset(options={"deal": "pysol:17"})
    assert env.position()["tableau"] != records[2]["tableau"]

    Path("mine.jsonl").write_text(
        "\n".join(json.dumps(r | {"id": f"mine {i}"}) for i, r in enumerate(records))
    )
    env = PatienceEnv(deals="mine.jsonl")
    env.reset(options={"deal": "mine 4"})
    assert env.position()["tableau"] == records[4]["tableau"]


def test_a_reset_plays_a_records_moves_only_when_asked(records):
    record, env = records[0], PatienceEnv(mask="legal")
    assert env.reset(options={"deal": record})[1]["steps"] == 0
    _, info = env.reset(options={"deal": record, "moves": True})
    assert (info["steps"], info["cards"], info["is_success"]) == (len(record["moves"]), 104, True)
    observation, info = env.reset(options={"deal": record, "moves": 1})
    assert (info["steps"], info["end"]) == (1, "playing")

    envs = PatienceVectorEnv(2, mask="legal")
    envs.reset()
    only = np.array([False, True])
    observations, infos = envs.reset(options={"deal": record, "moves": 1, "reset_mask": only})
    np.testing.assert_equal((observations[1], infos["steps"]), (observation, [0, 1]))


def test_a_bad_reset_says_why_and_changes_nothing(records):
    record, env = records[0], PatienceEnv(max_steps=50)
    env.reset(seed=1)
    before = env.position()
    for options, cause in [
        ({"deal": "mine"}, 'has the id "mine"'),
        ({"deal": "pysol:1-5"}, "a range"),
        ({"deal": record["id"], "moves": True}, "no moves"),
        ({"moves": 3}, "needs 'deal'"),
        ({"deal": record, "moves": -1}, "moves must be"),
        ({"deal": record, "moves": 999}, "comes with"),
        ({"deal": record, "moves": True}, "raise max_steps"),
        ({"deal": record | {"moves": ["draw", "redeal"]}, "moves": True}, "move 2, redeal"),
    ]:
        with pytest.raises(ValueError, match=cause):
            env.reset(options=options)
        assert env.position() == before


@pytest.mark.parametrize("observation", ["tensor", "cards"])
def test_the_arrays_are_what_an_environment_gives(records, observation):
    options = {"observation": observation, "reward": "shaped", "gamma": 0.9, "win_bonus": 2}
    data, env = load_games("games.jsonl", **options), PatienceEnv(mask="legal", **options)
    assert data.ids == tuple(record["id"] for record in records)
    assert data.won.tolist() == [record["won"] for record in records]
    for game, record in enumerate(records):
        shown, _ = env.reset(options={"deal": record})
        rows = np.flatnonzero(data.games == game)
        assert len(rows) == len(record["moves"])
        for row in rows:
            assert np.array_equal(data.observations[row], shown)
            assert np.array_equal(data.masks[row], env.action_masks())
            shown, reward, terminated, _, info = env.step(data.actions[row])
            assert (data.rewards[row], data.terminated[row]) == (reward, terminated)
            assert data.truncated[row] == (row == rows[-1] and not terminated)
        assert np.array_equal(data.final_observations[game], shown)
        assert info["cards"] == record["cards"]
    for source in ("run", records):
        np.testing.assert_equal(vars(load_games(source, **options)), vars(data))


def test_games_are_chosen_and_actions_outside_the_mask_are_warned_of(records):
    data = load_games("run", agent="greedy", won_only=True, episodes=1, mask="useful")
    assert (data.agents, len(data)) == (("greedy",), len(records[0]["moves"]))
    env = PatienceEnv()
    env.reset(options={"deal": records[0]})
    for mask, action in zip(data.masks, data.actions, strict=True):
        assert np.array_equal(mask, env.action_masks())
        env.step(action)
    with pytest.warns(UserWarning, match="outside the mask"):
        load_games("run", agent="random", mask="useful")


def test_the_solvers_lines_become_arrays(patience):
    patience("solve", *DEALS, "--record=lines.jsonl")
    patience("eval", *DEALS, "--agent=solver", "--out=solved")
    for source in ("lines.jsonl", "solved"):
        data = load_games(source, observation="cards")
        assert data.won.tolist() == [True] * 3
        assert np.bincount(data.games, data.rewards) == pytest.approx(1)
    unseen = PatienceEnv().cards_layout.unseen
    assert data.observations[0, unseen].all()
    assert (
        not load_games("solved", observation="cards", thoughtful=True).observations[0, unseen].any()
    )


def test_bad_records_are_refused(patience, records):
    patience(
        "eval", "--game=thirty-nine-steps-mini", "--agent=greedy", *DEALS[1:], "--record=mini.jsonl"
    )
    mixed = records + [json.loads(line) for line in Path("mini.jsonl").read_text().splitlines()]
    assert len(load_games(mixed, game="thieves-of-egypt").ids) == len(records)
    for source, options, cause in [
        (mixed, {}, "choose one with game="),
        ("run", {"agent": "nobody"}, "no game with moves"),
        ([records[0], records[0] | {"moves": ["redeal"]}], {}, "records:2: .*redeal"),
        ("missing.jsonl", {}, "missing.jsonl"),
        ("run", {"observation": "dict"}, "cannot be 'dict'"),
        ("run", {"reward": "shaped"}, "needs gamma"),
    ]:
        with pytest.raises(ValueError, match=cause):
            load_games(source, **options)


def test_games_on_test_deals_are_refused_with_their_ids_or_without(patience):
    patience(
        "eval",
        "--game=thieves-of-egypt",
        "--agent=greedy",
        "--episodes=2",
        "--out=run",
        "--record=g.jsonl",
    )
    unnamed = [json.loads(line) | {"id": ""} for line in Path("g.jsonl").read_text().splitlines()]
    for source in ("g.jsonl", "run", unnamed):
        with pytest.raises(
            ValueError, match=r"test deals .* --split train.* allow_test_deals=True"
        ):
            load_games(source)
        assert len(load_games(source, allow_test_deals=True).ids) == 2
