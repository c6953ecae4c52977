"""Results: a command's JSON keys as attributes, its text as the `repr`, and its rows as a table."""

from __future__ import annotations

import html
import json
from typing import TYPE_CHECKING, Any, ClassVar

from ._native import Output
from ._reporter import warn

if TYPE_CHECKING:
    from pandas import DataFrame

# A notebook shows no more rows than this.
SHOWN_ROWS = 200


class Record(dict[str, Any]):
    """A JSON object, whose keys are attributes too."""

    def __getattr__(self, key: str) -> Any:
        try:
            return self[key]
        except KeyError:
            raise AttributeError(f"there is no key {key!r}; there are {', '.join(self)}") from None

    def __dir__(self) -> list[str]:
        return list(self)


class Result:
    """What all results share. The manual's page on commands explains each key."""

    # The key of the main table, and the columns that a notebook shows.
    _table: ClassVar[str | None] = None
    _columns: ClassVar[tuple[str, ...]] = ()

    def __init__(self, output: Output | Saved) -> None:
        self._output = output
        vars(self).update(json.loads(output.json(), object_hook=Record))

    def __repr__(self) -> str:
        return self._output.text()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (Saved(self._output.json(), repr(self)),)

    def to_dict(self) -> dict[str, Any]:
        """Return what the command prints with `--json`."""
        return dict(json.loads(self._output.json()))

    def to_pandas(self, table: str | None = None) -> DataFrame:
        """Return the main table as a data frame, or the one under another key, such as "cross_table"."""
        rows = self._rows(table)
        import pandas

        return pandas.DataFrame(rows)

    def _rows(self, table: str | None = None) -> list[dict[str, Any]]:
        keys = self.to_dict()
        tables = [
            key
            for key, rows in keys.items()
            if isinstance(rows, list) and all(isinstance(row, dict) for row in rows)
        ]
        if (table or self._table) not in tables:
            raise ValueError(f"name a table of this result; it has {', '.join(tables) or 'none'}")
        return list(keys[table or self._table or ""])

    def _repr_html_(self) -> str:
        text = repr(self)
        if not self._columns:
            return f"<pre>{html.escape(text)}</pre>"
        rows = self._rows()
        columns = [*self._columns, "retries"] if any(row.get("retries") for row in rows) else self._columns
        header = "".join(f"<th>{column}</th>" for column in columns)
        body = "".join(
            "<tr>" + "".join(f"<td>{cell(row[column])}</td>" for column in columns) + "</tr>"
            for row in rows[:SHOWN_ROWS]
        )
        # The text has a heading, then the same table, and then whatever else must be said.
        heading, _, rest = ([*text.split("\n\n", 2), "", ""])[:3]
        more = f"<p>and {len(rows) - SHOWN_ROWS} more rows</p>" if len(rows) > SHOWN_ROWS else ""
        table = f"<table><thead><tr>{header}</tr></thead><tbody>{body}</tbody></table>{more}"
        return f"<pre>{html.escape(heading)}</pre>{table}<pre>{html.escape(rest)}</pre>"


def cell(value: Any) -> str:
    if isinstance(value, float):
        # Only a share of exactly 1 shows as 1.
        return f"{min(value, 0.9999) if value < 1 else value:.4g}"
    return "-" if value is None else html.escape(str(value))


class Saved:
    """An `Output` that can be pickled."""

    def __init__(self, json_text: str, text: str) -> None:
        self.texts = json_text, text

    def json(self) -> str:
        return self.texts[0]

    def text(self) -> str:
        return self.texts[1]


class Solution(Result):
    """The result of `solve`."""

    rules: str
    play: str
    heaps: list[int]
    outcome: str
    winning_moves: list[list[int]]
    winning_moves_complete: bool
    values: list[int]
    nim_sum: int | None
    unbalanced_columns: list[int]
    reason: str


class ValueTable(Result):
    """The result of `Ruleset.table` for a number."""

    rules: str
    play: str
    values: list[int]
    period: int | None
    preperiod: int | None
    p_heaps: list[int]
    conjectures: list[Record]


class PairTable(Result):
    """The result of `Ruleset.table` for a pair. `values[a][b]` is the value of (a, b)."""

    rules: str
    play: str
    values: list[list[int]]
    p_positions: list[list[int]]


class Summary(Result):
    _table = "standings"
    _columns = (
        "bot",
        "elo",
        "elo_low",
        "elo_high",
        "games",
        "wins",
        "score",
        "accuracy",
        "forfeits",
        "answered",
    )

    rules: str | None
    play: str | None
    games: int
    standings: list[Record]
    guarantee: Record
    groups: int
    repeats: int
    bad_lines: int
    duplicates: int
    conflicts: int
    unfinished: bool
    anchor: str | None
    # Only a knockout or a Swiss tournament has these. After a round-robin the champion is None.
    format: str
    stages: int
    champion: str | None = None
    champion_by: str | None = None
    placings: list[Record]
    bracket: list[Record]


class Tournament(Summary):
    """The result of `tournament` and `run`."""

    run: str
    seed: int
    log: str | None
    scheduled: int
    resumed: int
    reused: int
    broken: list[Record]
    seconds: float
    games_per_second: float


class Report(Summary):
    """The result of `report`."""

    cross_table: list[Record]
    by_stones: list[Record]


class Comparison(Result):
    """The result of `compare`. Its rows are `a` and `b`."""

    verdict: str
    games: int
    rules: str
    play: str
    seed: int
    elo: float
    elo_low: float
    elo_high: float
    llr: float
    llr_bounds: list[float]
    pairs: Record
    a: Record
    b: Record

    def _rows(self, table: str | None = None) -> list[dict[str, Any]]:
        return super()._rows(table) if table else [dict(self.a), dict(self.b)]


class Proof(Result):
    """The result of `prove`."""

    _table = "by_stones"

    proved: bool
    bot: str
    rules: str
    play: str
    heaps: int
    size: int
    samples: int
    positions: int
    p_positions: int
    mistakes: int
    accuracy: float | None
    answers: int
    right_answers: int
    space: int | None
    counterexample: Record | None
    patterns: list[str]
    answers_vary: bool
    draws_random_numbers: bool
    stopped_early: bool
    by_stones: list[Record]
    held: int | None
    starts: list[Record]
    sampled: bool
    accuracy_low: float | None
    accuracy_high: float | None
    stderr: str | None
    method: str
    games: int

    def __bool__(self) -> bool:
        warn("a proof is true even if the bot was refuted: test its `.proved` instead")
        return True


class ExactScores(Result):
    """The result of `exact`."""

    _table = "standings"
    _columns = ("bot", "score", "against_best", "exact")

    rules: str
    play: str
    seed: int
    starts: int
    positions: int
    standings: list[Record]
    cross_table: list[Record]
    broken: list[Record]


class PolicyScores(Result):
    """The result of `Space.evaluate`."""

    _table = "by_depth"

    rules: str
    play: str
    positions: int
    accuracy: float | None
    illegal: float | None
    against_best: float | None
    against_random: float | None
    exploitability: float | None
    value_accuracy: float | None
    by_stones: list[Record]
    by_depth: list[Record]


class AnswerScore(Result):
    """The result of `Ruleset.score`."""

    grade: str
    move: list[int] | None
    reason: str


class Gradebook(Result):
    """The result of `grade`."""

    _table = "grades"
    _columns = ("bot", "mark", "out_of", "verdict", "legal", "accuracy", "held")

    rules: str
    play: str
    seed: int
    positions: int
    sampled: bool
    grades: list[Record]
    out: str | None


class Game(Result):
    """A graded game, from `read_log` or `review`. Its rows are its moves."""

    run: str
    game: int
    rules: str
    play: str
    start: list[int]
    outcome: str
    players: list[str]
    moves: list[list[int]]
    grades: list[str]
    first_mistake: int | None
    winner: int | None
    end: str
    detail: str | None
    decision: str | None
    notes: list[Record]
    retries: list[int]

    def _rows(self, table: str | None = None) -> list[dict[str, Any]]:
        if table:
            return super()._rows(table)
        graded = enumerate(zip(self.moves, self.grades))
        notes = {note.move: note.text for note in self.notes}
        return [
            {"move": n, "bot": self.players[n % 2], "played": played, "grade": grade, "note": notes.get(n)}
            for n, (played, grade) in graded
        ]
