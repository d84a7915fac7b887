"""A player's own chips away from the games: balances, visits, free chips, gifts and breaks."""

from dataclasses import dataclass

from data.needs import TableFilter
from data.records import Line
from data.rows import MAX_CHIPS, Account, Entry, Player, Purchase, Tally
from data.storage import Editor, Records
from engine.ledger.admission import (
    is_too_new,
    require_member,
    require_no_ban,
    require_no_break_or_ban,
    require_old_enough,
)
from engine.ledger.draft import Draft
from engine.ledger.letters import tell_unless_shown
from engine.ledger.notices import ChipsMoved, VisitEnded
from engine.ledger.results import end_visit
from engine.ledger.runner import Ledger
from engine.ledger.tallies import Visit, visit_of
from engine.request import Person, Request
from engine.settings import Settings
from engine.tables.choosing import way_out
from engine.tables.live import open_rows
from engine.words.amounts import Amount
from engine.words.durations import DAY
from engine.words.errors import NotDue, Refusal
from engine.words.text import Chips, Command, Moment, Text, joined

PAGE_SIZE = 10
TREND_POINTS = 200


@dataclass(frozen=True)
class Status:
    account: Account
    tallies: list[Tally]
    visit: Visit | None
    season: int
    settings: Settings


@dataclass(frozen=True)
class Payment:
    chips: int
    account: Account
    next_day: int
    rebuy_at: int = 0  # After a gift: when they may next rebuy.


def _midnight(draft: Draft) -> int:
    return (draft.now // DAY + 1) * DAY


def _cooldowns(draft: Draft, user_id: int) -> Player:
    """The player, without any cooldown that began while the clock was far ahead."""
    player, horizon = draft.player(user_id), draft.now + DAY
    wrong = (
        name for name in ("daily_at", "rebuy_at", "gift_at") if getattr(player, name) > horizon
    )
    return player._replace(**dict.fromkeys(wrong, 0))  # type: ignore[arg-type]


def _told(draft: Draft, account: Account, reason: str, chips: int) -> Account:
    tell_unless_shown(draft, account.user_id, ChipsMoved(reason, chips, account.free, account.held))
    return account


def next_daily(draft: Draft, user_id: int) -> int:
    """When the next daily chips come, or 0 if they have not had today's."""
    had_them = _cooldowns(draft, user_id).daily_at // DAY >= draft.now // DAY
    return _midnight(draft) if had_them else 0


def daily_chips(draft: Draft, user_id: int) -> int:
    require_no_break_or_ban(draft, user_id)
    require_old_enough(draft, user_id)
    if not draft.settings.daily:
        raise NotDue("Daily chips are switched off in this server.")
    if when := next_daily(draft, user_id):
        raise NotDue("You have had today's chips. The next come {when}.", when=Moment(when))
    if not (chips := min(draft.settings.daily, MAX_CHIPS - draft.account(user_id).total)):
        raise NotDue("Your bankroll is at the cap, so there is no room for more.")
    return chips


def _given_today(draft: Draft, giver: Player) -> int:
    return giver.gifted if giver.gift_at // DAY == draft.now // DAY else 0


def _require_gifts(draft: Draft) -> None:
    if not draft.settings.gift_limit:
        raise Refusal("Gifts are switched off in this server.")


def gift_chips(draft: Draft, giver_id: int, amount: Amount) -> int:
    _require_gifts(draft)
    require_no_ban(draft, giver_id)
    require_old_enough(draft, giver_id)
    free = draft.account(giver_id).free
    allowance = draft.settings.gift_limit - _given_today(draft, _cooldowns(draft, giver_id))
    if allowance < 1:
        raise Refusal(
            "You have reached today's gift limit. It resets {when}.", when=Moment(_midnight(draft))
        )
    if not (most := min(free, allowance)):
        raise Refusal("You have no free chips to give.")
    if not 1 <= (chips := amount.of(free, most)) <= most:
        limits = {"least": Chips(1), "most": Chips(most)}
        if allowance < free:
            raise Refusal(
                "Give between {least} and {most}, which is what today's gift limit leaves.",
                **limits,
            )
        raise Refusal("Give between {least} and {most}.", **limits)
    return chips


async def _require_no_purchase(draft: Draft, records: Records, user_id: int) -> None:
    """Or a role that costs the starting bankroll would be free, and its refund would make chips."""
    for purchase in await records.find(Purchase, guild_id=draft.guild.id, user_id=user_id):
        if purchase.pending:
            raise Refusal("A role that you bought is on its way. Try again when it is yours.")
        if purchase.at <= draft.now < purchase.at + DAY:
            when = Moment(purchase.at + DAY)
            raise NotDue("You bought a role, so your next rebuy is {when}.", when=when)


async def statement_page(
    records: Records, guild_id: int, user_id: int, page: int
) -> tuple[list[Line], bool]:
    found = await records.statement(guild_id, user_id, page * PAGE_SIZE, PAGE_SIZE + 1)
    return found[:PAGE_SIZE], len(found) > PAGE_SIZE


class Bank:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    async def status(self, request: Request, person: Person | None = None) -> Status:
        """Someone who has never played is shown with the bankroll they would start with."""
        person = person or request.user
        async with self._ledger.read_for(request, person.id) as (draft, _):
            draft.meet(person)
            account = draft.account(person.id)
            tallies = draft.tallies(person.id)
            return Status(account, tallies, visit_of(account), draft.season.number, draft.settings)

    async def trend(self, request: Request, person: Person) -> list[tuple[int, int]]:
        """The bankroll after each of its latest changes this season, oldest first."""
        async with self._ledger.read_for(request, person.id) as (draft, records):
            total, points = draft.account(person.id).total, []
            for at, change in await records.bankroll_changes(
                draft.season.id, person.id, TREND_POINTS
            ):
                points.append((at, total))
                total -= change
        return points[::-1]

    async def quit(self, request: Request) -> Visit:
        own_hand = TableFilter(owner_id=request.user.id)

        def end(draft: Draft) -> Visit:
            if held := draft.account(request.user.id).held:
                hands = open_rows(draft, own_hand)
                why = Text("You still have {held} at tables.", held=Chips(held))
                leave = Text("{leave} gets you out after this round.", leave=Command("table leave"))
                raise Refusal(joined(" ", (why, next(map(way_out, hands), leave))))
            if visit := end_visit(draft, request.user.id):
                tell_unless_shown(draft, request.user.id, VisitEnded(visit, broke=False))
                return visit
            raise Refusal("You have no visit to end. One starts with your next round.")

        return await self._ledger.write_for(request, end, tables=own_hand)

    async def rebuy(self, request: Request) -> Account:
        async def top_up(draft: Draft, records: Editor) -> Account:
            player, account = _cooldowns(draft, request.user.id), draft.account(request.user.id)
            settings = draft.settings
            require_no_break_or_ban(draft, request.user.id)
            require_old_enough(draft, request.user.id)
            if account.total >= settings.min_bet:
                raise NotDue(
                    "A rebuy is for when you have less than {least}."
                    " You have {total}, counting chips at tables.",
                    least=Chips(settings.min_bet),
                    total=Chips(account.total),
                )
            if player.rebuy_at and draft.now < (
                due := player.rebuy_at + 60 * settings.rebuy_minutes
            ):
                raise NotDue("Your next rebuy is {when}.", when=Moment(due))
            if player.gift_at and draft.now < player.gift_at + DAY:
                raise NotDue(
                    "You gave a gift, so your next rebuy is {when}.",
                    when=Moment(player.gift_at + DAY),
                )
            await _require_no_purchase(draft, records, player.user_id)
            draft.book.put(player._replace(rebuy_at=draft.now))
            account = draft.post(account, "rebuy", settings.starting_bankroll - account.total)
            return _told(draft, account, "rebuy", 0)

        return await self._ledger.write_alone_for(request, top_up)

    async def daily(self, request: Request) -> Payment:
        def pay(draft: Draft) -> Payment:
            player, account = _cooldowns(draft, request.user.id), draft.account(request.user.id)
            chips = daily_chips(draft, request.user.id)
            draft.book.put(player._replace(daily_at=draft.now))
            account = _told(draft, draft.post(account, "daily", chips), "daily", chips)
            return Payment(chips, account, _midnight(draft))

        return await self._ledger.write_for(request, pay)

    async def give(self, request: Request, to: Person, amount: Amount) -> Payment:
        def transfer(draft: Draft) -> Payment:
            _require_gifts(draft)
            if to.id == request.user.id:
                raise Refusal("You cannot give to yourself. Pick someone else.")
            require_member(to)
            erased = draft.player(to.id).erased_until > draft.now and not draft.player(to.id).name
            if erased or draft.banned_until(to.id):
                raise Refusal("They are not taking gifts just now.")
            if is_too_new(draft, to.id):
                raise Refusal("Their Discord account is too new to take gifts here.")
            draft.meet(to)
            giver, mine, theirs = (
                _cooldowns(draft, request.user.id),
                draft.account(request.user.id),
                draft.account(to.id),
            )
            chips = gift_chips(draft, giver.user_id, amount)
            if theirs.total + chips > MAX_CHIPS:
                room = Chips(MAX_CHIPS - theirs.total)
                raise Refusal(
                    "That would pass their bankroll cap. They have room for {room}.", room=room
                )
            gifted = _given_today(draft, giver) + chips
            draft.book.put(giver._replace(gift_at=draft.now, gifted=gifted))

            def post(account: Account, change: int, other_id: int) -> Account:
                entry = Entry(
                    account.season_id, account.user_id, draft.now, "gift", change, other_id=other_id
                )
                return draft.book.post(account, entry)

            post(theirs, chips, giver.user_id)
            mine = _told(draft, post(mine, -chips, to.id), "gift", chips)
            return Payment(chips, mine, _midnight(draft), draft.now + DAY)

        return await self._ledger.write_for(request, transfer, to.id)

    async def break_end(self, request: Request) -> int:
        """When the player's break ends, or 0 if they are on none."""
        async with self._ledger.read_for(request) as (draft, _):
            on_break = draft.on_break(request.user.id)
            return draft.player(request.user.id).break_until if on_break else 0

    async def take_break(self, request: Request, seconds: int) -> int:
        """Returns when it ends. A break can be made longer, but never shorter."""

        def begin(draft: Draft) -> int:
            player = draft.player(request.user.id)
            until = max(player.break_until, draft.now + seconds)
            draft.book.put(player._replace(break_until=until))
            return until

        return await self._ledger.write_for(request, begin)

    async def statement(self, request: Request, page: int = 0) -> tuple[list[Line], bool]:
        """A page of the player's past, and whether there is another."""
        async with self._ledger.read_for(request) as (_, records):
            return await statement_page(records, request.guild_id, request.user.id, page)
