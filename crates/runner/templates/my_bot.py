"""A Nim bot to edit. It plays legal moves, and it is up to you to make them good."""

import random


def choose(heaps: list[int], play: str) -> tuple[int, int]:
    """Return a heap, numbered from 0, and how many stones to take from it.

    In "normal" play whoever takes the last stone wins. In "misere" play they lose.
    """
    heap = random.choice([heap for heap, size in enumerate(heaps) if size > 0])
    return heap, random.randint(1, heaps[heap])


# The runner calls the function itself. This part lets the file be a `command` bot as well.
if __name__ == "__main__":
    import json
    import sys

    for line in sys.stdin:
        request = json.loads(line)
        random.seed(request["seed"])
        print(*choose(request["heaps"], request["play"]), flush=True)
