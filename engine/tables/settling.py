"""Makes the ledger agree with a table: holds its stakes, pays its rounds, and tells of both."""

from collections import Counter
from dataclasses import replace

from data.rows import Letter, PlayedHand, Round, Seat, TableRow
from engine.ledger.draft import Draft
from engine.ledger.notices import SeatLost, TableResult, VisitEnded
from engine.games.kinds.solo import Draw
from engine.games.kinds.terms import (
    Ending,
    Share,
    Why,
    is_computer,
)
from engine.words.phrases import parts
from engine.tables.loaded import LoadedTable
from engine.games.stored import Purse, Recap

EXPECTED = (Why.LEFT, Why.CLOSING, Why.CLOSED)


class SettlingTable(LoadedTable):
    def __init__(self, desk: Draft, row: TableRow) -> None:
        super().__init__(desk, row)
        self.finished_a_round = False
        self.results: list[Letter] = []
        self.returned: Counter[int] = Counter()  # Chips that left a seat outside any result.
        self._untold = set(() if self.table.hosted else self.table.people)
        self._why: dict[int, Why] = {}

    def void(self) -> None:
        """Close at once, and give back all that is held."""
        self.row = self.row._replace(closed=True)
        why = Why.CLOSED if self.finished_a_round else self.table.why_closed
        self._why = dict.fromkeys(self.table.players, why) | self._why
        for user_id in self.known():
            self._hold(user_id, 0)

    def _hold(self, user_id: int, chips: int) -> None:
        """Move chips between a player's bankroll and their seat until the seat has this many."""
        if more := chips - self._seat(user_id).held:
            reason = "hold" if more > 0 else "release"
            self.draft.post(self.draft.account(user_id), reason, free=-more, held=more)
            self.draft.book.put(Seat(self.row.id, user_id, chips))
            self.returned[user_id] += max(0, -more)

    def _settle(self, ending: Ending) -> None:
        draft, draw = self.draft, Draw(ending.recipe, ending.drawn)
        round_ = draft.open_round(self.table.counts_as, draw, self.row.secret, self.seed)
        purses = {
            share.player: Purse(0, 0, 0)
            if self.table.own_chips
            else self._pay(round_, ending, share)
            for share in ending.shares
            if not is_computer(share.player)
        }
        players, record = ending.replay or ((), "")
        for seat, user_id in enumerate(players):
            if not is_computer(user_id):
                draft.book.append(PlayedHand(round_.id, user_id, draft.guild.id, seat, record))
        disclosed = self.row.secret if self._sealed_deck() is None else ""
        self.recap = Recap(round_.id, replace(ending, replay=None), purses, disclosed)
        self.row = self.row._replace(secret=draft.entropy.secret())
        self.finished_a_round = True

    def _pay(self, round_: Round, ending: Ending, share: Share) -> Purse:
        draft, user_id, stacks = self.draft, share.player, self.table.keeps_stacks
        self._hold(user_id, max(share.stake, self._seat(user_id).held))  # A last-moment double.
        result = draft.settle(
            round_,
            user_id,
            stake=share.stake,
            payout=share.payout,
            points=share.points,
            note=share.summary or parts(" · ", *filter(None, (ending.headline, share.note))),
            from_seat=True,
            to_seat=stacks,
            place=share.place,
            other_id=self.table.rival_of(user_id),
        )
        held = self._seat(user_id).held + (result.net if stacks else -share.stake)
        draft.book.put(Seat(self.row.id, user_id, held))
        if stacks and result.excess:
            self.table = self.table.with_stack(user_id, held)
        account = draft.account(user_id)
        told = (round_.game, round_.id, ending.headline, ending.cards, share)
        notice = TableResult(*told, result.excess, account.free, account.held)
        self.results.append(draft.write_letter(user_id, notice, self.row.id, round_.id))
        if visit := draft.end_visit_if_broke(user_id, round_.game):
            draft.tell(user_id, VisitEnded(visit))
        return Purse(result.excess, account.free, account.held)

    def _tell_of_seats(self) -> None:
        """A seat that was taken away is told of. One that was given up, only if chips came back."""
        for user_id in sorted(self._untold):
            seated, returned = user_id in self.table.players, self.returned[user_id]
            why = self._why.get(user_id, Why.CLOSING if seated else Why.IDLE)
            if returned or (why not in EXPECTED and not self.table.solo):
                lost = SeatLost(self.table.counts_as, self.row.channel_id, why, returned)
                self.draft.tell(user_id, lost)
