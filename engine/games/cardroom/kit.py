"""PokerKit, dealing from our deck. It is slow to import, so only `rules` asks for it, and late."""

from collections import deque
from collections.abc import Sequence
from typing import Any

import pokerkit
from pokerkit import Automation, Card, CardsLike, ChipsPushing, Hand, Mode, State

from engine.games.cardroom.history import CALL, FOLD, VARIANTS, Act, Deal, Forced, Position
from engine.games.cardroom.ranking import card_set, score
from engine.games.cards import card_names
from engine.games.dealer import Deck

_AUTOMATIC = tuple(step for step in Automation if step is not Automation.HOLE_DEALING)


class _Ranked(Hand):
    """Ranks the best five of all its cards at once, where PokerKit's own tries each five."""

    low = False

    def __init__(self, cards: CardsLike) -> None:
        self._cards = Card.clean(cards)
        if len(self._cards) < 5:
            raise ValueError("too few cards for a hand")
        self._score = score(card_set(map(repr, self._cards)))

    @classmethod
    def from_game(cls, hole_cards: CardsLike, board_cards: CardsLike = ()) -> Hand:
        return cls((*Card.clean(hole_cards), *Card.clean(board_cards)))

    @property
    def cards(self) -> tuple[Card, ...]:
        return self._cards

    @property
    def entry(self) -> Any:
        """What hands are compared by."""
        return self._score


class _CardRoomState(State):
    """In a card room the others pay the whole big blind, even if its own player cannot."""

    big_blind = 0

    @property
    def unposted(self) -> int:
        """By how much the largest bet falls short of the big blind, while that matters."""
        top = max(self.bets)
        others = (i for i in self.player_indices if self.statuses[i] and i != self.actor_index)
        matchable = any(self.bets[i] + self.stacks[i] > top for i in others)
        return max(0, self.big_blind - top) if self.street_index == 0 and matchable else 0

    @property
    def checking_or_calling_amount(self) -> int | None:
        if (seat := self.actor_index) is None:
            return None
        return min(self.stacks[seat], max(self.bets) + self.unposted - self.bets[seat])

    @property
    def raises(self) -> tuple[int, int] | None:
        least = self.min_completion_betting_or_raising_to_amount
        most = self.max_completion_betting_or_raising_to_amount
        if not (least and most) or most <= max(self.bets) + self.unposted:
            return None
        return min(most, least + self.unposted), most

    def verify_folding(self) -> None:
        """`HoldemHand` decides who may fold: an absent player does, even if a check is free."""

    def raise_to(self, chips: int) -> None:
        unposted = self.unposted
        self.complete_bet_or_raise_to(chips)
        if unposted and self.street_index == 0:
            self.completion_betting_or_raising_amount -= unposted


def _dealt(deck: Deck, deal: Deal) -> _CardRoomState:
    # PokerKit takes a post as a negative blind, and heads-up it swaps the two blinds round.
    blinds, dead = [0] * (seats := len(deal.stacks)), [0] * seats
    for seat, kind, chips in deal.forced_bets:
        if kind is Forced.DEAD_BLIND:
            dead[seat] = chips
        else:
            blinds[seat] = -chips if kind is Forced.POST else chips
    posted = tuple(blinds[::-1] if seats == 2 else blinds)
    kind_of_game = getattr(pokerkit, VARIANTS[deal.variant].kit_game)
    game = kind_of_game(_AUTOMATIC, True, 0, posted, deal.big_blind)
    rules = (game.deck, (_Ranked,), game.streets, game.betting_structure)
    state = _CardRoomState(
        _AUTOMATIC, *rules, not any(dead), dead, posted, 0, deal.stacks, seats, mode=Mode.TOURNAMENT
    )
    state.big_blind = deal.big_blind if deal.whole_blind else 0
    state.deck_cards = deque(Card.parse("".join(card_names(deck))))
    while state.can_deal_hole():
        state.deal_hole()
    return state


class Betting:
    """One hand, as far as it has been played."""

    def __init__(self, deck: Deck, deal: Deal) -> None:
        self.actions: tuple[int, ...] = ()
        self._deal = deal
        self._state = _dealt(deck, deal)
        self._acts: list[Act] = []
        self._acted_at: dict[int, int] = {}  # The bet that each seat last matched on this street.

    def act(self, action: int) -> None:
        state = self._state
        seat, street, facing = state.actor_index, state.street_index, max(state.bets)
        assert seat is not None
        assert street is not None
        self._acted_at[seat] = max(facing + state.unposted, action)
        behind, bet = state.stacks[seat], state.bets[seat]
        if action == FOLD:
            state.fold()
            act = Act(seat, street, "folded", 0, False)
        elif action == CALL:
            paid = state.check_or_call().amount
            act = Act(seat, street, "called" if paid else "checked", paid, paid == behind)
        else:
            state.raise_to(action)
            act = Act(seat, street, "raised" if facing else "bet", action, action == behind + bet)
        self._acts.append(act)
        self.actions += (action,)
        if state.street_index != street:
            self._acted_at.clear()

    def position(self) -> Position:
        state, acts, acted_at, stacks = self._state, self._acts, self._acted_at, self._deal.stacks
        actor = state.actor_index
        folded = tuple(act.seat for act in acts if act.code == "folded")
        said = {
            a.seat: a.code for a in acts if a.street == state.street_index or a.code == "folded"
        }
        # PokerKit lets an all-in of less than a blind reopen the raising for those who have acted.
        closed = actor in acted_at and max(state.bets) - acted_at[actor] < self._deal.big_blind
        awards = tuple(op.amounts for op in state.operations if isinstance(op, ChipsPushing))
        if len(folded) == len(stacks) - 1:
            awards = (_uncontested(self._deal, state.stacks, folded),)
        return Position(
            actor=actor,
            stacks=tuple(state.stacks),
            bets=tuple(state.bets),
            folded=folded,
            last_actions=tuple(said.get(seat, "") for seat in range(len(stacks))),
            board=tuple(repr(card) for [card] in state.board_cards),
            pots=tuple(state.pot_amounts),
            to_call=state.checking_or_calling_amount or 0,
            raises=None if closed else state.raises,
            awards=awards,
            acts=tuple(acts),
        )


def _uncontested(deal: Deal, after: Sequence[int], folded: Sequence[int]) -> tuple[int, ...]:
    """The pot has the winner's own chips in it, as far as they were matched or were dead."""
    lost = {seat: deal.stacks[seat] - after[seat] for seat in folded}
    matched = max(chips - deal.dead_blind(seat) for seat, chips in lost.items())
    return tuple(
        0 if seat in folded else sum(lost.values()) + min(matched + deal.dead_blind(seat), stack)
        for seat, stack in enumerate(deal.stacks)
    )
