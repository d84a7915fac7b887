"""The face of the slot machine."""

from functools import cache, lru_cache

from PIL import Image

from bot.art.canvas import SOLO, Pen, felt, put
from bot.art.palette import (
    BONE,
    FELT,
    GOLD,
    GOLD_DARK,
    GOLD_LIGHT,
    INK,
    IVORY,
    LEAF,
    LEMON,
    RED,
    WINE,
)
from bot.art.pictures import Reels

_REELS = (150, 320, 490)


def _cherry(pen: Pen) -> None:
    pen.line([(36, 80), (44, 54), (58, 32), (76, 14)], 6, FELT)
    pen.line([(94, 86), (90, 58), (84, 34), (76, 14)], 6, FELT)
    pen.polygon([(76, 14), (92, 5), (108, 8), (122, 24), (104, 31), (88, 27)], LEAF)
    for x, y in ((34, 92), (94, 98)):
        pen.disc(x, y, 29, WINE)
        pen.disc(x - 1, y - 2, 25, RED)
        pen.disc(x - 10, y - 11, 6, IVORY)


def _lemon(pen: Pen) -> None:
    for inset, colour in ((0, GOLD_DARK), (4, LEMON)):
        pen.oval((11 + inset, 30 + inset, 119 - inset, 114 - inset), colour)
        pen.disc(13, 78, 12 - inset, colour)
        pen.disc(117, 66, 12 - inset, colour)
    pen.line([(33, 62), (41, 52), (53, 46)], 7, IVORY)
    pen.polygon([(66, 32), (72, 16), (88, 8), (108, 10), (100, 26), (84, 34)], LEAF)
    for x, y in ((84, 92), (96, 82), (72, 98)):
        pen.disc(x, y, 2.2, GOLD_DARK)


def _bell(pen: Pen) -> None:
    pen.disc(65, 14, 10, GOLD_DARK)
    pen.disc(65, 111, 15, WINE)
    for inset, colour in ((0, GOLD_DARK), (4, GOLD)):
        pen.oval((29 + inset, 16 + inset, 101 - inset, 90 - inset), colour)
        side = [(36 - inset, 52), (39 - inset, 74), (44 - inset, 87), (53 - inset, 98)]
        pen.polygon(
            [*((65 - x, y) for x, y in side), *((65 + x, y) for x, y in side[::-1])], colour
        )
    pen.box((7, 94, 123, 112), 9, GOLD_DARK)
    pen.box((11, 98, 119, 108), 5, GOLD)
    pen.line([(44, 70), (45, 50), (50, 38), (57, 32)], 6, IVORY)


def _seven(pen: Pen) -> None:
    shape = [(20, 12), (112, 12), (112, 34), (92, 60), (79, 88), (74, 119), (38, 119)]
    shape += [(45, 88), (59, 61), (78, 39), (40, 39), (38, 48), (20, 48), (20, 12)]
    pen.line([(x + 3, y + 3) for x, y in shape], 9, WINE)
    pen.line(shape, 9, WINE)
    pen.polygon(shape, RED)
    pen.line([(28, 21), (70, 21)], 4, IVORY)


_SYMBOLS = {"cherry": _cherry, "lemon": _lemon, "bell": _bell, "seven": _seven}


@lru_cache(maxsize=8)
def _reel(symbol: str, lit: bool) -> Image.Image:
    pen = Pen(160, 172)
    pen.box((0, 0, 160, 172), 18, GOLD if lit else INK)
    pen.box((7, 7, 153, 165), 12, GOLD_LIGHT if lit else BONE)
    pen.box((7, 22, 153, 150), 0, IVORY)
    icon = Pen(130, 130)
    _SYMBOLS[symbol](icon)
    reel = pen.finish()
    reel.alpha_composite(icon.finish(), (15, 20))
    return reel


@cache
def _machine() -> Image.Image:
    pen = Pen(*SOLO)
    pen.box((8, 8, 632, 232), 17, WINE)
    for x in range(40, 601, 35):
        for y in (21, 219):
            pen.disc(x, y, 5, GOLD if x % 2 else IVORY)
    pen.line([(40, 120), (600, 120)], 5, GOLD)
    pen.polygon([(24, 96), (60, 120), (24, 144)], GOLD)
    pen.polygon([(616, 96), (580, 120), (616, 144)], GOLD)
    image = felt()
    put(image, pen.finish(), 320, 120)
    return image


def draw_reels(picture: Reels) -> Image.Image:
    image = _machine().copy()
    for x, symbol in zip(_REELS, picture.symbols, strict=True):
        put(image, _reel(symbol, picture.symbols.count(symbol) > 1), x, 120)
    return image
