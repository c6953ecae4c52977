"""A Nim bot to edit. It plays legal moves, and it is up to you to make them good."""

import json
import random
import sys


def choose(heaps: list[int], play: str, rng: random.Random) -> tuple[int, int]:
    """Return a heap, numbered from 0, and how many stones to take from it.

    In "normal" play whoever takes the last stone wins. In "misere" play they lose.
    """
    heap = rng.choice([heap for heap, size in enumerate(heaps) if size > 0])
    return heap, rng.randint(1, heaps[heap])


# Standard output is for moves only. Debug with print(..., file=sys.stderr).
for line in sys.stdin:
    request = json.loads(line)
    # Drawing from the request's seed keeps every game reproducible.
    rng = random.Random(request["seed"])
    print(*choose(request["heaps"], request["play"], rng), flush=True)
