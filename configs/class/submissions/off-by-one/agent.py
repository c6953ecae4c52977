"""Numbers the heaps from 1."""


def choose(heaps: list[int]) -> tuple[int, int]:
    return heaps.index(max(heaps)) + 1, 1
