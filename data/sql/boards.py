"""Leaderboard queries. Whoever has played is ranked, unless they have left or are banned."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from pydantic_core import from_json

from data.records import Score, Standing
from data.sql.connection import Connection, numbers_in, to_json

_SEASON_SCORES = {
    "bankroll": "a.free + a.held",
    "winnings": "a.winnings",
    "wins": "a.wins",
    "points": "a.points",
    "best win": "a.best_win",
}
_GAME_SCORES = {
    "winnings": "a.net",
    "wins": "a.won",
    "points": "a.points",
    "best win": "a.best_win",
}
_AWAY = (
    "SELECT user_id FROM players INDEXED BY players_away WHERE guild_id = :guild AND away"
    " UNION SELECT user_id FROM players INDEXED BY players_banned"
    " WHERE guild_id = :guild AND banned_until > 0 AND banned_until > :now"
)
_TALLIES = "SELECT 1 FROM tallies t WHERE t.season_id = :season AND t.user_id = a.user_id"
_COUNTED = "t.game IN (SELECT value FROM json_each(:counted))"
QUICK_PLAYERS = 2_000
"""Up to this many can be scanned or skipped in about the time that any other read takes."""


@dataclass(frozen=True)
class Ranking:
    """One board of one season, over all games or one."""

    db: Connection
    guild_id: int
    season_id: int
    board: str
    game: str | None = None
    counted: tuple[str, ...] | None = None  # The games that go into the score. None is all.
    now: int = 0  # For telling whose ban has ended.

    async def page(self, skip: int, size: int) -> list[Standing]:
        table, score, where = self._source()
        rows = await self.db.execute_fetchall(
            "SELECT user_id, (SELECT name FROM players p WHERE p.guild_id = :guild"
            " AND p.user_id = page.user_id), score FROM ("
            f" SELECT a.user_id, {score} AS score FROM {table} WHERE {where}"
            f" AND a.user_id NOT IN ({_AWAY})"
            " ORDER BY score DESC, a.user_id LIMIT :size OFFSET :skip"
            ") page ORDER BY score DESC, user_id",
            self._bind(size=size, skip=skip),
        )
        standings: list[Standing] = []
        for place, (user_id, name, value) in enumerate(rows, start=skip + 1):
            if standings:
                rank = standings[-1].rank if standings[-1].score == value else place
            else:  # A tie may have begun on an earlier page.
                rank = await self._rank_of(value) if skip else 1
            standings.append(Standing(rank, user_id, name, value))
        return standings

    async def standing(self, user_id: int, name: str) -> Standing | None:
        table, score, where = self._source()
        for (value,) in await self.db.execute_fetchall(
            f"SELECT {score} FROM {table} WHERE {where} AND a.user_id = :user"
            " AND NOT EXISTS (SELECT 1 FROM players"
            " WHERE guild_id = :guild AND user_id = :user AND banned_until > :now)",
            self._bind(user=user_id),
        ):
            return Standing(await self._rank_of(value), user_id, name, value)
        return None

    async def leaders(self, places: int) -> list[Standing]:
        """The first few who have played and all who tie with them, each with the board's rank."""
        table, score, where = self._source()
        rows = await self.db.execute_fetchall(
            f"""
            WITH played AS NOT MATERIALIZED (
                SELECT a.user_id, {score} AS score FROM {table}
                WHERE {where} AND a.user_id NOT IN ({_AWAY}) AND EXISTS ({_TALLIES})
            )
            SELECT user_id, (
                SELECT name FROM players p WHERE p.guild_id = :guild AND p.user_id = played.user_id
            ), score
            FROM played WHERE score >= (
                SELECT min(score)
                FROM (SELECT score FROM played ORDER BY score DESC LIMIT :places) best
            ) ORDER BY score DESC, user_id
            """,
            self._bind(places=places),
        )
        ranks = {value: await self._rank_of(value) for value in {value for *_, value in rows}}
        return [Standing(ranks[value], user_id, name, value) for user_id, name, value in rows]

    async def is_quick(self, skip: int) -> bool:
        """Whether `page` and `standing` are. Only the bankroll has an index to walk down."""
        if self.board == "bankroll" and skip < QUICK_PLAYERS:
            return True
        return not await self.db.execute_fetchall(
            "SELECT 1 FROM accounts WHERE season_id = :season LIMIT 1 OFFSET :most",
            self._bind(most=QUICK_PLAYERS),
        )

    async def everyone(self) -> tuple[list[int], list[int]]:
        """Every id and every score, in order. As one row, since each row takes the GIL again."""
        table, score, where = self._source()
        [(user_ids, scores)] = await self.db.execute_fetchall(
            "SELECT json_group_array(user_id), json_group_array(score) FROM ("
            f" SELECT a.user_id, {score} AS score FROM {table} WHERE {where}"
            f" AND a.user_id NOT IN ({_AWAY}) ORDER BY score DESC, a.user_id) board",
            self._bind(),
        )
        return from_json(user_ids or "[]"), from_json(scores or "[]")

    async def scores_of(self, user_ids: Collection[int]) -> dict[int, Score]:
        """For those of them who are on the board."""
        table, score, where = self._source()
        rows = await self.db.execute_fetchall(
            f"SELECT a.user_id, p.name, {score} FROM ({numbers_in(':users')}) wanted"
            " CROSS JOIN players p ON p.guild_id = :guild AND p.user_id = wanted.number"
            f" CROSS JOIN {table} ON a.user_id = p.user_id WHERE {where}"
            " AND NOT p.away AND p.banned_until <= :now",
            self._bind(users=to_json(user_ids)),
        )
        return {user_id: Score(name, value) for user_id, name, value in rows}

    async def _rank_of(self, value: int) -> int:
        # Counting everyone and taking off the few who left keeps the first count inside an index.
        table, score, where = self._source()
        [(rank,)] = await self.db.execute_fetchall(
            f"SELECT 1 + (SELECT count(*) FROM {table} WHERE {where} AND {score} > :value)"
            f" - (SELECT count(*) FROM ({_AWAY}) gone CROSS JOIN {table}"
            f" ON a.user_id = gone.user_id WHERE {where} AND {score} > :value)",
            self._bind(value=value),
        )
        return int(rank)

    def _source(self) -> tuple[str, str, str]:
        if self.game:
            return "tallies a", _GAME_SCORES[self.board], "a.season_id = :season AND a.game = :game"
        score, where = _SEASON_SCORES[self.board], "a.season_id = :season"
        if self.board != "bankroll":
            # Any score but zero shows that they played, and saves a look at their tallies.
            counted = "true" if self.counted is None else _COUNTED
            where += f" AND ({score} != 0 OR EXISTS ({_TALLIES} AND {counted}))"
        return "accounts a", score, where

    def _bind(self, **more: int | str) -> Mapping[str, object]:
        board = {"now": self.now, "game": self.game, "counted": to_json(self.counted)}
        return {"guild": self.guild_id, "season": self.season_id, **board, **more}
