"""A finished hand's history in words, for `/hand`."""

from collections.abc import Iterator, Mapping, Sequence

from engine.games.cardroom import record, showdown, wording
from engine.games.cardroom.dealing import DealingTable
from engine.games.cardroom.history import BOARD_SIZES, Forced, History
from engine.games.cardroom.rules import replay
from engine.games.cards import faces
from engine.games.dealer import Dealer
from engine.games.kinds.terms import Retold, computer_name
from engine.words.text import NOTHING, Signed, Strong, Text, counted, joined

MAX_MOVES_TOLD = 50


def retell(
    stored: str, dealer: Dealer, people: Mapping[int, object], own_seat: int | None
) -> Retold:
    """`people` has the name in each seat, but for those who have had their data erased."""
    kept = record.read(stored)
    history = replay(DealingTable.deck(dealer), kept.deal, kept.actions)
    names = [
        computer_name(id_) if id_ else people.get(seat, Text("Seat {seat}", seat=seat + 1))
        for seat, id_ in enumerate(kept.computers)
    ]
    action = list(_action(history, names, kept.own_chips))
    if own_seat is not None:
        action[:0] = [Text("Your cards: {hole}", hole=faces(history.holes[own_seat])), NOTHING]
    result = []
    for share in showdown.results(history, range(len(names)), kept.own_chips)[1]:
        head = joined(" · ", (names[share.player], Strong(Signed(share.payout - share.stake))))
        told = joined(" ", (*map(faces, share.hands), share.note))
        if share.stake:
            result.append(joined("\n" if share.hands else " · ", (head, told)))
    return Retold(tuple(action), tuple(result))


def _action(history: History, names: Sequence[object], own_chips: bool) -> Iterator[Text]:
    acts, board = history.position.acts, history.position.board
    left_out = range(MAX_MOVES_TOLD // 2, len(acts) - MAX_MOVES_TOLD // 2)
    for street, size in enumerate(size for size in BOARD_SIZES if size <= len(board)):
        yield joined(
            " ", (Strong(wording.STREETS[street]), faces(board[:size]) if size else NOTHING)
        )
        if not street:
            yield from _forced_bets(history, names, own_chips)
        for number, act in ((n, act) for n, act in enumerate(acts) if act.street == street):
            if number not in left_out:
                did = wording.did(act.code, wording.amount(act.chips, own_chips), act.all_in)
                yield joined(": ", (names[act.seat], did))
            elif number == left_out[0]:
                yield counted("…and {n} more move.", "…and {n} more moves.", len(left_out))


def _forced_bets(history: History, names: Sequence[object], own_chips: bool) -> Iterator[Text]:
    in_order = sorted(history.deal.forced_bets, key=lambda owed: list(Forced).index(owed.kind))
    for seat, kind, chips in in_order:
        dead = 0 if kind is Forced.DEAD_BLIND else history.deal.dead_blind(seat)
        paid = wording.amount(min(chips, history.deal.stacks[seat] - dead), own_chips)
        yield joined(": ", (names[seat], joined(" ", (wording.FORCED[kind], paid))))
