"""What may be seen of a server's poker nights: the standings, past nights and champions.

Nobody who is banned or has left is shown. Someone who has been erased keeps their row, without a
name, so that nobody else moves.
"""

from collections.abc import Mapping
from typing import NamedTuple

from data.needs import Needs
from data.records import Standing
from data.rows import NightChampion, NightResult, NightSeason, PlayedNight
from data.storage import Records
from engine.league import night_scoring
from engine.league.night_scoring import Placing
from engine.league.night_seasons import name_of, season_at, totals_of
from engine.ledger.draft import Draft
from engine.ledger.runner import Ledger
from engine.request import Request
from engine.words.amounts import tidy
from engine.words.errors import Refusal
from engine.words.text import Code, either

SEASONS_A_PAGE = 8
SEASONS_NAMED = 4  # In a refusal.


class SeasonTable(NamedTuple):
    season: str
    ends_at: int
    is_over: bool
    rows: list[Standing]


class NightTable(NamedTuple):
    night: PlayedNight
    people: int  # As it is scored.
    rows: list[Standing]


class PastNight(NamedTuple):
    table: NightTable
    earlier: PlayedNight | None
    later: PlayedNight | None


class Title(NamedTuple):
    season: str
    names: list[str]
    points: int


class NightStandings:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    async def season_names(self, request: Request) -> list[str]:
        """Newest first."""
        async with self._ledger.read_for(request) as (draft, records):
            return list(await _seasons(draft, records))

    async def season(self, request: Request, typed: str = "") -> SeasonTable:
        """The one under way, unless another is named."""
        async with self._ledger.read_for(request) as (draft, records):
            seasons = await _seasons(draft, records)
            name = tidy(typed).upper().replace(" ", "-") or next(iter(seasons))
            if name not in seasons:
                recent = either(map(Code, list(seasons)[:SEASONS_NAMED]))
                raise Refusal("There is no such season. Try {seasons}.", seasons=recent)
            return await _season_table(draft, records, seasons[name])

    async def night(self, request: Request, key: tuple[int, ...] = ()) -> PastNight:
        """The one with this time and night's id, or else the latest."""
        async with self._ledger.read_for(request) as (draft, records):
            if not (nights := await records.find(PlayedNight, guild_id=request.guild_id)):
                raise Refusal("No poker night has been played here yet.")
            keys = [(night.at, night.night_id) for night in nights]
            index = next((i for i, each in enumerate(keys) if each == key), len(keys) - 1)
            return PastNight(
                await _night_table(draft, records, nights[index]),
                nights[index - 1] if index else None,
                nights[index + 1] if index + 1 < len(nights) else None,
            )

    async def champions(self, request: Request, page: int = 0) -> tuple[list[Title], bool]:
        """Newest first, and whether there is another page."""
        guild_id = request.guild_id
        async with self._ledger.read_for(request) as (draft, records):
            banned = await records.banned(guild_id, draft.now)
            champions = await records.find(NightChampion, guild_id=guild_id)
            champions = [champion for champion in champions if champion.user_id not in banned]
            names = await records.names(guild_id, {champion.user_id for champion in champions})
            seasons = await records.find(NightSeason, guild_id=guild_id)
        titles = [
            Title(name_of(season), [names[each.user_id] for each in won], won[0].points)
            for season in reversed(seasons)
            if (won := [champion for champion in champions if champion.season == season.month])
        ][page * SEASONS_A_PAGE :]
        return titles[:SEASONS_A_PAGE], len(titles) > SEASONS_A_PAGE

    async def to_announce(
        self, guild_id: int, at: int, night_id: int
    ) -> tuple[NightTable, SeasonTable] | None:
        """None if the server's data has been erased meanwhile."""
        async with self._ledger.read(Needs(guild_id)) as (draft, records):
            key = {"guild_id": guild_id, "at": at, "night_id": night_id}
            for night in await records.find(PlayedNight, **key):
                [season] = await records.find(NightSeason, guild_id=guild_id, month=night.season)
                tonight = await _night_table(draft, records, night)
                return tonight, await _season_table(draft, records, season)
        return None


async def _seasons(draft: Draft, records: Records) -> dict[str, NightSeason]:
    """By name, beginning with the one under way."""
    stored = await records.find(NightSeason, guild_id=draft.guild.id)
    return {name_of(s): s for s in (season_at(draft.now, draft, stored), *reversed(stored))}


async def _season_table(draft: Draft, records: Records, season: NightSeason) -> SeasonTable:
    totals = await totals_of(records, season, await records.banned(draft.guild.id, draft.now))
    away = await records.away(draft.guild.id)
    ranks = night_scoring.ranks({id_: total for id_, total in totals.items() if id_ not in away})
    placed = {id_: Placing(rank, totals[id_]) for id_, rank in ranks.items()}
    is_over = bool(season.crowned) or season.ends_at <= draft.now
    return SeasonTable(
        name_of(season), season.ends_at, is_over, await _rows(draft, records, placed)
    )


async def _night_table(draft: Draft, records: Records, night: PlayedNight) -> NightTable:
    results = await records.find(
        NightResult, guild_id=night.guild_id, at=night.at, night_id=night.night_id
    )
    placings = night_scoring.placings(results, await records.banned(night.guild_id, draft.now))
    away = await records.away(night.guild_id)
    present = {id_: placing for id_, placing in placings.items() if id_ not in away}
    return NightTable(night, len(placings), await _rows(draft, records, present))


async def _rows(draft: Draft, records: Records, placed: Mapping[int, Placing]) -> list[Standing]:
    names = await records.names(draft.guild.id, list(placed))
    return [Standing(p.place, id_, names.get(id_, ""), p.points) for id_, p in placed.items()]
