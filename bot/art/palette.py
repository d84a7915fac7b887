"""The house colours, and the PNG they are written to.

The art is flat, so every pixel is a house colour or an edge between two. One fixed palette
therefore fits every picture, which is several times cheaper than choosing one each time.
"""

from functools import cache
from io import BytesIO

from PIL import Image

Colour = tuple[int, ...]  # RGB, or RGBA in a sprite.

FELT = (16, 96, 64)
FELT_LIGHT = (24, 112, 76)
FELT_DARK = (12, 72, 48)
NIGHT = (8, 36, 28)
SAGE = (140, 184, 160)
GOLD = (240, 196, 84)
GOLD_LIGHT = (252, 228, 148)
GOLD_DARK = (180, 132, 44)
IVORY = (252, 248, 236)
BONE = (216, 208, 188)
INK = (24, 24, 32)
RED = (208, 36, 48)
WINE = (132, 24, 40)
LEAF = (40, 164, 84)
GREEN = (16, 128, 60)
BLUE = (24, 96, 208)
LEMON = (252, 216, 40)
WOOD = (92, 52, 32)
SHADOW = (0, 0, 0, 80)
CLEAR = (0, 0, 0, 0)

_EDGES = (
    *((IVORY, other) for other in (INK, RED, WINE, FELT, NIGHT, LEAF, GREEN, BLUE, GOLD_DARK)),
    *((GOLD, other) for other in (FELT, NIGHT, WINE, RED, IVORY, WOOD, GOLD_DARK, INK)),
    *((NIGHT, other) for other in (FELT_LIGHT, SAGE, RED, WOOD, GOLD_DARK)),
    *((FELT, other) for other in (SAGE, RED, FELT_DARK, GOLD_DARK, INK)),
    (GOLD_LIGHT, RED),
    (GOLD_LIGHT, INK),
    (LEMON, BONE),
    (WINE, RED),
    (WINE, NIGHT),
)
_STEPS = 8


@cache
def _palette() -> Image.Image:
    colours = dict.fromkeys(
        tuple(a + (b - a) * step // _STEPS for a, b in zip(start, end, strict=True))
        for start, end in _EDGES
        for step in range(_STEPS + 1)
    )
    image = Image.new("P", (1, 1))
    image.putpalette([channel for colour in colours for channel in colour])
    return image


def indexed(image: Image.Image) -> Image.Image:
    if image.mode == "P":
        return image
    return image.quantize(palette=_palette(), dither=Image.Dither.NONE)


def png(image: Image.Image) -> bytes:
    """Harder compression saves a few kilobytes for twice the time."""
    file = BytesIO()
    image.save(file, "PNG", compress_level=1)
    return file.getvalue()
