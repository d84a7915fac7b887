"""Big blinds won, hand by hand, beside what they would be with each all-in at its worth."""

from math import ceil, floor

from PIL import Image, ImageDraw

from bot.art.canvas import SOLO, Pen, Point, felt, put
from bot.art.lettering import write
from bot.art.palette import FELT_LIGHT, GOLD, IVORY, SAGE
from bot.art.pictures import Winnings
from engine.words.text import Signed, Text, counted, shown

_LEFT, _TOP, _RIGHT, _BOTTOM = 124, 68, 608, 188
_KEY, _SECOND_KEY, _LABEL_HEIGHT = 36, 320, 24


def draw_winnings(picture: Winnings) -> Image.Image:
    hands = picture.points[-1][0]
    values = [value for _, *both in picture.points for value in both]
    low, high = floor(min(0, *values)), ceil(max(0, *values))
    high += high == low

    def height(value: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * (value - low) / (high - low)

    def line(which: int) -> list[Point]:
        return [(_LEFT + (_RIGHT - _LEFT) * p[0] / hands, height(p[which])) for p in picture.points]

    image = felt(lit=False)
    draw = ImageDraw.Draw(image)
    for value in (high, low, 0):
        y = round(height(value))
        draw.rectangle((_LEFT, y - 1, _RIGHT, y), FELT_LIGHT if value else SAGE)
        if value or _TOP + _LABEL_HEIGHT < y < _BOTTOM - _LABEL_HEIGHT or value in (high, low):
            write(image, shown(Signed(value)), _LEFT - 10, y, 26, IVORY, within=96, align=1)
    pen = Pen(*SOLO, 2)
    # The thin line goes on top, so that both show where they are the same.
    for which, width, colour, x, label in (
        (1, 6, GOLD, 32, Text("Big blinds won")),
        (2, 2, IVORY, _SECOND_KEY, Text("All-ins at their worth")),
    ):
        pen.line(line(which), width, colour)
        pen.line([(x, _KEY), (x + 24, _KEY)], width, colour)
        write(image, label, x + 34, _KEY, 24, colour, within=244, align=0)
    put(image, pen.finish(), SOLO[0] // 2, SOLO[1] // 2)
    write(image, counted("{n} hand", "{n} hands", hands), _RIGHT, 212, 22, SAGE, align=1)
    return image
