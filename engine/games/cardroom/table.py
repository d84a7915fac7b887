"""A cash table: buying in and cashing out, its house rules, and its opener's say."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Self

from engine.games.cardroom import blinds, buy_ins, house_rules, parties, tabs
from engine.games.cardroom.blinds import Lineup
from engine.games.cardroom.dealing import NEXT_HAND
from engine.games.cardroom.history import ForcedBet
from engine.games.cardroom.house_rules import USUAL, TableRules
from engine.games.cardroom.ring import RingTable
from engine.games.dealer import Dealer
from engine.games.frozen import replace
from engine.games.kinds.capabilities import TakesBets
from engine.games.kinds.cash import OTHERS, CashGame, Party, RulesForm
from engine.games.kinds.table import (
    FREE,
    JOIN,
    SECOND_PLAYER,
    TWO_PLAYERS,
    Full,
    excluding,
    including,
)
from engine.games.kinds.terms import (
    Ending,
    Felt,
    Move,
    MoveIs,
    Mover,
    Option,
    Pace,
    Panel,
    Tone,
    Wait,
    Why,
)
from engine.words.amounts import Amount
from engine.words.errors import Refusal
from engine.words.text import NOTHING, Chips, Text, joined

MAX_BIG_BLIND = 1_000_000_000
PAUSE_SECONDS, GATHERING_SECONDS = 3600, 900  # How long a private table waits before it closes.
_DIRECTING = MoveIs.DIRECTING | MoveIs.NO_PLAY | MoveIs.TIMELESS
_LEDGER = Option("ledger", Text("Ledger"), tone=Tone.QUIET, row=1, asks_first=True)


@dataclass(frozen=True, kw_only=True)
class CashTable(RingTable, CashGame, TakesBets):
    moves = {
        **RingTable.moves,
        **dict.fromkeys((*parties.DIRECTIONS, "rules"), _DIRECTING),
        "straddle": MoveIs.TIMELESS,
    }

    rules: TableRules = USUAL
    next_rules: TableRules | None = None  # They were chosen during a hand, and wait for its end.
    rules_are_new: bool = False  # No hand has been dealt under them.
    straddlers: tuple[int, ...] = ()  # They do whenever they are first to act.

    def __post_init__(self) -> None:
        if not 2 <= self.big_blind <= MAX_BIG_BLIND:
            raise Refusal(
                "The big blind is between {low} and {high}.",
                low=Chips(2),
                high=Chips(MAX_BIG_BLIND),
            )

    @classmethod
    def opened(cls, opener: int, big_blind: int, *, private: bool = False) -> Self:
        return cls(big_blind=big_blind, party=Party(opener, (opener,) if private else None))

    @property
    def named(self) -> tuple[int, ...]:
        party = self.party
        everyone = {
            *self.players,
            *self.tabs,
            *(party.guests or ()),
            party.opener,
            party.bust_opener,
        }
        return tuple(everyone - {OTHERS})

    @property
    def seats_in_all(self) -> int:
        return (self.next_rules or self.rules).seats

    @property
    def can_deal(self) -> bool:
        return super().can_deal and not self.party.paused

    @property
    def announces_its_end(self) -> bool:
        return bool(self.hands_dealt)

    def play(self, mover: Mover, move: Move, dealer: Dealer) -> Self:
        player = mover.id
        match move.action:
            case action if action in parties.DIRECTIONS:
                return self._directed(parties.direct(self.party, player, move), action)
            case "rules":
                return self._with_rules(player, move.words)
            case "bet" | "join" if not self.party.admits(player):
                raise self.party.not_invited()
            case "bet" if move.amount:
                return self._buy_in(mover, move.amount)
            case "join" if player not in self.players and FREE not in move.words:
                shown = "".join(move.words)  # The price on the button.
                least = self.rules.least_blinds * self.big_blind
                return self._buy_in(mover, Amount(int(shown or least)))
            case "straddle" if player in self.players and self.rules.straddle:
                choose = including if move.typed == "on" else excluding
                return replace(self, straddlers=choose(self.straddlers, player))
        return super().play(mover, move, dealer)

    def _directed(self, party: Party, action: str) -> Self:
        table = replace(self, party=party)
        return table.close() if action == "close" else table._without_the_removed()

    def _without_the_removed(self) -> Self:
        """They play their hand to its end, or the opener could win a pot by removing them."""
        table = self
        for player in self.players:
            if not (self.party.admits(player) or self.in_round(player)):
                table = table._cash_out(player)
        return table

    def _with_rules(self, player: int, boxes: tuple[str, ...]) -> Self:
        """Without `boxes`, it only asks whether they may."""
        parties.require_opener(self.party, player)
        if not self.party.is_private and excluding(self.players, player):
            raise Refusal("Others have sat down under these rules, so they stay as they are.")
        if not boxes:
            return self
        rules = house_rules.read(boxes, self.big_blind)
        if rules.seats < len(self.players):
            raise Refusal(
                "{seated} are seated, so it needs as many seats.", seated=len(self.players)
            )
        table = replace(self, next_rules=rules)
        if self.hand or rules == self.rules:
            return table if self.hand else self
        return table._under_the_next_rules().next_turn()  # Everyone gets a moment to read them.

    def _under_the_next_rules(self) -> Self:
        if not (rules := self.next_rules) or rules == self.rules:
            return replace(self, next_rules=None) if rules else self
        willing = self.straddlers if rules.straddle else ()
        return replace(self, rules=rules, next_rules=None, rules_are_new=True, straddlers=willing)

    def finish(self, ending: Ending) -> Self:
        table = replace(self, rules_are_new=False)._under_the_next_rules()._without_the_removed()
        return super(CashTable, table).finish(ending)

    def _buy_in(self, mover: Mover, amount: Amount) -> Self:
        """Chips added during a hand play from the next one."""
        player = mover.id
        table = self.seat(player) if player in self.sitting_out else self._sit_in(player)
        if mover.took and player not in self.players:  # Leaving for a moment dodges no blind.
            table = replace(table, owing=(*self.owing, player))
        bought = tabs.adding(self.tabs, player, bought=(chips := self.price(mover, amount)))
        party = parties.with_seated(self.party, player)
        table = replace(table, tabs=tabs.within_bounds(bought, table.players), party=party)
        return table.with_stack(player, self.stacks.get(player, 0) + chips)

    def price(self, mover: Mover, amount: Amount) -> int:
        stack = self.stacks.get(mover.id, 0)
        return buy_ins.price(mover, amount, self.rules, self.big_blind, stack)

    def with_stack(self, player: int, chips: int) -> Self:
        table = super().with_stack(player, chips)
        return table if chips else table._cash_out(player)

    def capped(self, player: int, chips: int) -> Self:
        taken = tabs.adding(self.tabs, player, cashed=self.stacks[player] - chips)
        return replace(self, tabs=taken).with_stack(player, chips)

    def unseat(self, player: int) -> Self:
        stack, staying = self.stacks[player], excluding(self.players, player, *self.leaving)
        return replace(
            super().unseat(player),
            tabs=tabs.adding(self.tabs, player, cashed=stack),
            party=parties.handed_on(self.party, player, staying, bust=not stack),
            straddlers=excluding(self.straddlers, player),
        )

    def handed_on(self) -> Self:
        staying = excluding(self.players, *self.leaving)
        party = parties.handed_on(self.party, self.party.opener, staying, bust=False)
        return self if party == self.party else replace(self, party=party)

    def why_leaving(self, player: int) -> Why:
        return super().why_leaving(player) if self.party.admits(player) else Why.REMOVED

    def remembered(self, player: int) -> dict[str, object]:
        roles = {"host": player == self.party.opener, "guest": player in self.insiders}
        kept: dict[str, object] = {role: True for role, has_it in roles.items() if has_it}
        return kept | (self.tabs[player]._asdict() if player in self.tabs else {})

    def forget(self, player: int) -> Self:
        party = parties.without(self.party, player, self.players)
        return replace(super().forget(player), party=party, tabs=tabs.unnamed(self.tabs, player))

    def stakes(self) -> Mapping[int, int]:
        return self.stacks

    def _more_forced_bets(self, lineup: Lineup) -> tuple[ForcedBet, ...]:
        rules, straddle = self.rules, 2 * self.big_blind
        willing = [p for p in self.straddlers if self.stacks[p] > rules.ante + straddle]
        antes = blinds.antes(lineup, rules.ante, self.big_blind if rules.big_ante else 0)
        return *antes, *blinds.straddle(lineup, excluding(tuple(willing), *self.leaving), straddle)

    def _when_full(self) -> Full:
        if self.party.is_private and self.seats_in_all == self.max_players:
            return super()._when_full()
        if self.party.is_private:
            return Full(Text("Every seat is taken. Wait for one, or ask the host for more."))
        bigger = Text("A tournament seats up to 90, and balances its tables by itself.")
        price = self.rules.least_blinds * self.big_blind
        label = Text("Open a {price} tournament", price=Chips(price))
        offer = Option("tournament of", label, f"{self.counts_as} {price}")
        return Full(joined(" ", (super()._when_full().text, bigger)), offer)

    def reopen(self, player: int, build: Callable[[], Self]) -> Self:
        """An empty table that is open to all takes the new blinds."""
        if self.players or self.party.is_private or (asked := build()).big_blind == self.big_blind:
            return self
        return replace(asked, turn=self.turn + 1, hands_dealt=self.hands_dealt, tabs=self.tabs)

    def wait(self) -> Wait:
        wait = super().wait()
        if self.rules.turn_seconds and wait.pace is Pace.TURN and not wait.banked:
            return wait._replace(seconds=self.rules.turn_seconds)
        return wait

    def _between_hands(self) -> Wait:
        if self.party.paused:
            return Wait(Text("Paused by the host"), Pace.IDLE, seconds=PAUSE_SECONDS)
        if self.can_deal:
            return NEXT_HAND
        seconds = GATHERING_SECONDS if self.party.is_private else 0
        return Wait(SECOND_PLAYER if self.playing else TWO_PLAYERS, Pace.IDLE, seconds=seconds)

    def way_in(self, mover: Mover | None = None) -> Option:
        price = buy_ins.least(mover or Mover(0, 0), self.rules, self.big_blind)
        return JOIN._replace(label=Text("Join ({price})", price=Chips(price)), word=str(price))

    def options(self, free: Mapping[int, int]) -> tuple[Option, ...]:
        options = super().options(free)
        if self.hand:
            return options
        label = Text("Manage") if self.party.is_private else Text("Rules")
        return *options[:4], _LEDGER, _LEDGER._replace(action="home", label=label), *options[6:]

    def panel(self, mover: Mover, dealer: Dealer) -> Panel:
        if self.is_open_to(mover.id):
            return super().panel(mover, dealer)
        return Panel(self.party.not_invited().text, ())

    def _straddle_option(self, player: int) -> Option | None:
        if not self.rules.straddle or (self.hand and self.hand.is_live(player)):
            return None
        if player in self.straddlers:
            return Option("straddle", Text("No straddle"), "off", tone=Tone.QUIET)
        return Option("straddle", Text("Straddle"), "on", tone=Tone.QUIET)

    def _what_next(self, player: int) -> Text:
        if not self.party.admits(player):
            return Text("The host has removed you. You leave with your stack after this hand.")
        told = super()._what_next(player)
        if told or player not in self.straddlers or not self._straddle_option(player):
            return told
        chips = Chips(2 * self.big_blind)
        return Text("You straddle {chips} whenever you would be first to act.", chips=chips)

    def _terms(self) -> Text:
        return house_rules.buy_in_words(self.rules, self.big_blind)

    def terms(self) -> tuple[Text, ...]:
        rules = self.next_rules or self.rules
        buy_in = house_rules.buy_in_words(rules, self.big_blind)
        unusual = house_rules.unusual(rules, self.big_blind)
        waiting = Text("These rules apply once this hand is over.") if self.next_rules else NOTHING
        return tuple(filter(None, (joined(" · ", (self.blinds(), buy_in)), unusual, waiting)))

    def rules_form(self) -> RulesForm:
        filled = house_rules.as_typed(self.next_rules or self.rules)
        return RulesForm(filled, house_rules.menus(self.big_blind))

    def felt(self) -> Felt:
        """Once hands are being dealt, the blinds' line has the ante, and `terms` the rest."""
        felt = super().felt()
        if self.hand or not self.rules_are_new:
            return felt
        notice = house_rules.unusual(self.rules, self.big_blind)
        if self.hands_dealt:
            notice = Text("📜 New rules: {rules}", rules=joined(" · ", (self._terms(), notice)))
        return felt._replace(notice=notice)


@dataclass(frozen=True, kw_only=True)
class HoldemTable(CashTable):
    key = "holdem"


@dataclass(frozen=True, kw_only=True)
class OmahaTable(CashTable):
    key = counts_as = "omaha"
