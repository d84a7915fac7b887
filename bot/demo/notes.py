"""What a kept game's database holds of the simulated server, which is built anew at each start."""

import json
from dataclasses import dataclass, field
from typing import Self

from bot.host.config import SetupProblem
from engine.casino import Casino
from engine.database import Location


@dataclass
class Notes:
    restarts: int = 0
    skipped: float = 0
    """How many seconds the simulated clock is ahead of the real one."""
    players: int = 0
    player: str = ""
    """The one who was chosen last."""
    roles: dict[str, list[str]] = field(default_factory=dict)
    """The roles that the bot has given, by player."""
    port: int = 0
    key: str = ""
    """The secret in the page's address. It is used again only on the same port."""

    @classmethod
    async def claim(cls, path: Location) -> Self:
        """The demo would play out a real server's tables, and take it for one that it had left."""
        casino, notes = await Casino.open(path, to_play=False), cls()
        try:
            if await casino.recall("demo"):
                for name in vars(notes):
                    if stored := await casino.recall(f"demo_{name}"):
                        setattr(notes, name, json.loads(stored))
                notes.restarts += 1
                await casino.remember("demo_restarts", json.dumps(notes.restarts))
            elif await casino.upkeep.present_guilds():
                raise SetupProblem(f"{path} holds a real server's casino. Give the demo a new one.")
            else:
                await casino.remember("demo", "yes")
            return notes
        finally:
            await casino.close()

    async def change(self, casino: Casino, **values: object) -> None:
        """Stores those that differ."""
        for name, value in values.items():
            if getattr(self, name) != value:
                await casino.remember(f"demo_{name}", json.dumps(value))
                setattr(self, name, value)
