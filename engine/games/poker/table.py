"""Four-card poker between players: ante, look, then stay or fold in secret."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Self

from engine.games.chance import Chance
from engine.games.dealer import Dealer, Deck
from engine.games.frozen import replace
from engine.games.kinds.capabilities import SealsDeck, TakesBets
from engine.games.kinds.gathering import LAST_CALL, GatheringTable
from engine.games.kinds.table import (
    EVERYONE_READY,
    FREE,
    JOIN,
    LEAVE,
    LOOK,
    SECOND_PLAYER,
    TWO_PLAYERS,
    Table,
    excluding,
    including,
    not_now,
)
from engine.games.kinds.terms import (
    Ending,
    Felt,
    Move,
    MoveIs,
    Mover,
    Option,
    Pace,
    Place,
    Share,
    Tone,
    Wait,
)
from engine.games.poker import rules
from engine.games.poker.rules import HAND_SIZE, Hand, Rank
from engine.games.splitting import split
from engine.words.amounts import Amount
from engine.words.errors import Refusal, Stale
from engine.words.phrases import phrase
from engine.words.text import NOTHING, Chips, Strong, Text, joined

_HAS_CHOSEN, _THINKING = Text("has chosen"), Text("thinking")


def strength(hand: Hand) -> tuple[int, list[int]]:
    """Greater is better: the rank, then the values that make it, then the rest."""
    values = sorted(hand, key=lambda value: (hand.count(value), value), reverse=True)
    return -list(Rank).index(rules.classify(hand)), values


@phrase("poker.pot")
def _pot_won(rank: Text, pot: int, winners: int) -> Text:
    if winners > 1:
        return Text("{rank} splits {pot}", rank=rank, pot=Chips(pot))
    return Text("{rank} takes {pot}", rank=rank, pot=Chips(pot))


@phrase("poker.high cards")
def _high_cards() -> Text:
    """The rank's own name is the bot's, which would seem to have taken the pot."""
    return Text("High card")


@phrase("poker.nobody stayed")
def _nobody_stayed() -> Text:
    return Text("Nobody stayed · stakes returned")


@phrase("poker.folded")
def _folded() -> Text:
    return Text("Folded")


@dataclass(frozen=True, kw_only=True)
class PokerTable(GatheringTable, TakesBets, SealsDeck):
    key, counts_as = "poker", "table poker"
    max_players = 9
    moves = {**Table.moves, "stay": MoveIs.SECRET, "fold": MoveIs.SECRET}

    ante: int
    anted: tuple[int, ...] = ()  # In seat order once dealt.
    dealt: bool = False
    stays: dict[int, bool] = field(default_factory=dict)
    repriced: bool = False  # So an older `Join` may show another price.

    @classmethod
    def opened(cls, opener: Mover, ante: Amount) -> Self:
        low, half = opener.limits.min_bet, opener.free // 2
        high = min(half, opener.limits.max_bet or half)
        if high < low:
            raise Refusal(
                "Twice the ante is held, so you need at least {least} free.", least=Chips(2 * low)
            )
        if not low <= (chips := ante.of(half, high)) <= high:
            raise Refusal(
                "Twice the ante is held: ante between {low} and {high}.",
                low=Chips(low),
                high=Chips(high),
            )
        return cls(ante=chips)

    @staticmethod
    def shuffle(chance: Chance) -> list[int]:
        return rules.shuffle_deck(rules.init_deck(), chance)

    @property
    def under_way(self) -> bool:
        return self.dealt

    @property
    def can_start(self) -> bool:
        return len(self.anted) > 1

    def reopen(self, player: int, build: Callable[[], Self]) -> Self:
        """Not under someone else's ante. The opener's own comes back."""
        if self.dealt or excluding(self.anted, player) or (ante := build().ante) == self.ante:
            return self
        return replace(self.next_turn(), ante=ante, anted=(), repriced=True)

    def play(self, mover: Mover, move: Move, dealer: Dealer) -> Self:
        match move.action:
            case "join" if self.dealt or FREE in move.words:
                return self.seat(mover.id)
            case "join":
                if self.repriced and str(self.ante) not in move.words:
                    ante = Chips(self.ante)
                    raise Stale("The ante is now {ante}. Nothing was done.", ante=ante)
                return self._ante_up(mover)
            case "ready" if not self.dealt:
                return self._ante_up(mover).set_ready(mover.id)
            case "bet" if not self.dealt:
                self.price(mover, move.amount or Amount())
                return self._ante_up(mover)
            case "stay" | "fold" if self.dealt:
                if mover.id not in self.anted:
                    raise Refusal("You are not in this hand. Join for the next one.")
                if mover.id in self.stays:
                    raise Refusal(
                        Text("You have already chosen to stay.")
                        if self.stays[mover.id]
                        else Text("You have already chosen to fold.")
                    )
                return replace(self, stays=self.stays | {mover.id: move.action == "stay"})
        raise not_now()

    def price(self, mover: Mover, amount: Amount) -> int:
        if amount != Amount(self.ante):
            raise Refusal("The ante at this table is {ante}.", ante=Chips(self.ante))
        return self.ante

    def _ante_up(self, mover: Mover) -> Self:
        if mover.id not in self.anted:
            if mover.free < 2 * self.ante:
                chips = {"held": Chips(2 * self.ante), "free": Chips(mover.free)}
                raise Refusal(
                    "Twice the ante is held, which is {held}. You have {free} free.", **chips
                )
            mover.limits.stake(Amount(self.ante), mover.free)
        return replace(self.seat(mover.id), anted=including(self.anted, mover.id))

    def proceed(self, dealer: Dealer) -> Self:
        if self.dealt:
            return self if self._undecided() else self._showdown(dealer)
        return self.gather()

    def timeout(self, dealer: Dealer) -> Self:
        return self._showdown(dealer) if self.dealt else self.without_idlers()._deal()

    def _deal(self) -> Self:
        in_seat_order = tuple(player for player in self.players if player in self.anted)
        return replace(self.next_turn(), anted=in_seat_order, dealt=True)

    def _undecided(self) -> tuple[int, ...]:
        return excluding(self.anted, *self.stays, *self.leaving)

    def _positions(self, player: int) -> range:
        top = HAND_SIZE * self.anted.index(player)
        return range(top, top + HAND_SIZE)

    def _hand(self, player: int, deck: Deck) -> Hand:
        return tuple(deck[position] for position in self._positions(player))

    def _showdown(self, dealer: Dealer) -> Self:
        deck, stake = self.deck(dealer), 2 * self.ante
        shown = {p: self._hand(p, deck) for p in self.anted if self.stays.get(p)}
        headline, won = _nobody_stayed(), {}
        if shown:
            best = max(shown.values(), key=strength)
            pot = self.ante * (len(self.anted) + len(shown))
            won = split(pot, [p for p, hand in shown.items() if strength(hand) == strength(best)])
            made = rules.classify(best) is not Rank.BUBKISS
            headline = _pot_won(rules.rank_name(best) if made else _high_cards(), pot, len(won))
        shares = tuple(
            Share(
                player,
                stake,
                won.get(player, 0),
                note=rules.rank_name(shown[player]),
                hands=(tuple(map(str, rules.sort_hand(shown[player]))),),
                winner=player in won,
            )
            if player in shown
            else Share(player, stake, self.ante if shown else stake, note=_folded())
            for player in self.anted
        )
        drawn = tuple(n for p in shown for at in self._positions(p) for n in (at, deck[at]))
        table = replace(self, anted=(), dealt=False, stays={})
        return table.finish(Ending(headline, "table poker", drawn, shares))

    def stakes(self) -> Mapping[int, int]:
        return dict.fromkeys(self.anted, 2 * self.ante)

    def in_round(self, player: int) -> bool:
        return self.dealt and player in self.anted

    def unseat(self, player: int) -> Self:
        return replace(super().unseat(player), anted=excluding(self.anted, player))

    def wait(self) -> Wait:
        if self.dealt:
            return Wait(Text("Waiting for stay or fold"), Pace.TURN, self._undecided())
        if self.can_start:
            return LAST_CALL if self.last_call else Wait(EVERYONE_READY, Pace.TURN, self.unready)
        if len(self.players) > 1:
            return Wait(Text("Waiting for two antes"), Pace.IDLE)
        return Wait(SECOND_PLAYER if self.anted else TWO_PLAYERS, Pace.IDLE)

    def options(self, free: Mapping[int, int]) -> tuple[Option, ...]:
        leave = LEAVE._replace(row=1)
        if self.dealt:
            fold = Option("fold", Text("Fold"), tone=Tone.DANGER)
            return LOOK, Option("stay", Text("Stay")), fold, JOIN._replace(word=FREE, row=1), leave
        held = Chips(2 * self.ante)
        join = JOIN._replace(label=Text("Join ({price})", price=held), word=str(self.ante))
        return join, Option("ready", Text("Ready ({price})", price=held)), leave

    def felt(self) -> Felt:
        def note(player: int) -> Text:
            if not self.in_round(player):
                return NOTHING
            return _HAS_CHOSEN if player in self.stays else _THINKING

        stakes = self.stakes()
        places = tuple(Place(p, stakes.get(p, 0), note(p), brief=note(p)) for p in self.players)
        return Felt(
            (Text("Ante: {ante}, and as much again to stay", ante=Chips(self.ante)),), places
        )

    def private(self, mover: Mover, dealer: Dealer) -> Text:
        if not self.in_round(mover.id):
            if mover.id in self.anted:
                held = Chips(2 * self.ante)
                return Text("You have a seat for the next hand, with {held} held.", held=held)
            return Text("You have a seat for the next hand.")
        hand = self._hand(mover.id, self.deck(dealer))
        lines = [Strong(rules.rank_name(hand)), *rules.hand_lines(hand)]
        if mover.id in self.stays:
            stays = self.stays[mover.id]
            lines.append(Text("You chose to stay.") if stays else Text("You chose to fold."))
        return joined("\n", lines)
