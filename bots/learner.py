"""Trains a Q-table by self-play, and plots its exact accuracy at each checkpoint.

Run it with: python3 learner.py accuracy.png
It needs nim-runner, NumPy and Matplotlib.
"""

import sys
from typing import Any

import numpy as np
from matplotlib.figure import Figure

import nim_runner as nim

START = np.array([1, 3, 5, 7])
HEAPS, TAKES = np.array([(heap, take) for heap, size in enumerate(START) for take in range(1, size + 1)]).T
CHECKPOINTS, GAMES_PER_CHECKPOINT, EXPLORATION = 20, 800, 0.3

rng = np.random.default_rng(1)
# By position and move: its worth to the player who makes it, from -1 to 1.
table = rng.uniform(-0.01, 0.01, (*(START + 1), len(HEAPS)))


def worths(positions: Any) -> Any:
    """A row for each position, in which illegal moves are never the best."""
    return np.where(positions[:, HEAPS] >= TAKES, table[tuple(positions.T)], -np.inf)


@nim.vectorized
def learner(positions: Any) -> Any:
    best = worths(positions).argmax(axis=1)
    return np.stack([HEAPS[best], TAKES[best]], axis=1)


def train(games: int) -> None:
    """Plays the games side by side. The learner never sees the oracle."""
    # Games from the start alone would seldom reach the positions that only a poor opponent allows.
    positions = rng.integers(0, START + 1, (games, len(START)))
    positions = positions[positions.any(axis=1)]
    while len(positions):
        options = worths(positions)
        explores = rng.random((len(positions), 1)) < EXPLORATION
        moves = (options + explores * 100 * rng.random(options.shape)).argmax(axis=1)
        after = positions.copy()
        after[np.arange(len(after)), HEAPS[moves]] -= TAKES[moves]
        goes_on = after.any(axis=1)
        # In misere play, whoever takes the last stone loses.
        table[(*positions.T, moves)] = np.where(goes_on, -worths(after).max(axis=1), -1)
        positions = after[goes_on]


def main(path: str) -> None:
    games, accuracies, shares_held = [], [], []
    for checkpoint in range(CHECKPOINTS + 1):
        if checkpoint:
            train(GAMES_PER_CHECKPOINT)
        proof = nim.prove(learner, play="misere", starts=[START], samples=1)
        games.append(checkpoint * GAMES_PER_CHECKPOINT)
        accuracies.append(proof.right_answers / proof.answers)
        shares_held.append((proof.held or 0) / proof.positions)
        print(f"{games[-1]:5} games: accuracy {accuracies[-1]:.3f}, held {shares_held[-1]:.3f}")

    figure = Figure(figsize=(6, 3.5), layout="constrained")
    axes = figure.subplots()
    axes.plot(games, accuracies, label="accuracy")
    axes.plot(games, shares_held, label="held against every line of replies")
    axes.set(xlabel="games of self-play", ylabel="share of the N positions", ylim=(0, 1.02))
    axes.legend()
    figure.savefig(path)


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "accuracy.png")
