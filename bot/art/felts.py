"""The blackjack and hold'em tables."""

from functools import cache
from math import ceil

from PIL import Image

from bot.art.canvas import Box, Pen, felt, medal, plate, put
from bot.art.cards import STRIP, card, card_height, fan
from bot.art.lettering import write
from bot.art.palette import (
    FELT,
    FELT_DARK,
    FELT_LIGHT,
    GOLD,
    GOLD_DARK,
    INK,
    IVORY,
    NIGHT,
    SAGE,
    WOOD,
)
from bot.art.pictures import BlackjackFelt, Cards, HoldemFelt, SeatPicture
from engine.words.text import Text

_WIDTHS = (104, 76, 60, 44, 32)  # Few sizes, so that few sprites are kept.
_GAP = 6
_DEALER = SeatPicture(Text("DEALER"), "", ())

# Where name plates can go, and which of those spread each number of players evenly, clockwise.
_PLACES = (
    *((360, 446), (188, 446), (86, 328), (86, 204), (222, 100)),
    *((360, 100), (498, 100), (634, 204), (634, 328), (532, 446)),
    *((86, 268), (634, 268), (188, 100), (532, 100)),
)
_TAKEN = {
    2: (0, 5),
    3: (0, 4, 6),
    4: (0, 10, 5, 11),
    5: (0, 10, 4, 6, 11),
    6: (0, 2, 3, 5, 7, 8),
    7: (0, 2, 3, 4, 6, 7, 8),
    8: (0, 1, 10, 12, 5, 13, 11, 9),
    9: (0, 1, 2, 3, 4, 6, 7, 8, 9),
}
_BOARD = tuple((360 + 76 * place, 272) for place in range(-2, 3))


def _name_plate(
    image: Image.Image, seat: SeatPicture, x: float, y: float, height: int = 52
) -> None:
    """A winner's plate is solid gold; the player to act has a gold halo."""
    if seat.won:
        fill, rim, name, chips = GOLD, IVORY, INK, INK
    elif seat.out:
        fill, rim, name, chips = NIGHT, FELT_DARK, SAGE, SAGE
    else:
        fill, rim, name, chips = NIGHT, GOLD if seat.to_act else FELT_LIGHT, IVORY, GOLD
    if seat.to_act:
        put(image, plate(164, height + 8, GOLD, GOLD), x, y)
    put(image, plate(156, height, fill, rim), x, y)
    size, apart = round(height * 0.41), height * 0.21 if seat.chips else 0
    write(image, seat.label, x, y - apart, size, name, within=144)
    write(image, seat.chips, x, y + apart, size, chips, within=144)


def _arrangement(hands: tuple[Cards, ...], across: float, down: float) -> tuple[int, int]:
    """The widest cards, and the columns of hands, that leave every rank and suit showing."""
    longest = max(map(len, hands))
    for width in _WIDTHS:
        for columns in range(len(hands), 0, -1):
            wide = columns * width * (1 + STRIP * (longest - 1)) + (columns - 1) * 2 * _GAP
            tall = ceil(len(hands) / columns) * (card_height(width) + _GAP)
            if wide <= across and tall <= down:
                return width, columns
    return _WIDTHS[-1], 1


def _height(hands: tuple[Cards, ...], across: float, down: float) -> int:
    if not hands:
        return 0
    width, columns = _arrangement(hands, across, down)
    return ceil(len(hands) / columns) * (card_height(width) + _GAP)


def _deal(image: Image.Image, hands: tuple[Cards, ...], box: Box, *, dim: bool = False) -> None:
    if not hands:
        return
    left, top, right, bottom = box
    width, columns = _arrangement(hands, right - left, bottom - top)
    # Split hands stay overlapped, or two pairs would read as one hand of four.
    spread = 1.07 if len(hands) == 1 else 0.6
    pitch, rise = (right - left + 2 * _GAP) / columns, card_height(width) + _GAP
    rows = ceil(len(hands) / columns)
    for place, hand in enumerate(hands):
        row, column = divmod(place, columns)
        x = left - _GAP + (column + 0.5) * pitch
        y = (top + bottom) / 2 + (row - (rows - 1) / 2) * rise
        room = min(pitch - 2 * _GAP, width * (1 + spread * (len(hand) - 1)))
        fan(image, hand, x, y, width, room, dim=dim)


def _heads_up(dealer: Cards, seat: SeatPicture) -> Image.Image:
    image = felt((640, 368), lit=False)
    put(image, plate(612, 168, FELT_LIGHT, FELT_LIGHT), 320, 270)
    for player, hands, y in ((_DEALER, (dealer,), 96), (seat, seat.hands, 268)):
        _name_plate(image, player, 106, y, 68)
        _deal(image, hands, (196, y - 77, 616, y + 77), dim=player.out)
    return image


def _pitch(row: tuple[SeatPicture, ...]) -> int:
    return 696 // len(row)


def draw_blackjack(picture: BlackjackFelt) -> Image.Image:
    seats = picture.seats
    if len(seats) == 1:
        return _heads_up(picture.dealer, seats[0])
    half = ceil(len(seats) / 2)
    rows = (seats,) if len(seats) <= 4 else (seats[:half], seats[half:])
    top, least = (184, 160) if len(rows) == 1 else (136, 100)
    # The table grows for a crowd of split hands, since cards any smaller could not be read.
    depths = [
        max(least, *(_height(seat.hands, _pitch(row) - 16, least) for seat in row)) for row in rows
    ]
    image = felt((720, top + sum(depths) + 72 * len(rows) + 10), lit=False)
    _name_plate(image, _DEALER, 102, top / 2 + 4)
    spill = len(picture.dealer) > 5
    _deal(image, (picture.dealer,), (194, 14, 698 if spill else 526, top - 4))
    for row, depth in zip(rows, depths, strict=True):
        pitch = _pitch(row)
        for place, seat in enumerate(row):
            x, reach = 360 + (place - (len(row) - 1) / 2) * pitch, pitch / 2 - 8
            # Each seat has its own box, or neighbours' cards would read as one long hand.
            bay = plate(pitch - 6, depth + 66, FELT_DARK, GOLD if seat.to_act else FELT_LIGHT)
            put(image, bay, x, top + depth // 2 + 33)
            _deal(image, seat.hands, (x - reach, top + 4, x + reach, top + 4 + depth), dim=seat.out)
            _name_plate(image, seat, x, top + depth + 34)
        top += depth + 72
    return image


@cache
def _oval() -> Image.Image:
    pen = Pen(720, 480, 2)
    pen.box((0, 0, 720, 480), 0, NIGHT)
    for inset, colour in ((0, WOOD), (18, GOLD), (21, FELT_DARK), (29, FELT), (96, FELT_LIGHT)):
        pen.box((20 + inset, 34 + inset, 700 - inset, 456 - inset), 200 - inset, colour)
    for x, y in _BOARD:
        pen.box((x - 34, y - 48, x + 34, y + 48), 7, FELT)
        pen.frame((x - 34, y - 48, x + 34, y + 48), 7, FELT_DARK, 2)
    return pen.finish().convert("RGB")


def draw_holdem(picture: HoldemFelt) -> Image.Image:
    image = _oval().copy()
    for name, (x, y) in zip(picture.board, _BOARD, strict=False):
        put(image, card(name, 70), x, y)
    if picture.pot:
        width = 220 if len(str(picture.pot)) <= 8 else 340
        put(image, plate(width, 46, NIGHT, GOLD_DARK), 360, 184)
        write(image, Text("POT {chips}", chips=picture.pot), 360, 184, 30, GOLD, within=width - 24)
    for seat, place in zip(picture.seats, _TAKEN[len(picture.seats)], strict=True):
        x, y = _PLACES[place]
        for hand in seat.hands:
            fan(image, hand, x, y - 52, 60, 108, dim=seat.out)
        _name_plate(image, seat, x, y)
        if seat.button:
            beside = x + (-70 if x > 360 else 70)
            put(image, medal(15, IVORY, GOLD), beside, y - 45)
            write(image, "D", beside, y - 45, 20, INK)
    return image
