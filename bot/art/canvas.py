"""Smooth shapes, and the felt that they go on.

Pillow does not anti-alias shapes, so a sprite is drawn oversize once and shrunk. Sprites are
cached and shared: paste them, never draw on them.
"""

from collections.abc import Iterable
from functools import lru_cache
from math import cos, radians, sin

from PIL import Image, ImageDraw

from bot.art.lettering import write
from bot.art.palette import CLEAR, FELT, FELT_LIGHT, GOLD, NIGHT, SHADOW, Colour

Point = tuple[float, float]
Box = tuple[float, float, float, float]  # Left, top, right, bottom.

SOLO = (640, 240)


class Pen:
    """Draws one sprite, in the pixels of its finished size."""

    def __init__(self, width: int, height: int, scale: int = 3) -> None:
        self.scale = scale
        self.image = Image.new("RGBA", (width * scale, height * scale))
        self._draw = ImageDraw.Draw(self.image)

    def _corners(self, box: Box) -> tuple[int, int, int, int]:
        left, top, right, bottom = (round(edge * self.scale) for edge in box)
        return left, top, right - 1, bottom - 1

    def box(self, box: Box, radius: float, colour: Colour) -> None:
        self._draw.rounded_rectangle(self._corners(box), round(radius * self.scale), colour)

    def frame(self, box: Box, radius: float, colour: Colour, width: float) -> None:
        self._draw.rounded_rectangle(
            self._corners(box), round(radius * self.scale), None, colour, round(width * self.scale)
        )

    def oval(self, box: Box, colour: Colour) -> None:
        self._draw.ellipse(self._corners(box), colour)

    def disc(self, x: float, y: float, radius: float, colour: Colour) -> None:
        self.oval((x - radius, y - radius, x + radius, y + radius), colour)

    def polygon(self, points: Iterable[Point], colour: Colour) -> None:
        self._draw.polygon([(x * self.scale, y * self.scale) for x, y in points], colour)

    def line(self, points: Iterable[Point], width: float, colour: Colour) -> None:
        path = list(points)
        scaled = [(x * self.scale, y * self.scale) for x, y in path]
        self._draw.line(scaled, colour, round(width * self.scale))
        for x, y in path:
            self.disc(x, y, width / 2, colour)

    def text(
        self, text: str, x: float, y: float, size: float, colour: Colour, within: float = 1000
    ) -> None:
        k = self.scale
        write(self.image, text, x * k, y * k, round(size * k), colour, within=round(within * k))

    def finish(self) -> Image.Image:
        return self.image.reduce(self.scale)


def polar(x: float, y: float, radius: float, degrees: float) -> Point:
    """Clockwise from twelve o'clock."""
    return x + radius * sin(radians(degrees)), y - radius * cos(radians(degrees))


def star(x: float, y: float, radius: float, points: int = 5, waist: float = 0.45) -> list[Point]:
    return [
        polar(x, y, radius * (waist if corner % 2 else 1), corner * 180 / points)
        for corner in range(points * 2)
    ]


def put(image: Image.Image, sprite: Image.Image, x: float, y: float) -> None:
    """Centres a sprite on a point."""
    image.paste(sprite, (round(x) - sprite.width // 2, round(y) - sprite.height // 2), sprite)


@lru_cache(maxsize=48)
def plate(width: int, height: int, fill: Colour, rim: Colour) -> Image.Image:
    pen = Pen(width, height)
    radius = min(14, height / 2 - 1)
    pen.box((0, 0, width, height), radius, rim)
    pen.box((2, 2, width - 2, height - 2), radius - 2, fill)
    return pen.finish()


@lru_cache(maxsize=16)
def medal(radius: int, fill: Colour, rim: Colour) -> Image.Image:
    middle = radius + 6
    pen = Pen(2 * middle, 2 * middle)
    pen.disc(middle, middle + min(5, radius / 8), radius, SHADOW)
    pen.disc(middle, middle, radius, rim)
    pen.disc(middle, middle, radius - max(2, radius / 12), fill)
    return pen.finish()


def trim(image: Image.Image) -> None:
    """The rail and its gold line, over whatever runs off the edge."""
    width, height = image.size
    pen = Pen(width, height, 2)
    pen.box((0, 0, width, height), 0, NIGHT)
    pen.box((5, 5, width - 5, height - 5), 20, GOLD)
    pen.box((8, 8, width - 8, height - 8), 17, CLEAR)
    put(image, pen.finish(), width // 2, height // 2)


@lru_cache(maxsize=8)
def _felt(width: int, height: int, lit: bool) -> Image.Image:
    image = Image.new("RGB", (width, height), FELT)
    if lit:
        pen = Pen(width, height, 2)
        pen.oval((width * 0.08, -height * 0.3, width * 0.92, height * 1.3), FELT_LIGHT)
        put(image, pen.finish(), width // 2, height // 2)
    trim(image)
    return image


def felt(size: tuple[int, int] = SOLO, *, lit: bool = True) -> Image.Image:
    """A fresh table to draw on; `lit` adds a pool of light in the middle."""
    return _felt(*size, lit).copy()
