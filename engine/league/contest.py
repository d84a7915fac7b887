"""The weekly contest, played with chips of its own: its rounds, and what may be seen of it."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from data.needs import Needs
from data.records import Standing
from data.rows import MAX_CHIPS, Champion, ContestRound, ContestStack
from data.storage import Editor, Records
from engine.amounts import Amount, Limits
from engine.books.draft import MARKER_SECONDS, Draft
from engine.books.rounds import draw_round
from engine.books.runner import Books
from engine.errors import Refusal, Stale
from engine.games.kinds.solo import Outcome, SoloGame
from engine.league import scoring
from engine.league.calendar import Calendar
from engine.league.scoring import CHIPS, PLAYING, ROUNDS
from engine.request import Request
from engine.services.quotes import Quote
from engine.settings import Settings
from engine.text import NOTHING, Command, Moment, Number, Text
from engine.timing.durations import DAY

SHOWN = 10
WEEKS_A_PAGE = 10


@dataclass(frozen=True)
class ContestPlay:
    outcome: Outcome[Any]
    round_id: int
    stake: int
    payout: int
    stack: ContestStack
    settings: Settings

    @property
    def position(self) -> int:
        return _position(self.stack)


class Places(NamedTuple):
    top: list[Standing]
    players: int
    own: Standing | None = None


@dataclass(frozen=True)
class Standings:
    today: int
    week: Places  # By the days that have ended.
    yesterday: Places  # By stack.
    playing_today: int
    own: ContestStack | None  # Today's, which is the only one that they are shown.
    barred: Text  # Why they may not play, if they may not.


class Week(NamedTuple):
    monday: int
    names: list[str]
    score: int
    prize: int  # In all.


class Contest:
    def __init__(self, books: Books, calendar: Calendar) -> None:
        self._books = books
        self._calendar = calendar

    async def play(
        self, request: Request, game: SoloGame[Any], bet: Amount, after: int | None = None
    ) -> ContestPlay:
        """`after` is the position of the round whose button this is, which then plays once."""

        async def play(draft: Draft, records: Editor) -> ContestPlay:
            _admit(draft, request, game.key)
            stack = await _stack(draft, records, request.user.id)
            stake = _stake(stack, bet)
            if after not in (None, _position(stack)):
                raise Stale(
                    Text(
                        "Your stack has changed since that button, so nothing was done."
                        " Use {play}.",
                        play=Command("contest play"),
                    )
                )
            rules = replace(draft.settings, poker_payouts="balanced")
            round_, outcome = draw_round(
                draft, request.user.id, game, stake, rules, self._books.batch_size
            )
            payout = min(outcome.payout, MAX_CHIPS - stack.chips + stake)
            stack = stack._replace(chips=stack.chips - stake + payout, rounds=stack.rounds + 1)
            draft.book.put(stack)
            draft.book.append(
                ContestRound(round_.id, stack.user_id, stack.guild_id, stack.day, stake, payout)
            )
            draft.after_commit.append(lambda: self._calendar.expect((stack.day + 1) * DAY))
            return ContestPlay(outcome, round_.id, stake, payout, stack, draft.settings)

        return await self._books.act_alone(request, play)

    async def quote(self, request: Request) -> Quote:
        async with self._books.look(request) as (draft, records):
            stack = await _stack(draft, records, request.user.id)
        return lambda amount: _stake(stack, amount)

    async def standings(self, request: Request) -> Standings:
        guild_id, user_id = request.guild_id, request.user.id
        async with self._books.look(request) as (draft, records):
            _require_on(draft)
            today = draft.now // DAY
            week = scoring.week_of(today)
            days = range(min(week, today - 1), today + 1)
            stacks = await _stacks(records, guild_id, days, draft.now)
            scores = scoring.week_scores(stack for stack in stacks if stack.day >= week)
            ended = {
                s.user_id: s.chips for s in stacks if s.day == today - 1 and s.stage != PLAYING
            }
            playing = [stack for stack in stacks if stack.day == today]
            return Standings(
                today,
                await _places(records, guild_id, scores, user_id),
                await _places(records, guild_id, ended, user_id),
                len(playing),
                next((stack for stack in playing if stack.user_id == user_id), None),
                _why_barred(draft, user_id),
            )

    async def champions(self, request: Request, page: int = 0) -> tuple[list[Week], bool]:
        """Newest first, and whether there is another page."""
        async with self._books.look(request) as (draft, records):
            found = await records.find(Champion, guild_id=request.guild_id)
            weeks = sorted({champion.week for champion in found}, reverse=True)[
                page * WEEKS_A_PAGE :
            ]
            shown = [champion for champion in found if champion.week in weeks[:WEEKS_A_PAGE]]
            return await _weeks(records, shown, draft.now), len(weeks) > WEEKS_A_PAGE

    async def day_to_announce(self, guild_id: int, day: int) -> tuple[Settings, Places]:
        async with self._books.look_at(Needs(guild_id)) as (draft, records):
            stacks = await _stacks(records, guild_id, range(day, day + 1), draft.now)
            chips = {stack.user_id: stack.chips for stack in stacks}
            return draft.settings, await _places(records, guild_id, chips)

    async def week_to_announce(
        self, guild_id: int, week: int
    ) -> tuple[Settings, list[Week], Places]:
        async with self._books.look_at(Needs(guild_id)) as (draft, records):
            won = await records.find(Champion, guild_id=guild_id, week=week)
            stacks = await _stacks(records, guild_id, scoring.days_of(week), draft.now)
            places = await _places(records, guild_id, scoring.week_scores(stacks))
            return draft.settings, await _weeks(records, won, draft.now), places


def _require_on(draft: Draft) -> None:
    if not draft.settings.contest:
        raise Refusal(Text("The contest is switched off in this server."))


def _admit(draft: Draft, request: Request, game: str) -> None:
    _require_on(draft)
    draft.admit(request, game, playing=False)
    _require_eligible(draft, request.user.id)


def _why_barred(draft: Draft, user_id: int) -> Text:
    try:
        draft.require_no_break(user_id)
        _require_eligible(draft, user_id)
    except Refusal as refusal:
        return refusal.text
    return NOTHING


def _require_eligible(draft: Draft, user_id: int) -> None:
    draft.require_old_enough(user_id)
    erased_until = draft.player(user_id).erased_until
    if erased_until and (erased_until - MARKER_SECONDS) // DAY == draft.now // DAY:
        raise Refusal(  # Or erasing would be a way to a second stack.
            Text(
                "You erased your data today, so your next contest chips come {when}.",
                when=Moment((draft.now // DAY + 1) * DAY),
            )
        )


async def _stack(draft: Draft, records: Records, user_id: int) -> ContestStack:
    key = {"guild_id": draft.guild.id, "day": draft.now // DAY, "user_id": user_id}
    return next(iter(await records.find(ContestStack, **key)), ContestStack(**key, chips=CHIPS))


def _position(stack: ContestStack) -> int:
    return stack.day * (ROUNDS + 1) + stack.rounds


def _stake(stack: ContestStack, bet: Amount) -> int:
    tomorrow = Moment((stack.day + 1) * DAY)
    if stack.rounds >= ROUNDS or stack.stage != PLAYING:
        raise Refusal(
            Text(
                "Your day is played, and your stack stands at {chips}. The next begins {when}.",
                chips=Number(stack.chips),
                when=tomorrow,
            )
        )
    if not stack.chips:
        raise Refusal(Text("You are out of contest chips. The next come {when}.", when=tomorrow))
    try:
        return Limits().stake(bet, stack.chips)
    except Refusal:
        raise Refusal(
            Text("Bet between 1 and {chips} contest chips.", chips=Number(stack.chips))
        ) from None


async def _stacks(records: Records, guild_id: int, days: range, now: int) -> list[ContestStack]:
    banned = await records.banned(guild_id, now)
    stacks = await records.find(ContestStack, guild_id=guild_id, day=days)
    return [stack for stack in stacks if stack.user_id not in banned]


async def _places(records: Records, guild_id: int, scores: dict[int, int], own: int = 0) -> Places:
    ranked = scoring.ranks(scores)
    wanted = [*ranked[:SHOWN], *(line for line in ranked[SHOWN:] if line[1] == own)]
    names = await records.names(guild_id, [user_id for _, user_id, _ in wanted])
    lines = [Standing(rank, id_, names.get(id_, ""), score) for rank, id_, score in wanted]
    return Places(lines[:SHOWN], len(ranked), next((s for s in lines if s.user_id == own), None))


async def _weeks(records: Records, champions: list[Champion], now: int) -> list[Week]:
    if not champions:
        return []
    guild_id = champions[0].guild_id
    banned = await records.banned(guild_id, now)
    names = await records.names(guild_id, {champion.user_id for champion in champions})
    weeks: dict[int, list[Champion]] = {}
    for champion in reversed(champions):
        if champion.user_id not in banned:
            weeks.setdefault(champion.week, []).insert(0, champion)
    return [
        Week(monday, [names[c.user_id] for c in won], won[0].score, sum(c.prize for c in won))
        for monday, won in weeks.items()
    ]
