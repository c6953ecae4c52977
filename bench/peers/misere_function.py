"""A perfect player of misere Nim, as a student might write one."""


def choose(heaps: list[int]) -> tuple[int, int]:
    large = [heap for heap, size in enumerate(heaps) if size > 1]
    if len(large) == 1:
        return large[0], heaps[large[0]] - 1 + heaps.count(1) % 2
    nim_sum = 0
    for size in heaps:
        nim_sum ^= size
    winning = [(heap, size - (size ^ nim_sum)) for heap, size in enumerate(heaps) if size ^ nim_sum < size]
    return winning[0] if winning else (heaps.index(max(heaps)), 1)
