"""A finished hand's history in words, for `/hand`."""

from collections.abc import Iterator, Mapping, Sequence

from engine.games.cardroom import record, showdown, wording
from engine.games.cardroom.dealing import DealingTable
from engine.games.cardroom.history import BOARD_SIZES, Forced, History
from engine.games.cardroom.record import Record
from engine.games.cardroom.rules import replay
from engine.games.cards import faces
from engine.games.kinds.game import KeptHand
from engine.games.kinds.terms import Retold, computer_name
from engine.words.text import NOTHING, Signed, Strong, Text, counted, joined

MAX_MOVES_TOLD = 50


def recall(hand: KeptHand) -> tuple[Record, History]:
    kept = record.read(hand.record)
    history = replay(DealingTable.deck(hand.dealer), kept.deal, kept.actions)
    return kept, history._replace(volunteered=hand.volunteered)


def public_cards(hand: KeptHand) -> tuple[int, ...]:
    return showdown.public_cards(recall(hand)[1], DealingTable.deck(hand.dealer))


def retell(hand: KeptHand, people: Mapping[int, object], own_seat: int | None) -> Retold:
    """`people` has the name in each seat, but for those who have had their data erased."""
    kept, history = recall(hand)
    names = [
        computer_name(id_) if id_ else people.get(seat, Text("Seat {seat}", seat=seat + 1))
        for seat, id_ in enumerate(kept.computers)
    ]
    action = list(_action(history, names, kept.own_chips))
    if own_seat is not None:
        action[:0] = [Text("Your cards: {hole}", hole=faces(history.holes[own_seat])), NOTHING]
    result = []
    shares, order = (
        showdown.results(history, range(len(names)), kept.own_chips)[1],
        history.showdown,
    )
    for share in (*(s for s in shares if s.player not in order), *(shares[s] for s in order)):
        head = joined(" · ", (names[share.player], Strong(Signed(share.payout - share.stake))))
        told = joined(" ", (*map(faces, share.hands), share.note))
        if share.stake or share.hands:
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
    if any(history.deal.paid_for(Forced.ANTE)):
        yield Text("Ante {chips} each", chips=wording.amount(history.deal.ante, own_chips))
    for seat, kind, chips in history.deal.paid():
        if kind is not Forced.ANTE:
            paid = joined(" ", (wording.FORCED[kind], wording.amount(chips, own_chips)))
            yield joined(": ", (names[seat], paid))
