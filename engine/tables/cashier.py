"""Makes the ledger agree with a table: holds its stakes, pays its rounds, and tells of both."""

from collections import Counter

from data.rows import Letter, Round, Seat
from engine.games.frozen import replace
from engine.games.kinds.capabilities import SealsDeck
from engine.games.kinds.cash import CashGame
from engine.games.kinds.host import Challenge, Host, HostedTable
from engine.games.kinds.solo import Draw
from engine.games.kinds.terms import Ending, Share, Why, is_computer
from engine.games.stored import Purse, Recap
from engine.ledger.letters import tell, write_letter
from engine.ledger.notices import SeatLost, TableResult, VisitEnded
from engine.ledger.results import end_visit_if_broke, open_round, settle
from engine.tables.kept_hands import keep_hands
from engine.tables.live import LiveTable
from engine.tables.played_nights import record_if_a_night
from engine.words.phrases import parts

EXPECTED = (Why.LEFT, Why.CLOSING, Why.CLOSED)


class Cashier:
    """It serves one step of one table."""

    def __init__(self, live: LiveTable) -> None:
        self._live = live
        self.paid_a_round = False
        self.results: list[Letter] = []
        self.returned: Counter[int] = Counter()  # Chips that left a seat outside any result.
        self.why: dict[int, Why] = {}  # Why each player has lost their seat.
        self._untold = set(() if isinstance(live.table, HostedTable) else live.table.people)

    def needs_no_letter(self, user_id: int) -> None:
        """The answer to their own move will tell them what became of their seat."""
        self._untold.discard(user_id)

    def hold(self, user_id: int, chips: int) -> None:
        """Move chips between a player's bankroll and their seat until the seat has this many."""
        draft = self._live.draft
        if more := chips - self._live.seat(user_id).held:
            reason = "hold" if more > 0 else "release"
            draft.post(draft.account(user_id), reason, free=-more, held=more)
            draft.book.put(Seat(self._live.row.id, user_id, chips))
            self.returned[user_id] += max(0, -more)

    def return_all(self) -> None:
        live = self._live
        called_off = isinstance(live.table, Host) and not self.paid_a_round
        why = Why.CALLED_OFF if called_off else Why.CLOSED
        self.why = dict.fromkeys(live.table.players, why) | self.why
        for user_id in live.with_seat_rows | live.mentions():
            self.hold(user_id, 0)

    def pay_round(self, ending: Ending) -> None:
        """The table then has a new secret."""
        live, draft, table = self._live, self._live.draft, self._live.table
        draw, secret = Draw(ending.recipe, ending.drawn), live.row.secret
        round_ = open_round(draft, table.counts_as, draw, secret, live.stored.seed)
        purses = {
            share.player: Purse(0, 0, 0) if table.own_chips else self._pay(round_, ending, share)
            for share in ending.shares
            if not is_computer(share.player)
        }
        record_if_a_night(live, round_.id, ending)
        ending = keep_hands(live, round_, ending)
        disclosed = "" if isinstance(table, SealsDeck) else secret
        recap = Recap(round_.id, ending, purses, disclosed)
        live.stored = replace(live.stored, recap=recap)
        live.use_secret(draft.entropy.secret(), live.stored.seed)
        self.paid_a_round = True

    def tell_of_seats(self) -> None:
        """A seat that was taken away is told of. One that was given up, only if chips came back."""
        table, row = self._live.table, self._live.row
        for user_id in sorted(self._untold):
            seated, returned = user_id in table.players, self.returned[user_id]
            why = self.why.get(user_id, Why.CLOSING if seated else Why.IDLE)
            if returned or (why not in EXPECTED and not row.owner_id):
                lost = SeatLost(table.counts_as, row.channel_id, why, returned)
                tell(self._live.draft, user_id, lost)

    def _pay(self, round_: Round, ending: Ending, share: Share) -> Purse:
        live, draft, table, user_id = self._live, self._live.draft, self._live.table, share.player
        keeps_stacks = isinstance(table, CashGame)
        self.hold(user_id, max(share.stake, live.seat(user_id).held))  # A last-moment double.
        result = settle(
            draft,
            round_,
            user_id,
            stake=share.stake,
            payout=share.payout,
            points=share.points,
            note=share.summary or parts(" · ", *filter(None, (ending.headline, share.note))),
            from_seat=True,
            to_seat=keeps_stacks,
            place=share.place,
            other_id=table.rival_of(user_id) if isinstance(table, Challenge) else None,
        )
        held = live.seat(user_id).held + (result.net if keeps_stacks else -share.stake)
        draft.book.put(Seat(live.row.id, user_id, held))
        if result.excess and isinstance(table, CashGame):
            live.table = table.capped(user_id, held)
        account = draft.account(user_id)
        told = (round_.game, round_.id, ending.headline, ending.cards, share)
        notice = TableResult(*told, result.excess, account.free, account.held)
        self.results.append(write_letter(draft, user_id, notice, live.row.id, round_.id))
        if visit := end_visit_if_broke(draft, user_id, round_.game):
            tell(draft, user_id, VisitEnded(visit))
        return Purse(result.excess, account.free, account.held)
