"""Takes a board object of its own, and returns a named tuple."""

import random
from dataclasses import dataclass
from typing import NamedTuple


@dataclass
class Board:
    rows: list[int]


class Ply(NamedTuple):
    row: int
    stones: int


def strategy(board: Board) -> Ply:
    row = random.choice([row for row, size in enumerate(board.rows) if size])
    return Ply(row, board.rows[row])
