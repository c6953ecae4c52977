"""Enters OpenSpiel's own MCTS bot in Nim. Needs `pip install open_spiel`.

Usage: python3 openspiel_mcts.py [SIMULATIONS]
"""

import json
import sys

import pyspiel


def choose(heaps: list[int], is_misere: bool, seed: int, simulations: int) -> tuple[int, int]:
    piles = ";".join(map(str, heaps))
    game = pyspiel.load_game("nim", {"pile_sizes": piles, "is_misere": is_misere})
    seed %= 2**31
    bot = pyspiel.MCTSBot(
        game,
        pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=seed),
        uct_c=2.0,
        max_simulations=simulations,
        max_memory_mb=1000,
        solve=True,
        seed=seed,
        verbose=False,
    )
    # OpenSpiel numbers its actions by take first, and then by pile.
    take_less_one, heap = divmod(bot.step(game.new_initial_state()), len(heaps))
    return heap, take_less_one + 1


simulations = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
for line in sys.stdin:
    request = json.loads(line)
    if request["rules"] != "nim":
        sys.exit("OpenSpiel plays only plain Nim")
    move = choose(request["heaps"], request["play"] == "misere", request["seed"], simulations)
    print(*move, flush=True)
