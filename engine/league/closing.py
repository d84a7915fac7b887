"""Ends the contest's days and weeks, each once, in the commit that orders all that follows."""

from itertools import groupby

from data.needs import Needs
from data.rows import MAX_CHIPS, Champion, ContestStack
from data.storage import Editor
from engine.books.draft import Draft
from engine.books.notices import ChipsMoved, DayEnded, WeekEnded
from engine.league import scoring
from engine.league.roles import Roles
from engine.league.scoring import CLOSED, PLAYING, SCORED
from engine.timing.durations import DAY


async def close_what_has_ended(draft: Draft, records: Editor, roles: Roles) -> None:
    today, guild_id = draft.now // DAY, draft.guild.id
    open_ = await records.find(
        ContestStack, guild_id=guild_id, stage=range(CLOSED), day=range(today)
    )
    banned = await records.banned(guild_id, draft.now)
    for week, of_the_week in groupby(open_, key=lambda stack: scoring.week_of(stack.day)):
        days = groupby(of_the_week, key=lambda stack: stack.day)
        stacks = [stack for _, day in days for stack in _close_day(draft, list(day))]
        if week < scoring.week_of(today):
            for stack in stacks:
                draft.book.put(stack._replace(stage=CLOSED))
            scores = scoring.week_scores(stack for stack in stacks if stack.user_id not in banned)
            await _close_week(draft, records, roles, week, scores)


def _close_day(draft: Draft, stacks: list[ContestStack]) -> list[ContestStack]:
    if all(stack.stage != PLAYING for stack in stacks):
        return stacks
    scored = [stack._replace(stage=SCORED) for stack in stacks]
    for stack in scored:
        draft.book.put(stack)
    if draft.settings.contest and draft.settings.announce_channel:
        draft.write_errand(0, DayEnded(stacks[0].day))
    return scored


async def _close_week(
    draft: Draft, records: Editor, roles: Roles, week: int, scores: dict[int, int]
) -> None:
    settings, guild_id = draft.settings, draft.guild.id
    # A week can come round twice if the clock was set ahead and then back.
    if not (scores and settings.contest) or await records.find(
        Champion, guild_id=guild_id, week=week
    ):
        return
    winners = tuple(user_id for rank, user_id, _ in scoring.ranks(scores) if rank == 1)
    draft.book.include(await records.load([Needs(guild_id, winners)]))
    each, odd = divmod(settings.contest_prize, len(winners))
    for n, user_id in enumerate(winners):
        prize = _pay(draft, user_id, each + 1 if n < odd else each)
        draft.book.put(Champion(guild_id, week, user_id, scores[user_id], prize))
    roles.crown(winners)
    if settings.announce_channel:
        draft.write_errand(0, WeekEnded(week))


def _pay(draft: Draft, user_id: int, prize: int) -> int:
    """Up to the bankroll cap. Without a prize, no account is opened."""
    free = held = 0
    if prize := prize and min(prize, MAX_CHIPS - draft.account(user_id).total):
        account = draft.post(draft.account(user_id), "prize", prize)
        free, held = account.free, account.held
    draft.tell(user_id, ChipsMoved("prize", prize, free, held))
    return prize
