"""Playing cards. Rank and suit share a strip down the left, so a fanned card is still read."""

from functools import cache, lru_cache
from math import cos, pi, sin

from PIL import Image

from bot.art.canvas import Pen, felt, plate, put, star
from bot.art.palette import (
    BLUE,
    BONE,
    FELT,
    FELT_DARK,
    GOLD,
    GOLD_DARK,
    GREEN,
    INK,
    IVORY,
    NIGHT,
    RED,
    SHADOW,
    WINE,
    Colour,
    indexed,
)
from bot.art.pictures import Cards, FourCards, OneCard, Strip
from engine.games.kinds.terms import HIDDEN

STRIP = 0.46  # The share of a card's width that has to stay uncovered.
_TILE, _MOST_IN_A_STRIP = (80, 108), 8
_MARGIN = 7  # Room for the shadow and the gold outline.
_SUIT_COLOURS = {"s": INK, "h": RED, "d": BLUE, "c": GREEN}  # As in the text.


def card_height(width: int) -> int:
    return round(width * 1.4)


def _suit(pen: Pen, suit: str, x: float, y: float, r: float, colour: Colour) -> None:
    turn = [step * pi / 32 for step in range(64)]
    heart = [
        (sin(t) ** 3, (-13 * cos(t) + 5 * cos(2 * t) + 2 * cos(3 * t) + cos(4 * t) - 2.5) / 14.5)
        for t in turn
    ]
    if suit == "h":
        pen.polygon([(x + a * r, y + b * r) for a, b in heart], colour)
    elif suit == "d":
        corners = [(0, -1.1), (0.85, 0), (0, 1.1), (-0.85, 0)]
        pen.polygon([(x + a * r, y + b * r) for a, b in corners], colour)
    else:
        if suit == "s":
            pen.polygon([(x + a * r * 0.95, y - (b * 0.88 + 0.22) * r) for a, b in heart], colour)
        else:
            for a, b in ((0, -0.58), (-0.55, 0.2), (0.55, 0.2)):
                pen.disc(x + a * r, y + b * r, r * 0.46, colour)
            pen.disc(x, y, r * 0.25, colour)
        stem = [(-0.06, 0.1), (0.06, 0.1), (0.14, 0.7), (0.4, 1.05), (-0.4, 1.05), (-0.14, 0.7)]
        pen.polygon([(x + a * r, y + b * r) for a, b in stem], colour)


@lru_cache(maxsize=640)
def card(name: str, width: int, outlined: bool = False) -> Image.Image:
    w, h, m = width, card_height(width), _MARGIN
    pen = Pen(w + 2 * m, h + 2 * m)
    corner, drop = w * 0.1, min(6, w / 20)
    if outlined:
        ring = min(m, w / 16)
        pen.box((m - ring, m - ring, m + w + ring, m + h + ring), corner + ring, GOLD)
    else:
        pen.box((m - 1.5, m, m + w + drop / 2, m + h + drop), corner + 1, SHADOW)
    pen.box((m, m, m + w, m + h), corner, GOLD_DARK if outlined else BONE)
    pen.box((m + 1, m + 1, m + w - 1, m + h - 1), corner - 1, IVORY)
    x, y = m + w / 2, m + h / 2
    if name == HIDDEN:
        inset = w * 0.06
        pen.box((m + inset, m + inset, m + w - inset, m + h - inset), corner * 0.6, WINE)
        inset = w * 0.13
        pen.frame((m + inset, m + inset, m + w - inset, m + h - inset), inset / 4, RED, w / 40)
        pen.polygon([(x, y - w * 0.46), (x + w * 0.3, y), (x, y + w * 0.46), (x - w * 0.3, y)], RED)
        pen.polygon(star(x, y, w * 0.22, 4, 0.4), GOLD)
    elif name.isdigit():
        inset = w * 0.07
        pen.frame((m + inset, m + inset, m + w - inset, m + h - inset), corner / 2, BONE, 2)
        pen.text(name, x, y, w * 0.9, RED if outlined else INK)
        for side in (-1, 1):
            pen.polygon(star(x + side * w * 0.31, y + side * w * 0.5, w * 0.08, 4), GOLD_DARK)
    else:
        rank, suit = name[0], name[1]
        colour = _SUIT_COLOURS[suit]
        left = m + w * 0.24
        pen.text(rank.replace("T", "10"), left, m + w * 0.27, w * 0.48, colour, w * 0.44)
        _suit(pen, suit, left, m + w * 0.67, w * 0.15, colour)
        _suit(pen, suit, m + w * 0.68, m + w * 1.05, w * 0.245, colour)
    return pen.finish()


@lru_cache(maxsize=64)
def _dimmed(name: str, width: int) -> Image.Image:
    sprite = card(name, width)
    faded = Image.blend(sprite, Image.new("RGBA", sprite.size, NIGHT), 0.55)
    faded.putalpha(sprite.getchannel("A"))
    return faded


def fan(
    image: Image.Image, cards: Cards, x: float, y: float, width: int, room: float, *, dim: bool
) -> None:
    """A hand centred on a point, overlapping only as much as `room` makes it."""
    step = min(width * 1.07, (room - width) / max(1, len(cards) - 1))
    for place, name in enumerate(cards):
        sprite = _dimmed(name, width) if dim else card(name, width)
        put(image, sprite, x + (place - (len(cards) - 1) / 2) * step, y)


def draw_four_cards(picture: FourCards) -> Image.Image:
    image = felt()
    for place, value in enumerate(picture.values):
        matched = value in picture.matched
        y = 110 if matched else 126 if picture.matched else 118
        put(image, card(str(value), 122, matched), 101 + place * 146, y)
    return image


def draw_one_card(picture: OneCard) -> Image.Image:
    image = felt()
    for x in (130, 186, 510, 454):
        put(image, card(HIDDEN, 104), x, 120)
    put(image, card(picture.card, 140, True), 320, 120)
    return image


def draw_strip(picture: Strip) -> Image.Image:
    """It is drawn often, so it is pasted together from parts that are already in the palette."""
    image, cards = _strip().copy(), picture.cards[-_MOST_IN_A_STRIP:]
    places = max(len(cards), picture.places)
    left = (image.width - places * _TILE[0]) // 2
    for place, name in enumerate((*cards, *[""] * (places - len(cards)))):
        image.paste(_tile(name), (left + place * _TILE[0], (image.height - _TILE[1]) // 2))
    return image


@cache
def _strip() -> Image.Image:
    return indexed(Image.new("RGB", (640, _TILE[1] + 4), FELT))


@cache
def _tile(name: str) -> Image.Image:
    tile = Image.new("RGB", _TILE, FELT)
    sprite = card(name, 70) if name else plate(68, 96, FELT_DARK, FELT_DARK)
    put(tile, sprite, _TILE[0] / 2, _TILE[1] / 2)
    return indexed(tile)
