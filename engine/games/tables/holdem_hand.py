"""A hold'em hand at a table: who is in it, what they may do, and how it is told."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from engine.amounts import Amount
from engine.errors import Refusal
from engine.games.cards import card_names, spelled
from engine.games.holdem import (
    CALL,
    FOLD,
    Position,
    best_hand,
    board_positions,
    hole_positions,
    replay,
)
from engine.games.tables.base import not_now
from engine.games.tables.terms import Cards, Ending, Move, Option, Place, Share
from engine.text import money

Deck = Sequence[int]


def pot_name(index: int, pots: int) -> str:
    if pots == 1:
        return "pot"
    return f"side pot {index}" if index else "main pot"


@dataclass(frozen=True)
class HoldemHand:
    players: tuple[int, ...]  # The button is last.
    stacks: tuple[int, ...]  # As the hand began.
    big_blind: int
    actions: tuple[int, ...]
    position: Position

    @classmethod
    def dealt(cls, stacks: dict[int, int], big_blind: int, deck: Deck) -> Self:
        chips = tuple(stacks.values())
        return cls(tuple(stacks), chips, big_blind, (), replay(deck, chips, big_blind, ()))

    def after(self, action: int, deck: Deck) -> Self:
        actions = (*self.actions, action)
        position = replay(deck, self.stacks, self.big_blind, actions)
        return replace(self, actions=actions, position=position)

    @property
    def actor(self) -> int | None:
        return None if self.position.actor is None else self.players[self.position.actor]

    @property
    def idle_action(self) -> int:
        return FOLD if self.position.to_call else CALL

    def action_for(self, move: Move) -> int:
        position = self.position
        match move.action:
            case "call":
                return CALL
            case "fold" if position.to_call:
                return FOLD
            case "raise" if position.raises:
                least, most = position.raises
                chips = (move.amount or Amount(int(move.words[0]))).of(most, most)
                if not least <= chips <= most:
                    raise Refusal(f"Raise to between {money(least)} and {money(most)}.")
                return chips
        raise not_now()

    def options(self) -> list[Option]:
        position = self.position
        options = [Option("call", "Check")]
        if position.to_call:
            options = [Option("call", f"Call {money(position.to_call)}"), Option("fold", "Fold")]
        if position.raises:
            least, most = position.raises
            sizes = {position.pot_raise(1, 2): "Half pot", position.pot_raise(1, 1): "Pot"}
            sizes |= {least: "Minimum", most: "All-in"}
            options += [
                Option("raise", f"{name} {money(chips)}", str(chips))
                for chips, name in sorted(sizes.items())
                if least <= chips <= most
            ]
            if least < most:
                options.append(Option("raise", "Raise to…", asks=("raise",)))
        return options

    def facts(self) -> list[str]:
        pots, whole = self.position.pots, self.position.pot_with_bets
        facts = [
            f"{pot_name(n, len(pots)).capitalize()}: {money(pot)}" for n, pot in enumerate(pots)
        ]
        return [*facts, f"Pot with bets: {money(whole)}"] if any(self.position.bets) else facts

    def place(self, player: int) -> Place:
        seat, position = self.players.index(player), self.position
        button = player == self.players[-1]
        notes = [
            "button" if button else "",
            position.last_actions[seat] if position.stacks[seat] else "all-in",
            f"{money(position.bets[seat])} in" if position.bets[seat] else "",
        ]
        note = ", ".join(filter(None, notes))
        return Place(
            player, position.stacks[seat], note, out=seat in position.folded, button=button
        )

    def _hole(self, seat: int, deck: Deck) -> Cards:
        return card_names(deck[at] for at in hole_positions(seat, len(self.players)))

    def private(self, player: int, deck: Deck) -> str:
        hole = self._hole(self.players.index(player), deck)
        name, cards = best_hand(hole, self.position.board)
        return f"Your cards: {spelled(hole)}\nBest so far: **{name}** {spelled(cards)}"

    def ending(self, deck: Deck) -> Ending:
        """Every hand that reaches a showdown is shown. No other ever is."""
        position, seats = self.position, len(self.players)
        live = [seat for seat in range(seats) if seat not in position.folded]
        shown = {seat: self._hole(seat, deck) for seat in live if len(live) > 1}
        names = {seat: best_hand(hole, position.board)[0] for seat, hole in shown.items()}
        shares = []
        for seat, player in enumerate(self.players):
            wins = [
                f"{'wins' if award[seat] == sum(award) else 'splits'}"
                f" {pot_name(index, len(position.awards))} {money(award[seat])}"
                for index, award in enumerate(position.awards)
                if award[seat]
            ]
            payout = sum(award[seat] for award in position.awards)
            stake = self.stacks[seat] + payout - position.stacks[seat]
            told = [names.get(seat, "" if seat in live else "Folded"), *wins]
            hands = (shown[seat],) if seat in shown else ()
            shares.append(
                Share(player, stake, payout, note=", ".join(filter(None, told)), hands=hands)
            )
        main = position.awards[0]
        headline = f"{names[main.index(max(main))]} wins" if shown else "Won without a showdown"
        public = [at for seat in shown for at in hole_positions(seat, seats)]
        public += board_positions(seats)[: len(position.board)]
        drawn = tuple(n for at in public for n in (at, deck[at]))
        return Ending(headline, "holdem", drawn, tuple(shares), position.board)
