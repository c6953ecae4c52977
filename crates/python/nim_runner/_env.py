"""The PettingZoo environment."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from ._bots import as_text
from ._native import Table


class NimEnv(AECEnv):  # type: ignore[misc]
    """See `nim_runner.env`."""

    metadata = {"name": "nim_v0", "render_modes": ["ansi", "human"], "is_parallelizable": False}

    def __init__(self, table: Table, render_mode: str | None) -> None:
        super().__init__()
        if render_mode not in (None, "ansi", "human"):
            raise ValueError('`render_mode` is "ansi", "human" or None')
        self._table, self.render_mode = table, render_mode
        numbering = table.actions()
        self._width = numbering.width
        self.moves = [tuple(move) for move in numbering.moves()]
        self.possible_agents = ["player_0", "player_1"]
        actions, largest = len(self.moves), numbering.largest
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, largest, (self._width,), np.int64),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self.reset()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """The option "start" sets this game's start. Nothing is random, so the seed does not matter."""
        start = (options or {}).get("start")
        self._table.reset(None if start is None else as_text(start))
        self.agents = self.possible_agents.copy()
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> dict[str, Any]:
        heaps = self._table.heaps()
        is_to_move = agent == self.agent_selection and not self.terminations.get(agent, True)
        mask = self._table.mask() if is_to_move else bytearray(len(self.moves))
        # Splits fill the empty places at the end.
        padded = heaps + [0] * (self._width - len(heaps))
        return {"observation": np.array(padded, np.int64), "action_mask": np.frombuffer(mask, np.int8)}

    def step(self, action: int | None) -> None:
        mover = self.agent_selection
        if self.terminations[mover]:
            self._was_dead_step(action)
            return
        if action is None or not 0 <= operator.index(action) < len(self.moves):
            raise ValueError(f"an action is a number from 0 to {len(self.moves) - 1}, not {action}")
        grade, winner = self._table.step(action)
        self.infos[mover] = {"grade": grade}
        self.agent_selection = self.possible_agents[mover == self.possible_agents[0]]
        if winner is not None:
            self.rewards = {agent: 1.0 if seat == winner else -1.0 for seat, agent in enumerate(self.agents)}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        picture = "\n".join(f"heap {heap}: {'●' * size}" for heap, size in enumerate(self._table.heaps()))
        if self.render_mode == "human":
            print(picture, end="\n\n")
        return picture if self.render_mode == "ansi" else None

    def close(self) -> None:
        pass
