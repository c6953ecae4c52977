"""Plays at random."""

import random


def choose(heaps: list[int], legal_moves: list[tuple[int, int]]) -> tuple[int, int]:
    return random.choice(legal_moves)
