"""The blackjack table: a betting window, insurance all at once, then the hands in turn."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import Self

from engine.errors import Refusal
from engine.games.blackjack import wording
from engine.games.blackjack.rules import (
    Deal,
    Shoe,
    insurance_cost,
    new_shoe,
)
from engine.games.blackjack.strategy import best_move
from engine.games.cards import card_name, card_names
from engine.games.kinds.betting import REPEAT, BettingTable
from engine.games.kinds.table import A_MOVE, JOIN, LEAVE, NOT_YOUR_TURN, READY, not_now
from engine.games.kinds.terms import (
    HIDDEN,
    Dealer,
    Ending,
    Felt,
    Move,
    Mover,
    Option,
    Pace,
    Place,
    Share,
    Tone,
    Wait,
)
from engine.phrases import parts
from engine.text import (
    Code,
    Strong,
    Text,
)

HINT = Option("hint", Text("Hint"), tone=Tone.QUIET)


def _place(deal: Deal, player: int) -> Place:
    hands = deal.hands_of(player)
    playing = deal.hand if deal.to_act is not None and len(hands) > 1 else None
    notes = [wording.of_hand(hand, playing=hand is playing) for hand in hands]
    if player in deal.insurance:
        notes[-1] = wording.insured(notes[-1])
    cards = tuple(card_names(hand.cards) for hand in hands)
    return Place(player, deal.stake(player), parts(" / ", *notes), cards, hand_notes=tuple(notes))


def _share(deal: Deal, player: int) -> Share:
    place, natural = _place(deal, player), all(hand.blackjack for hand in deal.hands_of(player))
    share = Share(
        player, place.chips, deal.payout(player), 0, place.note, place.hands, place.hand_notes
    )
    return replace(share, summary=wording.natural()) if natural else share


def _ending(deal: Deal, players: tuple[int, ...]) -> Ending:
    shares, recipe = tuple(_share(deal, p) for p in players), f"blackjack:{len(deal.dealt)}"
    return Ending(wording.headline(deal), recipe, deal.dealt, shares, card_names(deal.dealer))


@dataclass(frozen=True, kw_only=True)
class BlackjackTable(BettingTable):
    key = counts_as = "blackjack"
    max_players = 7
    deals_cards = True
    middle = Text("Dealer")
    private_looks = ("hint",)

    deal: Deal | None = None

    @property
    def under_way(self) -> bool:
        return self.deal is not None

    def parse_spot(self, text: str) -> str:
        if text:
            raise Refusal(Text("A blackjack bet is only an amount. Leave out {on}.", on=Code("on")))
        return ""

    def play(self, mover: Mover, move: Move, dealer: Dealer) -> Self:
        deal = self.deal
        if not deal or move.action in ("join", "bet", "repeat"):
            return super().play(mover, move, dealer)
        if mover.id not in self.wait().players:
            raise Refusal(NOT_YOUR_TURN)
        allowed = self._choices(deal, mover.id, mover.free)
        if move.action not in (option.action for option in allowed):
            if move.action in ("double", "split", "insure"):
                raise Refusal(wording.cannot(move.action, mover.free, [o.label for o in allowed]))
            raise not_now()
        return self._act(deal, mover.id, move.action, dealer)

    def _act(self, deal: Deal, player: int, action: str, dealer: Dealer) -> Self:
        shoe: Shoe = islice(new_shoe(dealer()), len(deal.dealt), None)
        if deal.asked:
            return self._with(deal.insure(player, action == "insure", shoe))
        return self._with(deal.play(action, shoe))

    def _with(self, deal: Deal) -> Self:
        if deal.over:
            dealt_in = tuple(dict.fromkeys(hand.player for hand in deal.hands))
            return replace(self.clear({}), deal=None).finish(_ending(deal, dealt_in))
        still_asking = self.deal and deal.asked  # One answer must not make the others' stale.
        return replace(self if still_asking else self.next_turn(), deal=deal)

    def _start(self, dealer: Dealer) -> Self:
        stakes = self.stakes()
        bets = {player: stakes[player] for player in self.players if player in stakes}
        return self._with(Deal.start(bets, new_shoe(dealer())))

    def _play_for(self, absent: tuple[int, ...], dealer: Dealer) -> Self:
        """Stand, and decline insurance."""
        table = self
        while table.deal and (due := [p for p in table.wait().players if p in absent]):
            table = table._act(table.deal, due[0], "stand", dealer)
        return table

    def proceed(self, dealer: Dealer) -> Self:
        starts = not self.deal and self.bets and not self.unready
        return (self._start(dealer) if starts else self)._play_for(self.leaving, dealer)

    def timeout(self, dealer: Dealer) -> Self:
        if not self.deal:
            return self.without_idlers()._start(dealer)
        if not self.deal.asked:
            return self._play_for(self.wait().players, dealer)
        table = self
        for player in self.deal.asked:  # They still get their turn with the cards.
            table = table._act(table.deal or self.deal, player, "decline", dealer)
        return table

    def stakes(self) -> Mapping[int, int]:
        return {p: self.deal.stake(p) for p in self.bets} if self.deal else super().stakes()

    def wait(self) -> Wait:
        if not self.deal:
            return super().wait()
        if self.deal.asked:
            return Wait(Text("Waiting for insurance"), Pace.TURN, self.deal.asked)
        return Wait(A_MOVE, Pace.TURN, (self.deal.hand.player,))

    @staticmethod
    def _choices(deal: Deal, player: int, free: int) -> list[Option]:
        if not deal.asked:
            moves = deal.moves(free)
        elif free >= insurance_cost(deal.stake(player)):
            moves = ["insure", "decline"]
        else:
            moves = ["decline"]
        return [Option(move, wording.MOVES[move]) for move in moves]

    def options(self, free: Mapping[int, int]) -> tuple[Option, ...]:
        if not self.deal:
            return JOIN, Option("bet", Text("Bet"), asks=("amount",)), REPEAT, READY, LEAVE
        widest = max((self._choices(self.deal, *who) for who in free.items()), key=len)
        return *widest, HINT, JOIN, LEAVE

    def felt(self) -> Felt:
        if not (deal := self.deal):
            return Felt((Text("Blackjack pays 3:2"),), self.places())
        places = tuple(_place(deal, p) if p in self.bets else Place(p) for p in self.players)
        return Felt((), places, (card_name(deal.dealer[0]), HIDDEN))

    def private(self, mover: Mover, dealer: Dealer) -> Text:
        if not (deal := self.deal):
            return super().private(mover, dealer)
        if mover.id not in self.wait().players:
            return Text("You have a seat. It is not your turn.")
        move = "decline"
        if not deal.asked:
            move = best_move(deal.hand.cards, deal.dealer[0], deal.moves(mover.free))
        return Text("Basic strategy: {move}.", move=Strong(wording.MOVES[move]))
