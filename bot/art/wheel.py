"""The roulette wheel, cropped to its upper half so that the numbers can be read on a phone."""

from functools import cache, lru_cache

from PIL import Image

from bot.art.canvas import Pen, Point, felt, medal, polar, put, trim
from bot.art.lettering import label, write
from bot.art.palette import BONE, GOLD, GOLD_DARK, INK, IVORY, LEAF, NIGHT, RED, SHADOW, WOOD
from bot.art.pictures import Wheel
from engine.games.roulette.rules import colour, spot_name

# An odd stride alternates odd and even, which here is red and black, and scatters high and low.
POCKETS = (0, *(place * 23 % 36 or 36 for place in range(1, 37)))
HUB = (232, 226)
PAINT = {"red": RED, "black": INK, "green": LEAF}
_ARC = 360 / len(POCKETS)
_RADIUS = 212
_BALL_TRACK = 141


def _wedge(x: float, y: float, inner: float, outer: float, degrees: float) -> list[Point]:
    sides = (degrees - _ARC / 2, degrees, degrees + _ARC / 2)
    return [
        *(polar(x, y, outer, side) for side in sides),
        *(polar(x, y, inner, side) for side in reversed(sides)),
    ]


@cache
def _wheel() -> Image.Image:
    c = _RADIUS
    pen = Pen(2 * c, 2 * c)
    for radius, paint in ((c, NIGHT), (c - 2, WOOD), (197, GOLD)):
        pen.disc(c, c, radius, paint)
    for place, number in enumerate(POCKETS):
        degrees = place * _ARC
        pen.polygon(_wedge(c, c, 122, 194, degrees), PAINT[colour(number)])
        mask = label(str(number), 22 * pen.scale, 27 * pen.scale)
        mask = mask.rotate(-degrees, Image.Resampling.BICUBIC, expand=True)
        x, y = (round(along * pen.scale) for along in polar(c, c, 177, degrees))
        pen.image.paste((*IVORY, 255), (x - mask.width // 2, y - mask.height // 2), mask)
    for place in range(len(POCKETS)):
        fret = (place + 0.5) * _ARC
        pen.line([polar(c, c, 122, fret), polar(c, c, 194, fret)], 1.3, GOLD_DARK)
    pen.line([polar(c, c, 160, degrees) for degrees in range(0, 361, 3)], 2, GOLD_DARK)
    for radius, paint in ((124, GOLD), (120, WOOD), (86, GOLD_DARK), (84, WOOD)):
        pen.disc(c, c, radius, paint)
    for degrees in range(45, 360, 90):
        pen.line([(c, c), polar(c, c, 84, degrees)], 9, GOLD)
        pen.disc(*polar(c, c, 85, degrees), 11, GOLD)
    for radius, paint in ((42, GOLD_DARK), (36, GOLD)):
        pen.disc(c, c, radius, paint)
    return pen.finish()


@lru_cache(maxsize=4)
def _table(quarters: int) -> Image.Image:
    image = felt(lit=False)
    put(image, _wheel().rotate(90 * quarters), *HUB)
    trim(image)
    return image


def _stop(number: int) -> tuple[int, float]:
    """Quarter turns that bring the pocket into view, and its bearing after them."""
    degrees = POCKETS.index(number) * _ARC
    quarters = round(degrees / 90)
    return quarters % 4, degrees - 90 * quarters


def ball_at(number: int) -> Point:
    return polar(*HUB, _BALL_TRACK, _stop(number)[1])


@lru_cache(maxsize=len(POCKETS))
def _ball(degrees: float) -> Image.Image:
    """The ball, in the middle of the sprite, with its pocket outlined around it."""
    pen = Pen(124, 124)
    outline = _wedge(*polar(62, 62, -_BALL_TRACK, degrees), 123, 196, degrees)
    pen.line([*outline, outline[0]], 4, GOLD)
    pen.disc(63, 64, 13, (*INK, SHADOW[3] * 2))
    pen.disc(62, 62, 12.5, BONE)
    pen.disc(61, 61, 10.5, IVORY)
    return pen.finish()


def draw_wheel(picture: Wheel) -> Image.Image:
    quarters, degrees = _stop(picture.number)
    image = _table(quarters).copy()
    put(image, _ball(degrees), *ball_at(picture.number))
    name = colour(picture.number)
    put(image, medal(76, PAINT[name], GOLD), 534, 102)
    write(image, str(picture.number), 534, 102, 88, IVORY)
    write(image, spot_name(name), 534, 205, 28, GOLD, within=190, capitals=True)
    return image
