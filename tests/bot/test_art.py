"""The pictures show what they are told to, and stay small."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from io import BytesIO
from itertools import pairwise, product
from math import atan2, degrees
from random import Random

import pytest
from PIL import Image, ImageDraw

from bench.pictures import DECK, SOLO_KB, SOLOS, TABLES, measure
from bot.art import wheel
from bot.art.canvas import polar
from bot.art.palette import GOLD, INK, IVORY, RED
from bot.art.pictures import (
    BlackjackFelt,
    Chart,
    Coin,
    Dice,
    Die,
    FourCards,
    HoldemFelt,
    OneCard,
    Reels,
    SeatPicture,
    Strip,
    Wheel,
)
from bot.art.render import render
from bot.locales.language import ENGLISH
from engine.games.roulette.rules import colour

ANA = SeatPicture("Ana", "$500", (("As", "Td"),))
MOODS = [ANA, replace(ANA, label="Bo"), replace(ANA, chips=""), replace(ANA, hands=())]
MOODS += [replace(ANA, **{flag: True}) for flag in ("won", "out")]


def seen(picture):
    return Image.open(BytesIO(render(picture)), formats=["PNG"]).convert("RGB")


def near(pixel, paint):
    return all(abs(a - b) <= 12 for a, b in zip(pixel, paint, strict=True))


def pips(image):
    """Counts the round patches of ink, erasing each as it is found."""
    count = 0
    for x, y in product(range(8, image.width - 8, 4), range(24, image.height - 24, 4)):
        patch = (image.getpixel((x + dx, y + dy)) for dx, dy in product((-5, 5), repeat=2))
        if all(near(pixel, INK) or near(pixel, RED) for pixel in patch):
            ImageDraw.floodfill(image, (x, y), IVORY, thresh=40)
            count += 1
    return count


def whale(hands, cards):
    return SeatPicture("W" * 12, "+1,000,000,000,000", (tuple(DECK[30 : 30 + cards]),) * hands)


@pytest.mark.parametrize(
    "pictures",
    [
        [OneCard(name) for name in (*DECK, "??")],
        [FourCards((value, 1, 1, 1), lit) for value in range(1, 10) for lit in ((), (1,))],
        [Reels(line) for line in product(("cherry", "lemon", "bell", "seven"), repeat=3)],
        [Wheel(number) for number in range(37)],
        [Dice(dice, point) for dice in ((1, 2), (2, 1)) for point in (None, 4, 10)],
        [Coin("heads"), Coin("tails")],
        [Die(6, 6), Die(20, 6), Die(20, 9), Die(10**9, 10**9), Die(10**9, 10**9 - 1)],
        [BlackjackFelt(("Kc", hole), seat) for seat in MOODS for hole in ("??", "2d")],
        [HoldemFelt((), "", (ANA, seat)) for seat in MOODS],
        [HoldemFelt(tuple(DECK[:n]), pot, (ANA, ANA)) for n in range(6) for pot in ("", "$5")],
        [
            Strip(("As", low, *DECK[:n])[: n or 2], 5 if n else 0)
            for low in ("9d", "9c")
            for n in (0, 3, 4, 5)
        ],
        [Chart(((0, 5), (time, last))) for time in (0, 86_400) for last in (0, 5, 10**15)],
    ],
    ids=lambda pictures: type(pictures[0]).__name__,
)
def test_different_things_look_different(pictures):
    assert len({render(picture) for picture in pictures}) == len(pictures)


def test_the_wheel_has_every_number_in_alternating_colours():
    assert sorted(wheel.POCKETS) == list(range(37))
    assert all(colour(a) != colour(b) for a, b in pairwise((*wheel.POCKETS, 0)))


@pytest.mark.parametrize("number", range(37))
def test_the_ball_sits_in_its_pocket(number):
    """Walking round the drawn wheel from the ball meets the colours that follow its number."""
    image = seen(Wheel(number))
    x, y = wheel.ball_at(number)
    assert near(image.getpixel((x, y)), IVORY)

    bearing = degrees(atan2(x - wheel.HUB[0], wheel.HUB[1] - y))
    for step in range(-4, 5):
        neighbour = wheel.POCKETS[(wheel.POCKETS.index(number) + step) % 37]
        pixel = image.getpixel(polar(*wheel.HUB, 190, bearing + step * 360 / 37))
        assert near(pixel, wheel.PAINT[colour(neighbour)])


@pytest.mark.parametrize("face", range(1, 7))
def test_dice_have_as_many_pips_as_they_rolled(face):
    assert pips(seen(Die(6, face))) == face
    pair = seen(Dice((face, 7 - face), None))
    assert pips(pair.crop((0, 0, 320, 240))) == face
    assert pips(pair.crop((320, 0, 640, 240))) == 7 - face


def test_only_matching_reels_light_up():
    image = seen(Reels(("bell", "lemon", "bell")))
    assert [near(image.getpixel((x, 37)), GOLD) for x in (150, 320, 490)] == [True, False, True]


def test_no_holdem_cards_cover_a_players_plate():
    """Winning turns a plate gold, so the gold gained measures how much of the plates shows."""

    def gold(seat):
        image = seen(HoldemFelt(tuple(DECK[:5]), "$1,000,000,000", (seat, seat)))
        return sum(count for count, pixel in image.getcolors() if near(pixel, GOLD))

    def showing(hands):
        seat = SeatPicture("", "", hands)
        return gold(replace(seat, won=True)) - gold(seat)

    assert showing(ANA.hands) == pytest.approx(showing(()), rel=0.001)


def test_solo_pictures_are_light_enough_for_a_phone():
    rng = Random(7)
    pictures = [make(rng) for make in SOLOS.values() for _ in range(5)]
    pictures.append(BlackjackFelt(tuple(DECK[:10]), whale(4, 10)))
    pictures.append(Chart(tuple((step, rng.randrange(10**6)) for step in range(200))))
    assert max(len(render(picture)) for picture in pictures) <= SOLO_KB * 1000


def test_threads_draw_the_same_bytes():
    pictures = [make(Random(2)) for make in (SOLOS | TABLES).values()] * 3
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(render, pictures))
    assert together == [render(picture) for picture in pictures]


@pytest.mark.parametrize(
    ("chips", "text"),
    [(0, "$0"), (999, "$999"), (1_299, "$1.2k"), (999_999, "$999k"), (10**12, "$1T")],
)
def test_chart_labels_are_short_and_never_flatter(chips, text):
    assert ENGLISH.chips(chips, short=True) == text


def test_the_benchmark_covers_every_kind():
    assert [row.kind for row in measure(samples=1)] == [*SOLOS, *TABLES]
