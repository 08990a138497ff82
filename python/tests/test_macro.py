import copy
import json
import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import patience_gym
from patience_gym import Agent, PatienceEnv, Tree, ValueNetwork

STEPS = "thirty-nine-steps"
DEALS = {"deals": "screened", "split": "validation"}


def best_action(network, env):
    moves = network.macro_moves(env)
    return max(moves, key=lambda move: move[1].score)[0][0] if moves else patience_gym.CONCEDE


def in_mid_game(**options):
    env, network = PatienceEnv(game=STEPS, actions="macro", **DEALS, **options), ValueNetwork(STEPS)
    env.reset(seed=0)
    for _ in range(12):
        env.step(best_action(network, env))
    return env


@pytest.mark.filterwarnings("ignore:.*unconventional shape")
@pytest.mark.parametrize("observation", ["tensor", "cards_dict", "buried", "features", "sparse"])
@pytest.mark.parametrize("env_id", patience_gym.GAMES)
def test_gymnasium_accepts_it_with_every_observation(env_id, observation):
    check_env(gymnasium.make(env_id, actions="macro", observation=observation).unwrapped)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_the_vector_pays_for_every_card_in_short_episodes(mode):
    options = {"actions": "macro", "observation": "features", "on_illegal": "raise"}
    envs = gymnasium.make_vec("Patience/ThirtyNineStepsMini-v0", 8, autoreset_mode=mode, **options)
    observations, infos = envs.reset(seed=1)
    rng, ended = np.random.default_rng(0), 0
    for _ in range(100):
        assert observations in envs.observation_space
        masks = infos["action_mask"]
        actions = (masks * (1 + rng.random(masks.shape))).argmax(1)
        observations, _, terminated, _, infos = envs.step(actions)
        np.testing.assert_allclose(infos["return"], infos["cards"] / 39)
        assert infos["steps"].max() <= 2 * 39
        ended += terminated.sum()
    assert ended > 20


def test_copies_keep_the_suits_open():
    env, network = in_mid_game(observation="features"), ValueNetwork(STEPS)
    twins = [copy.deepcopy(env), env.clone(), env.resample(1), pickle.loads(pickle.dumps(env))]
    while env.action_masks().any():
        action = best_action(network, env)
        want, *_, info = env.step(action)
        for twin in twins:
            np.testing.assert_array_equal(twin.step(action)[0], want)
            np.testing.assert_array_equal(twin.action_masks(), info["action_mask"])


@pytest.mark.parametrize("game", [STEPS, f"{STEPS}-stock", "thieves-of-egypt"])
def test_the_shipped_network_wins_through_it_what_value_does(patience, game):
    network, episodes = ValueNetwork(game), 40 if game == STEPS else 8

    def through_the_tree(_, masks, games):
        with Tree(games, ways=network.ways) as tree:
            children = tree.expand(tree.roots)
            actions, scores = tree.actions(children.nodes), network.scores(tree, children.nodes)
        table = np.where(masks, -1.0, -np.inf)
        table[children.parents[actions >= 0], actions[actions >= 0]] = scores[actions >= 0]
        return table.argmax(1)

    def through_copies(_, masks, games):
        return [best_action(network, games.env(row)) for row in range(len(masks))]

    settings = {**DEALS, "episodes": episodes, "actions": "macro", "with_games": True}
    settings["ways"] = network.ways
    got = patience_gym.evaluate(through_the_tree, game, out="run", **settings)
    want = patience_gym.evaluate(Agent("value"), game, **DEALS, episodes=episodes)
    assert abs(got.wins - want.wins) <= 1
    assert got.mean_cards == pytest.approx(want.mean_cards, rel=0.15)
    # Each of its games is ordinary moves, which replay.
    assert patience_gym.load_games("run").won.sum() == got.wins
    settings["episodes"] = 3
    first = [patience_gym.evaluate(p, game, **settings) for p in (through_copies, through_the_tree)]
    assert first[0].mean_cards == pytest.approx(first[1].mean_cards, abs=2)


def test_an_evaluation_limits_moves_as_for_any_agent():
    def first(_, masks):
        return masks.argmax(1)

    options = {"actions": "macro", "deals": "winnable:easy", "split": "train", "episodes": 20}
    assert patience_gym.evaluate(first, STEPS, **options).wins > 0
    cut = patience_gym.evaluate(first, STEPS, max_steps=100, **options)
    assert cut.wins == 0
    assert cut.mean_steps <= 100


def test_agents_and_the_solver_give_macro_actions():
    env = PatienceEnv(game=f"{STEPS}-mini", actions="macro", on_illegal="raise", **DEALS)
    planner = Agent("planner")
    _, info = env.reset(seed=0)
    verdict, actions = patience_gym.solve(env)
    twin = env.clone()
    assert verdict == "winnable"
    assert [twin.step(action) for action in actions][-1][4]["end"] == "won"
    while info["end"] == "playing":
        assert patience_gym.macro_moves(env) != []
        offered = sorted(action for [action] in patience_gym.macro_moves(env))
        assert offered == np.flatnonzero(info["action_mask"]).tolist()
        assert patience_gym.solve(env).verdict != "unwinnable"
        *_, info = env.step(planner(env))
    assert info["end"] == "won"


@pytest.mark.parametrize("game", [STEPS, f"{STEPS}-stock"])
def test_macro_moves_that_could_lose_a_win_are_refused(game):
    env = PatienceEnv(game=game, mask="legal")
    env.reset(seed=0)
    for ask in (patience_gym.macro_moves, ValueNetwork(game).macro_moves):
        with pytest.raises(ValueError, match=r'actions="macro".*Tree'):
            ask(env)


@pytest.mark.parametrize("game", patience_gym.GAMES.values())
def test_recorded_games_come_as_macro_actions_with_their_rivals(patience, game):
    flags = ["--agent=planner:budget=1", "--deals=screened", "--split=train", "--episodes=8"]
    patience("eval", f"--game={game}", *flags, "--record=games.jsonl")
    plain = patience_gym.load_games("games.jsonl", observation="cards")
    data = patience_gym.load_games("games.jsonl", observation="cards", actions="macro")
    np.testing.assert_array_equal(data.won, plain.won)
    assert len(data) < len(plain)
    assert plain.rivals is None
    assert len(data.rivals) == data.masks.sum() > len(data)

    records = [json.loads(line) for line in Path("games.jsonl").read_text().splitlines()]
    env = PatienceEnv(game=game, actions="macro", observation="cards", on_illegal="raise")
    observation, _ = env.reset(options={"deal": records[0]})
    for row in np.flatnonzero(data.games == 0):
        np.testing.assert_array_equal(observation, data.observations[row])
        np.testing.assert_array_equal(env.action_masks(), data.masks[row])
        observation, reward, *_ = env.step(data.actions[row])
        assert reward == data.rewards[row]
        [own] = data.rivals[(data.rival_rows == row) & (data.rival_actions == data.actions[row])]
        assert data.actions[row] == 0 or (own == observation).all()
    np.testing.assert_array_equal(
        env.reset(options={"deal": records[0], "moves": True})[0], data.final_observations[0]
    )
    assert patience_gym.load_games("games.jsonl", actions="macro", rivals=False).rivals is None


def test_a_game_that_macro_actions_cannot_follow_is_cut_with_a_warning(patience):
    flags = ["--agent=random", "--split=train", "--episodes=60"]
    patience("eval", f"--game={STEPS}-stock", *flags, "--record=games.jsonl")
    with pytest.warns(UserWarning, match=r"do not follow \d+ of the games"):
        data = patience_gym.load_games("games.jsonl", actions="macro", rivals=False)
    assert data.masks[np.arange(len(data)), data.actions].all()
