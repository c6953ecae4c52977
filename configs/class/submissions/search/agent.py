"""Searches the whole game, and is perfect."""

from functools import cache


@cache
def winning_moves(heaps: tuple[int, ...]) -> list[tuple[int, int]]:
    moves = [(heap, take) for heap, size in enumerate(heaps) for take in range(1, size + 1)]
    return [(heap, take) for heap, take in moves if is_lost(heaps, heap, take)]


def is_lost(heaps: tuple[int, ...], heap: int, take: int) -> bool:
    """Whether this move leaves the opponent lost."""
    after = (*heaps[:heap], heaps[heap] - take, *heaps[heap + 1 :])
    return any(after) and not winning_moves(after)


def choose(heaps: list[int]) -> tuple[int, int]:
    moves = winning_moves(tuple(heaps))
    return moves[0] if moves else (heaps.index(max(heaps)), 1)
