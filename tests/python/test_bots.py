"""Functions, classes and vectorized policies that play inside the process."""

import json
import os
import random
import runpy
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import nim_runner as nim

STARTS = {"random": {"count": 30, "heaps": [2, 4], "size": [1, 9]}}

AGENTS = """
import random
import numpy as np

def plain(heaps):
    heap = heaps.index(max(heaps))
    heaps.clear()
    return [heap, 1]

def drawing(heaps):
    heap = heaps.index(max(heaps))
    return heap, random.randint(1, heaps.pop(heap))

def drawing_late(heaps):
    heap = heaps.index(max(heaps))
    return heap, np.random.randint(1, 3) if heaps[heap] == 2 else 1

def informed(heaps, legal_moves, moves, last, seat, seed, rules, play):
    return legal_moves[(seed + len(moves) + seat + sum(last or ()) + len(rules + play)) % len(legal_moves)]

def faulty(heaps):
    faults = [lambda: (9, 1), lambda: None, lambda: next(iter(())), lambda: (-1, 1)]
    return faults[sum(heaps) % 4]() if sum(heaps) < 5 else plain(heaps)

class Counting:
    turns = 0

    def choose(self, heaps):
        self.turns += 1
        return heaps.index(max(heaps)), min(max(heaps), self.turns + random.randrange(2))
"""


def games(bot, starts=STARTS, **arguments):
    nim.tournament(
        {"mine": bot, "other": "noisy"}, starts=starts, seed=1, log="t.jsonl", force=True, **arguments
    )
    return [{**json.loads(line), "run": None} for line in Path("t.jsonl").read_text().splitlines()]


@pytest.mark.filterwarnings("ignore::nim_runner.RunnerWarning")
@pytest.mark.parametrize("name", ["plain", "drawing", "drawing_late", "informed", "faulty", "Counting"])
def test_a_bot_plays_the_same_games_as_in_a_process_of_its_own(name):
    Path("agents.py").write_text(AGENTS)
    bot, states = runpy.run_path("agents.py")[name], (random.getstate(), np.random.get_state()[1].tolist())
    assert games(bot) == games(bot, jobs=3) == games(f"agents.py:{name}")
    assert states == (random.getstate(), np.random.get_state()[1].tolist())


def test_a_bot_in_a_file_runs_on_this_python():
    Path("agent.py").write_text("import sys\ndef choose(heaps):\n    raise Exception(sys.prefix)")
    with pytest.warns(nim.RunnerWarning):
        assert nim.prove("agent.py:choose", starts=[[1]]).counterexample.detail.endswith(sys.prefix)


def test_an_exception_forfeits_its_own_game_and_is_shown_once():
    def fragile(heaps):
        return 0, heaps[0] + 0 // (heaps != [4])

    with pytest.warns(nim.RunnerWarning) as caught:
        ends = [
            game["end"] for game in games(fragile, [[3], [4], [5]], rounds=2) if game["players"][0] == "mine"
        ]
    assert ends == ["played", "crash", "played"] * 2 and len(caught) == 1 and caught[0].filename == __file__
    assert "in fragile" in str(caught[0].message) and "nim_runner" not in str(caught[0].message)
    with pytest.warns(nim.RunnerWarning, match="ZeroDivisionError"):
        assert nim.prove(fragile, starts=[[5]]).mistakes == 1


def test_a_class_runs_on_the_calling_thread_and_hears_each_end_in_order():
    ends = []

    class Learner:
        def choose(self, heaps):
            return heaps.index(max(heaps)), 1

        def end(self, won):
            ends.append((won, threading.current_thread()))

    played = games(Learner, [[4, 1], [9, 2]], rounds=5)
    assert ends == [
        (game["players"][game["winner"]] == "mine", threading.current_thread()) for game in played
    ]


def test_an_update_never_reuses_a_functions_games():
    bots = {"mine": lambda heaps: (0, 1), "a": "random", "b": "greedy"}
    nim.tournament(bots, starts=[[5]], seed=1, log="t.jsonl")
    assert nim.tournament(bots, starts=[[5]], seed=1, log="t.jsonl", update=True).reused == 2


def test_a_policy_gets_many_positions_and_plays_as_the_same_function_would():
    sizes = []

    @nim.vectorized
    def policy(positions, seed):
        sizes.append(len(positions))
        return np.stack([positions.argmax(axis=1), 1 + seed % 2 * (positions.max(axis=1) > 1)], axis=1)

    def function(heaps, seed):
        return heaps.index(max(heaps)), 1 + seed % 2 * (max(heaps) > 1)

    # Noting the sizes is state, which only the policy keeps.
    for call in [
        lambda bot: games(bot, rounds=100),
        lambda bot: nim.prove({"python": bot, "name": "mine"}, size=7).to_dict() | {"keeps_state": None},
        lambda bot: nim.exact(
            {"mine": bot, "other": "random"}, starts=[[3, 5, 7, 9]], seed=1, samples=3
        ).to_dict(),
    ]:
        sizes.clear()
        assert call(policy) == call(function) and max(sizes) > 50


def test_a_policy_that_uses_labels_is_proved_in_a_game_that_splits():
    def policy(positions, rules, play):
        moves = nim.label(positions, rules=rules, play=play).moves
        fallback = np.stack([positions.argmax(axis=1), *[np.ones(len(moves)), np.zeros(len(moves))]], axis=1)
        return np.where(moves < 0, fallback, moves)

    assert nim.prove(nim.vectorized(policy), rules="kayles", play="misere", starts=[[9]]).proved


def test_a_policys_illegal_move_forfeits_one_game_and_a_wrong_shape_says_so():
    with pytest.warns(nim.RunnerWarning, match="illegal_move"):
        played = games(
            nim.vectorized(lambda rows: [[0, size - 9 * (size == 4)] for (size,) in rows]), [[3], [4]]
        )
    assert [game["end"] for game in played if game["players"][0] == "mine"] == ["played", "illegal_move"]
    with pytest.warns(nim.RunnerWarning, match="need an array of shape"):
        games(nim.vectorized(lambda rows: rows[:, 0]))


def test_functions_can_be_compared_and_graded():
    def takes_all(heaps):
        return 0, heaps[0]

    starts = {"random": {"count": 50, "heaps": 1, "size": [2, 999]}}
    assert nim.compare(takes_all, "random", starts=starts, elo1=100, seed=1).verdict == "stronger"
    book = nim.grade([takes_all, lambda heaps: (0, 1)], starts=[[4]], points={"proved": 0})
    assert [(mark.bot, mark.mark) for mark in book.grades] == [("takes_all", 80), ("lambda", 42.5)]


@pytest.mark.parametrize("draw", [random.random, np.random.rand])
@pytest.mark.parametrize(("size", "is_proved"), [(1, True), (7, False)])
def test_drawing_random_numbers_in_a_won_position_leaves_a_bot_unproved(draw, size, is_proved):
    def function(heaps):
        if heaps == [size]:
            draw()
        return 0, max(1, heaps[0] - 1)

    @nim.vectorized
    def policy(positions):
        draw()
        return np.hstack([0 * positions, np.maximum(1, positions - 1)])

    proof = nim.prove(function, play="misere", starts=[[9]])
    assert (proof.proved, proof.draws_random_numbers, proof.accuracy) == (is_proved, not is_proved, 1)
    assert nim.prove(policy, play="misere", starts=[[9]]).draws_random_numbers


def test_an_exception_on_a_batch_forfeits_nothing_and_is_shown_once_in_every_call():
    @nim.vectorized
    def policy(positions):
        if len(positions) > 1:
            raise MemoryError("the batch is too large")
        return [[0, positions[0, 0]]]

    bots, starts = {"mine": policy, "other": "random"}, [[9]]
    for passes in [
        lambda: nim.prove(policy, starts=starts).proved,
        lambda: nim.tournament(bots, starts=starts, rounds=50, seed=1).standings[0].forfeits == 0,
        lambda: nim.exact(bots, starts=starts).standings[0].against_best == 0.5,
        lambda: nim.grade(bots, starts=starts).grades[0].mark == 100,
    ]:
        with pytest.warns(nim.RunnerWarning, match="the batch is too large") as caught:
            assert passes()
        assert len(caught) == 1


def test_a_bot_in_this_process_is_looked_into():
    calls = []
    dice = random.Random(3)

    def counts(heaps):
        calls.append(heaps)
        return 0, heaps[0]

    def rolls(heaps):
        return 0, heaps[0] - (dice.random() > 1)

    state = dice.getstate()
    assert nim.prove(lambda heaps: (0, heaps[0]), heaps=1)
    assert not nim.prove(counts, heaps=1) and nim.prove(counts, heaps=1).keeps_state
    assert nim.prove(rolls, heaps=1).draws_random_numbers and dice.getstate() == state
    assert nim.prove(lambda heaps: (0, heaps[0] - (os.urandom(1) == b"")), heaps=1).draws_random_numbers
    assert os.urandom(16) != os.urandom(16) and type(os.urandom) is type(len)
    assert nim.tournament({"mine": counts, "other": "random"}, starts=[[9]]).keeps_state == ["mine"]


def test_a_run_resumes_only_with_a_function_that_plays_as_it_did(tmp_path):
    def play(take, rounds):
        bots = {"mine": lambda heaps: (0, min(take, heaps[0])), "other": "random"}
        return nim.tournament(
            bots, starts=[[9]], rounds=rounds, seed=1, log=tmp_path / "t.jsonl", resume=True
        )

    play(1, 10)
    with pytest.raises(ValueError, match="`mine` has changed.*update"):
        play(2, 20)
    assert play(1, 20).resumed == 20
