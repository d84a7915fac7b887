"""Who is at a table and what they won, a short line each."""

from collections.abc import Iterable, Sequence
from enum import IntEnum, auto
from functools import lru_cache

from bot.ui.results import points
from engine.games.cards import faces
from engine.games.catalogue import GAMES
from engine.games.kinds.terms import Cards, Place, Share, computer_name, is_computer
from engine.games.stored import Recap
from engine.tables.view import TableView
from engine.words.text import (
    NOTHING,
    Chips,
    Name,
    Number,
    ShortName,
    Signed,
    Strong,
    Text,
    all_of,
    counted,
    joined,
)

FEW = 3  # With more players than this, notes are brief.
MOST_WITH_A_PICTURE = 6


class Room(IntEnum):
    """How much a seat may say."""

    ONE_LINE = auto()
    NOTES = auto()
    FULL = auto()  # For the details, which nobody has to read in a hurry.


def is_roomy(view: TableView) -> bool:
    return max(len(view.felt.places), len(view.recap.ending.shares) if view.recap else 0) <= FEW


def is_packed(view: TableView) -> bool:
    """Whether the seats take all the room there is, and leave none for a picture."""
    shares = view.recap.ending.shares if view.recap and view.shows_result else ()
    return max(len(view.felt.places), len(shares)) > MOST_WITH_A_PICTURE


def room_at(view: TableView) -> Room:
    return Room.NOTES if is_roomy(view) else Room.ONE_LINE


def name(view: TableView, player: int, room: Room | None = None) -> Name | Text:
    if is_computer(player) and room is Room.ONE_LINE:
        return Text("Computer {number}", number=-player)
    if is_computer(player):
        return computer_name(player)
    whole = room is Room.FULL or (not room and len(view.names) <= FEW)
    return (Name if whole else ShortName)(view.names[player])


def chips(view: TableView, amount: int) -> int:
    return Number(amount) if view.own_chips else Chips(amount)


def headline(view: TableView, recap: Recap, room: Room = Room.ONE_LINE) -> Text:
    winners = [name(view, share.player, room) for share in recap.ending.shares if share.winner]
    if not winners:
        return recap.ending.headline
    won = counted("{names} wins", "{names} win", len(winners), names=all_of(winners))
    if len(winners) > 2:
        won = counted("{n} player wins", "{n} players win", len(winners))
    return joined(" · ", (won, recap.ending.headline))


def listed(view: TableView) -> list[Place]:
    """Someone who is in the result, and has done nothing since, is not listed twice."""
    if not (view.recap and view.shows_result):
        return list(view.felt.places)
    told = {share.player for share in view.recap.ending.shares}

    def has_news(place: Place) -> bool:
        if view.has_panels:
            return bool(place.note) and is_roomy(view)
        return bool(place.chips or place.note or place.player in view.ready)

    return [place for place in view.felt.places if place.player not in told or has_news(place)]


def places(view: TableView, shown: Iterable[Place], room: Room) -> list[Text]:
    return [_place(view, place, room) for place in shown]


def shares(view: TableView, recap: Recap, shown: Iterable[Share], room: Room) -> list[Text]:
    return [_share(view, recap, share, room) for share in shown]


def result(view: TableView, recap: Recap, shown: Sequence[Share], room: Room) -> list[Text]:
    """A poker hand's note is long. Of three, only one or two who were paid have room for it."""
    if room is Room.ONE_LINE or not view.has_panels or len(shown) < FEW:
        return shares(view, recap, shown, room)
    paid = sum(bool(share.payout) for share in shown)
    paid += any(share.brief for share in shown)  # Omaha's four cards take the room of another.
    return [
        _share(view, recap, share, room if share.payout and paid < FEW else Room.ONE_LINE)
        for share in shown
    ]


def places_summed(view: TableView, seated: Sequence[Place]) -> list[Text]:
    down, ready = sum(place.chips for place in seated), len(view.ready)
    parts = (
        _players(len(seated)),
        Text("{chips} down", chips=Strong(Chips(down))) if down else NOTHING,
        Text("{count} ready", count=ready) if ready else NOTHING,
    )
    return [joined(" ", ("👥", joined(" · ", parts)))]


def shares_summed(view: TableView, recap: Recap) -> list[Text]:
    """The best few are named. Everyone has their own result in a letter."""
    ranked = sorted(recap.ending.shares, key=_gain, reverse=True)
    best = [share for share in ranked[:FEW] if _gain(share) > 0]
    lines, rest = shares(view, recap, best, Room.ONE_LINE), ranked[len(best) :]
    for icon in dict.fromkeys(map(_verdict, rest)):
        alike = [share for share in rest if _verdict(share) == icon]
        total = _figure(view, sum(map(_gain, alike)))
        lines.append(joined(" ", (icon, joined(" · ", (_players(len(alike)), total)))))
    return lines


def _players(count: int) -> Text:
    return counted("{n} player", "{n} players", count)


def _gain(share: Share) -> int:
    return share.points + share.payout - share.stake


def verdict(gain: int) -> str:
    return "✅" if gain > 0 else "❌" if gain < 0 else "➖"


def _verdict(share: Share) -> str:
    return verdict(_gain(share))


def _figure(view: TableView, gain: int) -> Strong:
    return Strong(Signed(gain) if GAMES[view.counts_as].for_chips else points(gain))


def _room_for(seat: Place | Share, table: Sequence[Place | Share], room: Room) -> Room:
    """Split hands have a line each only while the whole table has few."""
    if room is Room.NOTES and len(seat.hands) > 1 and sum(len(each.hands) for each in table) > FEW:
        return Room.ONE_LINE
    return room


def _share(view: TableView, recap: Recap, share: Share, room: Room) -> Text:
    excess = purse.excess if (purse := recap.purses.get(share.player)) else 0
    capped = Text("(paid to the cap)") if excess else NOTHING
    figure = joined(" ", (_figure(view, _gain(share) - excess), capped))
    head = heading(_verdict(share), name(view, share.player, room), figure)
    if _room_for(share, recap.ending.shares, room) is Room.ONE_LINE:
        folded = view.has_panels and not (share.hands or share.payout)
        return joined(" · ", (head, share.note if folded else share.brief or _fitting(share.hands)))
    is_tight = room is Room.NOTES and len(recap.ending.shares) == FEW and not view.has_panels
    if is_tight and share.brief:
        return _with_cards(head, share.brief, share.hands, ())
    return _with_cards(head, share.note, share.hands, share.hand_notes)


def _place(view: TableView, place: Place, room: Room) -> Text:
    player, up = place.player, view.wait.players == (place.player,)
    icon = "👉" if up else "☑️" if player in view.ready else "🔘" if place.button else "▫️"
    room = _room_for(place, view.felt.places, room)
    has_cards = view.has_panels or place.hands  # Their lines have no room for the currency.
    amount = (
        Number(place.chips) if room is Room.ONE_LINE and has_cards else chips(view, place.chips)
    )
    return _line(place, icon, name(view, player, room), amount, room, player in view.leaving)


@lru_cache(maxsize=16_384, typed=True)  # A move changes two lines, on a table and all its panels.
def _line(
    place: Place, icon: str, who: Name | Text, amount: int, room: Room, is_leaving: bool
) -> Text:
    amount = 0 if place.chance and room is Room.ONE_LINE else amount
    head = heading(icon, who, joined(" · ", (Strong(amount) if amount else NOTHING, place.chance)))
    leaving, is_split = Text("leaving") if is_leaving else NOTHING, len(place.hands) > 1
    if room is not Room.ONE_LINE:
        note = (room is Room.FULL and place.detail) or place.note
        head = joined(" · ", (head, leaving if place.hand_notes else NOTHING))
        return _with_cards(head, joined(", ", (note, leaving)), place.hands, place.hand_notes)
    if place.hand_notes and icon == "👉":  # They need the cards of the hand that they are playing.
        played = (faces(place.hands[place.in_play]), place.hand_notes[place.in_play])
        head = joined(" · ", (head, place.brief if is_split else NOTHING))
        return joined("\n", (head, joined(" ", played)))
    told = place.brief if place.hand_notes else _fitting(place.hands) or leaving or place.brief
    return joined(" · ", (head, told))


def heading(icon: str, who: Name | Text, figure: Text) -> Text:
    """A dot keeps a name that ends in a digit apart from the figure after it."""
    between = " · " if isinstance(who, Text) or who[-1:].isdigit() else " "
    return joined(" ", (icon, joined(between, (who, figure))))


def _fitting(hands: Sequence[Cards]) -> Text:
    return joined("", (faces(hands[0]),)) if len(hands) == 1 else NOTHING


def _with_cards(head: Text, note: Text, hands: Sequence[Cards], notes: Sequence[Text]) -> Text:
    if notes:
        told = (joined(" ", hand) for hand in zip(map(faces, hands), notes, strict=True))
        return joined("\n", (head, *told))
    if hands:
        return joined("\n", (head, joined(" ", (*map(faces, hands), note))))
    return joined(" · ", (head, note))
