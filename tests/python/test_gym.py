"""`gym_env`."""

import copy
import pickle
import random
import warnings
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import nim_runner as nim

RANDOM_STARTS = {"random": {"count": 1, "heaps": [2, 4], "size": [1, 6]}}


def episode(env, choose, **keys):
    """The observations, the grades and the last reward."""
    observation, _ = env.reset(**keys)
    seen = [observation.tolist()]
    grades = []
    is_over = False
    while not is_over:
        observation, reward, is_over, _, info = env.step(choose(env, observation))
        seen.append(observation.tolist())
        grades.append(info["grade"])
    return seen, grades, reward


def first_legal(env, observation):
    return env.action_masks().argmax()


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"start": RANDOM_STARTS, "opponent": "noisy", "seat": "random", "play": "misere"},
        {"start": [[5], [2, 6]], "rules": "kayles", "seat": 1, "opponent": "mcts"},
        {
            "start": [20],
            "rules": "fibonacci",
            "opponent": lambda heaps, legal_moves: random.choice(legal_moves),
        },
    ],
)
def test_it_passes_gymnasiums_checker_with_no_warning(keys, capsys):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(nim.gym_env(**keys))


def test_the_mean_reward_is_the_exact_score():
    space = nim.Ruleset("nim", "misere").space([[1, 3, 4], [2, 2, 3]])
    probabilities = space.policy("noisy:error_rate=0.4")
    rows = {tuple(heaps): row for row, heaps in enumerate(space.positions.tolist())}
    rng = np.random.default_rng(1)

    def sample(env, observation):
        return rng.choice(len(env.moves), p=probabilities[rows[tuple(observation)]])

    env = nim.gym_env([[1, 3, 4], [2, 2, 3]], "random", play="misere", seat="random")
    env.reset(seed=1)
    wins = [episode(env, sample)[2] == 1 for _ in range(4_000)]
    # The standard error is below 0.008.
    assert env.moves == space.moves
    assert np.mean(wins) == pytest.approx(space.evaluate(probabilities).against_random, abs=0.025)


def test_best_play_wins_from_the_winning_seat_and_only_there():
    def best(env, observation):
        winning = nim.solve(observation, play="misere").winning_moves
        return env.moves.index(tuple(winning[0])) if winning else first_legal(env, observation)

    env = nim.gym_env(RANDOM_STARTS, play="misere", seat="winning")
    games = [episode(env, best, seed=seed) for seed in range(50)]
    assert all(set(grades) == {"winning"} and reward == 1 for _, grades, reward in games)
    assert len({tuple(seen[0]) for seen, _, _ in games}) > 30 and games[7] == episode(env, best, seed=7)
    _, grades, reward = episode(nim.gym_env([1, 3, 5, 7], play="misere"), best)
    assert set(grades) == {"hopeless"} and reward == -1


def test_a_class_in_a_file_or_in_this_process_hears_of_each_end():
    source = """
class Agent:
    def choose(self, heaps):
        return heaps.index(max(heaps)), 1
    def end(self, won):
        print(won, file=open("ends", "a"), flush=True)
"""
    Path("agent.py").write_text(source)
    names = {}
    exec(source, names)
    for opponent in names["Agent"], "agent.py:Agent":
        env = nim.gym_env([3], opponent)
        assert episode(env, first_legal) == ([[3], [1], [0]], ["mistake", "winning"], 1)
        assert episode(env, first_legal, options={"start": [2]}) == ([[2], [0]], ["mistake"], -1)
        # A process hears of an end without answering, so a move shows that it has caught up.
        env.reset()
        env.step(0)
        env.close()
        assert Path("ends").read_text().split()[:2] == ["False", "True"]
        Path("ends").unlink()


def test_forfeits_end_the_episode():
    env = nim.gym_env([1, 3], lambda heaps: 1 / 0)
    assert episode(env, lambda env, _: env.moves.index((0, 2)))[1:] == (["illegal"], -1)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)
    with pytest.warns(nim.RunnerWarning, match="ZeroDivisionError"):
        assert episode(env, first_legal)[2] == 1
    with pytest.warns(nim.RunnerWarning), pytest.raises(ValueError, match="keeps forfeiting"):
        nim.gym_env([2, 2], lambda heaps: 1 / 0, seat=1).reset()
    with pytest.raises(ValueError, match="seat=0"):
        nim.gym_env([1], seat=1).reset()


def test_an_opponent_leaves_the_global_generator_alone_and_passes_ctrl_c_on():
    def interrupted(heaps):
        raise KeyboardInterrupt

    env = nim.gym_env([5, 5], lambda heaps, legal_moves: random.choice(legal_moves))
    before = random.getstate()
    assert (
        episode(env, first_legal, seed=1) == episode(env, first_legal, seed=1) and random.getstate() == before
    )
    with pytest.raises(KeyboardInterrupt):
        episode(nim.gym_env([5, 5], interrupted), first_legal)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_plays_on_as_the_original_would(duplicate):
    env = nim.gym_env([9, 9, 9], "random", seat=1)
    env.reset(seed=3)
    env.step(env.action_masks().argmax())
    twin = duplicate(env)
    action = env.action_masks().argmax()
    assert twin.step(action)[0].tolist() == env.step(action)[0].tolist()
    assert episode(twin, first_legal) == episode(env, first_legal)


def test_gymnasium_makes_it_by_its_id_and_samples_with_its_mask():
    env = gymnasium.make(nim.gym_env().spec.id, start=[0, 2]).unwrapped
    env.reset(seed=1)
    assert {env.moves[env.action_space.sample(mask=env.action_masks())] for _ in range(50)} == {
        (1, 1),
        (1, 2),
    }
    with pytest.raises(ValueError, match="no option 'starts'"):
        env.reset(options={"starts": [0, 1]})
