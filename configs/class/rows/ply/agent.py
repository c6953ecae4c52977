"""Plays normal Nim by the nim-sum, on a state object."""

from typing import Any, NamedTuple


class Nimply(NamedTuple):
    row: int
    num_objects: int


def strategy(state: Any) -> Nimply:
    nim_sum = 0
    for size in state.rows:
        nim_sum ^= size
    for row, size in enumerate(state.rows):
        if size ^ nim_sum < size:
            return Nimply(row, size - (size ^ nim_sum))
    return Nimply(state.rows.index(max(state.rows)), 1)
