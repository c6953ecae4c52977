"""Numbers the piles from 1."""

from functools import reduce
from operator import xor


def best_move(piles: list[int]) -> tuple[int, int]:
    total = reduce(xor, piles)
    for number, pile in enumerate(piles, 1):
        if pile ^ total < pile:
            return number, pile - (pile ^ total)
    return piles.index(max(piles)) + 1, 1
