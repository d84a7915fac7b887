"""The blackjack and hold'em tables."""

from math import ceil

from PIL import Image

from bot.art.canvas import Box, felt, plate, put
from bot.art.cards import STRIP, card, card_height, fan
from bot.art.lettering import write
from bot.art.palette import FELT_DARK, FELT_LIGHT, GOLD, GOLD_DARK, INK, IVORY, NIGHT, SAGE
from bot.art.pictures import BlackjackFelt, Cards, HoldemFelt, SeatPicture
from engine.words.text import Text

_WIDTHS = (104, 76, 60, 44, 32)  # Few sizes, so that few sprites are kept.
_GAP = 6
_DEALER = SeatPicture(Text("DEALER"), "", ())

_BOARD = tuple((360 + 76 * place, 132) for place in range(-2, 3))


def _name_plate(
    image: Image.Image, seat: SeatPicture, x: float, y: float, height: int = 52
) -> None:
    """A winner's plate is solid gold."""
    if seat.won:
        fill, rim, name, chips = GOLD, IVORY, INK, INK
    elif seat.out:
        fill, rim, name, chips = NIGHT, FELT_DARK, SAGE, SAGE
    else:
        fill, rim, name, chips = NIGHT, FELT_LIGHT, IVORY, GOLD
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


def draw_blackjack(picture: BlackjackFelt) -> Image.Image:
    image, seat = felt((640, 336), lit=False), picture.seat
    put(image, plate(612, 156, FELT_LIGHT, FELT_LIGHT), 320, 246)
    for player, hands, y in ((_DEALER, (picture.dealer,), 88), (seat, seat.hands, 245)):
        _name_plate(image, player, 106, y, 68)
        _deal(image, hands, (196, y - 77, 616, y + 77), dim=player.out)
    return image


def draw_holdem(picture: HoldemFelt) -> Image.Image:
    """Low, since the result's own lines and the table's buttons share a phone's screen with it."""
    image = felt((720, 200), lit=False)
    for place, (x, y) in enumerate(_BOARD):
        dealt = picture.board[place : place + 1]
        put(image, card(dealt[0], 70) if dealt else plate(68, 96, FELT_DARK, FELT_DARK), x, y)
    if picture.pot:
        width = 220 if len(str(picture.pot)) <= 8 else 340
        put(image, plate(width, 46, NIGHT, GOLD_DARK), 360, 46)
        write(image, Text("POT {chips}", chips=picture.pot), 360, 46, 30, GOLD, within=width - 24)
    for seat, x in zip(picture.seats, (90, 630), strict=True):
        for hand in seat.hands:
            fan(image, hand, x, 72, 70, 144, dim=seat.out)
        _name_plate(image, seat, x, 156)
    return image
