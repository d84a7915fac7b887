"""Ends the contest's days and weeks, each once, in the commit that orders all that follows."""

from collections.abc import Sequence

from data.needs import Needs
from data.rows import MAX_CHIPS, Champion, ContestDay
from data.storage import Editor
from engine.games.splitting import split
from engine.league import scoring
from engine.league.roles import move_champion_role
from engine.league.scoring import CLOSED, CROWNED, PLAYING, SCORED
from engine.ledger.draft import Draft
from engine.ledger.letters import tell, write_errand
from engine.ledger.notices import ChipsMoved, DayEnded, WeekEnded
from engine.words.durations import DAY

STEP = 250


async def close_days(draft: Draft, records: Editor) -> list[int]:
    """Returns the weeks that have ended, and have yet to be closed."""
    today, guild_id = draft.now // DAY, draft.guild.id
    days = await records.find(ContestDay, guild_id=guild_id, stage=range(CLOSED), day=range(today))
    for day in days:
        if day.stage == PLAYING:
            draft.book.put(day._replace(stage=SCORED))
            if draft.settings.contest and draft.settings.announce_channel:
                write_errand(draft, 0, DayEnded(day.day))
    return sorted({scoring.week_of(day.day) for day in days} - {scoring.week_of(today)})


async def close_week(
    draft: Draft, records: Editor, week: int, winners: Sequence[int], score: int
) -> None:
    """The winners are named at once, and `pay_some` sees to the rest."""
    guild_id = draft.guild.id
    days = await records.find(ContestDay, guild_id=guild_id, day=scoring.days_of(week))
    for day in days:
        draft.book.put(day._replace(stage=max(day.stage, CLOSED)))
    # A week can come round twice if the clock was set ahead and then back.
    if not (winners and draft.settings.contest) or any(day.stage == CROWNED for day in days):
        return
    draft.book.put(ContestDay(guild_id, week, CROWNED))
    for user_id, prize in split(draft.settings.contest_prize, winners).items():
        draft.book.put(Champion(guild_id, week, user_id, score, prize))


async def pay_some(draft: Draft, records: Editor) -> bool:
    """The step that pays the last champion moves the role and announces the week.

    Returns whether there may be more.
    """
    guild_id = draft.guild.id
    unpaid = await records.find(Champion, STEP + 1, guild_id=guild_id, season_id=0)
    if not unpaid:
        return False
    winners = tuple(champion.user_id for champion in unpaid[:STEP])
    draft.book.include(await records.load([Needs(guild_id, winners)]))
    for champion in unpaid[:STEP]:
        draft.book.put(paid := pay_prize(draft, champion))
        account = draft.account(paid.user_id) if paid.prize else None
        chips = (account.free, account.held) if account else (0, 0)
        tell(draft, paid.user_id, ChipsMoved("prize", paid.prize, *chips))
    if len(unpaid) > STEP:
        return True
    await move_champion_role(draft, records)
    if draft.settings.announce_channel:
        for week in sorted({champion.week for champion in unpaid}):
            write_errand(draft, 0, WeekEnded(week))
    return False


def pay_prize(draft: Draft, champion: Champion) -> Champion:
    """Up to the bankroll cap. Without a prize, no account is opened."""
    user_id = champion.user_id
    if prize := champion.prize and min(champion.prize, MAX_CHIPS - draft.account(user_id).total):
        draft.post(draft.account(user_id), "prize", prize)
    return champion._replace(prize=prize, season_id=draft.season.id)
