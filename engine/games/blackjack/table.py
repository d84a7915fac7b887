"""The blackjack table: a betting window, insurance all at once, then the hands in turn."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Self

from engine.games.blackjack import wording
from engine.games.blackjack.rules import TIME_OUT, Deal, Shoe, insurance_cost, new_shoe
from engine.games.blackjack.strategy import best_move
from engine.games.cards import card_name, card_names
from engine.games.dealer import Dealer
from engine.games.frozen import replace
from engine.games.kinds.betting import WINDOW_MOVES, BettingTable
from engine.games.kinds.betting_options import GO, any_amount, laid_out, tap
from engine.games.kinds.table import (
    A_MOVE,
    JOIN,
    LEAVE,
    NOT_YOUR_TURN,
    excluding,
    including,
    not_now,
)
from engine.games.kinds.terms import (
    HIDDEN,
    Cards,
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
from engine.words.errors import Refusal
from engine.words.phrases import parts
from engine.words.text import Code, Strong, Text, joined

HINT = Option("hint", Text("Hint"), tone=Tone.QUIET, row=1)
_SEATING = JOIN._replace(row=2), LEAVE._replace(row=2)
_PLACE_BET = tap("", Text("Place bet"))
_ROWS = {"hit": 0, "stand": 0, "double": 0, "split": 1, "surrender": 1}


def _cards(deal: Deal, player: int) -> tuple[Cards, ...]:
    return tuple(card_names(hand.cards) for hand in deal.hands_of(player))


def _place(deal: Deal, player: int) -> Place:
    notes, cards = wording.notes_in_play(deal, player), _cards(deal, player)
    place = Place(player, deal.stake(player), joined(" / ", notes), cards, hand_notes=notes)
    done = sum(not hand.in_play for hand in deal.hands_of(player))
    return place._replace(brief=wording.briefly(deal, player), in_play=min(done, len(cards) - 1))


def _share(deal: Deal, player: int) -> Share:
    notes = wording.notes_when_paid(deal, player)
    return Share(
        player,
        deal.stake(player),
        deal.payout(player),
        note=parts(" / ", *notes),
        hands=_cards(deal, player),
        hand_notes=notes,
        summary=wording.summary(deal, player),
        brief=wording.briefly(deal, player),
    )


def _moves(deal: Deal, player: int, free: int) -> list[str]:
    if not deal.asked:
        return deal.moves(free)
    return ["insure", "decline"] if free >= insurance_cost(deal.stake(player)) else ["decline"]


def _offered(deal: Deal, free: Mapping[int, int]) -> list[Option]:
    """A move that cannot be made keeps its place, so that no other slides under a finger."""
    open_ = {move for player, chips in free.items() for move in _moves(deal, player, chips)}
    if deal.asked:
        [cost, *others] = {insurance_cost(deal.stake(player)) for player in deal.asked}
        label = Text("Insure (half your bet)") if others else wording.priced("insure", cost)
        insure = Option("insure", label, enabled="insure" in open_)
        return [insure, Option("decline", wording.MOVES["decline"])]

    def offer(move: str) -> Option:
        costs = move in open_ and move in ("double", "split")
        label = wording.priced(move, deal.hand.stake) if costs else wording.MOVES[move]
        return Option(move, label, row=_ROWS[move], enabled=move in open_)

    return list(map(offer, _ROWS))


def _ending(deal: Deal, players: tuple[int, ...]) -> Ending:
    shares, recipe = tuple(_share(deal, p) for p in players), f"blackjack:{len(deal.dealt)}"
    return Ending(wording.headline(deal), recipe, deal.dealt, shares, card_names(deal.dealer))


@dataclass(frozen=True, kw_only=True)
class BlackjackTable(BettingTable):
    key = counts_as = "blackjack"
    max_players = 7
    deals_cards = True
    moves = {**BettingTable.moves, "hint": MoveIs.LOOK}

    deal: Deal | None = None
    short: tuple[int, ...] = ()  # Their bet left too little for insurance.

    @property
    def under_way(self) -> bool:
        return self.deal is not None

    def parse_spot(self, text: str) -> str:
        if text:
            raise Refusal("A blackjack bet is only an amount. Leave out {on}.", on=Code("on"))
        return ""

    def play(self, mover: Mover, move: Move, dealer: Dealer) -> Self:
        deal = self.deal
        if not deal or move.action in WINDOW_MOVES:
            table = super().play(mover, move, dealer)
            return table if deal else table._sized_up(mover, self.stakes().get(mover.id, 0))
        if mover.id not in self.wait().players:
            raise Refusal(NOT_YOUR_TURN)
        allowed = _moves(deal, mover.id, mover.free)
        if move.action not in allowed:
            if move.action in ("double", "split", "insure"):
                labels = [wording.MOVES[action] for action in allowed]
                raise Refusal(wording.cannot(move.action, mover.free, labels))
            raise not_now()
        return self._act(deal, mover.id, move.action, dealer)

    def _sized_up(self, mover: Mover, staked_before: int) -> Self:
        """Only a move shows what a player has free, and the clock deals without one."""
        stake = self.stakes().get(mover.id, 0)
        short = mover.free + staked_before - stake < insurance_cost(stake)
        return replace(self, short=(including if short else excluding)(self.short, mover.id))

    def _act(self, deal: Deal, player: int, action: str, dealer: Dealer) -> Self:
        shoe: Shoe = islice(new_shoe(dealer.chance()), len(deal.dealt), None)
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
        return self._with(Deal.start(bets, new_shoe(dealer.chance()), unasked=self.short))

    def _play_for_absent(self, dealer: Dealer) -> Self:
        """Stand, and decline insurance."""
        table, absent = self, (*self.away, *self.leaving)
        while table.deal and (due := [p for p in table.wait().players if p in absent]):
            action = TIME_OUT if due[0] in self.away else "stand"
            table = table._act(table.deal, due[0], action, dealer)
        return table

    @property
    def awaited(self) -> tuple[int, ...]:
        """Once someone is ready a bet will do, or its idle owner would cost a second clock."""
        someone_waits = excluding(self.ready, *self.leaving)
        return excluding(self.unready, *self.bets) if someone_waits else self.unready

    def proceed(self, dealer: Dealer) -> Self:
        return self._play_for_absent(dealer) if self.deal else self.gather()

    def timeout(self, dealer: Dealer) -> Self:
        if not self.deal:
            return self.without_idlers()._start(dealer)
        table = self
        for player in self.wait().players:
            table = table.set_away(player)
        return table._play_for_absent(dealer)

    def unseat(self, player: int) -> Self:
        return replace(super().unseat(player), short=excluding(self.short, player))

    def stakes(self) -> Mapping[int, int]:
        return {p: self.deal.stake(p) for p in self.bets} if self.deal else super().stakes()

    def wait(self) -> Wait:
        if not self.deal:
            return super().wait()
        if self.deal.asked:
            return Wait(Text("Waiting for insurance"), Pace.TURN, self.deal.asked, ping=True)
        return Wait(A_MOVE, Pace.TURN, (self.deal.hand.player,), ping=True)

    def options(self, free: Mapping[int, int]) -> tuple[Option, ...]:
        if not self.deal:
            prompt = Text("Your stake, take back…")
            return laid_out(self.posted, (_PLACE_BET,), (), (GO, any_amount()), prompt)
        return *_offered(self.deal, free), HINT, *_SEATING

    def felt(self) -> Felt:
        if not (deal := self.deal):
            return Felt((Text("Blackjack pays 3:2"), self.tap_words()), self.places())
        places = tuple(_place(deal, p) if p in self.bets else Place(p) for p in self.players)
        facts = []
        if deal.asked and self.max_players > 1:
            facts.append(Text("Whoever does not answer in time also stands."))
        elif any(hand.in_play and hand.player in self.away for hand in deal.hands):
            facts.append(Text("Out of time? Press Join before your turn to play your hand."))
        return Felt(tuple(facts), places, (card_name(deal.dealer[0]), HIDDEN))

    def private(self, mover: Mover, dealer: Dealer) -> Text:
        if not (deal := self.deal):
            return super().private(mover, dealer)
        if mover.id not in self.wait().players:
            return Text("You have a seat. It is not your turn.")
        move = "decline"
        if not deal.asked:
            move = best_move(deal.hand.cards, deal.dealer[0], deal.moves(mover.free))
        return Text("Basic strategy: {move}.", move=Strong(wording.MOVES[move]))
