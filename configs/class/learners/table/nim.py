"""Learns misere Nim from 1 3 5 7 by playing against itself at random, and keeping a table of values."""

import random

Piles = tuple[int, ...]
Action = tuple[int, int]


def actions(piles: Piles) -> list[Action]:
    return [(pile, take) for pile, size in enumerate(piles) for take in range(1, size + 1)]


def after(piles: Piles, action: Action) -> Piles:
    return tuple(size - action[1] * (pile == action[0]) for pile, size in enumerate(piles))


class Learner:
    def __init__(self) -> None:
        # For the player to move, who has won once the opponent has taken the last stone.
        self.values: dict[Piles, int] = {(0, 0, 0, 0): 1}

    def value_of(self, piles: Piles, action: Action) -> int:
        return -self.values.get(after(piles, action), 0)

    def choose_action(self, state: list[int], epsilon: bool = True) -> Action:
        piles = tuple(state)
        if epsilon:
            return random.choice(actions(piles))
        return max(actions(piles), key=lambda action: self.value_of(piles, action))


def train(games: int) -> Learner:
    learner = Learner()
    for _ in range(games):
        piles: Piles = (1, 3, 5, 7)
        while any(piles):
            learner.values[piles] = max(learner.value_of(piles, action) for action in actions(piles))
            piles = after(piles, learner.choose_action(list(piles)))
    return learner
