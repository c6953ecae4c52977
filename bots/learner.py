"""Trains a table of action values by self-play, and draws its exact figures at each checkpoint.

Run it with: python3 learner.py learning.png
It needs nim-runner, NumPy and Matplotlib.
"""

import sys
from typing import Any

import numpy as np
from matplotlib.figure import Figure

import nim_runner as nim

CHECKPOINTS = 20
GAMES_PER_CHECKPOINT = 1500
EXPLORATION = 0.3
TEMPERATURE = 0.2

space = nim.Ruleset("nim", play="misere").space([[1, 3, 5, 7]])
has_move: Any = space.legal.any(axis=1)
rng = np.random.default_rng(1)
# By row and action: the move's worth to the player who makes it, from -1 to 1, or far less if it is illegal.
worths = np.where(space.legal, 0.0, -1e9)


def train(games: int) -> None:
    """Plays the games side by side. The learner sees the rules, but never `wins` or `winning`."""
    # Games from the start alone would seldom reach the positions that only a poor opponent allows.
    rows = rng.choice(np.flatnonzero(has_move), games)
    while len(rows):
        explores = rng.random((len(rows), 1)) < EXPLORATION
        noise = np.where(explores, 100, 0.01) * rng.random(worths[rows].shape)
        actions = (worths[rows] + noise).argmax(axis=1)
        children = space.children[rows, actions]
        goes_on = has_move[children]
        # In misere play, whoever takes the last stone loses.
        worths[rows, actions] = np.where(goes_on, -worths[children].max(axis=1), -1)
        rows = children[goes_on]


def policy() -> Any:
    """A softmax of the worths, as a policy network would give."""
    weights = np.exp((worths - worths.max(axis=1, keepdims=True)) / TEMPERATURE)
    return weights / weights.sum(axis=1, keepdims=True)


def draw(games: list[int], history: list[nim.PolicyScores], path: str) -> None:
    figure = Figure(figsize=(10, 3.8), layout="constrained")
    left, right = figure.subplots(1, 2)
    depths = [row.depth for row in history[0].by_depth]
    accuracies = np.array([[row.accuracy for row in scores.by_depth] for scores in history])
    cells = left.pcolormesh(games, depths, accuracies.T, vmin=0, vmax=1)
    figure.colorbar(cells, label="chance of a winning move")
    left.set(title="Accuracy by depth", xlabel="games of self-play", ylabel="moves to the end", yticks=depths)
    right.plot(games, [scores.exploitability or 0 for scores in history], marker=".")
    right.set(title="Exact exploitability", xlabel="games of self-play", ylim=(-0.02, 1.02))
    figure.savefig(path)


def main(path: str) -> None:
    games = [checkpoint * GAMES_PER_CHECKPOINT for checkpoint in range(CHECKPOINTS + 1)]
    history = []
    for played in games:
        if played:
            train(GAMES_PER_CHECKPOINT)
        scores = space.evaluate(policy())
        history.append(scores)
        print(f"{played:5} games: accuracy {scores.accuracy:.3f}, exploitability {scores.exploitability:.3f}")
    draw(games, history, path)


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "learning.png")
