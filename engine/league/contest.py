"""The weekly contest, played with chips of its own: its rounds, and what may be seen of it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from data.needs import Needs
from data.rows import MAX_CHIPS, Champion, ContestDay, ContestRound, ContestStack
from data.storage import Editor, Records
from engine.games.catalogue import IN_CONTEST
from engine.games.kinds.solo import Outcome, SoloGame
from engine.league import scoring
from engine.league.scoring import CHIPS, PLAYING, ROUNDS
from engine.league.standings import Places, Standings
from engine.ledger.admission import admit, objection_to, require_no_break_or_ban, require_old_enough
from engine.ledger.draft import MARKER_SECONDS, Draft
from engine.ledger.letters import tell_unless_shown
from engine.ledger.notices import ContestResult
from engine.ledger.rounds import draw_round
from engine.ledger.runner import Ledger
from engine.request import Request
from engine.settings import Settings
from engine.words.amounts import Amount, Limits, Quote
from engine.words.durations import DAY
from engine.words.errors import Refusal, Stale
from engine.words.text import NOTHING, Command, Moment, Number, Text

WINNERS_NAMED = 5
WEEKS_A_PAGE = 10
SUGGESTED_STAKE = CHIPS // ROUNDS


@dataclass(frozen=True)
class ContestPlay:
    outcome: Outcome[Any]
    result: ContestResult
    stake: int
    stack: ContestStack
    settings: Settings

    @property
    def position(self) -> int:
        return _position(self.stack)


class NextRound(NamedTuple):
    """A round that one press plays."""

    position: int
    stake: int
    game: str


@dataclass(frozen=True)
class Overview:
    today: int
    week: Places  # By the days that have ended.
    yesterday: Places  # By stack.
    playing_today: int
    own: ContestStack | None  # Today's, which is the only one that they are shown.
    barred: Text  # Why they may not play, if they may not.
    next_round: NextRound | None  # If they can play one in this channel.


class Week(NamedTuple):
    monday: int
    names: list[str]  # Of the first few winners.
    winners: int
    score: int
    prize: int  # In all.


class Contest:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._standings = Standings(ledger)

    async def play(
        self, request: Request, game: SoloGame[Any], bet: Amount, after: int | None = None
    ) -> ContestPlay:
        """`after` is the position of the round whose button this is, which then plays once."""

        async def play(draft: Draft, records: Editor) -> ContestPlay:
            _admit(draft, request, game.key)
            stack, day = await _stack(draft, records, request.user.id), await _day(draft, records)
            stake = _stake(stack, day, bet)
            if after not in (None, _position(stack)):
                raise Stale(
                    "Your stack has changed since that button, so nothing was done. Use {play}.",
                    play=Command("contest play"),
                )
            rules = draft.settings.house_rules._replace(poker_payouts="balanced")
            round_, outcome = draw_round(
                draft, request.user.id, game, stake, rules, self._ledger.batch_size
            )
            payout = min(outcome.payout, MAX_CHIPS - stack.chips + stake)
            stack = stack._replace(chips=stack.chips - stake + payout, rounds=stack.rounds + 1)
            draft.book.put(stack)
            draft.book.put(day)
            draft.book.append(
                ContestRound(round_.id, stack.user_id, stack.guild_id, stack.day, stake, payout)
            )
            draft.outbox.wake_calendar((stack.day + 1) * DAY)
            told = ContestResult(game.key, round_.id, outcome.note, payout - stake, stack.chips)
            tell_unless_shown(draft, stack.user_id, told)
            return ContestPlay(outcome, told, stake, stack, draft.settings)

        return await self._ledger.write_alone_for(request, play)

    async def quote(self, request: Request) -> Quote:
        async with self._ledger.read_for(request) as (draft, records):
            stack, day = await _stack(draft, records, request.user.id), await _day(draft, records)
        return lambda amount: _stake(stack, day, amount)

    async def standings(self, request: Request) -> Overview:
        guild_id, user_id = request.guild_id, request.user.id
        async with self._ledger.read_for(request) as (draft, records):
            _require_on(draft)
            today, own = draft.now // DAY, await _stack(draft, records, user_id)
            banned = await records.banned(guild_id, draft.now)
            playing = await records.count_stacks(guild_id, today, but=banned)
        return Overview(
            today,
            await self._standings.of(guild_id, scoring.days_of(scoring.week_of(today)), user_id),
            await self._standings.of(guild_id, range(today - 1, today), user_id),
            playing,
            own if own.rounds else None,
            barred := _why_barred(draft, user_id),
            None if barred else _next_round(draft, request, own),
        )

    async def champions(self, request: Request, page: int = 0) -> tuple[list[Week], bool]:
        """Newest first, and whether there is another page."""
        async with self._ledger.read_for(request) as (draft, records):
            found = await records.find(Champion, guild_id=request.guild_id)
            weeks = sorted({champion.week for champion in found}, reverse=True)[
                page * WEEKS_A_PAGE :
            ]
            shown = [champion for champion in found if champion.week in weeks[:WEEKS_A_PAGE]]
            return await _weeks(records, shown, draft.now), len(weeks) > WEEKS_A_PAGE

    async def day_to_announce(self, guild_id: int, day: int) -> Places:
        return await self._standings.of(guild_id, range(day, day + 1))

    async def week_to_announce(self, guild_id: int, week: int) -> tuple[list[Week], Places]:
        async with self._ledger.read(Needs(guild_id)) as (draft, records):
            won = await records.find(Champion, guild_id=guild_id, week=week)
            weeks = await _weeks(records, won, draft.now)
        return weeks, await self._standings.of(guild_id, scoring.days_of(week))


def _require_on(draft: Draft) -> None:
    if not draft.settings.contest:
        raise Refusal("The contest is switched off in this server.")


def _admit(draft: Draft, request: Request, game: str) -> None:
    _require_on(draft)
    admit(draft, request, game)
    _require_eligible(draft, request.user.id)


def _next_round(draft: Draft, request: Request, stack: ContestStack) -> NextRound | None:
    if not stack.chips or stack.rounds >= ROUNDS:
        return None
    for key, game in sorted(IN_CONTEST.items(), key=lambda item: item[0] != "slots"):
        if not (game.spots or objection_to(draft, key, request.channel_id, request.parent_id)):
            return NextRound(_position(stack), min(SUGGESTED_STAKE, stack.chips), key)
    return None


def _why_barred(draft: Draft, user_id: int) -> Text:
    try:
        require_no_break_or_ban(draft, user_id)
        _require_eligible(draft, user_id)
    except Refusal as refusal:
        return refusal.text
    return NOTHING


def _require_eligible(draft: Draft, user_id: int) -> None:
    require_old_enough(draft, user_id)
    erased_until = draft.player(user_id).erased_until
    if erased_until and (erased_until - MARKER_SECONDS) // DAY == draft.now // DAY:
        raise Refusal(
            "You erased your data today, so your next contest chips come {when}.",
            when=Moment((draft.now // DAY + 1) * DAY),
        )


async def _stack(draft: Draft, records: Records, user_id: int) -> ContestStack:
    key = {"guild_id": draft.guild.id, "day": draft.now // DAY, "user_id": user_id}
    return next(iter(await records.find(ContestStack, **key)), ContestStack(**key, chips=CHIPS))


async def _day(draft: Draft, records: Records) -> ContestDay:
    key = {"guild_id": draft.guild.id, "day": draft.now // DAY}
    return next(iter(await records.find(ContestDay, **key)), ContestDay(**key))


def _position(stack: ContestStack) -> int:
    return stack.day * (ROUNDS + 1) + stack.rounds


def _stake(stack: ContestStack, day: ContestDay, bet: Amount) -> int:
    tomorrow = Moment((stack.day + 1) * DAY)
    if stack.rounds >= ROUNDS or day.stage != PLAYING:
        raise Refusal(
            "Your day is played, and your stack stands at {chips}. The next begins {when}.",
            chips=Number(stack.chips),
            when=tomorrow,
        )
    if not stack.chips:
        raise Refusal("You are out of contest chips. The next come {when}.", when=tomorrow)
    try:
        return Limits().stake(bet, stack.chips)
    except Refusal:
        raise Refusal(
            "Bet between 1 and {chips} contest chips.", chips=Number(stack.chips)
        ) from None


async def _weeks(records: Records, champions: list[Champion], now: int) -> list[Week]:
    if not champions:
        return []
    guild_id = champions[0].guild_id
    banned = await records.banned(guild_id, now)
    weeks: dict[int, list[Champion]] = {}
    for champion in champions:
        if champion.user_id not in banned:
            weeks.setdefault(champion.week, []).append(champion)
    named = {champion.user_id for won in weeks.values() for champion in won[:WINNERS_NAMED]}
    names = await records.names(guild_id, named)
    return [
        Week(
            monday,
            [names[champion.user_id] for champion in won[:WINNERS_NAMED]],
            len(won),
            won[0].score,
            sum(champion.prize for champion in won),
        )
        for monday, won in reversed(weeks.items())
    ]
