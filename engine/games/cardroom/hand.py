"""A hold'em hand at a table: who is in it, what they may do, and what everyone sees."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from engine.games.cardroom import showdown, wording
from engine.games.cardroom.blinds import Lineup
from engine.games.cardroom.history import BOARD_SIZES, CALL, FOLD, Deal, Forced, History, Position
from engine.games.cardroom.naming import made_hand, named
from engine.games.cardroom.rules import history_of, replay
from engine.games.cardroom.sight import Sight
from engine.games.cards import card_names, faces
from engine.games.dealer import Deck
from engine.games.kinds.table import not_now
from engine.games.kinds.terms import Cards, Ending, Move, Option, Place, Tone
from engine.words.amounts import Amount
from engine.words.errors import Refusal
from engine.words.text import NOTHING, Strong, Text, joined

_RAISES = Text("Raise…")
_BETS = Text("Bet…")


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
        acts, board = self.position.acts, self.position.board
        seen = board[: BOARD_SIZES[acts[-1].street if acts else 0]]
        if self.actor is not None or seen == board:
            return self
        face_up = (history.shown.get(seat, ()) for seat in range(len(self.players)))
        return replace(self, showing=seen, face_up=tuple(face_up))

    def next_street(self) -> Self:
        """Of an all-in. The river comes with the result."""
        size = next(size for size in BOARD_SIZES if size > len(self.board))
        return replace(self, showing=self.position.board[:size] if size < 5 else None)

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
        put_in = {
            player: stack - self.behind(player)
            for player, stack in zip(self.players, self.deal.stacks, strict=True)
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
        """Fold, call and all-in keep their places from turn to turn, against a slip."""
        position = self.position
        if position.actor is None:
            return []
        owed = self.chips(position.to_call)
        fold = Option("fold", Text("Fold"), tone=Tone.QUIET, enabled=bool(owed))
        if owed == position.stacks[position.actor]:
            return [
                fold,
                Option("call", Text("Call {chips}, all-in", chips=owed), tone=Tone.DANGER),
            ]
        options = [
            fold,
            Option("call", Text("Call {chips}", chips=owed) if owed else Text("Check")),
        ]
        if position.raises:
            most = position.raises[1]
            label = Text("All-in {chips}", chips=self.chips(most))
            options += [Option("raise", label, str(most), tone=Tone.DANGER), *self._raises()]
        return options

    def _raises(self) -> list[Option]:
        position = self.position
        assert position.raises
        least, most = position.raises
        half, pot, double = (position.pot_raise(*share) for share in ((1, 2), (1, 1), (2, 1)))
        labels = {
            half: Text("Half pot {chips}", chips=self.chips(half)),
            double: Text("Twice the pot {chips}", chips=self.chips(double)),
            pot: Text("Pot {chips}", chips=self.chips(pot)),
            least: Text("Minimum {chips}", chips=self.chips(least)),
        }
        sizes = [(chips, label) for chips, label in sorted(labels.items()) if least <= chips < most]
        options = [Option("raise", label, str(chips)) for chips, label in sizes]
        if options:
            options.append(Option("raise", Text("Other amount…"), asks=("raise",)))
        menu = _RAISES if any(position.bets) else _BETS
        return [option._replace(menu=menu, row=1) for option in options]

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
            return Place(
                player, stack, named(made_hand(hole, self.showing)), (hole,), button=button
            )

        code, bet = position.last_actions[seat], self.chips(position.bets[seat])
        forced = next((owed.kind for owed in self.deal.forced_bets if owed.seat == seat), None)
        blind = NOTHING
        if forced and not (self.board and forced is Forced.POST):
            blind = wording.FORCED[forced]
        if not (stack or out):
            action = joined(" ", (Text("all-in"), bet or ""))
        elif code or not bet:
            action = wording.did(code, bet)
        else:
            blind, action = joined(" ", (blind, bet)), NOTHING
        note = joined(", ", (Text("button") if button else NOTHING, blind, action))
        return Place(player, stack, note, out=out, button=button)

    def private(self, player: int, deck: Deck) -> Text:
        hole = self.hole(player, deck)
        cards = Text("Your cards: {hole}", hole=faces(hole))
        if not self.is_live(player):
            return Text("You folded {hole}", hole=faces(hole))
        best = Text("Best so far: {hand}", hand=Strong(named(made_hand(hole, self.board))))
        return joined("\n", (cards, best))

    def ending(self, deck: Deck) -> Ending:
        history = history_of(deck, self.deal, self.position)
        headline, shares = showdown.results(history, self.players, self.own_chips)
        public = [at for seat in history.shown for at in self.deal.hole_positions(seat)]
        public += self.deal.board_positions()[: len(self.position.board)]
        drawn = tuple(n for at in public for n in (at, deck[at]))
        return Ending(headline, self.deal.variant, drawn, shares, self.position.board)
