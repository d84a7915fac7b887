"""A gold coin: a crown for heads, a star for tails, and the word so that nobody has to guess."""

from functools import lru_cache

from PIL import Image

from bot.art.canvas import Pen, felt, polar, put, star
from bot.art.lettering import write
from bot.art.palette import GOLD, GOLD_DARK, GOLD_LIGHT, IVORY, SHADOW, WOOD
from bot.art.pictures import Coin


@lru_cache(maxsize=2)
def _coin(side: str) -> Image.Image:
    pen = Pen(210, 210)
    pen.disc(107, 112, 95, SHADOW)
    pen.disc(105, 107, 95, GOLD_DARK)
    for radius, colour in ((94, GOLD_LIGHT), (90, GOLD), (74, GOLD_DARK), (71, GOLD)):
        pen.disc(105, 101, radius, colour)
    for degrees in range(0, 360, 12):
        pen.disc(*polar(105, 101, 82, degrees), 2.6, GOLD_DARK)
    if side == "heads":
        peaks = [(60, 80), (105, 62), (150, 80)]
        pen.polygon(
            [(70, 124), peaks[0], (87, 99), peaks[1], (123, 99), peaks[2], (140, 124)], WOOD
        )
        pen.box((69, 129, 141, 141), 4, WOOD)
        for peak in peaks:
            pen.disc(*peak, 7, WOOD)
    else:
        pen.polygon(star(105, 103, 58), WOOD)
    return pen.finish()


def draw_coin(picture: Coin) -> Image.Image:
    image = felt()
    put(image, _coin(picture.side), 170, 121)
    write(image, picture.side, 425, 120, 76, IVORY, within=290, capitals=True)
    return image
