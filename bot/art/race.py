"""Six lanes, a chequered line, and a numbered horse in each."""

from functools import cache

from PIL import Image

from bot.art.canvas import SOLO, Pen, felt, put
from bot.art.palette import FELT_DARK, GOLD, INK, IVORY, RED, WOOD
from bot.art.pictures import Track

_TOP, _LANE = 12, 36
_START, _LINE = 48, 560


@cache
def _course(lanes: int) -> Image.Image:
    image, pen = felt(lit=False), Pen(*SOLO, scale=1)
    for lane in range(1, lanes, 2):
        pen.box((10, _TOP + lane * _LANE, SOLO[0] - 10, _TOP + (lane + 1) * _LANE), 0, FELT_DARK)
    for row in range(lanes * _LANE // 9):
        for column in range(2):
            x, y = _LINE + 9 * column, _TOP + 9 * row
            pen.box((x, y, x + 9, y + 9), 0, IVORY if (row + column) % 2 else INK)
    put(image, pen.finish(), SOLO[0] / 2, SOLO[1] / 2)
    return image


@cache
def _horse(number: int, won: bool) -> Image.Image:
    pen, coat = Pen(76, 38), GOLD if won else IVORY
    for leg in (
        ((20, 22), (7, 34)),
        ((24, 22), (18, 35)),
        ((46, 22), (53, 35)),
        ((50, 20), (64, 31)),
    ):
        pen.line(leg, 3.5, coat)
    pen.line(((17, 13), (9, 12), (3, 19)), 3.5, GOLD if won else WOOD)
    pen.oval((14, 7, 56, 27), coat)
    pen.polygon([(46, 11), (58, 1), (64, 6), (55, 21)], coat)
    pen.line(((60, 4), (71, 11)), 7, coat)
    pen.box((24, 4, 46, 29), 5, RED)
    pen.text(str(number), 35, 17, 23, IVORY)
    return pen.finish()


def draw_track(picture: Track) -> Image.Image:
    image = _course(len(picture.lengths)).copy()
    for lane, length in enumerate(picture.lengths):
        won = length == picture.finish
        x = _LINE + 32 if won else _START + (_LINE - _START) * length / picture.finish
        put(image, _horse(lane + 1, won), x, _TOP + (lane + 0.5) * _LANE)
    return image
