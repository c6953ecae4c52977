"""Misspells the function's name."""


def chose(heaps: list[int]) -> tuple[int, int]:
    return heaps.index(max(heaps)), 1
