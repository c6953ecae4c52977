"""The same work beside the first release."""

import resource
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from measure import PEERS, RANDOM, RUNNER, SCRATCH, Word, config, fresh, medians, row, seconds

FIRST = PEERS / "first_release"

SLOW_BOT = """
import sys, time
for line in sys.stdin:
    time.sleep(0.01)
    print(0, line.split()[1], flush=True)
"""


def beside_first(work: str, trial: Callable[[Path], float], repeats: int = 3) -> None:
    ours, theirs = medians(partial(trial, RUNNER), partial(trial, FIRST), repeats=repeats)
    row(work, f"{ours:.3g} s", "the first release", f"{theirs:.3g} s", theirs / ours)


def play(runner: Path, path: Path, *flags: Word) -> float:
    return seconds(runner, "--config", path, "--log", "/dev/null", *flags)


def play_to_disk(runner: Path, path: Path, *flags: Word) -> float:
    """The first release leaves its log in the kernel's cache, so both are followed by a sync."""
    log = fresh("games.jsonl")
    return seconds(runner, "--config", path, "--log", log, *flags) + seconds("sync", "--data", log)


def processor_time(runner: Path, path: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    play(runner, path)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def growth_with_heaps(name: str, bot: str, heaps: int, rounds: int) -> None:
    def trial(runner: Path, count: int) -> float:
        starts = f"random = {{ count = {rounds}, heaps = {count}, size = [1, 15] }}"
        return play(runner, config(starts, [bot, RANDOM]), "--jobs", 1)

    for count in (heaps, 10 * heaps):
        beside_first(f"`{name}`, {2 * rounds} games from {count:,} heaps", partial(trial, count=count))


def release() -> None:
    path = config("positions = [[7, 9, 12, 15]]")
    flags: list[Word] = ["--rounds", 1_000_000, "--jobs", 1]
    beside_first("2M games, one thread, log discarded", lambda runner: play(runner, path, *flags), 15)
    beside_first("2M games, one thread, log on disk", lambda runner: play_to_disk(runner, path, *flags), 7)

    rare = 'random = { count = 1, heaps = 1, size = [1, 100000], outcome = "P" }'
    path = config(rare, game='rules = "grundy"\nplay = "normal"')
    beside_first("2 games from a rare P start", lambda runner: play(runner, path), 1)

    growth_with_heaps("mcts", 'strategy = "mcts"\nparams.simulations = 5', 100, 1)
    growth_with_heaps("mirror", 'strategy = "mirror"', 1_000, 2)

    path = config("positions = [[1]]", [f'command = "{PEERS}/instant_bot"\nprotocol = "text"'] * 300)
    # With few games, starting and ending the programs is nearly all of the work.
    path.write_text('gauntlet = ["bot0"]\n' + path.read_text())
    beside_first("300 programs, processor time", lambda runner: processor_time(runner, path))

    path = config("positions = [[3, 5]]", ['command = "sleep 9999"', RANDOM])
    beside_first("a bot that never answers", lambda runner: play(runner, path, "--rounds", 9, "--jobs", 1), 1)

    (SCRATCH / "slow.py").write_text(SLOW_BOT)
    proof: list[Word] = ["prove", "--protocol", "text", "--heaps", 1, "--size", 200, "--jobs", 8]
    proof += ["--command", f"{sys.executable} {SCRATCH}/slow.py"]
    beside_first("`prove --jobs 8`, 10 ms a move", lambda runner: seconds(runner, *proof))
