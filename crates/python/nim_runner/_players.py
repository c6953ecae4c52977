"""Functions, classes and policies that play inside this process. The native module sends them batches."""

from __future__ import annotations

import contextlib
import importlib
import random
import sys
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any, Optional

from ._arrays import as_array
from ._native import calling, spelled_out
from ._reporter import PACKAGE, warn

# Enough to make the hand-over between threads a small part of a quick function's move.
FUNCTION_BATCH = 2048


def generators() -> list[Any]:
    return [random, importlib.import_module("numpy.random")] if "numpy" in sys.modules else [random]


def generator_states() -> list[Any]:
    states = [random.getstate()]
    for module in generators()[1:]:
        name, words, *rest = module.get_state()
        states.append((name, words.tobytes(), *rest))
    return states


class Player:
    is_vectorized = has_seeded = False
    # The parameters that it names, and "class" if it is one.
    needs = ""

    def __init__(self, bot: Any, batch: int, rules: str, play: str) -> None:
        self.label = (
            f"{getattr(bot, '__module__', '')}:{getattr(bot, '__qualname__', type(bot).__qualname__)}"
        )
        self.batch, self.move_width = batch, spelled_out(rules, play)[2]

    def spell(self, reply: Any) -> tuple[bytes, str]:
        """The reply line, and no traceback."""
        return calling.spell(reply, self.move_width).encode(errors="replace"), ""

    def spell_error(self, error: BaseException) -> tuple[bytes, str]:
        line, trace = calling.spell_error(error), traceback_of(error)
        return line.encode(errors="replace"), trace.encode(errors="replace").decode()


def traceback_of(error: BaseException) -> str:
    return str(calling.users_traceback(error, "<nim_runner>", PACKAGE)).rstrip()


class FunctionPlayer(Player):
    def __init__(self, bot: Any, rules: str, play: str) -> None:
        self.caller = calling.Caller(bot, rules, play)
        super().__init__(bot, 1 if self.caller.is_class else FUNCTION_BATCH, rules, play)
        self.needs = self.caller.needs
        self.has_failed_to_end = False
        self.states_before: list[Any] = []
        # If it is watched, the places in the batch of the positions for which it drew random numbers.
        self.draws: list[int] = []

    def begin_batch(
        self, seed_bytes: bytes, watches_draws: bool, histories: list[Any], legal_moves: list[Any]
    ) -> Any:
        """Returns a function to call with each position of the batch in turn.

        Seeding takes longer than most moves, so a function gets it only once it is seen to draw numbers. A
        class keeps state and cannot be asked again, so it always does.
        """
        self.has_seeded |= self.caller.is_class
        self.draws = []
        seeded = generators() if self.has_seeded else []
        if not self.has_seeded:
            self.states_before = generator_states()
            if self.caller.is_plain:
                return self.caller.bot
        requests = enumerate(zip_longest(memoryview(seed_bytes).cast("Q"), histories, legal_moves))

        def choose(heaps: list[int]) -> Any:
            place, (seed, history, legal) = next(requests)
            calling.seed_generators(seeded, seed)
            move = self.caller.call(heaps, seed, history, legal)
            if watches_draws and calling.has_drawn(seeded):
                self.draws.append(place)
            return move

        return choose

    def must_be_asked_again(self) -> bool:
        if self.has_seeded or generator_states() == self.states_before:
            return False
        self.has_seeded = True
        return True

    def end(self, game: int, has_won: bool) -> None:
        try:
            self.caller.end(game, has_won)
        except Exception as error:
            if not self.has_failed_to_end:
                self.has_failed_to_end = True
                warn(f"`end` of {self.label} failed, which forfeits nothing:\n{traceback_of(error)}")


class VectorPlayer(Player):
    is_vectorized = True
    has_drawn = has_failed_in_batch = False

    def __init__(self, policy: Any, batch: int, rules: str, play: str) -> None:
        super().__init__(policy, batch, rules, play)
        self.policy, self.game = policy, {"rules": rules, "play": play}
        self.names = calling.named_parameters(policy)
        self.needs = " ".join(self.names)
        if not {"rules", "play", "seed"}.issuperset(self.names):
            raise TypeError("after the positions, a vectorized policy can take only rules, play and seed")

    def warn_of_batch(self, cause: str) -> None:
        if not self.has_failed_in_batch:
            self.has_failed_in_batch = True
            warn(f"{self.label} failed on a batch, and answered its positions one at a time: {cause}")

    def answer(self, sizes: bytearray, width: int, seeds: bytearray, watches_draws: bool) -> bytes:
        import numpy as np

        positions = np.frombuffer(sizes, np.int64).reshape(-1, width)
        values: dict[str, Any] = {**self.game, "seed": np.frombuffer(seeds, np.int64)}
        states = watches_draws and generator_states()
        moves = as_array(self.policy(positions, **{name: values[name] for name in self.names}))
        self.has_drawn = watches_draws and generator_states() != states
        count = len(positions)
        if moves.shape not in ((count, 2), (count, 3), (count, 4)):
            raise ValueError(f"{count} positions need an array of shape ({count}, 2), not {moves.shape}")
        whole = moves.astype(np.int64, copy=False)
        if moves.dtype.kind not in "iu" and not np.array_equal(whole, moves):
            raise ValueError("moves must be whole numbers")
        return whole.tobytes()


# A strategy's spec or a player or neither, and the other keys as JSON.
Entry = tuple[Optional[str], Optional[Player], str]


@contextlib.contextmanager
def generators_restored(entries: Sequence[Entry]) -> Iterator[None]:
    """Leaves the user's global generators as they were, if a player has reseeded them."""
    players = [player for _, player, _ in entries if player]
    modules = generators() if players else []
    states = [module.getstate() if module is random else module.get_state() for module in modules]
    try:
        yield
    finally:
        if any(player.has_seeded for player in players):
            for module, state in zip(modules, states):
                (module.setstate if module is random else module.set_state)(state)
