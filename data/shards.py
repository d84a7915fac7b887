"""Which guilds a process looks after. Discord gives each guild to one shard, by its id."""

from typing import NamedTuple


class Shards(NamedTuple):
    ids: tuple[int, ...]
    total: int

    @property
    def share(self) -> float:
        return len(self.ids) / self.total

    def has(self, guild_id: int) -> bool:
        return (guild_id >> 22) % self.total in self.ids

    def sql(self, guild_id: str = "guild_id") -> str:
        """`has`, as a condition on a column."""
        if self.share == 1:
            return "true"
        return f"({guild_id} >> 22) % {self.total} IN ({', '.join(map(str, self.ids))})"


EVERY = Shards((0,), 1)
"""All guilds, however many shards Discord has them on."""
