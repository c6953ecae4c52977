"""The other rule families beside plain Nim."""

from functools import partial

from measure import RUNNER, config, fresh, medians, rate, row, seconds

STARTS = {
    "nim": "7 9 12 15",
    "half": "7 9 12 15",
    "lasker": "7 9 12 15",
    "staircase": "7 9 12 15",
    "wythoff": "700 900",
    "euclid": "1346269 2178309",
    "fibonacci": "100",
}


def moves(rules: str, games: int = 300_000) -> float:
    path = config(f'positions = ["{STARTS[rules]}"]', game=f'rules = "{rules}"\nplay = "normal"')
    log = fresh("games.jsonl")
    elapsed = seconds(RUNNER, "--config", path, "--rounds", games // 2, "--jobs", 1, "--log", log)
    return (log.read_bytes().count(b"],[") + games) / elapsed


def families() -> None:
    nim, *others = medians(*(partial(moves, rules) for rules in STARTS), repeats=5)
    for rules, ours in zip(list(STARTS)[1:], others, strict=True):
        row(f"random moves in `{rules}` from {STARTS[rules]}", rate(ours), "`nim`", rate(nim), ours / nim)
    table = partial(seconds, RUNNER, "table", "--upto", 1_000_000, "--rules")
    squares, octal = medians(partial(table, "subtraction:squares"), partial(table, "octal:0.6"), repeats=1)
    row(
        "`table` of `subtraction:squares` to 10^6",
        f"{squares:.2f} s",
        "of 0.6",
        f"{octal:.2f} s",
        octal / squares,
    )
