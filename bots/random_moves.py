"""Picks uniformly among the legal moves of Nim, reproducibly."""

import json
import random
import sys

for line in sys.stdin:
    request = json.loads(line)
    heaps = request["heaps"]
    rng = random.Random(request["seed"])
    # A heap offers one move for each of its stones.
    [heap] = rng.choices(range(len(heaps)), weights=heaps)
    print(heap, rng.randint(1, heaps[heap]), flush=True)
