"""A hand of hold'em or Omaha at a table: who is in it, what they may do, and what everyone sees."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from engine.games.cardroom import offers, showdown, wording
from engine.games.cardroom.blinds import Lineup
from engine.games.cardroom.history import (
    BOARD_SIZES,
    CALL,
    DEAD,
    FOLD,
    LIVE,
    VARIANTS,
    Deal,
    Forced,
    History,
    Position,
)
from engine.games.cardroom.naming import made_hand, named, own_cards
from engine.games.cardroom.offers import NO_MOVES
from engine.games.cardroom.rules import history_of, replay
from engine.games.cardroom.sight import Sight
from engine.games.cards import card_names
from engine.games.dealer import Deck
from engine.games.frozen import replace
from engine.games.kinds.table import not_now
from engine.games.kinds.terms import Cards, Ending, Lead, Matchup, Move, Option, Place
from engine.words.amounts import Amount
from engine.words.errors import Refusal
from engine.words.text import NOTHING, Strong, Text, joined


@dataclass(frozen=True)
class HoldemHand:
    players: tuple[int, ...]  # The button is last.
    deal: Deal
    actions: tuple[int, ...]
    position: Position  # As `replay` gives it, so that showing the hand needs no replay.
    dead_button: bool = False
    own_chips: bool = False
    # After an all-in the hands are on show, and so many cards of the board. `position` has all.
    showing: Cards | None = None
    face_up: tuple[Cards, ...] = ()  # By seat.

    @classmethod
    def dealt(cls, lineup: Lineup, deal: Deal, deck: Deck, *, own_chips: bool) -> Self:
        history = replay(deck, deal, ())
        hand = cls(lineup.players, deal, (), history.position, lineup.dead_button, own_chips)
        return hand._turned_up(history)

    def after(self, action: int, deck: Deck) -> Self:
        return self.after_all((action,), deck)

    def after_all(self, actions: Sequence[int], deck: Deck) -> Self:
        actions = (*self.actions, *actions)
        history = replay(deck, self.deal, actions)
        return replace(self, actions=actions, position=history.position)._turned_up(history)

    def _turned_up(self, history: History) -> Self:
        """When no more can be bet and cards are still to come, the hands are shown first."""
        seen = self.position.board[: BOARD_SIZES[history.last_street_of_betting]]
        if self.actor is not None or seen == self.position.board:
            return self
        shown = history.shown
        face_up = (shown.get(seat, ()) for seat in range(len(self.players)))
        return replace(self, showing=seen, face_up=tuple(face_up))

    def next_street(self) -> Self:
        """Of an all-in. The river comes with the result."""
        size = next(size for size in BOARD_SIZES if size > len(self.board))
        return replace(self, showing=self.position.board[:size] if size < 5 else None)

    def matchup(self, board: Cards) -> Matchup:
        """Of an all-in."""
        return Matchup(tuple(filter(None, self.face_up)), board)

    @property
    def actor(self) -> int | None:
        return None if self.position.actor is None else self.players[self.position.actor]

    @property
    def over(self) -> bool:
        return self.actor is None and self.showing is None

    @property
    def board(self) -> Cards:
        return self.position.board if self.showing is None else self.showing

    @property
    def pot(self) -> int:
        return self.position.pot_with_bets + sum(map(sum, self.position.awards))

    @property
    def idle_action(self) -> int:
        return FOLD if self.position.to_call else CALL

    @property
    def absent_action(self) -> int:
        """A fold even where a check is free, unless that would leave a pot with nobody in it."""
        assert self.actor is not None
        seats = zip(self.players, self.deal.stacks, self.deal.paid_for(*DEAD), strict=True)
        put_in = {
            player: stack - self.behind(player) - dead
            for player, stack, dead in seats
            if self.is_live(player)
        }
        own = put_in.pop(self.actor)
        return FOLD if max(put_in.values()) >= own else self.idle_action

    def is_live(self, player: int) -> bool:
        return player in self.players and self.players.index(player) not in self.position.folded

    def behind(self, player: int) -> int:
        """What they have not put in."""
        return self.position.behind(self.players.index(player))

    def chips(self, chips: int) -> int:
        return wording.amount(chips, self.own_chips)

    def hole(self, player: int, deck: Deck) -> Cards:
        seat = self.players.index(player)
        return card_names(deck[at] for at in self.deal.hole_positions(seat))

    def sight(self, deck: Deck) -> Sight:
        """What the player to act may see."""
        assert self.actor is not None
        return Sight(self.hole(self.actor, deck), self.deal.big_blind, self.position)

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
                    limits = {"low": self.chips(least), "high": self.chips(most)}
                    raise Refusal("Raise to between {low} and {high}.", **limits)
                return chips
        raise not_now()

    def options(self) -> list[Option]:
        if (seat := (position := self.position).actor) is None:
            return list(NO_MOVES)
        prices = offers.Prices(
            position.to_call,
            position.raises,
            half_pot=position.pot_raise(1, 2),
            pot=position.pot_raise(1, 1),
            stack=position.stacks[seat],
            bet=position.bets[seat],
            anyone_has_bet=any(position.bets),
            pot_limit=VARIANTS[self.deal.variant].pot_limit,
            own_chips=self.own_chips,
        )
        return list(offers.moves(prices))

    @property
    def price(self) -> int:
        """The bet that everyone has to match on this street."""
        return max(*self.position.bets, 0 if self.board else self.deal.big_blind)

    def owed_by(self, player: int) -> int:
        return min(self.behind(player), self.price - self.position.bets[self.players.index(player)])

    def has_chosen_to_play(self, player: int) -> bool:
        """Whether they have put in more than they were forced to."""
        seat = self.players.index(player)
        return any(act.seat == seat and act.chips for act in self.position.acts)

    def story(self) -> tuple[Lead, ...]:
        leads = {act.street: act for act in self.position.acts if act.is_aggressive}
        return tuple(
            Lead(name, self.players[act.seat], act.chips)
            if (act := leads.get(street))
            else Lead(name, 0, 0)
            for street, name in enumerate(wording.STREETS[: BOARD_SIZES.index(len(self.board))])
        )

    def facts(self) -> list[Text]:
        """The whole pot, bets included, and then its parts if it has any."""
        pots = self.position.pots if self.showing is None else ()
        whole = Text("Pot: {chips}", chips=Strong(self.chips(self.pot)))
        lines = (wording.pot_line(n, len(pots), pot, self.own_chips) for n, pot in enumerate(pots))
        return [whole, joined(" · ", lines)] if len(pots) > 1 else [whole]

    def place(self, player: int) -> Place:
        seat, position = self.players.index(player), self.position
        button = player == self.players[-1] and not self.dead_button
        stack, out = self.behind(player), not self.is_live(player)
        if self.showing is not None and not out:
            hole = self.face_up[seat]
            has_room = len(hole) == 2 or len(self.players) == 2  # Omaha's cards take a line.
            note = named(made_hand(hole, self.showing)) if has_room else NOTHING
            return Place(player, stack, note, (hole,), button=button)

        owed = (bet.kind for bet in self.deal.forced_bets if bet.seat == seat and bet.kind in LIVE)
        forced = next(owed, None)
        if self.board and forced in (Forced.POST, Forced.STRADDLE):
            forced = None
        code, bet = position.last_actions[seat], self.chips(position.bets[seat])
        note, brief = wording.seat_notes(code, bet, forced, button, not (stack or out))
        return Place(player, stack, note, out=out, button=button, brief=brief)

    def private(self, player: int, deck: Deck) -> Text:
        return own_cards(self.hole(player, deck), self.board if self.is_live(player) else None)

    def ending(self, deck: Deck) -> Ending:
        history = history_of(deck, self.deal, self.position)
        headline, shares = showdown.results(history, self.players, self.own_chips)
        drawn = showdown.public_cards(history, deck)
        return Ending(headline, self.deal.variant, drawn, shares, self.position.board)
