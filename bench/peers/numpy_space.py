"""Misere Nim as arrays, as someone who knows NumPy well would write it.

There is no Python loop over positions or moves, only one over the numbers of stones. The outcomes come from
the formula, and the work on moves leaves out the actions that are never legal.
"""

from typing import Any, NamedTuple

import numpy as np


class Space(NamedTuple):
    positions: Any
    wins: Any
    depth: Any
    legal: Any
    winning: Any
    children: Any
    # The actions that are ever legal, and the rows by their number of stones.
    used: Any
    levels: list[Any]


def build(start: list[int]) -> Space:
    shape = [size + 1 for size in start]
    small = np.indices(shape, np.int8).reshape(len(start), -1).T
    strides = (np.prod(shape) // np.cumprod(shape)).astype(np.int32)
    takes, heaps = np.divmod(np.arange(max(start) * len(start), dtype=np.int32), len(start))
    takes += 1
    legal = (small[:, None, :] >= np.arange(1, max(start) + 1, dtype=np.int8)[:, None]).reshape(
        len(small), -1
    )
    children: Any = np.arange(1, len(small) + 1, dtype=np.int32)[:, None] - takes * strides[heaps]
    children *= legal
    children -= 1
    wins = (np.bitwise_xor.reduce(small, axis=1) != 0) == (small.max(axis=1) > 1)

    stones = small.sum(axis=1, dtype=np.int8)
    levels: list[Any] = np.split(np.argsort(stones, kind="stable"), np.cumsum(np.bincount(stones))[:-1])
    used = np.flatnonzero(legal[-1])
    # The extra last entries are what an illegal move's -1 finds.
    winning = np.append(~wins, False)[children]
    depth = np.zeros(len(small) + 1, np.int8)
    for rows in levels[1:]:
        after = depth[children[rows][:, used]]
        quickest = np.where(winning[rows][:, used], after, 127).min(axis=1)
        depth[rows] = 1 + np.where(wins[rows], quickest, after.max(axis=1))
    return Space(
        small.astype(np.int64), wins, depth[:-1].astype(np.int64), legal, winning, children, used, levels
    )


def evaluate(space: Space, probabilities: Any) -> tuple[float, float, float]:
    """The accuracy, and the chances against best and random play. It checks nothing."""
    count = len(space.wins)
    # The policy's chances when it is to move, and when its opponent is.
    own_best, own_random = np.ones(count + 1), np.zeros(count + 1)
    other_best, other_random = np.zeros(count + 1), np.zeros(count + 1)
    own_random[0] = 1
    for rows in space.levels[1:]:
        children = space.children[rows][:, space.used].astype(np.intp)
        chances = probabilities[rows][:, space.used]
        own_best[rows] = np.einsum("ij,ij->i", chances, other_best[children])
        own_random[rows] = np.einsum("ij,ij->i", chances, other_random[children])
        other_best[rows] = own_best[children].min(axis=1)
        other_random[rows] = own_random[children].sum(axis=1) / space.positions[rows[0]].sum()
    accuracy = probabilities[space.winning].sum(dtype=np.float64) / (space.wins.sum() - 1)
    return accuracy, (own_best[-2] + other_best[-2]) / 2, (own_random[-2] + other_random[-2]) / 2
