"""Perfect Nim, in normal and misere play."""

import json
import sys
from functools import reduce
from operator import xor


def choose(heaps: list[int], is_misere: bool) -> tuple[int, int]:
    largest = max(range(len(heaps)), key=lambda heap: heaps[heap])
    if is_misere and sum(size > 1 for size in heaps) == 1:
        # The endgame: leave an odd number of heaps of 1.
        keep = 1 - heaps.count(1) % 2
        return largest, heaps[largest] - keep

    nim_sum = reduce(xor, heaps)
    for heap, size in enumerate(heaps):
        if size ^ nim_sum < size:
            return heap, size - (size ^ nim_sum)

    # Either the position is lost, or only heaps of 1 are left and all moves are alike.
    return largest, 1


for line in sys.stdin:
    request = json.loads(line)
    print(*choose(request["heaps"], request["play"] == "misere"), flush=True)
