"""From a picture to its PNG."""

from collections.abc import Callable
from threading import Lock
from typing import Any

from PIL import Image

from bot.art import (
    cards,
    chart,
    coin,
    dice,
    felts,
    lettering,
    palette,
    pictures,
    race,
    slots,
    wheel,
    winnings,
)
from bot.art.pictures import Captioned, Picture

# Pillow fills the shared palette's lookup table as it goes, with the GIL released. Drawing mostly
# holds the GIL anyway, and compression, the longest step, runs outside this lock.
_EASEL = Lock()


def _draw_captioned(captioned: Captioned) -> Image.Image:
    before = lettering.LANGUAGE.set(captioned.language)
    try:
        return _paint(captioned.picture)
    finally:
        lettering.LANGUAGE.reset(before)


PAINTERS: dict[type[Picture], Callable[[Any], Image.Image]] = {
    pictures.Captioned: _draw_captioned,
    pictures.FourCards: cards.draw_four_cards,
    pictures.Reels: slots.draw_reels,
    pictures.Wheel: wheel.draw_wheel,
    pictures.Dice: dice.draw_dice,
    pictures.Coin: coin.draw_coin,
    pictures.Die: dice.draw_die,
    pictures.OneCard: cards.draw_one_card,
    pictures.Strip: cards.draw_strip,
    pictures.BlackjackFelt: felts.draw_blackjack,
    pictures.HoldemFelt: felts.draw_holdem,
    pictures.Chart: chart.draw_chart,
    pictures.Winnings: winnings.draw_winnings,
    pictures.Track: race.draw_track,
}


def _paint(picture: Picture) -> Image.Image:
    return PAINTERS[type(picture)](picture)


def render(picture: Picture) -> bytes:
    """The same bytes for the same picture, from any thread."""
    with _EASEL:
        image = palette.indexed(_paint(picture))
    return palette.png(image)
