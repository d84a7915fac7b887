"""The standings at their fullest fit a phone, as a real browser draws them in German."""

import os

import pytest

from bench.browser import NO_BROWSER, Tab, chromium, find_browser
from bench.full_tables import SCREEN, height, widest_name
from bench.screenshots import WIDTHS, WINDOW_HEIGHT, drawn
from bot.delivery.render import payload
from bot.delivery.routes import Allowance, ChannelRoute
from bot.demo.server import simulated
from bot.demo.web import served
from bot.locales.language import language_of
from bot.ui import night_standings as views
from data.records import Standing
from data.rows import PlayedNight
from engine.casino import BATCH_SIZE
from engine.games.tournament.options import MAX_NAME
from engine.league.night_standings import NightTable, PastNight, SeasonTable


def fullest(players):
    rows = [Standing(n, n, widest_name("a"), 760 - n) for n in range(1, players + 1)]
    night = PlayedNight(1, 1_800_000_000, 1, ("Wmwmwmw " * MAX_NAME)[:MAX_NAME], 1, 1, players)
    tonight = NightTable(night, players, [row._replace(score=88) for row in rows])
    season = SeasonTable("2027-Q1", 1_806_000_000, False, rows)
    yield views.night_ended(tonight, season)
    yield views.standings(season, own_id=players)
    yield views.past_night(PastNight(tonight, night._replace(at=1), night), own_id=players)


async def test_the_standings_fit_a_phone():
    if not find_browser():
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(NO_BROWSER)
    heights = []
    async with (
        chromium() as browser,
        simulated(None, 1, BATCH_SIZE) as server,
        served(server) as preview,
    ):
        tab = await Tab.open(browser, preview.url, WIDTHS["phone"], WINDOW_HEIGHT)
        route = ChannelRoute(server.bot, server.channel.id, Allowance(1))
        for message in (*fullest(views.ROWS_POSTED), *fullest(90)):
            message.private = False
            await route.post(await payload(message, language_of("de")))
            posted = max(server.env.backend.messages[server.channel.id])
            heights.append(await height(await drawn(tab, posted)))
    assert max(heights) <= SCREEN
