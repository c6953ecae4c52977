"""Rules written as a function, beside the usual memoised mex in Python."""

import time
from collections.abc import Callable, Iterator
from functools import cache, partial

from measure import medians, row

import nim_runner as nim

Options = Callable[[int], Iterator[list[int]]]


def kayles(pins: int) -> Iterator[list[int]]:
    for rest in range(max(pins - 2, 0), pins):
        for left in range(rest // 2 + 1):
            yield [left, rest - left]


def at_most_half(stones: int) -> Iterator[list[int]]:
    for rest in range((stones + 1) // 2, stones):
        yield [rest]


def by_solver(options: Options, upto: int) -> list[int]:
    return nim.Ruleset(options).table(upto).values or []


def by_memoised_mex(options: Options, upto: int) -> list[int]:
    @cache
    def value(part: int) -> int:
        reached = set()
        for left in options(part):
            nim_sum = 0
            for child in left:
                nim_sum ^= value(child)
            reached.add(nim_sum)
        mex = 0
        while mex in reached:
            mex += 1
        return mex

    return [value(part) for part in range(upto + 1)]


def seconds_of(solve: Callable[[Options, int], list[int]], options: Options, upto: int) -> float:
    began = time.perf_counter()
    solve(options, upto)
    return time.perf_counter() - began


def own_rules() -> None:
    for options, upto in (kayles, 3_000), (at_most_half, 4_000):
        if by_solver(options, upto) != by_memoised_mex(options, upto):
            raise RuntimeError("the two sides found different values")
        ours, theirs = medians(
            *(partial(seconds_of, solve, options, upto) for solve in (by_solver, by_memoised_mex))
        )
        work = f"`Ruleset.table` of `{options.__name__}` to {upto:,}"
        row(work, f"{ours:.2f} s", "a memoised mex", f"{theirs:.2f} s", theirs / ours)
