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

MARKUP = r"-# |<[#@/]|<t:"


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


async def in_view(tab, text):
    await expect(tab.message(text).get_by_text(text).first).to_be_in_viewport(ratio=1)


async def test_a_first_visit_on_a_phone_shows_every_result(browser):
    async with demo() as process:
        tab = await Tab.open(browser, await address(process), width=390, height=700)
        await expect(tab.message("simulated server")).to_contain_text("/slots")
        requests = []
        tab.page.on("request", lambda request: requests.append(request))

        await tab.command("poker", bet="10")
        await expect(tab.message("Welcome to Bubkiss")).to_contain_text("play money")
        await in_view(tab, "Bankroll: $480")
        await tab.command("poker", bet="9999")
        await in_view(tab, "Bet between")
        await expect(tab.page.locator("#action-status")).to_have_text("Action completed")
        await tab.command("history")  # Its options are all optional.
        await in_view(tab, "Your history")
        await tab.command("help")
        await tab.pick("Slots")
        await in_view(tab, "Return to player")
        await tab.command("admin set", name="turn_seconds", value="5")
        await in_view(tab, "is now")
        await tab.command("blackjack", bet="10")
        await expect(tab.message("Blackjack · Round 2")).to_be_visible()  # A timer edited it.
        await in_view(tab, "Net change this game")

        # A slow page would ask for the deal's picture only now, after it was replaced.
        pictures = [request for request in requests if "/api/assets/" in request.url]
        again = [await tab.page.request.get(p.url, headers=p.headers) for p in pictures]
        assert {response.status for response in again} == {200}
        assert not re.search(MARKUP, await tab.page.inner_text("#channel-timeline"))
        assert tab.problems == []

        await tab.page.get_by_text("More", exact=True).click()
        await tab.page.get_by_role("button", name="End preview session").click()
        assert await ending(process) == (0, "")


async def test_a_first_practice_on_a_phone_has_cards_and_moves_in_view(browser):
    async with demo() as process:
        tab = await Tab.open(browser, await address(process), width=360, height=720)
        await tab.command("practice")
        await in_view(tab, "Your cards")
        moves = tab.message("Your cards").get_by_role("button", name="All-in")
        await expect(moves).to_be_in_viewport(ratio=1)


async def test_two_pages_share_a_table_and_lose_no_click(browser):
    async def guess_three_more(tab):
        for _ in range(3):
            await tab.press("Play again")

    async with demo() as process:
        url = await address(process)
        tabs = alice, other = await asyncio.gather(*(Tab.open(browser, url) for _ in range(2)))
        await alice.command("guess coin", side="heads")
        await expect(other.message("Round 1")).to_be_visible()
        await asyncio.gather(*map(guess_three_more, tabs))
        await in_view(other, "Round 7")

        await asyncio.gather(alice.command("table roulette"), other.become("bob"))
        await expect(alice.message("Welcome to Bubkiss")).to_have_count(1)
        await expect(other.message("Welcome to Bubkiss")).to_have_count(0)  # Only alice sees it.
        await asyncio.gather(alice.press("Red"), other.press("Black"))
        await asyncio.gather(*(tab.press("Ready") for tab in tabs))
        for name in ("alice", "bob"):
            await expect(alice.message("Last numbers")).to_contain_text(
                re.compile(rf"{name} [+-]10")
            )

        await alice.command("table list")
        await in_view(alice, "#casino")
        assert alice.problems + other.problems == []

        if sys.platform != "win32":  # Windows has no SIGTERM to send.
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
