"""A finished hand's history in words, for `/hand`."""

from collections.abc import Iterator, Mapping, Sequence

from engine.games.cardroom import record, showdown
from engine.games.cardroom.dealing import DealingTable
from engine.games.cardroom.history import History
from engine.games.cardroom.record import Record
from engine.games.cardroom.rules import replay_apart
from engine.games.cardroom.streets import streets
from engine.games.cards import faces
from engine.games.kinds.game import KeptHand
from engine.games.kinds.retold import Outcome, Retold
from engine.games.kinds.terms import HIDDEN, computer_name
from engine.words.text import Signed, Strong, Text, joined


def recall(hand: KeptHand) -> tuple[Record, History]:
    """Any thread may call this."""
    kept = record.read(hand.record)
    history = replay_apart(DealingTable.deck(hand.dealer), kept.deal, kept.actions)
    return kept, history._replace(volunteered=hand.volunteered)


def public_cards(hand: KeptHand) -> tuple[int, ...]:
    return showdown.public_cards(recall(hand)[1], DealingTable.deck(hand.dealer))


def retell(hand: KeptHand, people: Mapping[int, object], own_seat: int | None) -> Retold:
    """`people` has the name in each seat, but for those who have had their data erased.

    Of the hole cards, only the shown ones and those in `own_seat` get any further than this.
    """
    kept, history = recall(hand)
    names = tuple(
        Text("Computer {number}", number=-id_)
        if id_
        else people.get(seat, Text("Seat {seat}", seat=seat + 1))
        for seat, id_ in enumerate(kept.computers)
    )
    own = () if own_seat is None else history.holes[own_seat]
    known = history.shown | ({} if own_seat is None else {own_seat: own})
    in_full = [computer_name(id_) if id_ else names[s] for s, id_ in enumerate(kept.computers)]
    return Retold(
        names=names,
        known=known,
        own=own,
        own_is_hidden=bool(own) and own_seat not in history.shown,
        face_down=(HIDDEN,) * len(history.holes[0]),
        own_chips=kept.own_chips,
        streets=streets(history, known),
        result=tuple(_result(history, in_full, kept.own_chips)),
    )


def _result(history: History, names: Sequence[object], own_chips: bool) -> Iterator[Outcome]:
    """Those who were paid are first, and then the other hands that were shown."""
    shares = showdown.results(history, range(len(names)), own_chips)[1]
    for share in sorted(shares, key=lambda share: (-share.payout, not share.hands)):
        head = joined(" · ", (names[share.player], Strong(Signed(share.payout - share.stake))))
        told = joined(" ", (*map(faces, share.hands), share.note))
        pots = sum(bool(award[share.player]) for award in history.position.awards)
        if share.stake or share.hands:
            text = joined("\n" if share.hands else " · ", (head, told))
            yield Outcome(text, bool(share.hands), pots)
