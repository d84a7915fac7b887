"""`bubkiss demo --web`, as a visitor meets it in a real browser."""

import asyncio
import os
import re
import socket
import sys
from contextlib import asynccontextmanager
from datetime import datetime, timedelta

import aiohttp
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
        await expect(tab.message("simulated server")).to_contain_text("/play")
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


async def roles(tab, name):
    await tab.page.click("#demo-players")
    row = tab.page.locator("#demo-list > button", has_text=name)
    shown = await row.locator(".demo-role").all_inner_texts()
    await tab.page.keyboard.press("Escape")
    return shown


async def clock(tab):
    return datetime.fromisoformat(await tab.page.get_attribute("#demo-clock", "datetime"))


async def test_an_open_page_goes_on_over_a_restart_and_a_role_runs_out(browser, tmp_path):
    kept = ("--db", str(tmp_path / "demo.db"))
    async with demo(*kept) as process:
        url = await address(process)
        tab = await Tab.open(browser, url, width=360, height=720)
        chosen = tab.page.locator("#viewer-picker option:checked")
        await tab.type("all /admin shop add vip 100 3")
        other = await Tab.open(browser, url)
        await tab.type("as bob")
        await tab.command("shop")
        await tab.pick("vip · $100")
        await tab.press("Confirm")
        began = await clock(tab)
        await tab.type("wait 86400")
        await expect(tab.page.locator("#channel-composer-input")).to_be_empty()
        await tab.command("table roulette")
        await other.page.reload()
        await other.idle()
        await expect(other.page.locator("#viewer-picker option:checked")).to_have_text("alice")
        await other.page.close()
        assert tab.problems == []
    await expect(tab.page.locator("#demo-note")).to_contain_text("has stopped")

    async with demo(*kept) as process:
        assert await address(process) == url
        await expect(tab.page.locator("#demo-note")).to_be_hidden()
        await expect(tab.message("Roulette")).to_be_visible()
        await expect(chosen).to_have_text("bob")
        assert await roles(tab, "bob") == ["vip"]
        assert (await clock(tab) - began).days == 1
        await tab.type("wait soon")
        await expect(tab.page.locator("#demo-note")).to_contain_text("wait takes seconds")
        await tab.page.select_option("#demo-skip", label="1 week")
        await tab.idle()
        assert await clock(tab) - began > timedelta(days=8)
        assert await roles(tab, "bob") == []


async def test_twelve_players_join_with_one_press_on_a_german_phone(browser):
    async with demo("--players", "12", "--language", "de") as process:
        tab = await Tab.open(browser, await address(process), width=360, height=720)
        await expect(tab.message("simulierten Server")).to_contain_text("/play")
        await expect(tab.page.locator("#demo-clock")).to_have_text(re.compile(r"^\w\w\., \d+\. "))
        await tab.command("tournament create", buy_in="10")
        await tab.page.click("#demo-everyone")
        await tab.press("Beitreten")
        await expect(tab.page.locator("#demo-note")).to_contain_text("12 von 12")
        await tab.page.click("#demo-players")
        await tab.page.locator("#demo-list > button", has_text="lena").click()
        await expect(tab.message("Willkommen")).to_have_count(1)
        await expect(tab.page.locator("#viewer-picker option:checked")).to_have_text("lena")
        assert not re.search(r"\b[AP]M\b|\bago\b", await tab.page.inner_text("#channel-timeline"))

        await tab.type("all Start")
        await tab.type("wait 20")
        call = tab.message("Platz nehmen")
        table = await call.get_by_role("link").inner_text()
        await call.get_by_role("link").click()
        await expect(tab.page.locator(".embed-title", has_text=table)).to_be_in_viewport()
        ping = tab.message("du bist dran").get_by_text(re.compile(r"^@\w+$"))
        up = await ping.inner_text()
        await ping.click()
        await expect(tab.page.locator("#viewer-picker option:checked")).to_have_text(up[1:])
        await tab.idle()

        await tab.page.fill("#channel-composer-input", "/tournament create")
        await tab.page.locator(".command-entry").first.click()
        for part in (".command-context-close", "#send-message", "#demo-skip", "#demo-clock"):
            await expect(tab.page.locator(part)).to_be_in_viewport(ratio=1)
        assert tab.problems == []


async def test_the_controls_are_behind_the_key_which_changes_with_the_port(tmp_path):
    async def status(url, **headers):
        origin, key = url.split("/#")
        headers = {"X-Simcord-Capability": key} | headers
        order = {"kind": "demo", "verb": "wait", "rest": "1"}
        async with aiohttp.ClientSession(origin) as session:
            async with session.post(
                "/api/pages", json={}, headers={"X-Simcord-Capability": key}
            ) as r:
                headers["X-Simcord-Context"] = (await r.json())["context"]["id"]
            async with session.post("/api/action", json=order, headers=headers) as response:
                return response.status

    kept = ("--db", str(tmp_path / "demo.db"))
    async with demo(*kept) as process:
        url = await address(process)
        port, key = re.search(r":(\d+)/#(.+)", url).groups()
        assert await status(url) == 200
        assert await status(url, **{"X-Simcord-Capability": ""}) == 401
        assert await status(url, Origin="http://elsewhere.invalid") == 401
        assert await status(url, Host="elsewhere.invalid") == 401
    with socket.create_server(("127.0.0.1", int(port))):
        async with demo(*kept) as process:
            moved = await address(process)
            assert await status(moved) == 200
            assert await status(moved, **{"X-Simcord-Capability": key}) == 401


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
