"""`label` and `env`."""

import copy
import functools
import itertools
import pickle
import subprocess
import sys

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import nim_runner as nim


@functools.cache
def mover_wins(heaps, play):
    options = [(*heaps[:at], left, *heaps[at + 1 :]) for at, size in enumerate(heaps) for left in range(size)]
    return any(not mover_wins(option, play) for option in options) if options else play == "misere"


@pytest.mark.parametrize("play", ["normal", "misere"])
def test_labels_agree_with_plain_recursion(play):
    positions = np.array(list(itertools.product(range(6), repeat=3)), np.uint8)[:, ::-1]
    labels = nim.label(positions, play=play)
    assert labels.wins.tolist() == [mover_wins(tuple(heaps), play) for heaps in positions.tolist()]
    for heaps, wins, (heap, take) in zip(positions.tolist(), labels.wins, labels.moves.tolist()):
        if wins and any(heaps):
            heaps[heap] -= take
            assert take > 0 and min(heaps) >= 0 and not mover_wins(tuple(heaps), play)
        else:
            assert (heap, take) == (-1, -1)


@pytest.mark.parametrize("positions", [[1, 2], [[1, -2]], [[1.5]], [[np.nan]], [["1"]], [[]], [[2**63]]])
def test_label_refuses_what_is_not_positions(positions):
    with pytest.raises((ValueError, TypeError), match="heap"):
        nim.label(positions)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("rules", ["nim", "subtraction:2,3", "kayles", "grundy"])
def test_the_environment_passes_pettingzoos_own_tests(rules):
    api_test(nim.env([1, 3, 5, 7], rules=rules, play="misere"), num_cycles=200)
    seed_test(lambda: nim.env([1, 3, 5, 7], rules=rules))


@pytest.mark.parametrize("rules", ["nim", "kayles"])
def test_masks_grades_and_rewards_are_those_of_the_game(rules):
    env, rng = nim.env([2, 3, 6], rules=rules, play="misere"), np.random.default_rng(1)
    for _ in range(20):
        env.reset()
        moves, grades, rewards = [], [], {}
        for agent in env.agent_iter():
            observation, reward, is_over, *_ = env.last()
            if is_over:
                rewards[agent] = reward
                env.step(None)
                continue
            legal = np.flatnonzero(observation["action_mask"])
            winning = nim.solve(observation["observation"], rules=rules, play="misere").winning_moves
            assert set(map(tuple, winning)) <= {env.moves[action] for action in legal}
            action = rng.choice(legal)
            env.step(action)
            moves.append(env.moves[action])
            grades.append(env.infos[agent]["grade"])
        game = nim.review([2, 3, 6], moves, rules=rules, play="misere")
        assert grades == game.grades and rewards == {
            f"player_{game.winner}": 1,
            f"player_{1 - game.winner}": -1,
        }


def test_an_illegal_action_forfeits():
    env = nim.env([1, 3])
    assert [env.moves[action] for action in np.flatnonzero(env.observe("player_0")["action_mask"])] == [
        (0, 1),
        (1, 1),
        (1, 2),
        (1, 3),
    ]
    env.step(env.moves.index((0, 2)))
    assert env.rewards == {"player_0": -1, "player_1": 1} and env.infos["player_0"] == {"grade": "illegal"}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("play", ["normal", "misere"])
@pytest.mark.parametrize(
    ("rules", "start"),
    [("wythoff", [4, 9]), ("fibonacci", [20]), ("staircase", [0, 2, 3]), ("euclid", [25, 7])],
)
def test_linked_heaps_have_labels_policies_and_environments(rules, start, play):
    @nim.vectorized
    def policy(positions):
        return nim.label(positions, rules=rules, play=play).moves

    def function(heaps, legal_moves):
        return (nim.solve(heaps, rules=rules, play=play).winning_moves or legal_moves)[0]

    assert nim.prove(function, rules=rules, play=play, starts=[start]).proved
    proof = nim.prove(policy, rules=rules, play=play, starts=[start])
    # Where no move wins, its -1s are no move.
    assert proof.right_answers == proof.answers > 0 and proof.counterexample.winning_moves == []
    api_test(nim.env(start, rules=rules, play=play), num_cycles=200)


@pytest.mark.parametrize(("rules", "start"), [("wythoff", [4, 9]), ("lasker", [3, 5])])
def test_a_row_of_labels_is_a_move_anywhere(rules, start):
    def function(heaps, legal_moves):
        row = nim.label([heaps], rules=rules).moves[0]
        return row if row[0] >= 0 else legal_moves[0]

    assert nim.prove(function, rules=rules, starts=[start]).proved
    assert nim.review(start, nim.label([start], rules=rules).moves, rules=rules).grades == ["winning"]


@pytest.mark.parametrize("rules", ["nim", "kayles", "lasker", "wythoff", "euclid", "staircase", "fibonacci"])
def test_a_game_may_begin_from_any_smaller_start(rules):
    env = nim.env([5, 4], rules=rules)
    for start in itertools.product(range(1, 6), range(1, 5)):
        env.reset(options={"start": start})
        seen = env.observe("player_0")
        legal = {env.moves[action] for action in np.flatnonzero(seen["action_mask"])}
        assert tuple(seen["observation"][:2]) == start
        assert set(map(tuple, nim.solve(start, rules=rules).winning_moves)) <= legal
    env.reset()
    assert list(env.observe("player_0")["observation"][:2]) == [5, 4]
    with pytest.raises(ValueError, match="none larger"):
        env.reset(options={"start": [5, 5]})


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_of_the_environment_goes_on_by_itself(duplicate):
    env = nim.env([4, 5], rules="kayles", play="misere")
    env.reset(options={"start": [4, 3]})
    env.step(env.moves.index((0, 1, 1)))
    twin = duplicate(env)
    assert twin.agent_selection == "player_1" and twin.infos == env.infos
    twin.step(env.moves.index((1, 2)))
    assert list(twin.observe("player_0")["observation"][:3]) == [1, 1, 2]
    assert list(env.observe("player_1")["observation"][:3]) == [1, 3, 2]
    twin.reset()
    assert list(twin.observe("player_0")["observation"][:3]) == [4, 5, 0]


def test_supersuit_vectorises_the_environment():
    supersuit = pytest.importorskip("supersuit")
    from pettingzoo.utils import turn_based_aec_to_parallel

    envs = supersuit.vectorize_aec_env_v0(nim.env([1, 2]), 3)
    envs.reset()
    envs.step([0, 1, 3])
    assert [list(seen["observation"]) for seen in envs.observe("player_1")] == [[0, 2], [1, 1], [1, 0]]

    seats = supersuit.pettingzoo_env_to_vec_env_v1(turn_based_aec_to_parallel(nim.env([1, 2])))
    envs = supersuit.concat_vec_envs_v1(seats, 2)
    envs.reset()
    seen, *_ = envs.step(np.array([0, 0, 1, 1]))
    assert seen["observation"].tolist() == [[0, 2], [0, 2], [1, 1], [1, 1]]


def test_an_unknown_option_warns():
    with pytest.warns(nim.RunnerWarning, match="ignores the option 'level'"):
        nim.env([1, 2]).reset(options={"level": 1})


PICKLING = """
import pickle, numpy, nim_runner as nim

@nim.vectorized
def decorated(positions):
    return positions + 1

def plain(positions):
    return positions + 2

for bot in decorated, nim.vectorized(decorated.policy, batch=5), nim.vectorized(plain, batch=7):
    twin = pickle.loads(pickle.dumps(bot))
    assert twin == bot
    print(twin(0), twin.batch)
"""


def test_a_vectorized_function_can_be_pickled():
    printed = subprocess.check_output([sys.executable, "-c", PICKLING], text=True)
    assert printed.split() == ["1", "1024", "1", "5", "2", "7"]
