"""What a call does to the interpreter: Ctrl-C, other threads and progress."""

import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import nim_runner as nim

ENDLESS = {"starts": [[7, 9, 12, 15]], "rounds": 10**12, "log": "t.jsonl"}

SLOW = "import time\ndef choose(heaps):\n    time.sleep(0.01)\n    return heaps.index(max(heaps)), max(heaps)"


def has_games():
    return Path("t.jsonl").exists() and Path("t.jsonl").stat().st_size > 0


def wait_until(condition):
    """The limit only makes a hang fail."""
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)


def interrupt_once(condition):
    """This needs a thread that runs while the call does."""

    def interrupt():
        try:
            wait_until(condition)
        finally:
            os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt).start()


@pytest.fixture(autouse=True)
def heeding_ctrl_c():
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


@pytest.mark.parametrize("bot", ["mcts", "slow.py:choose", lambda heaps: (heaps.index(max(heaps)), 1)])
def test_ctrl_c_leaves_a_valid_log_no_child_and_a_working_interpreter(bot):
    Path("slow.py").write_text(SLOW)
    interrupt_once(has_games)
    with pytest.raises(KeyboardInterrupt):
        nim.tournament([bot, "random"], **ENDLESS)
    with pytest.raises(ChildProcessError):
        os.waitpid(-1, os.WNOHANG)
    report = nim.report("t.jsonl")
    assert report.games > 0 and report.bad_lines == 0 and report.unfinished
    assert all(row.forfeits == 0 for row in report.standings) and nim.prove("perfect", size=3).proved


@pytest.mark.parametrize("call", [lambda bot: nim.tournament([bot, "random"], **ENDLESS), nim.prove])
def test_ctrl_c_gets_out_of_a_function_that_hangs(call):
    is_stuck = threading.Event()

    def stuck(heaps):
        while True:
            is_stuck.set()

    interrupt_once(is_stuck.is_set)
    with pytest.raises(KeyboardInterrupt):
        call(stuck)


def test_the_command_stops_at_ctrl_c_as_the_binary_does(project):
    words = ["--config", project / "configs/misere.toml", "--rounds", "1000000000", "--log", "t.jsonl"]
    with subprocess.Popen(
        [sys.executable, "-m", "nim_runner", *words], stderr=subprocess.PIPE, text=True
    ) as child:
        wait_until(has_games)
        child.send_signal(signal.SIGINT)
        complaint = child.stderr.read()
    assert child.returncode == 130 and "--resume" in complaint and "Traceback" not in complaint


def test_long_work_shows_progress_and_a_callback_can_stop_it(capsys):
    def slow(heaps):
        time.sleep(0.05)
        return 0, heaps[0]

    nim.tournament([{"python": slow, "batch": 1}, "greedy"], starts=[[3]], rounds=30)
    assert " of 60 games" in capsys.readouterr().err

    def stop(done, total):
        if done:
            raise LookupError(total)

    with pytest.raises(LookupError, match="2000000000000"):
        nim.tournament(["greedy", "random"], **ENDLESS, progress=stop)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_child_that_a_bot_forks_holds_up_neither_the_call_nor_the_log():
    Path("agent.py").write_text("def choose(heaps):\n    return 0, 1")
    script = """
import concurrent.futures, multiprocessing, nim_runner as nim
pool = concurrent.futures.ProcessPoolExecutor(1, multiprocessing.get_context("fork"))
bot = lambda heaps: (0, pool.submit(min, heaps).result())
for other in ("agent.py:choose", "random"):
    print(nim.tournament({"a": bot, "b": other}, starts=[[3]], seed=1, log="g.jsonl").games)
"""
    assert subprocess.check_output([sys.executable, "-c", script], timeout=120).split() == [b"2", b"2"]


def test_python_exits_cleanly_while_a_daemon_thread_is_in_a_call():
    script = """
import threading, nim_runner as nim
asked = threading.Event()
def bot(heaps):
    asked.set()
    sum(range(1000))
    return heaps.index(max(heaps)), 1
play = lambda: nim.tournament([bot, "random"], starts=[[9, 9]], rounds=10**7, seed=1, progress=False)
threading.Thread(target=play, daemon=True).start()
asked.wait()
"""
    for _ in range(10):
        ran = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120, check=False)
        assert (ran.returncode, ran.stderr) == (0, b"")
