"""From a picture to its PNG."""

from threading import Lock
from typing import assert_never

from PIL import Image

from bot.art import cards, chart, coin, dice, felts, palette, pictures, slots, wheel
from bot.art.pictures import Picture

# Pillow fills the shared palette's lookup table as it goes, with the GIL released. Drawing mostly
# holds the GIL anyway, and compression, the longest step, runs outside this lock.
_EASEL = Lock()


def render(picture: Picture) -> bytes:
    """The same bytes for the same picture, from any thread."""
    with _EASEL:
        image = palette.indexed(_draw(picture))
    return palette.png(image)


def _draw(picture: Picture) -> Image.Image:
    match picture:
        case pictures.FourCards():
            return cards.draw_four_cards(picture)
        case pictures.OneCard():
            return cards.draw_one_card(picture)
        case pictures.Reels():
            return slots.draw_reels(picture)
        case pictures.Wheel():
            return wheel.draw_wheel(picture)
        case pictures.Dice():
            return dice.draw_dice(picture)
        case pictures.Die():
            return dice.draw_die(picture)
        case pictures.Coin():
            return coin.draw_coin(picture)
        case pictures.BlackjackFelt():
            return felts.draw_blackjack(picture)
        case pictures.HoldemFelt():
            return felts.draw_holdem(picture)
        case pictures.Chart():
            return chart.draw_chart(picture)
        case _:
            assert_never(picture)
