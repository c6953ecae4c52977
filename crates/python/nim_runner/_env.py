"""The PettingZoo environment."""

from __future__ import annotations

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from ._environments import RENDER_MODES, Encoding, checked_render_mode, render, start_option
from ._native import Table


class NimEnv(AECEnv):  # type: ignore[misc]
    """See `nim_runner.env`."""

    metadata = {"name": "nim_v0", "render_modes": RENDER_MODES, "is_parallelizable": False}

    def __init__(self, table: Table, render_mode: str | None) -> None:
        super().__init__()
        self.render_mode = checked_render_mode(render_mode)
        self._table = table
        self._encoding = Encoding(table.actions())
        self.moves = self._encoding.moves
        self.possible_agents = ["player_0", "player_1"]
        actions = len(self.moves)
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=self._encoding.heaps_space(),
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
        self._table.reset(start_option(options))
        self.agents = self.possible_agents.copy()
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> dict[str, Any]:
        heaps = self._encoding.observation(self._table.heaps())
        is_to_move = agent == self.agent_selection and not self.terminations.get(agent, True)
        mask = self._table.mask() if is_to_move else bytearray(len(self.moves))
        return {"observation": heaps, "action_mask": np.frombuffer(mask, np.int8)}

    def step(self, action: int | None) -> None:
        mover = self.agent_selection
        if self.terminations[mover]:
            self._was_dead_step(action)
            return
        grade, winner = self._table.step(self._encoding.checked(action))
        self.infos[mover] = {"grade": grade}
        self.agent_selection = self.possible_agents[mover == self.possible_agents[0]]
        if winner is not None:
            self.rewards = {agent: 1.0 if seat == winner else -1.0 for seat, agent in enumerate(self.agents)}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        return render(self._table.heaps(), self.render_mode)

    def close(self) -> None:
        pass
