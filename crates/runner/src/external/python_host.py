"""Runs a user's function or class as a bot. The runner starts it with `python -c`. It needs Python 3.9.

The protocol is private, and built for speed. A request for many positions is a line of JSON,
["move", positions, bytes, each game's [number, last move, moves], each position's legal moves]. The last two
lists are empty unless the bot needs them. Then come so many bytes of 64-bit numbers: each position's seed,
where each position's heaps end, and all the heaps. The line ["end", game, whether the bot won] has no reply.

A reply is a line for each position. Three other lines can come:

    #words               it has loaded, and needs these: history, legal_moves
    !text                it raised an exception
    ?text                it returned something that is not a move
"""

import sys

# A student's random.py or json.py must not replace what this script imports.
sys.path[:] = [folder for folder in sys.path if folder]

# ruff: noqa: E402
import importlib.machinery
import inspect
import json
import linecache
import os
import re
import traceback
import types
from collections.abc import Callable, Mapping, Set
from time import perf_counter
from typing import Any, BinaryIO

PARAMETERS = ("rules", "play", "last", "seed", "seat", "moves", "legal_moves")

# Replies wait for each other no longer than this, so that a slow function's clock is its own.
FLUSH_SECONDS = 0.001

# A proof never ends its games, so the oldest instances of a class are dropped.
MOST_INSTANCES = 10_000

MOST_SPELLINGS = 10_000

# A proof goes on after an exception, and may meet thousands.
MOST_TRACEBACKS = 1


class CannotLoadError(Exception):
    pass


class Seeder:
    """Seeds the global generators, but only those that get imported: seeding takes longer than most moves."""

    def __init__(self) -> None:
        self.modules: list[Any] = []
        self.current_seed: Callable[[], int] = lambda: 0
        sys.modules.pop("random", None)
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        is_generator = name in ("random", "numpy.random")
        spec: Any = is_generator and importlib.machinery.PathFinder.find_spec(name, path)
        if not spec:
            return None
        execute = spec.loader.exec_module

        def execute_and_seed(module: Any) -> None:
            execute(module)
            if hasattr(module, "seed"):
                self.modules.append(module)
                self.seed([module])

        spec.loader.exec_module = execute_and_seed
        return spec

    def seed(self, modules: list[Any]) -> None:
        for module in modules:
            # NumPy takes 32 bits.
            module.seed(self.current_seed() % (2**53 if module.__name__ == "random" else 2**32))


class NotebookImporter:
    """Lets `import agent` find agent.ipynb, where there is no such module."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        files = (os.path.join(folder, f"{name}.ipynb") for folder in sys.path[:2])
        file = next(filter(os.path.isfile, files), None)
        loader: Any = self
        return file and importlib.machinery.ModuleSpec(name, loader, origin=os.path.relpath(file))

    def create_module(self, spec: Any) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        run_notebook(module.__spec__.origin, vars(module))


def run_notebook(path: str, names: dict[str, Any]) -> None:
    try:
        with open(path, "rb") as file:
            notebook = json.load(file)
        cells = ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError) as error:
        raise CannotLoadError(f"{path} is not a notebook: {type(error).__name__}: {error}") from None
    names["display"] = print
    for number, cell in enumerate(cells, 1):
        magic = re.match(r"\s*%%(\w+)", cell)
        if magic and magic[1] not in ("time", "capture"):
            continue
        label, source = f"{path}, cell {number}", without_magics(cell)
        linecache.cache[label] = (len(source), None, source.splitlines(keepends=True), label)
        try:
            exec(compile(source, label, "exec"), names)
        except EOFError:
            # Notebooks have no `__main__` block, and many end in a game against their author.
            print(f"{label} was left at its input()", file=sys.stderr)


def without_magics(source: str) -> str:
    """A line may begin with % or != in plain Python too, so only a line that Python refuses is taken out."""
    lines = source.split("\n")
    while True:
        try:
            compile("\n".join(lines), "", "exec")
        except SyntaxError as error:
            number = min(error.lineno or 1, len(lines)) - 1
            magic = re.match(r"(\s*)([\w, ]+=\s*)?[%!?]|(\s*)[\w.]+\?+\s*$", lines[number])
            if magic:
                lines[number] = (magic[1] or magic[3] or "") + "pass"
                continue
        return "\n".join(lines)


def load(path: str, name: str) -> Any:
    sys.path[:0] = [os.path.dirname(os.path.abspath(path)), os.getcwd()]
    sys.argv[:] = [path]
    sys.meta_path.append(NotebookImporter())
    stem = os.path.splitext(os.path.basename(path))[0]
    is_taken = stem in sys.modules or stem == "random"
    module = types.ModuleType(f"bot_{stem}" if is_taken else stem)
    module.__file__ = os.path.abspath(path)
    sys.modules[module.__name__] = module
    if path.lower().endswith(".ipynb"):
        run_notebook(path, vars(module))
    else:
        with open(path, "rb") as file:
            exec(compile(file.read(), path, "exec"), vars(module))

    found = vars(module).get(name)
    if not callable(found):
        own = [
            key
            for key, value in vars(module).items()
            if callable(value) and getattr(value, "__module__", None) == module.__name__
        ]
        raise CannotLoadError(
            f"{path} has no function or class `{name}`; it defines {', '.join(own) or 'none'}"
        )
    if inspect.isclass(found) and not hasattr(found, "choose"):
        raise CannotLoadError(f"the class `{name}` has no method `choose`")
    return found


def named_parameters(bot: Any) -> list[str]:
    is_class = inspect.isclass(bot)
    parameters = list(inspect.signature(bot.choose if is_class else bot).parameters.values())
    has_self = is_class and inspect.isfunction(inspect.getattr_static(bot, "choose"))
    if len(parameters) <= has_self:
        raise CannotLoadError("it must take the heaps, as in `def choose(heaps)`")
    others = [
        each
        for each in parameters[1 + has_self :]
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]
    for each in others:
        if each.name not in PARAMETERS and each.default is each.empty:
            raise CannotLoadError(
                f"it takes `{each.name}`, but after the heaps it can take only {', '.join(PARAMETERS)}"
            )
    return [each.name for each in others if each.name in PARAMETERS]


def spell(move: Any) -> str:
    """The reply line for whatever a bot returned."""
    try:
        items = list(move)
        numbers = [int(item) for item in items]
        if numbers == items and len(numbers) in (2, 3) and not isinstance(move, (Set, Mapping, bytes)):
            return " ".join(map(str, numbers)) + "\n"
    except (TypeError, ValueError, OverflowError):
        pass
    return f"?{one_line(repr(move))}\n"


class Spellings(dict[Any, str]):
    """Looking a move up is several times as fast as spelling it."""

    def __missing__(self, move: Any) -> str:
        line = spell(move)
        if isinstance(move, tuple) and len(self) < MOST_SPELLINGS:
            self[move] = line
        return line


def one_line(text: str) -> str:
    return " ".join(text.split())[:500]


class Host:
    def __init__(self, path: str, name: str, replies: BinaryIO) -> None:
        self.replies = replies
        self.seeder = Seeder()
        self.spelled = Spellings()
        self.exceptions = 0
        self.bot = load(path, name)
        self.names = named_parameters(self.bot)
        self.is_class = inspect.isclass(self.bot)
        self.instances: dict[int, Any] = {}
        self.game = {"rules": os.environ["NIM_RULES"], "play": os.environ["NIM_PLAY"]}
        self.needs_history = self.is_class or not {"last", "seat", "moves"}.isdisjoint(self.names)
        needs = ["history"] * self.needs_history + ["legal_moves"] * ("legal_moves" in self.names)
        self.send([f"#{' '.join(needs)}\n"])

    def send(self, lines: list[str]) -> None:
        self.replies.write("".join(lines).encode(errors="replace"))
        self.replies.flush()

    def call(self, heaps: list[int], seed: int, history: Any, legal_moves: Any) -> Any:
        self.seeder.seed(self.seeder.modules)
        values: dict[str, Any] = {**self.game, "seed": seed}
        if self.needs_history:
            game, last, moves = history
            values.update(last=last and tuple(last), seat=len(moves) % 2, moves=list(map(tuple, moves)))
        if legal_moves is not None:
            legal_moves = list(map(tuple, legal_moves))
        values["legal_moves"] = legal_moves
        choose = self.bot
        if self.is_class:
            if len(moves) < 2 or game not in self.instances:
                self.instances[game] = self.bot()
                if len(self.instances) > MOST_INSTANCES:
                    del self.instances[next(iter(self.instances))]
            choose = self.instances[game].choose
        return choose(heaps, **{name: values[name] for name in self.names})

    def answer(self, count: int, data: bytes, histories: list[Any], legal_moves: list[Any]) -> None:
        numbers = memoryview(data).cast("Q")
        ends, sizes = numbers[count : 2 * count].tolist(), numbers[2 * count :].tolist()
        histories, legal_moves = histories or [None] * count, legal_moves or [None] * count
        lines: list[str] = []
        sent = start = 0
        self.seeder.current_seed = lambda: numbers[sent + len(lines)]
        bot, spelled, seeded = self.bot, self.spelled, self.seeder.modules
        is_plain = not self.names and not self.is_class
        deadline = perf_counter() + FLUSH_SECONDS
        for end in ends:
            try:
                if is_plain and not seeded:
                    move = bot(sizes[start:end])
                else:
                    at = sent + len(lines)
                    move = self.call(sizes[start:end], numbers[at], histories[at], legal_moves[at])
            except BaseException as error:
                self.exceptions += 1
                lines.append(report(error, with_traceback=self.exceptions <= MOST_TRACEBACKS))
            else:
                try:
                    lines.append(spelled[move])
                except TypeError:
                    lines.append(spell(move))
            start = end
            if perf_counter() > deadline:
                self.send(lines)
                sent, lines, deadline = sent + len(lines), [], perf_counter() + FLUSH_SECONDS
        self.send(lines)

    def end(self, game: int, has_won: bool) -> None:
        instance = self.instances.pop(game, None)
        try:
            if hasattr(instance, "end"):
                instance.end(has_won)
        except Exception as error:
            # The game is over, so there is nothing to forfeit.
            show(error)


def show(error: BaseException) -> None:
    """Prints the traceback without this script's frames."""
    trace = traceback.TracebackException.from_exception(error)
    ours = ("<string>", "<frozen")
    trace.stack[:] = [frame for frame in trace.stack if not frame.filename.startswith(ours)]
    print(*trace.format(), sep="", end="", file=sys.stderr, flush=True)


def report(error: BaseException, with_traceback: bool = True) -> str:
    """The reply line for an exception."""
    if isinstance(error, CannotLoadError):
        return f"!{one_line(str(error))}\n"
    if with_traceback:
        show(error)
    cause = f"it raised {type(error).__name__}: {error}".rstrip(": ")
    if isinstance(error, EOFError):
        cause += '; nobody can type to a bot, so keep input() under `if __name__ == "__main__":`'
    return f"!{one_line(cause)}\n"


def main() -> None:
    # The protocol gets private copies of both streams. The bot's prints then go to standard error, and it has
    # nothing to read.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    try:
        host = Host(sys.argv[1], sys.argv[2], replies)
        for line in requests:
            event, *details = json.loads(line)
            if event == "end":
                host.end(*details)
            else:
                count, size, histories, legal_moves = details
                host.answer(count, requests.read(size), histories, legal_moves)
    except BaseException as error:
        replies.write(report(error).encode(errors="replace"))
        replies.flush()
        os._exit(1)


main()
