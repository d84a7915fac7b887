"""Every table at its fullest fits a phone, as a real browser draws it in German."""

import os

import pytest

from bench.browser import NO_BROWSER, chromium, find_browser
from bench.full_tables import SCREEN, height, moments

TIGHTEST = (
    *("roulette-3", "race-9", "craps-9", "blackjack-7", "poker-9", "guess-9"),
    *("holdem-2", "holdem-9", "tournament-3", "practice", "play", "blackjack-solo-split"),
    *("omaha-3", "paused", "night"),
)
"""`python -m bench.full_tables` has the other sizes."""


@pytest.mark.parametrize("scene", TIGHTEST)
async def test_it_fits_a_phone(scene):
    if not find_browser():
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(NO_BROWSER)
    async with chromium() as browser:
        heights = [(at, await height(shown)) async for at, shown in moments(browser, scene, "de")]
    assert heights
    assert [(at, pixels) for at, pixels in heights if pixels > SCREEN] == []
