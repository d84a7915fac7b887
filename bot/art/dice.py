"""Craps dice with their puck, and a die of any number of faces."""

from functools import cache, lru_cache

from PIL import Image

from bot.art.canvas import Pen, felt, medal, polar, put
from bot.art.lettering import write
from bot.art.palette import BONE, GOLD, INK, IVORY, RED, SHADOW, WINE
from bot.art.pictures import Dice, Die
from engine.words.text import Number, Text, shown

_CORNERS = ((-1, -1), (1, 1), (-1, 1), (1, -1))
_PIPS = {
    1: ((0, 0),),
    2: _CORNERS[2:],
    3: (*_CORNERS[2:], (0, 0)),
    4: _CORNERS,
    5: (*_CORNERS, (0, 0)),
    6: (*_CORNERS, (-1, 0), (1, 0)),
}


@lru_cache(maxsize=18)
def _cube(face: int, tilt: int) -> Image.Image:
    pen = Pen(200, 200)
    pen.box((26, 30, 178, 184), 30, SHADOW)
    pen.box((25, 22, 175, 176), 28, BONE)
    pen.box((25, 22, 175, 167), 28, IVORY)
    for x, y in _PIPS[face]:
        pen.disc(100 + 40 * x, 95 + 40 * y, 21 if face == 1 else 15, RED if face == 1 else INK)
    pen.image = pen.image.rotate(tilt)
    return pen.finish()


@cache
def _polyhedron() -> Image.Image:
    """A dodecahedron seen face on: of the usual dice, it has the most room for a number."""
    pen = Pen(220, 220)
    rim = [polar(110, 108, 102, 36 * corner) for corner in range(10)]
    face = [polar(110, 108, 76, 72 * corner) for corner in range(5)]
    pen.polygon([(x + 2, y + 7) for x, y in rim], SHADOW)
    pen.polygon(rim, WINE)
    pen.polygon(face, RED)
    for edge in ([*rim, rim[0]], [*face, face[0]], *zip(face, rim[::2], strict=True)):
        pen.line(edge, 3, GOLD)
    return pen.finish()


def draw_dice(picture: Dice) -> Image.Image:
    image = felt()
    places = (220, 420) if picture.point is None else (140, 330)
    for x, face, tilt in zip(places, picture.dice, (9, -7), strict=True):
        put(image, _cube(face, tilt), x, 120)
    if picture.point is not None:
        put(image, medal(68, IVORY, GOLD), 525, 118)
        write(image, Text("ON"), 525, 84, 30, RED, within=96)
        write(image, str(picture.point), 525, 134, 72, INK)
    return image


def draw_die(picture: Die) -> Image.Image:
    image = felt()
    number = shown(Number(picture.face))
    if picture.faces <= len(_PIPS):
        put(image, _cube(picture.face, 7), 320, 120)
    elif picture.face < 10_000:
        put(image, _polyhedron(), 320, 120)
        write(image, number, 320, 120, 76, IVORY, within=112)
    else:
        # A long number would be a smudge on the die, so it is repeated large beside it.
        put(image, _polyhedron(), 130, 120)
        write(image, number, 130, 116, 56, IVORY, within=118)
        write(image, number, 428, 102, 76, IVORY, within=360)
        write(
            image, Text("of {faces}", faces=Number(picture.faces)), 428, 166, 30, GOLD, within=360
        )
    return image
