"""Plays the agent that $AGENT names, whichever shape it has. Add a branch for each shape in your class."""

import importlib
import os
from pathlib import Path

# This finds notebooks too.
agent = importlib.import_module(Path(os.environ["AGENT"]).stem)


def choose(heaps: list[int]) -> tuple[int, int]:
    if hasattr(agent, "best_move"):
        pile, take = agent.best_move(heaps)
        return pile - 1, take
    if hasattr(agent, "next_position"):
        after = agent.next_position(tuple(heaps))
        return next((heap, size - after[heap]) for heap, size in enumerate(heaps) if size != after[heap])
    if hasattr(agent, "Board"):
        ply = agent.strategy(agent.Board(heaps))
        return ply.row, ply.stones
    heap, take = agent.Player().get_action(heaps)
    return heap, take
