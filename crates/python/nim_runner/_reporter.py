"""Shows a call's progress, notes and warnings."""

from __future__ import annotations

import logging
import os
import sys
import time
import warnings
from collections.abc import Callable
from typing import Optional, Union

Progress = Union[bool, Callable[[int, Optional[int]], object]]

PACKAGE = os.path.dirname(__file__) + os.sep

# Work that is shorter than this shows no progress.
QUIET_SECONDS = 1.0

# Where a line cannot be redrawn, as in a file, a new one comes this often.
LINE_SECONDS = 10.0


class RunnerWarning(UserWarning):
    """Something that the command line would warn of, such as a bot's first forfeit."""


def warn(text: str) -> None:
    """The warning points at the user's call."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_code.co_filename.startswith(PACKAGE):
        frame, level = frame.f_back, level + 1
    warnings.warn(text, RunnerWarning, stacklevel=level)


class Reporter:
    def __init__(self, progress: Progress, unit: str) -> None:
        self.wanted, self.unit = progress, unit
        self.due = time.monotonic() + QUIET_SECONDS
        self.line = ""

    def notice(self, is_warning: bool, text: str) -> None:
        if is_warning:
            self.clear()
            warn(text)
        else:
            logging.getLogger("nim_runner").info("%s", text)

    def progress(self, done: int, total: int | None) -> None:
        if callable(self.wanted):
            self.wanted(done, total)
        elif self.wanted and sys.stderr and time.monotonic() > self.due:
            line = f"{done:,} of {total:,} {self.unit}" if total else f"{done:,} {self.unit}"
            if sys.stderr.isatty() or "ipykernel" in sys.modules:
                self.line, self.due = line, time.monotonic() + 0.2
                print(f"\r{line}", end="", file=sys.stderr, flush=True)
            else:
                self.due = time.monotonic() + LINE_SECONDS
                print(line, file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self.line:
            print(f"\r{' ' * len(self.line)}\r", end="", file=sys.stderr, flush=True)
            self.line = ""
