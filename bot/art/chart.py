"""Chips over time. Points are spaced evenly, so a busy hour is not lost in a quiet month."""

from PIL import Image, ImageDraw

from bot.art.canvas import felt, medal, put
from bot.art.lettering import write
from bot.art.palette import FELT_DARK, FELT_LIGHT, GOLD, IVORY, SAGE
from bot.art.pictures import Chart
from engine.words.text import ShortChips, ShortDay, Text, shown

_LEFT, _TOP, _RIGHT, _BOTTOM, _FLOOR = 124, 74, 608, 214, 230
_MARGIN = 4


def _stroke(image: Image.Image, line: list[tuple[float, float]]) -> None:
    """Drawn at double size and halved, to smooth it."""
    left, top = _LEFT - _MARGIN, _TOP - _MARGIN
    mask = Image.new("L", (2 * (_RIGHT + _MARGIN - left), 2 * (_BOTTOM + _MARGIN - top)))
    draw = ImageDraw.Draw(mask)
    doubled = [(2 * (x - left), 2 * (y - top)) for x, y in line]
    radius = 4 if len(line) <= 80 else 2
    draw.line(doubled, 255, 2 * radius + 1)
    for x, y in doubled:
        draw.ellipse((x - radius, y - radius, x + radius, y + radius), 255)
    image.paste(GOLD, (left, top), mask.reduce(2))


def draw_chart(picture: Chart) -> Image.Image:
    values = [bankroll for _, bankroll in picture.points]
    low, high = min(values), max(values)
    line = [
        (
            _LEFT + (_RIGHT - _LEFT) * place / (len(values) - 1),
            _BOTTOM - (_BOTTOM - _TOP) * ((value - low) / (high - low) if high > low else 0.5),
        )
        for place, value in enumerate(values)
    ]
    image = felt((640, 280), lit=False)
    draw = ImageDraw.Draw(image)
    middle = (_TOP + _BOTTOM) // 2
    for y in (_TOP, middle, _BOTTOM):
        draw.rectangle((_LEFT, y - 1, _RIGHT, y), FELT_LIGHT)
    draw.polygon([*line, (_RIGHT, _FLOOR), (_LEFT, _FLOOR)], FELT_DARK)
    _stroke(image, line)
    put(image, medal(8, IVORY, GOLD), *line[-1])
    for value, y in ((high, _TOP), (low, _BOTTOM)) if high > low else ((low, middle),):
        write(image, shown(ShortChips(value)), _LEFT - 10, y, 26, IVORY, within=96, align=1)
    write(image, picture.caption, _LEFT, 39, 26, SAGE, within=200, align=0)
    write(image, shown(ShortChips(values[-1])), _RIGHT + 4, 39, 42, GOLD, within=280, align=1)
    write(image, shown(ShortDay(picture.points[0][0])), _LEFT, 250, 22, SAGE, align=0)
    last_day = Text("{day} UTC", day=ShortDay(picture.points[-1][0]))
    write(image, last_day, _RIGHT, 250, 22, SAGE, align=1)
    return image
