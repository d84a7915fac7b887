"""Bold text: from Pillow's one regular font, or from DejaVu Sans if it is not all ASCII.

Outlining a glyph to thicken it is slow, so each is drawn once, large, and labels are assembled
from those and scaled down.
"""

from contextvars import ContextVar
from functools import lru_cache
from math import ceil
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from bot.art.palette import Colour
from bot.locales.language import ENGLISH
from bot.locales.wording import render
from engine.words.text import Text

LANGUAGE = ContextVar("LANGUAGE", default=ENGLISH)
"""Of the picture that is being drawn."""
WIDE_FONT = Path(__file__).with_name("fonts") / "DejaVuSans-Bold.ttf"
_SMALL, _LARGE = 56, 200
_MARGIN = 0.08  # In ems, for the ink that thickening pushes outside a glyph's own width.


@lru_cache(maxsize=512)
def _glyph(character: str, em: int, in_ascii: bool) -> tuple[Image.Image, int]:
    """A mask with the capitals centred in its height, and how far it moves the next one on."""
    font = ImageFont.load_default(em) if in_ascii else ImageFont.truetype(WIDE_FONT, em * 0.92)
    weight = round(em * 0.03) if in_ascii else 0
    advance = round(font.getlength(character) + weight * 1.2)
    mask = Image.new("L", (advance + 2 * round(em * _MARGIN), round(em * 1.3)))
    ImageDraw.Draw(mask).text(
        (mask.width / 2, em), character, 255, font, anchor="ms", stroke_width=weight
    )
    return mask, advance


@lru_cache(maxsize=512)
def label(text: str, size: int, within: int = 4096) -> Image.Image:
    """A mask of the text. One wider than `within` is narrowed first, and only then shrunk."""
    em = _SMALL if size <= _SMALL else _LARGE
    text = " ".join(text.split())
    glyphs = [_glyph(character, em, text.isascii()) for character in text]
    width = sum(advance for _, advance in glyphs) + 2 * round(em * _MARGIN)
    line = Image.new("L", (width, round(em * 1.3)))
    x = 0
    for mask, advance in glyphs:
        line.paste(255, (x, 0), mask)
        x += advance
    across = min(size / em, within / width)
    down = min(size / em, across / 0.65)
    scaled = ceil(width * across), ceil(line.height * down)
    return line.resize(scaled, Image.Resampling.HAMMING)


def write(
    image: Image.Image,
    text: Text | str,
    x: float,
    y: float,
    size: int,
    colour: Colour,
    *,
    within: int = 4096,
    align: float = 0.5,
    capitals: bool = False,
) -> None:
    """`y` is the middle of the capitals; `align` runs from 0 (starts at `x`) to 1 (ends there)."""
    words = render(text, LANGUAGE.get())
    mask = label(words.upper() if capitals else words, size, within)
    ink = (*colour, 255)[: len(image.mode)]
    image.paste(ink, (round(x - mask.width * align), round(y - mask.height / 2)), mask)
