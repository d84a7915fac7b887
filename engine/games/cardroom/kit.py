"""PokerKit, dealing from our deck. It is slow to import, so only `rules` asks for it, and late."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pokerkit
from pokerkit import Automation, BettingStructure, Card, CardsLike, ChipsPushing, Hand, Mode, State

from engine.games.cardroom.history import (
    ANTES,
    CALL,
    DEAD,
    FOLD,
    LIVE,
    VARIANTS,
    Act,
    Deal,
    Forced,
    Position,
)
from engine.games.cardroom.ranking import best_score
from engine.games.cards import DECK_SIZE, card_names
from engine.games.dealer import Deck

_AUTOMATIC = tuple(step for step in Automation if step is not Automation.HOLE_DEALING)
_CARDS = tuple(Card.parse("".join(card_names(range(DECK_SIZE)))))


class _Ranked(Hand):
    """Ranks a hand in our own way, which is many times as fast as PokerKit's."""

    low = False

    def __init__(self, hole: tuple[Card, ...], board: tuple[Card, ...]) -> None:
        if len(hole) < 2 or len(board) < 3:
            raise ValueError("too few cards for a hand")
        self._cards = (*hole, *board)
        self._score = best_score(tuple(map(repr, hole)), tuple(map(repr, board)))

    @classmethod
    def from_game(cls, hole_cards: CardsLike, board_cards: CardsLike = ()) -> Hand:
        return cls(Card.clean(hole_cards), Card.clean(board_cards))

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
    dead: Sequence[int] = ()  # By seat, once the antes are in.

    def get_effective_ante(self, player_index: int) -> int:
        """Only the dead part goes to the main pot whole. An ante from everyone is matched."""
        return self.dead[player_index] if self.dead else super().get_effective_ante(player_index)

    @property
    def unposted(self) -> int:
        """By how much the largest bet falls short of the big blind, while that matters."""
        if self.street_index != 0 or (top := max(self.bets)) >= self.big_blind:
            return 0
        others = (i for i in self.player_indices if self.statuses[i] and i != self.actor_index)
        matchable = any(self.bets[i] + self.stacks[i] > top for i in others)
        return self.big_blind - top if matchable else 0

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

    def pot_limit(self, left_out: int) -> int:
        """The most that the actor may raise to: a call, and then all that is in the pot."""
        assert self.actor_index is not None
        price, pot = max(self.bets) + self.unposted, sum(self.starting_stacks) - sum(self.stacks)
        return price + (pot - left_out) + (price - self.bets[self.actor_index])

    def get_dealable_cards(self, *_: object, **__: object) -> Iterator[Card]:
        """Cards come from the top, and never go back. PokerKit would search the deck for each."""
        return iter(self.deck_cards)

    def _consume_cards(self, cards: tuple[Card, ...]) -> None:
        for card in cards:
            if card is self.deck_cards[0]:  # Otherwise it is a hole card that is being shown.
                self.deck_cards.popleft()

    def _produce_cards(self, cards: Iterable[Card]) -> None:
        pass

    def verify_folding(self) -> None:
        """`HoldemHand` decides who may fold: an absent player does, even if a check is free."""

    def raise_to(self, chips: int) -> None:
        unposted = self.unposted
        self.complete_bet_or_raise_to(chips)
        if unposted and self.street_index == 0:
            self.completion_betting_or_raising_amount -= unposted


def _dealt(deck: Deck, deal: Deal) -> _CardRoomState:
    # PokerKit takes a post as a negative blind, and heads-up it swaps the two seats' bets round.
    blinds, antes = [0] * (seats := len(deal.stacks)), deal.paid_for(*ANTES, Forced.DEAD_BLIND)
    for seat, kind, chips in (owed for owed in deal.forced_bets if owed.kind in LIVE):
        blinds[seat] = -chips if kind is Forced.POST else chips
    if seats == 2:
        blinds, antes = blinds[::-1], antes[::-1]
    game = getattr(pokerkit, VARIANTS[deal.variant].kit_game)(
        _AUTOMATIC, False, 0, blinds, deal.big_blind
    )
    # PokerKit's own pot limit counts the antes, so `Betting` applies ours.
    rules = (game.deck, (_Ranked,), game.streets, BettingStructure.NO_LIMIT)
    state = _CardRoomState(
        _AUTOMATIC, *rules, False, antes, blinds, 0, deal.stacks, seats, mode=Mode.TOURNAMENT
    )
    state.big_blind, state.dead = deal.big_blind if deal.whole_blind else 0, deal.paid_for(*DEAD)
    state.deck_cards = deque(map(_CARDS.__getitem__, deck))
    while state.can_deal_hole():
        state.deal_hole()
    return state


class Betting:
    """One hand, as far as it has been played."""

    def __init__(self, deck: Deck, deal: Deal) -> None:
        self.actions: tuple[int, ...] = ()
        self._deal = deal
        self._state = _dealt(deck, deal)
        self._straddle = sum(deal.paid_for(Forced.STRADDLE))
        self._acts: list[Act] = []
        self._position: Position | None = None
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
        self._position = None
        if state.street_index != street:
            self._acted_at.clear()

    def position(self) -> Position:
        self._position = self._position or self._work_out_position()
        return self._position

    def _work_out_position(self) -> Position:
        state, acts, stacks = self._state, self._acts, self._deal.stacks
        folded = tuple(act.seat for act in acts if act.code == "folded")
        said = {
            a.seat: a.code for a in acts if a.street == state.street_index or a.code == "folded"
        }
        done = () if state.status else state.operations
        awards = tuple(op.amounts for op in done if isinstance(op, ChipsPushing))
        if len(folded) == len(stacks) - 1:
            awards = (_uncontested(self._deal, state.stacks, folded),)
        return Position(
            actor=state.actor_index,
            stacks=tuple(state.stacks),
            bets=tuple(state.bets),
            folded=folded,
            last_actions=tuple(said.get(seat, "") for seat in range(len(stacks))),
            board=tuple(repr(card) for [card] in state.board_cards),
            pots=tuple(state.pot_amounts),
            to_call=state.checking_or_calling_amount or 0,
            raises=self._raises(),
            awards=awards,
            acts=tuple(acts),
        )

    def _raises(self) -> tuple[int, int] | None:
        state, deal, actor = self._state, self._deal, self._state.actor_index
        facing, straddle = max(state.bets), 0 if state.street_index else self._straddle
        # PokerKit lets an all-in of less than a blind reopen the raising for those who have acted.
        if actor in self._acted_at and facing - self._acted_at[actor] < (
            straddle or deal.big_blind
        ):
            return None
        if not (raises := state.raises):
            return None
        least, most = raises
        least = min(most, max(least, facing + straddle))
        if VARIANTS[deal.variant].pot_limit:
            antes = 0 if state.street_index else sum(deal.paid_for(*ANTES))
            most = max(least, min(most, state.pot_limit(left_out=antes)))
        return least, most


def _uncontested(deal: Deal, after: Sequence[int], folded: Sequence[int]) -> tuple[int, ...]:
    """The pot has the winner's own chips in it, as far as they were matched or were dead."""
    lost = {seat: deal.stacks[seat] - after[seat] for seat in folded}
    dead = deal.paid_for(*DEAD)
    matched = max(chips - dead[seat] for seat, chips in lost.items())
    return tuple(
        0 if seat in folded else sum(lost.values()) + min(matched + dead[seat], stack)
        for seat, stack in enumerate(deal.stacks)
    )
