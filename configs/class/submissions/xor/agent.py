"""Plays the rule for normal play, and so misses the misere endgame."""


def choose(heaps: list[int]) -> tuple[int, int]:
    nim_sum = 0
    for size in heaps:
        nim_sum ^= size
    for heap, size in enumerate(heaps):
        if size ^ nim_sum < size:
            return heap, size - (size ^ nim_sum)
    return heaps.index(max(heaps)), 1
