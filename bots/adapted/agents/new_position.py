"""Returns the position after its move."""

from functools import reduce
from operator import xor


def next_position(rows: tuple[int, ...]) -> tuple[int, ...]:
    options = [(*rows[:row], left, *rows[row + 1 :]) for row, size in enumerate(rows) for left in range(size)]
    return min(options, key=lambda option: reduce(xor, option))
