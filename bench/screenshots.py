"""Remakes the README's images from the browser demo: python -m bench.screenshots [--all DIR]"""

import argparse
import asyncio
import io
import re
import sys
from collections.abc import AsyncIterator
from contextlib import redirect_stdout
from pathlib import Path

from PIL import Image, ImageDraw
from playwright.async_api import Browser

from bench.browser import NO_BROWSER, Tab, chromium, find_browser
from bot.demo.console import Console
from bot.demo.server import Server, simulated
from bot.demo.transcript import Transcript, choices
from bot.demo.web import served
from bot.host.config import load_config

IMAGES = Path(__file__).parent.parent / "docs" / "images"
WIDTHS = {"desktop": 640, "phone": 360}
WINDOW_HEIGHT = 1400
SHEET_SIDE = 2000
SHEET_COLUMNS = 4
CAPTION_HEIGHT = 28
FRAMING = "#messages-sidebar { display: none } .channel-message { padding: 12px 0 !important }"
ASIDES = ("You started with", "at this table.")  # The welcome and a panel are never the subject.
README = ("poker", "slots", "blackjack", "roulette-table", "holdem", "leaderboard")

# A seed, and lines for the terminal demo. `shoot` names a picture of the newest game message.
SCENES = (
    (1, "/poker 10; shoot poker"),
    (30, "/slots; shoot slots"),
    (4, "/blackjack 10; shoot blackjack; press Stand; shoot blackjack-finished"),
    (
        4,
        "/table roulette; /table bet 20 red; as bob; /table bet 10 black; /table bet 5 17;"
        "as carol; /table bet 15 red; shoot roulette-table-betting;"
        "press Ready; as bob; press Ready; as alice; press Ready; wait 5; shoot roulette-table",
    ),
    (
        1,
        "/table holdem; press Join; as bob; press Join; as carol; press Join; wait 9;"
        "all Call; all Check; all Minimum; shoot holdem;"
        "all Call; all Check; all Check; all Check; shoot holdem-result",
    ),
    (
        1,
        "/poker 10; /slots; as bob; /roulette 20 red; /craps 10; as carol; /daily; /slots;"
        "as alice; /leaderboard; shoot leaderboard; /stats; shoot stats; /help; shoot help",
    ),
    (
        1,
        "/roulette 10 red; shoot roulette; /craps 10; shoot craps; /guess coin heads;"
        "shoot guess-coin; /guess die 6 4; shoot guess-die; /guess card spades ace;"
        "shoot guess-card",
    ),
    (
        1,
        "/table craps; /table bet 10; as bob; /table bet 5; press Ready; as alice; press Roll;"
        "wait 5;"
        "shoot craps-table-rolling; wait 60; shoot craps-table-result",
    ),
    (
        1,
        "/table blackjack; /table bet 10; as bob; /table bet 25; all Ready; wait 5;"
        "shoot blackjack-table-playing; all Stand; shoot blackjack-table-result",
    ),
    (
        1,
        "/table poker 5; press Join; as bob; press Join; all Ready; wait 5;"
        "shoot poker-table-playing;"
        "all Stay; shoot poker-table-result",
    ),
    (
        1,
        "/table guess coin; press Join; as bob; press Join; all Ready; wait 5; press Heads;"
        "shoot guess-table-playing; all Tails; all Heads; all Tails; shoot guess-table-result",
    ),
)


class Stage:
    """Plays a scene straight on the simulated server. The page is only for looking."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._console = Console(server)
        self._transcript = Transcript(server)

    async def play(self, script: str) -> AsyncIterator[tuple[str, int]]:
        """Pauses at every `shoot`, with its name and the id of the message."""
        for line in map(str.strip, script.split(";")):
            verb, _, rest = line.partition(" ")
            if verb == "shoot":
                yield rest, self._subject()
            elif verb == "wait":
                await self._server.env.advance_time(float(rest))
            elif verb == "all":
                await self._everyone_presses(rest)
            elif verb == "turns":
                await self._press_in_turn(rest)
            elif (printed := await self._type(line)).startswith("!"):
                raise SystemExit(f"{line}: {printed}")

    async def _type(self, line: str) -> str:
        with redirect_stdout(io.StringIO()) as printed:
            await self._console.handle(line)
        return printed.getvalue()

    async def _everyone_presses(self, label: str) -> None:
        """In the order of their names; whoever may not is refused in private."""
        player = self._console.player
        for name in self._server.players:
            await self._type(f"as {name}")
            await self._type(f"press {label}")
        self._console.player = player

    async def _press_in_turn(self, label: str) -> None:
        """Whoever is up presses it, for as long as it is on offer."""
        backend, player = self._server.env.backend, self._console.player
        while True:
            table = backend.get_message(self._server.channel.id, self._subject())
            up = re.search(r"👉 (\w+)", table.embeds[-1]["description"])
            if not (up and any(choice.label.startswith(label) for choice in choices(table))):
                break
            await self._type(f"as {next(n for n in self._server.players if n.startswith(up[1]))}")
            await self._type(f"press {label}")
        self._console.player = player

    def _subject(self) -> int:
        alice = self._server.players["alice"]
        return next(
            message.id
            for message in reversed(self._transcript.visible(alice))
            if message.embeds and not any(aside in str(message.embeds) for aside in ASIDES)
        )


async def shoot(tab: Tab, message_id: int) -> Image.Image:
    await tab.page.evaluate("document.getElementById('refresh').click()")
    await tab.idle()
    message = tab.page.locator(f'.channel-message[data-message-id="{message_id}"]')
    right = await message.evaluate(
        """message => Math.max(...[...message.querySelectorAll('.embed-card, button')]
            .filter(part => !part.closest('.message-context-actions'))
            .map(part => part.getBoundingClientRect().right)
        ) - message.getBoundingClientRect().left"""
    )
    image = Image.open(io.BytesIO(await message.screenshot(style=FRAMING))).convert("RGB")
    return image.crop((0, 0, min(image.width, round(right) + 16), image.height))


async def take(browser: Browser, everything: bool) -> dict[str, dict[str, Image.Image]]:
    """The pictures by device, then by name."""
    shots: dict[str, dict[str, Image.Image]] = {
        device: {} for device in (WIDTHS if everything else ["desktop"])
    }
    for seed, script in SCENES:
        if not (everything or any(f"shoot {name};" in f"{script};" for name in README)):
            continue
        async with (
            simulated(None, seed, load_config().batch_size) as server,
            served(server) as preview,
        ):
            tabs = {
                d: await Tab.open(browser, preview.url, WIDTHS[d], WINDOW_HEIGHT) for d in shots
            }
            async for name, message_id in Stage(server).play(script):
                if everything or name in README:
                    for device, tab in tabs.items():
                        shots[device][name] = await shoot(tab, message_id)
            for tab in tabs.values():
                await tab.page.close()
    return shots


def contact_sheet(shots: list[tuple[str, Image.Image]]) -> Image.Image:
    rows = [shots[start : start + SHEET_COLUMNS] for start in range(0, len(shots), SHEET_COLUMNS)]
    heights = [CAPTION_HEIGHT + max(image.height for _, image in row) for row in rows]
    width = max(sum(image.width + 4 for _, image in row) for row in rows)
    sheet = Image.new("RGB", (width, sum(heights)))
    for index, row in enumerate(rows):
        x, y = 0, sum(heights[:index])
        for name, image in row:
            ImageDraw.Draw(sheet).text((x + 4, y + 4), name, font_size=18)
            sheet.paste(image, (x, y + CAPTION_HEIGHT))
            x += image.width + 4
    sheet.thumbnail((SHEET_SIDE, SHEET_SIDE))
    return sheet


def save_sheets(shots: list[tuple[str, Image.Image]], folder: Path, stem: str) -> None:
    size = 2 * SHEET_COLUMNS
    for number, start in enumerate(range(0, len(shots), size), 1):
        contact_sheet(shots[start : start + size]).save(folder / f"{stem}-{number}.png")


async def remake(folder: Path | None) -> None:
    async with chromium() as browser:
        shots = await take(browser, everything=folder is not None)
    IMAGES.mkdir(exist_ok=True)
    for name in README:
        small = shots["desktop"][name].quantize(method=Image.Quantize.FASTOCTREE)
        small.save(IMAGES / f"{name}.png", optimize=True)
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        for device, images in shots.items():
            for name, image in images.items():
                image.save(folder / f"{name}.{device}.png")
            save_sheets(list(images.items()), folder, device)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--all", type=Path, metavar="DIR", help="also shoot every game, with contact sheets"
    )
    folder = parser.parse_args().all
    if not find_browser():
        sys.exit(NO_BROWSER)
    asyncio.run(remake(folder))


if __name__ == "__main__":
    main()
