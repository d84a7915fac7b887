"""The blackjack table: a betting window, insurance all at once, then the hands in turn."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import Self

from engine.errors import Refusal
from engine.games.blackjack import Deal, Hand, Shoe, insurance_cost, is_natural, new_shoe, total
from engine.games.cards import card_name, card_names
from engine.games.strategy import best_move
from engine.games.tables.base import JOIN, LEAVE, READY, not_now
from engine.games.tables.betting import REPEAT, BettingTable
from engine.games.tables.terms import (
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
    Wait,
)
from engine.text import listed, money

HINT = Option("hint", "Hint")


def _describe(hand: Hand) -> str:
    if hand.blackjack or hand.surrendered:
        return "blackjack" if hand.blackjack else "surrendered"
    return f"{total(hand.cards)}{' bust' if hand.bust else ''}"


def _place(deal: Deal, player: int) -> Place:
    hands = deal.hands_of(player)
    playing = deal.hand if deal.to_act is not None and len(hands) > 1 else None
    note = " / ".join(f"{'▸' if hand is playing else ''}{_describe(hand)}" for hand in hands)
    note += ", insured" if player in deal.insurance else ""
    return Place(player, deal.stake(player), note, tuple(card_names(h.cards) for h in hands))


def _headline(deal: Deal) -> str:
    points = total(deal.dealer).points
    if is_natural(deal.dealer):
        return "Dealer has blackjack"
    if all(hand.bust for hand in deal.hands):
        return "Bust"
    if all(hand.blackjack for hand in deal.hands):
        return "Blackjack!"
    return "Dealer busts" if points > 21 else f"Dealer has {points}"


def _ending(deal: Deal, players: tuple[int, ...]) -> Ending:
    shares = tuple(
        Share(p.player, p.chips, deal.payout(p.player), note=p.note, hands=p.hands)
        for p in (_place(deal, player) for player in players)
    )
    recipe = f"blackjack:{len(deal.dealt)}"
    return Ending(_headline(deal), recipe, deal.dealt, shares, card_names(deal.dealer))


@dataclass(frozen=True, kw_only=True)
class BlackjackTable(BettingTable):
    key = tally = "blackjack"
    max_players = 7
    deals_cards = True

    deal: Deal | None = None

    @property
    def under_way(self) -> bool:
        return self.deal is not None

    def parse_spot(self, text: str) -> str:
        if text:
            raise Refusal("A blackjack bet is only an amount. Leave out `on`.")
        return ""

    def play(self, mover: Mover, move: Move, dealer: Dealer) -> Self:
        deal = self.deal
        if not deal or move.action in ("join", "bet", "repeat"):
            return super().play(mover, move, dealer)
        if mover.id not in self.wait().players:
            raise Refusal("It is not your turn.")
        allowed = [option.action for option in self._choices(deal, mover.id, mover.free)]
        if move.action not in allowed:
            if move.action in ("double", "split", "insure"):
                free = money(mover.free)
                raise Refusal(f"You cannot {move.action} with {free} free: {listed(allowed)}.")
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
            return Wait("insurance", Pace.TURN, self.deal.asked)
        return Wait("a move", Pace.TURN, (self.deal.hand.player,))

    @staticmethod
    def _choices(deal: Deal, player: int, free: int) -> list[Option]:
        if not deal.asked:
            return [Option(move, move.capitalize()) for move in deal.moves(free)]
        affordable = free >= insurance_cost(deal.stake(player))
        return [*[Option("insure", "Insure")] * affordable, Option("decline", "No insurance")]

    def options(self, free: Mapping[int, int]) -> tuple[Option, ...]:
        if not self.deal:
            return JOIN, Option("bet", "Bet", asks=("amount",)), REPEAT, READY, LEAVE
        widest = max((self._choices(self.deal, *who) for who in free.items()), key=len)
        return *widest, HINT, JOIN, LEAVE

    def felt(self) -> Felt:
        if not (deal := self.deal):
            return Felt(("Blackjack pays 3:2",), self.places())
        places = tuple(_place(deal, p) if p in self.bets else Place(p) for p in self.players)
        return Felt((), places, (card_name(deal.dealer[0]), HIDDEN))

    def private(self, mover: Mover, dealer: Dealer) -> str:
        if not (deal := self.deal):
            return super().private(mover, dealer)
        if mover.id not in self.wait().players:
            return "You have a seat. It is not your turn."
        if deal.asked:
            return "Basic strategy: **No insurance**."
        move = best_move(deal.hand.cards, deal.dealer[0], deal.moves(mover.free))
        return f"Basic strategy: **{move.capitalize()}**."
