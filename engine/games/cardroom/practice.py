"""Hold'em against computers, for chips that are worth nothing and come from no bankroll."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Self

from engine.games.cardroom.computer import LEVELS
from engine.games.cardroom.computer.habits import CHOICES, noted
from engine.games.cardroom.computer.hint import hint
from engine.games.cardroom.computer_seats import ComputerSeats
from engine.games.cardroom.dealing import NEXT_HAND
from engine.games.cardroom.hand import HoldemHand
from engine.games.cardroom.panel import SEAT_ROW
from engine.games.cardroom.ring import RingTable
from engine.games.cardroom.sight import Notes, Sight
from engine.games.chance import Chance
from engine.games.dealer import Dealer, Deck
from engine.games.frozen import replace
from engine.games.kinds.capabilities import GivesHints
from engine.games.kinds.table import JOIN, NOT_YOUR_TURN, excluding, including, omitting
from engine.games.kinds.terms import Felt, Move, Mover, Option, Pace, Panel, Tone, Wait, is_computer
from engine.words.errors import Refusal
from engine.words.text import Code, Text, either

BIG_BLIND, STACK = 2, 200
MAX_OPPONENTS = RingTable.max_players - 1
BETWEEN_HANDS_SECONDS = 6
ALONE_SECONDS = 600
_TITLES = {
    level: Text("Practice · {level}", level=name)
    for level, name in (("easy", Text("easy")), ("sharp", Text("sharp")))
}
_HINT = Option("hint", Text("Hint"), tone=Tone.QUIET, row=SEAT_ROW, asks_first=True)


@dataclass(frozen=True, kw_only=True)
class PracticeTable(ComputerSeats, RingTable, GivesHints):
    key = "practice"
    own_chips = True

    big_blind: int = BIG_BLIND
    opponents: int = 0  # As many as were asked for. Some may have given their seats to people.
    notes: dict[int, Notes] = field(default_factory=dict)  # What `sharp` has seen each player do.

    @classmethod
    def against(cls, player: int, opponents: int, level: str) -> Self:
        if not 1 <= opponents <= MAX_OPPONENTS or level not in LEVELS:
            levels = either(map(Code, LEVELS))
            raise Refusal(
                "Choose 1 to {most} opponents, {levels}.", most=MAX_OPPONENTS, levels=levels
            )
        players = (player, *range(-1, -opponents - 1, -1))
        stacks = dict.fromkeys(players, STACK)
        return cls(players=players, ready=players, stacks=stacks, level=level, opponents=opponents)

    @property
    def deserted(self) -> bool:
        return not excluding(self.people, *self.leaving)

    @property
    def can_deal(self) -> bool:
        return super().can_deal and not all(map(is_computer, self.playing))

    def is_open_to(self, player: int) -> bool:
        return player in self.players

    def wait(self) -> Wait:
        """Someone who is alone keeps nobody waiting, so only an idle table's clock runs."""
        wait = super().wait()
        if wait.pace is Pace.TURN and len(self.people) == 1:
            return Wait(wait.what, Pace.IDLE, wait.players, seconds=ALONE_SECONDS)
        return wait

    def reopen(self, player: int, build: Callable[[], Self]) -> Self:
        """Alone, a player may change their opponents. With friends there, it stays as it is."""
        asked = build()
        changed = (asked.level, asked.opponents) != (self.level, self.opponents)
        if changed and self.people == (player,):
            return replace(asked, turn=self.turn + 1, hands_dealt=self.hands_dealt)
        return self._sit_in(player)

    def play(self, mover: Mover, move: Move, dealer: Dealer) -> Self:
        if move.action in ("join", "bet") and mover.id not in self.players:
            return self._join(mover.id)
        return super().play(mover, move, dealer)

    def _join(self, player: int) -> Self:
        """They post rather than wait. At a full table, a computer gives up its seat."""
        table, staying = self, excluding(self.players, *self.leaving)
        if len(staying) >= self.max_players and (computers := list(filter(is_computer, staying))):
            table = table._cash_out(computers[-1])
        table = table._sit_in(player).with_stack(player, STACK)
        return replace(table, posting=including(table.posting, player))

    def sight(self, hand: HoldemHand, deck: Deck) -> Sight:
        return hand.sight(deck)._replace(notes=self._notes_on(hand))

    def _notes_on(self, hand: HoldemHand) -> tuple[Notes, ...]:
        return tuple(self.notes.get(player, {}) for player in hand.players)

    def _with(self, hand: HoldemHand, deck: Deck) -> Self:
        table = super()._with(hand, deck)
        if not (hand.over and self.level == "sharp"):
            return table
        notes = noted(self._notes_on(hand), hand.position.acts, hand.deal.big_blind)
        return replace(table, notes=self.notes | dict(zip(hand.players, notes, strict=True)))

    def unseat(self, player: int) -> Self:
        return replace(super().unseat(player), notes=omitting(self.notes, player))

    def remembered(self, player: int) -> dict[str, object]:
        habits = {
            situation: {
                name: dict(zip(CHOICES, counts, strict=True))
                for name, counts in tally._asdict().items()
            }
            for situation, tally in self.notes.get(player, {}).items()
        }
        return {"habits": habits} if habits else {}

    def hint(self, player: int, dealer: Dealer, chance: Chance) -> Text:
        if not (self.hand and self.hand.actor == player):
            raise Refusal(NOT_YOUR_TURN)
        return hint(self.sight(self.hand, self.deck(dealer)), chance)

    def panel(self, mover: Mover, dealer: Dealer) -> Panel:
        panel = super().panel(mover, dealer)
        if mover.id not in self.players:
            return panel
        up = bool(self.hand and self.hand.actor == mover.id)
        return panel._replace(options=(*panel.options, _HINT._replace(enabled=up)))

    def seats_taken(self) -> int:
        return len(excluding(self.players, *filter(is_computer, self.leaving)))

    def with_stack(self, player: int, chips: int) -> Self:
        return super().with_stack(player, chips or STACK)

    def stakes(self) -> Mapping[int, int]:
        return {}

    def _between_hands(self) -> Wait:
        if self.can_deal:
            return NEXT_HAND._replace(seconds=BETWEEN_HANDS_SECONDS)
        return Wait(Text("Waiting for someone to sit in"), Pace.IDLE)

    def way_in(self, mover: Mover | None = None) -> Option:
        return JOIN

    def once_closed(self) -> tuple[Option, ...]:
        asked = f"{self.opponents} {self.level}"
        return (Option("practice", Text("Practice again"), asked, tone=Tone.GO),)

    def _terms(self) -> Text:
        return Text("Practice chips only")

    def felt(self) -> Felt:
        return super().felt()._replace(title=_TITLES[self.level])
