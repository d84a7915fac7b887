"""Which picture goes with a round or a table. A table's is made from its public view alone."""

from collections.abc import Sequence

from bot.art import pictures
from bot.art.pictures import Picture, Seat
from bot.views.message import Illustration
from engine.games import guess, poker
from engine.games.cards import RANKS, SUITS, spelled
from engine.games.tables.terms import HIDDEN, Cards, Place, Share
from engine.tables.stored import Recap
from engine.tables.view import TableView
from engine.text import money, signed

MAX_LABEL = 12


def four_cards(hand: poker.Hand) -> Picture:
    made = {value for value in hand if hand.count(value) > 1 or poker.is_straight(hand)}
    return pictures.FourCards(poker.sort_hand(hand), tuple(sorted(made)))


def thrown(prop: guess.Prop, events: Sequence[int]) -> Picture:
    if prop.kind == "card":
        return pictures.OneCard(RANKS[events[1] - 1] + SUITS[events[0] - 1])
    if prop.kind == "coin":
        return pictures.Coin(guess.SIDES[events[0] - 1])
    return pictures.Die(prop.faces, events[0])


def _label(view: TableView, player: int, seat: int) -> str:
    """The font has only ASCII. The message has every name in full."""
    name = "".join(char for char in view.names[player] if " " <= char <= "~").strip()
    return name[:MAX_LABEL] if 2 * len(name) > len(view.names[player]) else f"Player {seat}"


def _playing(view: TableView, seat: int, place: Place) -> Seat:
    face_down = ((HIDDEN, HIDDEN),) if view.game == "holdem" and not place.out else ()
    return Seat(
        _label(view, place.player, seat),
        money(place.chips),
        place.hands or face_down,
        to_act=place.player in view.wait.players,
        out=place.out,
        button=place.button,
    )


def _paid(view: TableView, seat: int, share: Share) -> Seat:
    net = share.payout - share.stake
    out = not share.hands and not share.payout
    return Seat(_label(view, share.player, seat), signed(net), share.hands, won=net > 0, out=out)


def _felt(view: TableView, cards: Cards, seats: tuple[Seat, ...], pot: int) -> Illustration:
    def said(hand: Cards) -> str:
        return spelled(hand).strip("`").replace(HIDDEN, "(face down)") or "no cards"

    middle = "Dealer" if view.game == "blackjack" else "Board"
    hands = (f"{s.label}: {', '.join(map(said, s.hands)) or 'no cards'}" for s in seats)
    alt = ". ".join([f"{middle}: {said(cards)}", *hands])
    if view.game == "blackjack":
        return Illustration(pictures.BlackjackFelt(cards, seats), alt)
    return Illustration(pictures.HoldemFelt(cards, money(pot) if pot else "", seats), alt)


def _result(view: TableView, recap: Recap) -> Illustration | None:
    ending = recap.ending
    if view.game in ("blackjack", "holdem"):
        seats = tuple(_paid(view, *numbered) for numbered in enumerate(ending.shares, start=1))
        enough = len(seats) >= (2 if view.game == "holdem" else 1)  # Someone may have been erased.
        return (
            _felt(view, ending.cards, seats, sum(s.payout for s in ending.shares))
            if enough
            else None
        )
    picture: Picture
    if view.game == "roulette":
        picture = pictures.Wheel(ending.drawn[0])
    elif view.game == "craps":
        picture = pictures.Dice((ending.drawn[0], ending.drawn[1]), view.felt.point)
    elif view.game == "guess":
        kind, _, faces = ending.recipe.partition(":")
        picture = thrown(guess.Prop(kind, int(faces or 6)), ending.drawn)
    elif shown := [share for share in ending.shares if share.hands and share.payout]:
        picture = four_cards(tuple(map(int, shown[0].hands[0])))
    else:
        return None
    return Illustration(picture, ending.headline)


def of_table(view: TableView) -> Illustration | None:
    """The cards on the felt while a hand is played; otherwise the last result."""
    if not view.settings.pictures:
        return None
    if view.hand_in_play and view.game != "poker":
        dealt_in = [p for p in view.felt.places if view.game == "holdem" or p.hands]
        seats = tuple(_playing(view, *numbered) for numbered in enumerate(dealt_in, start=1))
        return _felt(view, view.felt.cards, seats, view.felt.pot)._replace(embed=-1)
    return _result(view, view.recap) if view.recap and not view.hand_in_play else None
