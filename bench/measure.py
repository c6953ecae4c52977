"""Times whole processes, taking turns so that a noisy machine treats all alike."""

import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RUNNER = ROOT / "target/dist/runner"
PEERS = ROOT / "target/bench/bin"
SCRATCH = ROOT / "target/bench/scratch"

RANDOM = 'strategy = "random"'

Word = str | int | Path


def config(start: str, bots: Sequence[str] = (RANDOM, RANDOM), game: str = 'play = "misere"') -> Path:
    names = "ab" if len(bots) == 2 else [f"bot{number}" for number in range(len(bots))]
    entries = "".join(f'[[bot]]\nname = "{name}"\n{bot}\n' for name, bot in zip(names, bots, strict=True))
    path = SCRATCH / "bench.toml"
    path.write_text(f"seed = 42\n[game]\n{game}\n[start]\n{start}\n{entries}")
    return path


def seconds(*command: Word, stdin: Path | None = None, stdout: Path | None = None) -> float:
    with ExitStack() as files:
        source = files.enter_context(stdin.open("rb")) if stdin else subprocess.DEVNULL
        sink = files.enter_context(stdout.open("wb")) if stdout else subprocess.DEVNULL
        words = [str(word) for word in command]
        began = time.perf_counter()
        done = subprocess.run(words, stdin=source, stdout=sink, stderr=subprocess.PIPE, check=False)
        elapsed = time.perf_counter() - began
    if done.returncode != 0:
        raise RuntimeError(f"{words} failed: {done.stderr.decode(errors='replace')}")
    return elapsed


def peak_megabytes(*command: Word, stdin: Path | None = None) -> float:
    """Through GNU time, because a child of this process would start out with this process's peak."""
    report = SCRATCH / "peak"
    seconds("time", "--format=%M", f"--output={report}", *command, stdin=stdin)
    return int(report.read_text()) / 1024


def medians(*trials: Callable[[], float], repeats: int = 7) -> list[float]:
    rounds = [[trial() for trial in trials] for _ in range(repeats)]
    return [statistics.median(results) for results in zip(*rounds, strict=True)]


def fresh(name: str) -> Path:
    """A scratch path with no file at it, so that no trial pays to delete another's output."""
    path = SCRATCH / name
    path.unlink(missing_ok=True)
    return path


def rate(per_second: float) -> str:
    return f"{per_second / 1e6:.2f}M/s" if per_second >= 1e6 else f"{per_second / 1e3:.1f}k/s"


def row(work: str, ours: str, peer: str, theirs: str, ratio: float) -> None:
    print(f"| {work} | {ours} | {peer} | {theirs} | {ratio:.2f} |", flush=True)
