"""The Python package beside OpenSpiel's Python interface."""

import random
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from measure import fresh, medians, rate, row
from open_spiel.python import rl_environment
from peers.xor_function import choose
from python_bots import START, moves_in_a_game, spiel_moves, spiel_nim

import nim_runner as nim


@nim.vectorized
def choose_for_rows(positions: Any) -> Any:
    """`choose`, in NumPy."""
    takes = positions - (positions ^ np.bitwise_xor.reduce(positions, axis=1, keepdims=True))
    wins, rows = takes > 0, np.arange(len(positions))
    heaps = wins.argmax(axis=1)
    can_win = wins[rows, heaps]
    return np.stack(
        [np.where(can_win, heaps, positions.argmax(axis=1)), np.where(can_win, takes[rows, heaps], 1)], axis=1
    )


def our_moves(bot: Callable[..., Any], games: int, jobs: int | None = None) -> float:
    log, began = fresh("games.jsonl"), time.perf_counter()
    nim.tournament(
        {"a": bot, "b": bot},
        play="misere",
        starts=[START],
        rounds=games // 2,
        jobs=jobs,
        log=log,
        progress=False,
    )
    elapsed = time.perf_counter() - began
    if log.read_bytes().count(b"],[") != games * (moves_in_a_game() - 1):
        raise RuntimeError("the two sides played different games")
    return games * moves_in_a_game() / elapsed


def bare_moves(games: int = 20_000) -> float:
    began = time.perf_counter()
    for _ in range(games):
        heaps = START.copy()
        while any(heaps):
            heap, take = choose(heaps)
            heaps[heap] -= take
    return games * moves_in_a_game() / (time.perf_counter() - began)


def labels(rows: int = 1_000_000) -> float:
    positions = np.random.default_rng(1).integers(0, np.add(START, 1), (rows, len(START)))
    began = time.perf_counter()
    nim.label(positions, play="misere")
    return rows / (time.perf_counter() - began)


def our_steps(games: int = 3_000) -> float:
    env, steps, began = nim.env(START, play="misere"), 0, time.perf_counter()
    for _ in range(games):
        env.reset()
        observation, _, is_over, _, _ = env.last()
        while not is_over:
            env.step(random.choice(observation["action_mask"].nonzero()[0]))
            observation, _, is_over, _, _ = env.last()
            steps += 1
    return steps / (time.perf_counter() - began)


def spiel_steps(games: int = 1_000) -> float:
    env, steps, began = rl_environment.Environment(spiel_nim(START)), 0, time.perf_counter()
    for _ in range(games):
        now = env.reset()
        while not now.last():
            now = env.step([random.choice(now.observations["legal_actions"][now.current_player()])])
            steps += 1
    return steps / (time.perf_counter() - began)


def package() -> None:
    function, vectorized, alone, theirs, bare = medians(
        partial(our_moves, choose, 40_000),
        partial(our_moves, choose_for_rows, 100_000),
        partial(our_moves, choose_for_rows, 100_000, jobs=1),
        partial(spiel_moves, False),
        bare_moves,
    )
    for work, ours in [
        ("a function in the process", function),
        ("its `vectorized` form", vectorized),
        ("that form with `jobs=1`", alone),
    ]:
        row(f"moves of {work}", rate(ours), "a `pyspiel.Bot`", rate(theirs), ours / theirs)
    row(
        "moves of a function in the process",
        rate(function),
        "a bare Python loop",
        rate(bare),
        function / bare,
    )
    rows, steps, theirs = medians(labels, our_steps, spiel_steps)
    for work, ours in ("rows of `label`", rows), ("random steps of `env`", steps):
        row(work, rate(ours), "steps of `rl_environment`", rate(theirs), ours / theirs)
