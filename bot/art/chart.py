"""A bankroll over time. Points are spaced evenly, so a busy hour is not lost in a quiet month."""

from datetime import UTC, datetime

from PIL import Image, ImageDraw

from bot.art.canvas import felt, medal, put
from bot.art.lettering import write
from bot.art.palette import FELT_DARK, FELT_LIGHT, GOLD, IVORY, SAGE
from bot.art.pictures import Chart

_LEFT, _TOP, _RIGHT, _BOTTOM, _FLOOR = 124, 74, 608, 214, 230
_MARGIN = 4
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def short(chips: int) -> str:
    """`$950`, `$1.2k`, `$340M`: rounded down, so that it never shows more than there is."""
    sign, size = "-" if chips < 0 else "", abs(chips)
    for power, unit in ((15, "Q"), (12, "T"), (9, "B"), (6, "M"), (3, "k")):
        if size >= 10**power:
            whole, tenths = divmod(size // 10 ** (power - 1), 10)
            return f"{sign}${whole}{f'.{tenths}' if tenths and whole < 100 else ''}{unit}"
    return f"{sign}${size}"


def _date(time: int) -> str:
    """Not `strftime`, whose month names follow the locale and may leave ASCII."""
    day = datetime.fromtimestamp(time, UTC)
    return f"{day.day} {_MONTHS[day.month - 1]} {day.year}"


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
        write(image, short(value), _LEFT - 10, y, 26, IVORY, within=96, align=1)
    write(image, "BANKROLL", _LEFT, 39, 26, SAGE, align=0)
    write(image, short(values[-1]), _RIGHT + 4, 39, 42, GOLD, align=1)
    write(image, _date(picture.points[0][0]), _LEFT, 250, 22, SAGE, align=0)
    write(image, f"{_date(picture.points[-1][0])} UTC", _RIGHT, 250, 22, SAGE, align=1)
    return image
