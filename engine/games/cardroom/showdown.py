"""What a finished hand came to for each seat, in words."""

from collections.abc import Sequence

from engine.games.cardroom import wording
from engine.games.cardroom.history import History
from engine.games.cardroom.naming import made_hand, named
from engine.games.cardroom.ranking import best_play
from engine.games.dealer import Deck
from engine.games.frozen import replace
from engine.games.kinds.terms import Cards, Share
from engine.words.phrases import parts
from engine.words.text import NOTHING, Text


def results(
    history: History, players: Sequence[int], own_chips: bool
) -> tuple[Text, tuple[Share, ...]]:
    """The headline, and each seat's share. `players` is by seat."""
    position, live, shown = history.position, history.live, history.shown
    awards, contest = position.awards, history.showdown
    made = {
        seat: made_hand(hole, position.board) for seat, hole in shown.items() if seat in contest
    }
    names = {seat: named(hand, made.values()) for seat, hand in made.items()}

    def share(seat: int) -> Share:
        wins = [
            wording.award(n, len(awards), paid[seat], paid[seat] == sum(paid), own_chips)
            for n, paid in enumerate(awards)
            if paid[seat]
        ]
        unshown = wording.mucked() if seat in contest else NOTHING
        told = [names.get(seat, unshown if seat in live else wording.folded()), *wins]
        return Share(
            players[seat],
            stake=history.put_in(seat),
            payout=position.won(seat),
            note=(note := parts(" · ", *filter(None, told))),
            hands=(shown[seat],) if seat in shown else (),
            summary=note,
            brief=_two_that_play(shown[seat], position.board) if seat in made else NOTHING,
            winner=bool(awards[0][seat]) or live == [seat],  # The pot may be empty.
        )

    shares = tuple(map(share, range(len(players))))
    winner = next(seat for seat, each in enumerate(shares) if each.winner)
    return names.get(winner) or wording.no_showdown(), shares


def _two_that_play(hole: Cards, board: Cards) -> Text:
    """Omaha's four cards do not fit on a crowded table's line."""
    return wording.cards(*best_play(hole, board)[1]) if len(hole) > 2 else NOTHING


def public_cards(history: History, deck: Deck) -> tuple[int, ...]:
    """What a round's proof opens: a position in the deck, and then its card, for each."""
    public = [at for seat in sorted(history.shown) for at in history.deal.hole_positions(seat)]
    public += history.deal.board_positions()[: len(history.position.board)]
    return tuple(n for at in public for n in (at, deck[at]))


def once_shown(share: Share, hole: Cards, board: Cards) -> Share:
    """A hand that was mucked gets its name."""
    note = named(made_hand(hole, board)) if share.note == wording.mucked() else share.note
    return replace(share, hands=(hole,), note=note)
