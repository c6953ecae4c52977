"""Has no move for a position that it thinks is lost."""


def choose(heaps: list[int]) -> tuple[int, int]:
    nim_sum = 0
    for size in heaps:
        nim_sum ^= size
    for heap, size in enumerate(heaps):
        if size ^ nim_sum < size:
            return heap, size - (size ^ nim_sum)
    raise ValueError("no winning move")
