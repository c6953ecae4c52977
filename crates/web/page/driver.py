"""Runs the host of a Python bot inside one interpreter, where the runner would start a process."""

import builtins
import io
import json
import linecache
import os
import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

# The worker runs the runner's scripts first, with the same globals.
if TYPE_CHECKING:
    from python_host import Host, report

FOLDER = "/home/bot"

# The runner keeps the same amount of the end of what a bot prints.
TAIL_CHARACTERS = 2_000
SHOWN_CHARACTERS = 20_000


class NoWatcher:
    outside = ""
    has_read_chance = False

    def take_lines(self) -> list[str]:
        return []


class Printed(io.TextIOBase):
    def __init__(self) -> None:
        self.beginning = ""
        self.end = ""

    def write(self, text: str) -> int:
        if len(self.beginning) <= SHOWN_CHARACTERS:
            self.beginning += text[: SHOWN_CHARACTERS + 1]
        self.end = (self.end + text[-TAIL_CHARACTERS:])[-TAIL_CHARACTERS:]
        return len(text)


def sleep(seconds: float) -> None:
    """Unlike the real one, the clock can interrupt this."""
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        pass


class Driver:
    def __init__(self, restart_clock: Callable[[], None]) -> None:
        self.restart_clock = restart_clock
        self.host: Any = None
        self.lines: list[bytes] = []
        # For each flush: how many replies had been written, and the seconds since the one before.
        self.laps: list[tuple[int, float]] = []
        self.replies = 0
        self.lap_start = 0.0
        self.printed = Printed()
        time.sleep = sleep  # type: ignore[assignment]
        sys.dont_write_bytecode = True
        self.path = [folder for folder in sys.path if folder]
        self.meta_path = list(sys.meta_path)
        self.main = sys.modules["__main__"]
        self.builtins = dict(vars(builtins))
        self.urandom = os.urandom
        self.recursion_limit = sys.getrecursionlimit()
        os.makedirs(FOLDER)

    def write(self, data: bytes) -> None:
        self.lines.append(data)
        self.replies += sum(not line.startswith((b"~", b"=")) for line in data.splitlines())

    def flush(self) -> None:
        """The host flushes after any move that took a while, so each has a clock of its own."""
        self.restart_clock()
        now = time.monotonic()
        self.laps.append((self.replies, now - self.lap_start))
        self.lap_start = now

    def forget_bot(self) -> None:
        os.urandom = self.urandom
        self.host = None
        sys.settrace(None)
        sys.setprofile(None)
        for name, module in list(sys.modules.items()):
            if (getattr(module, "__file__", None) or "").startswith(FOLDER):
                del sys.modules[name]
        sys.modules["__main__"] = self.main
        sys.path[:] = self.path
        sys.meta_path[:] = self.meta_path
        sys.setrecursionlimit(self.recursion_limit)
        vars(builtins).update(self.builtins)
        linecache.clearcache()
        os.chdir(FOLDER)
        for name in filter(os.path.isfile, os.listdir()):
            os.remove(name)
        sys.stdin = io.StringIO()
        sys.stdout = sys.stderr = self.printed

    def load(self, settings_text: str, source: Any) -> None:
        settings = json.loads(settings_text)
        self.forget_bot()
        with open(settings["file"], "wb") as file:
            file.write(source.to_bytes())
        os.environ.update(NIM_RULES=settings["rules"], NIM_PLAY=settings["play"])
        replies: Any = self
        watcher: Any = NoWatcher()
        try:
            self.host = Host(settings, replies, watcher)
        except Exception as error:
            self.write(report(error).encode(errors="replace"))

    def serve(self, requests: Any) -> None:
        self.laps, self.replies, self.lap_start = [], 0, time.monotonic()
        self.host.serve(io.BytesIO(requests.to_bytes()))

    def take_output(self) -> str:
        output = {
            "lines": b"".join(self.lines).decode(),
            "printed": self.printed.end.encode(errors="replace").decode(),
            "laps": self.laps,
        }
        self.lines = []
        self.printed.end = ""
        return json.dumps(output)

    def take_printed(self) -> str:
        text = self.printed.beginning
        self.printed.beginning = ""
        return (
            text
            if len(text) <= SHOWN_CHARACTERS
            else f"{text[:SHOWN_CHARACTERS]}\n(It printed more than this.)"
        )
