"""The solved game as arrays, beside the same work in NumPy."""

import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from measure import ROOT, medians, peak_megabytes, row
from peers import numpy_space

import nim_runner as nim

START = [1, 3, 5, 7, 9, 11, 13]
NAMES = "positions", "wins", "depth", "legal", "winning", "children"


def our_space() -> Any:
    space = nim.Ruleset("nim", "misere").space([START])
    for name in NAMES:
        getattr(space, name)
    return space


def timed(work: Callable[..., Any], *arguments: Any) -> float:
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def peak(code: str) -> float:
    imports = f"import sys; sys.path.append({str(ROOT / 'bench')!r}); from arrays import *"
    return peak_megabytes(sys.executable, "-c", f"{imports}; {code}")


def arrays() -> None:
    ours = our_space()
    theirs = numpy_space.build(START)
    probabilities = ours.policy("noisy:error_rate=0.2").astype(np.float32)
    scores = ours.evaluate(probabilities)
    figures = [scores.accuracy, scores.against_best, scores.against_random]
    are_equal = all(np.array_equal(getattr(ours, name), getattr(theirs, name)) for name in NAMES)
    if not (are_equal and np.allclose(figures, numpy_space.evaluate(theirs, probabilities), atol=1e-5)):
        raise RuntimeError("the two sides disagree")

    our_build, their_build, our_score, their_score = medians(
        partial(timed, our_space),
        partial(timed, numpy_space.build, START),
        partial(timed, ours.evaluate, probabilities),
        partial(timed, numpy_space.evaluate, theirs, probabilities),
        repeats=5,
    )
    for work, own, peer in [
        (f"all arrays of {len(ours):,} positions", our_build, their_build),
        ("evaluating a policy on them", our_score, their_score),
    ]:
        row(work, f"{own:.2f} s", "NumPy", f"{peer:.2f} s", peer / own)
    own, peer = peak("our_space()"), peak("numpy_space.build(START)")
    row("peak memory for those arrays", f"{own:.0f} MB", "NumPy", f"{peer:.0f} MB", own / peer)
