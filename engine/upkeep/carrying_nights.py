"""What a restore keeps of the poker nights' results, which are no chips."""

from collections.abc import Collection
from typing import NamedTuple, Self

from data.rows import NightChampion, NightResult, NightRole, NightSeason, PlayedNight
from data.storage import Records
from engine.ledger.draft import Draft


class NightRows(NamedTuple):
    """One guild's, in one database."""

    played: list[PlayedNight]
    results: list[NightResult]
    seasons: list[NightSeason]
    champions: list[NightChampion]
    roles: list[NightRole]

    @classmethod
    async def of(cls, records: Records, guild_id: int) -> Self:
        return cls(
            await records.find(PlayedNight, guild_id=guild_id),
            await records.find(NightResult, guild_id=guild_id),
            await records.find(NightSeason, guild_id=guild_id),
            await records.find(NightChampion, guild_id=guild_id),
            await records.find(NightRole, guild_id=guild_id),
        )


def carry_nights(draft: Draft, own: NightRows, present: NightRows, gone: Collection[int]) -> None:
    """Into the backup, whose rows are `own`. Only it knows that those `gone` have been erased."""
    known = {night[:3]: night for night in own.played}
    if any(night[:3] not in known for night in present.played):
        _carry_results(draft, own, present, gone)
        known = {}
    for night in present.played:
        # The id of a round that the backup does not have will be used again.
        kept = known.get(night[:3]) or night._replace(round_id=0)
        draft.book.put(kept._replace(season=kept.season or night.season))

    crowned = {season.month for season in own.seasons if season.crowned}
    for season in present.seasons:
        if season.month not in crowned:
            draft.book.put(season)
    for champion in present.champions:
        if champion.season not in crowned and champion.user_id not in gone:
            draft.book.put(champion)

    chosen_at = {role.night_id: role.at for role in own.roles}
    for role in present.roles:
        if role.at >= chosen_at.get(role.night_id, 0):
            draft.book.put(role)


def _carry_results(draft: Draft, own: NightRows, present: NightRows, gone: Collection[int]) -> None:
    """Whole nights, the older ones too, so that each erased player has one id in all of them."""
    nights = {night[:3] for night in present.played}
    for result in own.results:
        if result[:3] in nights:
            draft.book.drop(result)
    lowest = min([0, *(result.user_id for result in own.results)])
    erased = {r.user_id for r in present.results if r.user_id < 0 or r.user_id in gone}
    new_ids = {user_id: lowest - n for n, user_id in enumerate(sorted(erased), start=1)}
    for result in present.results:
        draft.book.put(result._replace(user_id=new_ids.get(result.user_id, result.user_id)))
