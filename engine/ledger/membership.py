"""Who is still in each server. Discord tells this bot nothing when a member leaves."""

from collections.abc import Mapping

from data.needs import Needs
from data.rows import Player
from data.storage import Records
from engine.ledger.draft import Draft
from engine.ledger.runner import Ledger, Member


class Membership:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._away: set[Member] = set()

    async def load(self, records: Records) -> None:
        self._away = await records.players_away()

    async def note(self, guild_id: int, names: Mapping[int, str | None]) -> None:
        """What a lookup found: each player's name now, or None if they have left the server."""

        def change(draft: Draft) -> None:
            draft.after_commit.append(remember)
            for user_id, name in names.items():
                player = draft.book.get(Player, guild_id, user_id)
                if player and (player.name or not player.erased_until):
                    draft.book.put(player._replace(name=name or player.name, away=name is None))

        def remember() -> None:
            for user_id, name in names.items():
                (self._away.add if name is None else self._away.discard)((guild_id, user_id))

        await self._ledger.write(Needs(guild_id, tuple(names)), change)

    async def note_present(self, guild_id: int, user_id: int) -> None:
        """Whoever sends a command is in the server. This is free for all but those who had left."""
        if (guild_id, user_id) in self._away:
            await self.note(guild_id, {user_id: ""})
