"""A finished hand as it is kept for `/hand`, and told again. The record names nobody."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from pydantic_core import from_json, to_json

from engine.games.cards import faces
from engine.games.cardroom import wording
from engine.games.cardroom.hand import Deck, HoldemHand
from engine.games.cardroom.rules import BOARD_SIZES
from engine.games.kinds.terms import Retold, computer_name, is_computer
from engine.words.text import NOTHING, Signed, Strong, Text, counted, joined

MAX_MOVES_TOLD = 50
_STREETS = (Text("Before the flop"), Text("Flop"), Text("Turn"), Text("River"))


@dataclass(frozen=True)
class _Record:
    """Stored: add fields with defaults only."""

    stacks: Sequence[int]
    big_blind: int
    blinds: Sequence[int]
    actions: Sequence[int]
    computers: Sequence[int]  # By seat: a computer's id, or 0 for a person.
    own_chips: bool


def record(hand: HoldemHand) -> str:
    computers = [player if is_computer(player) else 0 for player in hand.players]
    kept = (hand.stacks, hand.big_blind, hand.blinds, hand.actions, computers, hand.own_chips)
    return to_json(_Record(*kept)).decode()


def retell(stored: str, deck: Deck, people: Mapping[int, object], own_seat: int | None) -> Retold:
    """`people` has the name in each seat, but for those who have had their data erased."""
    kept = _Record(**from_json(stored))
    stacks, blinds = dict(enumerate(kept.stacks)), tuple(kept.blinds)
    hand = HoldemHand.dealt(stacks, kept.big_blind, deck, blinds, own_chips=kept.own_chips)
    hand = hand.after_all(kept.actions, deck)
    names = [
        computer_name(id_) if id_ else people.get(seat, Text("Seat {seat}", seat=seat + 1))
        for seat, id_ in enumerate(kept.computers)
    ]
    action = list(_action(hand, names))
    if own_seat is not None:
        action[:0] = [Text("Your cards: {hole}", hole=faces(hand.hole(own_seat, deck))), NOTHING]
    result = []
    for share in hand.ending(deck).shares:
        head = joined(" ", (names[share.player], Strong(Signed(share.payout - share.stake))))
        told = joined(" ", (*map(faces, share.hands), share.note))
        if share.stake:
            result.append(joined("\n" if share.hands else " · ", (head, told)))
    return Retold(tuple(action), tuple(result))


def _action(hand: HoldemHand, names: Sequence[object]) -> Iterator[Text]:
    acts, board = hand.position.acts, hand.position.board
    left_out = range(MAX_MOVES_TOLD // 2, len(acts) - MAX_MOVES_TOLD // 2)
    for street, size in enumerate(size for size in BOARD_SIZES if size <= len(board)):
        yield joined(" ", (Strong(_STREETS[street]), faces(board[:size]) if size else NOTHING))
        if not street:
            yield from _blinds(hand, names)
        for number, act in ((n, act) for n, act in enumerate(acts) if act.street == street):
            if number not in left_out:
                did = wording.did(act.code, hand.chips(act.chips), act.all_in)
                yield joined(": ", (names[act.seat], did))
            elif number == left_out[0]:
                yield counted("…and {n} more move.", "…and {n} more moves.", len(left_out))


def _blinds(hand: HoldemHand, names: Sequence[object]) -> Iterator[Text]:
    """The small blind, the big blind, and then whoever posted to come in."""
    blinds = {seat: hand.blind(seat) for seat in hand.players if hand.blind(seat)}
    for seat, blind in sorted(blinds.items(), key=lambda item: (item[1] < 0, item[1])):
        paid = hand.chips(min(abs(blind), hand.stacks[seat]))
        yield joined(
            ": ", (names[seat], joined(" ", (wording.blind_name(blind, hand.big_blind), paid)))
        )
