"""What a finished hand came to for each seat, in words."""

from collections.abc import Sequence

from engine.games.cardroom import wording
from engine.games.cardroom.history import History
from engine.games.cardroom.naming import made_hand, named
from engine.games.kinds.terms import Share
from engine.words.phrases import parts
from engine.words.text import NOTHING, Text


def results(
    history: History, players: Sequence[int], own_chips: bool
) -> tuple[Text, tuple[Share, ...]]:
    """The headline, and each seat's share. `players` is by seat."""
    position, live, shown = history.position, history.live, history.shown
    awards = position.awards
    made = {seat: made_hand(hole, position.board) for seat, hole in shown.items()}
    names = {seat: named(hand, made.values()) for seat, hand in made.items()}

    def share(seat: int) -> Share:
        wins = [
            wording.award(n, len(awards), paid[seat], paid[seat] == sum(paid), own_chips)
            for n, paid in enumerate(awards)
            if paid[seat]
        ]
        told = [names.get(seat, NOTHING if seat in live else wording.folded()), *wins]
        return Share(
            players[seat],
            stake=history.put_in(seat),
            payout=position.won(seat),
            note=(note := parts(" · ", *filter(None, told))),
            hands=(shown[seat],) if seat in shown else (),
            summary=note,
            winner=bool(awards[0][seat]) or live == [seat],  # The pot may be empty.
        )

    shares = tuple(map(share, range(len(players))))
    winner = next(seat for seat, each in enumerate(shares) if each.winner)
    return names.get(winner) or wording.no_showdown(), shares
