"""`bubkiss demo --web`, as a visitor meets it in a real browser."""

import asyncio
import os
import re
import socket
import sys
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import expect
from typer.testing import CliRunner

from bench.browser import NO_BROWSER, Tab, chromium, find_browser
from bot import cli

expect.set_options(timeout=20_000)


@asynccontextmanager
async def demo(*options):
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-c", "from bot.cli import app; app()"),
        *("demo", "--web", "--seed", "1", *options),
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )
    try:
        async with asyncio.timeout(120):
            yield process
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()


async def address(process):
    found = re.search(r"http://127\.0\.0\.1:\S+", (await process.stdout.readline()).decode())
    assert found, (await process.stderr.read()).decode()
    return found[0]


async def ending(process):
    _, errors = await process.communicate()
    return process.returncode, errors.decode()


@pytest.fixture
async def browser():
    if not find_browser():
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(NO_BROWSER)
    async with chromium() as browser:
        yield browser


async def test_a_visitor_plays_alone_and_then_both_seats_of_a_table(browser):
    async with demo() as process:
        tab = await Tab.open(browser, await address(process))
        await expect(tab.message("simulated server")).to_contain_text("/slots")

        await tab.command("poker", bet="10")
        await expect(tab.message("Round 1")).to_contain_text("Bankroll: $480")
        await expect(tab.message("Welcome to Bubkiss")).not_to_contain_text("</")
        await tab.press("Play again")
        await expect(tab.message("Round 2")).to_contain_text("Four-card poker")

        await tab.command("table roulette")
        await tab.press("Bet")
        await tab.fill("10", "red")
        await tab.become("bob")
        await expect(tab.message("You have $10 on red")).to_have_count(0)  # Only alice saw that.
        await tab.press("Bet")
        await tab.fill("10", "black")
        await tab.press("Ready")
        await tab.become("alice")
        await tab.press("Ready")
        await expect(tab.message("Last numbers")).to_contain_text(re.compile(r"alice [+-]10"))
        await expect(tab.message("Last numbers")).to_contain_text(re.compile(r"bob [+-]10"))

        await tab.page.get_by_text("More", exact=True).click()
        await tab.page.get_by_role("button", name="End preview session").click()
        assert await ending(process) == (0, "")


async def test_a_timer_edits_the_page_by_itself(browser):
    async with demo() as process:
        tab = await Tab.open(browser, await address(process))
        await tab.command("admin set", name="turn_seconds", value="5")
        await tab.command("blackjack", bet="10")

        await expect(tab.message("Your move")).to_be_visible()
        await expect(tab.message("Net change this game")).to_be_visible()


async def test_two_pages_clicking_at_once_lose_no_click(browser):
    async def guess_five_more(tab):
        for _ in range(5):
            await tab.press("Play again")

    async with demo() as process:
        url = await address(process)
        tabs = [await Tab.open(browser, url) for _ in range(2)]
        await tabs[0].command("guess coin", side="heads")
        await expect(tabs[1].message("Round 1")).to_be_visible()

        await asyncio.gather(*map(guess_five_more, tabs))

        await expect(tabs[1].message("Round 11")).to_be_visible()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM to send.")
async def test_sigterm_stops_it_cleanly():
    async with demo() as process:
        await address(process)
        process.terminate()
        assert await ending(process) == (0, "")


async def test_a_port_in_use_is_explained():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        async with demo("--port", str(taken.getsockname()[1])) as process:
            code, errors = await ending(process)
    assert code == cli.NEEDS_THE_HOST
    assert errors.startswith("Cannot serve the page")


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(cli, "find_spec", lambda module: module == "simcord")
    result = CliRunner().invoke(cli.app, ["demo", "--web"])
    assert result.exit_code == 1
    assert 'pip install ".[web]"' in result.output
