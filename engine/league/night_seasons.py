"""Files each poker night in a season, and crowns each season once.

A season is stored with its first night, and its end never moves. So a change of the season's length
or of the time zone begins with the next, and no night counts in two.
"""

from collections.abc import Collection, Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from data.rows import NightChampion, NightResult, NightSeason, PlayedNight
from data.storage import Editor, Records
from engine.league import night_scoring
from engine.league.night_roles import move_night_roles
from engine.ledger.draft import Draft
from engine.ledger.letters import write_errand
from engine.ledger.notices import NightEnded
from engine.settings import SEASON_MONTHS


def name_of(season: NightSeason) -> str:
    """`2027-Q1` or `2027-03`, in every language."""
    year, month = divmod(season.month, 12)
    return f"{year}-{month + 1:02}" if season.months == 1 else f"{year}-Q{month // 3 + 1}"


def season_at(at: int, draft: Draft, stored: Sequence[NightSeason]) -> NightSeason:
    """The last that is stored, unless it is over. One that follows a month may be a short one."""
    last = max(stored, default=None)
    if last and at < last.ends_at and not last.crowned:
        return last
    zone, length = ZoneInfo(draft.settings.timezone), SEASON_MONTHS[draft.settings.night_season]
    local, earliest = datetime.fromtimestamp(at, zone), last.month + last.months if last else 0
    month = max(earliest, 12 * local.year + local.month - 1)
    end = month - month % length + length
    first = max(earliest, end - length)
    ends_at = datetime(end // 12, end % 12 + 1, 1, tzinfo=zone).timestamp()
    return NightSeason(draft.guild.id, first, end - first, int(ends_at))


async def totals_of(
    records: Records, season: NightSeason, banned: Collection[int]
) -> dict[int, int]:
    nights = await records.find(PlayedNight, guild_id=season.guild_id, season=season.month)
    keys = {(night.at, night.night_id) for night in nights}
    results = await records.find(NightResult, guild_id=season.guild_id, at={at for at, _ in keys})
    return night_scoring.totals((r for r in results if (r.at, r.night_id) in keys), banned)


async def file_nights(draft: Draft, records: Editor) -> list[NightSeason]:
    """Returns the seasons that have ended, and have yet to be crowned."""
    seasons = set(await records.find(NightSeason, guild_id=draft.guild.id))
    nights = await records.find(PlayedNight, guild_id=draft.guild.id, season=0)
    for night in nights:
        seasons.add(season := season_at(night.at, draft, list(seasons)))
        draft.book.put(season)
        draft.book.put(night._replace(season=season.month))
        draft.outbox.wake_calendar(season.ends_at)
        write_errand(draft, 0, NightEnded(night.at, night.night_id))
    if nights:
        await move_night_roles(draft, records)
    return sorted(each for each in seasons if each.ends_at <= draft.now and not each.crowned)


def crown(draft: Draft, season: NightSeason, winners: Sequence[int], points: int) -> None:
    draft.book.put(season._replace(crowned=True))
    for user_id in winners:
        draft.book.put(NightChampion(season.guild_id, season.month, user_id, points))
