"""What every table of hold'em or Omaha has in common: seats, stacks, and one hand after another."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Self

from engine.games.cardroom import record, showdown, wording
from engine.games.cardroom.blinds import Lineup, Marks, first_lineup, next_lineup
from engine.games.cardroom.counting import count_seat
from engine.games.cardroom.hand import HoldemHand
from engine.games.cardroom.history import CALL, Deal, ForcedBet
from engine.games.cardroom.offers import NO_MOVES
from engine.games.cards import DECK_SIZE
from engine.games.chance import Chance, shuffled
from engine.games.dealer import Dealer, Deck
from engine.games.frozen import replace
from engine.games.kinds.capabilities import HasPanels, RunsOut, SealsDeck, ShowsCards
from engine.games.kinds.table import NOT_YOUR_TURN, Table, excluding, not_now, omitting
from engine.games.kinds.terms import (
    Cards,
    Felt,
    Matchup,
    Move,
    MoveIs,
    Mover,
    Option,
    Pace,
    Place,
    Replay,
    Share,
    Tone,
    Wait,
    is_computer,
)
from engine.words.errors import Refusal, Stale
from engine.words.text import Text, joined

MAX_TIMEOUTS = 2
BANK_SECONDS, REFILL_SECONDS = 60, 2  # A time bank gets that much back with each hand.
MIN_BANK_SECONDS = 10  # Any less would be gone before its player had been told.
STREET_SECONDS = 3  # Of an all-in.
NEXT_HAND = Wait(Text("Waiting for the next hand"), Pace.PAUSE)
_TO_COME = {
    0: Text("All-in. Here comes the flop"),
    3: Text("All-in. Here comes the turn"),
    4: Text("All-in. Here comes the river"),
}


@dataclass(frozen=True, kw_only=True)
class DealingTable(SealsDeck, HasPanels, ShowsCards, RunsOut):
    counts_as = "holdem"  # It is also the variant that is dealt.
    max_players = 9
    moves = {
        **Table.moves,
        **dict.fromkeys(("queue", "auto", "unqueue"), MoveIs.TIMELESS),
        "show": MoveIs.TIMELESS | MoveIs.NO_PLAY | MoveIs.SHOWS,
    }

    big_blind: int
    stacks: dict[int, int] = field(default_factory=dict)  # As the hand began, plus any top-up.
    timeouts: dict[int, int] = field(default_factory=dict)  # How many in a row.
    next_button: int = 0  # A place among the players, until there are `marks`.
    hand: HoldemHand | None = None
    seats: dict[int, int] = field(default_factory=dict)
    marks: Marks | None = None  # Of the last hand dealt, as are the next two.
    last_big: int = 0  # The player.
    regulars: tuple[int, ...] = ()  # Anyone else waits for the big blind, or posts one.
    posting: tuple[int, ...] = ()
    queued: tuple[int, ...] = ()  # To check or fold, on this street.
    calling: dict[int, int] = field(default_factory=dict)  # To check or call, at that bet only.
    hands_dealt: int = 0
    bank_used: dict[int, int] = field(default_factory=dict)  # Seconds.
    on_bank: bool = False  # The turn has run out, and its player's time bank is running.
    owing: tuple[int, ...] = ()  # They have missed a small blind, and pay it if they post.
    face_down: dict[int, Cards] = field(default_factory=dict)  # They may be shown, until the deal.

    @abstractmethod
    def _walked_away(self, player: int) -> Self:
        """They have run out of time `MAX_TIMEOUTS` times running."""

    @abstractmethod
    def _between_hands(self) -> Wait: ...

    @staticmethod
    def shuffle(chance: Chance) -> Iterator[int]:
        return shuffled(DECK_SIZE, chance)

    def warm_up(self, dealer: Dealer) -> None:
        super().warm_up(dealer)
        if self.hand and self.hand.actor:
            self.hand.after_all((), self.deck(dealer))

    @property
    def under_way(self) -> bool:
        return self.hand is not None

    @property
    def playing(self) -> tuple[int, ...]:
        return self.players

    @property
    def street(self) -> str:
        """Names the betting round, for a move that is queued."""
        return f"{self.hands_dealt}.{len(self.hand.board) if self.hand else ''}"

    @property
    def present_bet(self) -> str:
        """Names the street and its bet, for a call that is queued."""
        return f"{self.street}.{self.hand.price if self.hand else ''}"

    def chips(self, chips: int) -> int:
        return wording.amount(chips, self.own_chips)

    def play(self, mover: Mover, move: Move, dealer: Dealer) -> Self:
        player, hand = mover.id, self.hand
        match move.action:
            case "queue" if hand and hand.is_live(player) and move.words == (self.street,):
                table = self._present(player)._charge_bank(mover)
                return replace(table, queued=(*table.queued, player))
            case "queue":
                raise Stale("There are new cards since that button. Nothing was done.")
            case "auto" if hand and hand.is_live(player) and move.words == (self.present_bet,):
                table = self._present(player)._charge_bank(mover)
                return replace(table, calling=table.calling | {player: hand.price})
            case "auto":
                raise Stale("The bet has changed since that button. Nothing was done.")
            case "unqueue" if player in (*self.queued, *self.calling):
                return self._present(player)
            case "show" if hand or move.words != (str(self.hands_dealt),):
                raise Stale("The next hand has been dealt, so those cards stay hidden.")
            case "show" if player in self.face_down:
                return replace(self, face_down=omitting(self.face_down, player))
            case "show":
                raise Refusal("You have no hidden cards from the last hand.")
            case "call" | "fold" | "raise" if hand:
                if player != hand.actor:
                    raise Refusal(NOT_YOUR_TURN)
                table = self._present(player)._charge_bank(mover)
                return table._act(hand, hand.action_for(move), dealer)
        raise not_now()

    def once_shown(self, share: Share, board: Cards) -> Share:
        return showdown.once_shown(share, self.face_down[share.player], board)

    def show_option(self) -> Option:
        """It has the place of `All-in`, where a tap that comes just too late does no harm."""
        return Option("show", Text("Show"), str(self.hands_dealt), tone=Tone.QUIET, row=1)

    def public_moves(self) -> list[Option]:
        options = self.hand.options() if self.hand else list(NO_MOVES)
        if self.face_down:
            options[3] = self.show_option()
        return options

    def _charge_bank(self, mover: Mover) -> Self:
        """If their time bank is running, it is left with what the clock has left."""
        if not (self.on_bank and self.hand and self.hand.actor == mover.id):
            return self
        used = max(self.bank_used.get(mover.id, 0), BANK_SECONDS - mover.seconds_left)
        return replace(self, bank_used=self.bank_used | {mover.id: used})

    def is_waited_for(self, player: int) -> bool:
        """If not, their turns are played for them, whatever they have queued."""
        return player not in self.leaving

    def _unqueued(self, player: int) -> Self:
        queued, calling = excluding(self.queued, player), omitting(self.calling, player)
        return replace(self, queued=queued, calling=calling)

    def _present(self, player: int) -> Self:
        """They have pressed something, so no earlier timeout or queued move of theirs stands."""
        if player not in (*self.timeouts, *self.queued, *self.calling):
            return self
        return replace(self._unqueued(player), timeouts=omitting(self.timeouts, player))

    def bank_of(self, player: int) -> int:
        return BANK_SECONDS - self.bank_used.get(player, 0)

    def with_stack(self, player: int, chips: int) -> Self:
        return replace(self, stacks=self.stacks | {player: chips})

    def _seats(self) -> dict[int, int]:
        """Anyone without a seat takes the lowest that is empty."""
        empty = (seat for seat in count() if seat not in self.seats.values())
        return {p: self.seats[p] if p in self.seats else next(empty) for p in self.players}

    def _act(self, hand: HoldemHand, action: int, dealer: Dealer) -> Self:
        deck = self.deck(dealer)
        return self._with(hand.after(action, deck), deck)

    def _with(self, hand: HoldemHand, deck: Deck) -> Self:
        same_street = hand.actor is not None and self.hand and self.hand.board == hand.board
        moved = (self.hand and self.hand.actor) or 0
        queued = excluding(self.queued, moved) if same_street else ()
        waiting = omitting(self.calling, moved) if same_street else {}
        calling = {player: bet for player, bet in waiting.items() if bet == hand.price}
        table = replace(self, hand=hand, queued=queued, calling=calling, on_bank=False)
        if not hand.over:
            return table.next_turn()
        ending = hand.ending(deck)
        hidden = (s.player for s in ending.shares if not (s.hands or is_computer(s.player)))
        table = replace(table, hand=None, face_down={p: hand.hole(p, deck) for p in hidden})
        for share in ending.shares:
            stack = self.stacks[share.player] + share.payout - share.stake
            table = table.with_stack(share.player, stack)
        seated = tuple(sorted(ending.shares, key=lambda share: self.players.index(share.player)))
        computers = tuple(player if is_computer(player) else 0 for player in hand.players)
        kept = record.Record(hand.deal, hand.actions, computers, hand.own_chips)
        people = (seat for seat, computer in enumerate(computers) if not computer)
        counts = (count_seat(hand.deal, hand.position, s, own_chips=hand.own_chips) for s in people)
        replay = Replay(hand.players, record.write(kept), tuple(counts))
        return table.finish(replace(ending, shares=seated, replay=replay))

    def _lineup(self) -> Lineup:
        seats = {player: seat for player, seat in self._seats().items() if player in self.playing}
        if self.marks:
            known = {"regulars": self.regulars, "posting": self.posting, "owing": self.owing}
            return next_lineup(seats, self.marks, self.big_blind, last_big=self.last_big, **known)
        at = self.next_button % len(self.players)
        button = next(p for p in self.players[at:] + self.players[:at] if p in seats)
        return first_lineup(seats, seats[button], self.big_blind)

    def _more_forced_bets(self, lineup: Lineup) -> tuple[ForcedBet, ...]:
        """Any besides the blinds."""
        return ()

    def _deal(self, dealer: Dealer) -> Self:
        lineup = self._lineup()
        table = replace(
            self,
            seats=self._seats(),
            marks=lineup.marks,
            last_big=lineup.big,
            regulars=lineup.players,
            posting=(),
            face_down={},
            owing=excluding(self.owing, *lineup.players),
            bank_used={
                p: s - REFILL_SECONDS for p, s in self.bank_used.items() if s > REFILL_SECONDS
            },
            hands_dealt=self.hands_dealt + 1,
        )
        deck, stacks = self.deck(dealer), tuple(self.stacks[p] for p in lineup.players)
        forced_bets = (*lineup.forced_bets, *self._more_forced_bets(lineup))
        deal = Deal(self.counts_as, stacks, self.big_blind, forced_bets, mucks=True)
        return table._with(HoldemHand.dealt(lineup, deal, deck, own_chips=self.own_chips), deck)

    def proceed(self, dealer: Dealer) -> Self:
        table = self
        while (hand := table.hand) and (action := table._unasked_action(hand)) is not None:
            table = table._act(hand, action, dealer)
        return table

    def _unasked_action(self, hand: HoldemHand) -> int | None:
        """What is played for the actor at once, if they are not to be waited for."""
        if hand.actor in self.calling:
            return CALL
        return hand.idle_action if hand.actor in self.queued else None

    def timeout(self, dealer: Dealer) -> Self:
        if not (hand := self.hand):
            return self._deal(dealer)
        if not (player := hand.actor):
            return self._with(hand.next_street(), self.deck(dealer))
        may_bank = not is_computer(player) and hand.has_chosen_to_play(player)
        if may_bank and self.bank_of(player) >= MIN_BANK_SECONDS and not self.on_bank:
            return replace(self, on_bank=True)
        missed = 0 if is_computer(player) else self.timeouts.get(player, 0) + 1
        spent = {player: BANK_SECONDS} if self.on_bank else {}
        table = replace(
            self, timeouts=self.timeouts | {player: missed}, bank_used=self.bank_used | spent
        )
        table = table._walked_away(player) if missed >= MAX_TIMEOUTS else table
        return table._act(hand, hand.idle_action, dealer)

    def in_round(self, player: int) -> bool:
        return bool(self.hand and player in self.hand.players)

    def unseat(self, player: int) -> Self:
        return replace(
            super().unseat(player),
            stacks=omitting(self.stacks, player),
            seats=omitting(self._seats(), player),
            timeouts=omitting(self.timeouts, player),
            regulars=excluding(self.regulars, player),
            posting=excluding(self.posting, player),
            queued=excluding(self.queued, player),
            calling=omitting(self.calling, player),
            bank_used=omitting(self.bank_used, player),
            owing=excluding(self.owing, player),
            face_down=omitting(self.face_down, player),
            next_button=self.next_button - (self.players.index(player) < self.next_button),
        )

    def forget(self, player: int) -> Self:
        return replace(self, last_big=0) if player == self.last_big else self

    def wait(self) -> Wait:
        if not self.hand:
            return self._between_hands()
        if actor := self.hand.actor:
            what = wording.price(self.hand.position.to_call, self.own_chips)
            seconds = self.bank_of(actor) if self.on_bank else 0
            return Wait(what, Pace.TURN, (actor,), True, seconds, banked=self.on_bank)
        return Wait(_TO_COME[len(self.hand.board)], Pace.PAUSE, seconds=STREET_SECONDS)

    def matchups_to_come(self) -> list[Matchup]:
        if not (hand := self.hand) or hand.showing is None:
            return []
        sizes = (size for size in _TO_COME if size > len(hand.showing))
        return [hand.matchup(hand.position.board[:size]) for size in sizes]

    def blinds(self) -> Text:
        big = (self.hand.deal if self.hand else self).big_blind
        return wording.blinds(big, 0, self.own_chips)[0]

    def _felt(self, places: tuple[Place, ...], between_hands: Callable[[], Text]) -> Felt:
        if not (hand := self.hand):
            return Felt((joined(" · ", (self.blinds(), between_hands())),), places)
        pot, *side_pots = hand.facts()
        dead = [Text("dead button")] if hand.dead_button else []
        blinds, bare = wording.blinds(hand.deal.big_blind, hand.deal.ante, self.own_chips)
        return Felt(
            (joined(" · ", (pot, blinds)), *side_pots, *dead),
            places,
            hand.board,
            hand.pot,
            story=hand.story(),
            brief=joined(" · ", (pot, bare)),
            matchup=None if hand.showing is None else hand.matchup(hand.showing),
        )
