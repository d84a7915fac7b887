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
from playwright.async_api import Browser, Locator
from simcord.backend.models import Message

from bench.browser import NO_BROWSER, Tab, chromium, find_browser
from bench.scenes import SCENES
from bot.demo.console import Console
from bot.demo.server import Server, simulated
from bot.demo.transcript import Transcript, choices
from bot.demo.web import served
from bot.host.config import load_config
from bot.locales.language import language_of

IMAGES = Path(__file__).parent.parent / "docs" / "images"
WIDTHS = {"desktop": 520, "phone": 360}
WINDOW_HEIGHT = 1400
SHEET_SIDE = 2000
SHEET_COLUMNS = 4
CAPTION_HEIGHT = 28
MOST_TURNS = 100
PRICED = ("Call", "Bet", "Raise")
FRAMING = "#messages-sidebar { display: none } .channel-message { padding: 12px 0 !important }"
README = (
    *("poker", "slots", "leaderboard"),
    *("blackjack", "roulette-table", "holdem"),
    *("tournament", "panel", "german"),
)


class Stage:
    """Plays a scene straight on the simulated server. The page is only for looking."""

    def __init__(self, server: Server, language: str = "en") -> None:
        self._language = language_of(language)
        self._server = server
        self._console = Console(server)
        self._transcript = Transcript(server)
        self.viewer = "alice"

    async def play(self, script: str) -> AsyncIterator[tuple[str, int]]:
        """Pauses at every `shoot`, with its name and the id of the message."""
        for line in filter(None, map(str.strip, script.split(";"))):
            verb, _, rest = line.partition(" ")
            most = MOST_TURNS
            if verb.isdigit():  # As in `3 turns Call`.
                most, (verb, _, rest) = int(verb), rest.partition(" ")
            if verb in ("press", "all", "turns"):
                line = f"{verb} {(rest := self._label(rest))}"
            if verb in ("shoot", "panel"):
                yield rest, self._subject(private=verb == "panel")
            elif verb == "wait":
                await self._server.env.advance_time(float(rest))
            elif verb == "up":  # From here on, `panel` is that of whoever is up now.
                self.viewer = self._who_is_up() or self.viewer
                await self._type(f"as {self.viewer}")
                await self._type(f"press {self._label('My cards')}")
            elif verb == "all":
                await self._everyone_presses(rest)
            elif verb == "turns":
                await self._press_in_turn(rest, most)
            elif (printed := await self._type(line)).startswith("!"):
                raise SystemExit(f"{line}: {printed}")

    def _label(self, english: str) -> str:
        """How a button begins in the server's language."""
        form = f"{english} {{chips}}" if english in PRICED else english
        return re.split(r"\W*\{", self._language.gettext(form))[0]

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

    def _table(self) -> Message:
        return self._server.env.backend.get_message(self._server.channel.id, self._subject())

    def _who_is_up(self) -> str | None:
        """No two players may share an initial."""
        up = re.search(r"👉 (\w)", self._table().embeds[-1]["description"])
        return up and next(name for name in self._server.players if name[0] == up[1].lower())

    async def _press_in_turn(self, label: str, most: int) -> None:
        """Whoever is up presses it, for as long as it is on offer."""
        player = self._console.player
        for _ in range(most):
            offered = [c.label for c in choices(self._table()) if re.match(rf"{label}\b", c.label)]
            if not (offered and (up := self._who_is_up())):
                break
            await self._type(f"as {up}")
            await self._type(f"press {offered[0]}")
            if label == self._label("All-in"):
                await self._type(f"press {self._label('Confirm all-in')}")
        self._console.player = player

    def _subject(self, private: bool = False) -> int:
        """A private one is the answer to a command or a press, and never a letter after it."""
        viewer, backend = self._server.players[self.viewer], self._server.env.backend
        answers = {record.message_id for record in backend.interactions.values()}
        panels = (m for m in reversed(self._transcript.visible(viewer)) if m.embeds)
        return next(
            message.id
            for message in panels
            if message.is_ephemeral == private
            and (not private or message.id in answers or "move:" in str(message.components))
        )


async def drawn(tab: Tab, message_id: int) -> Locator:
    """The message as it is now, with its picture."""
    await tab.page.evaluate("document.getElementById('refresh').click()")
    await tab.idle()
    message = tab.page.locator(f'.channel-message[data-message-id="{message_id}"]')
    await message.evaluate(
        "message => Promise.all([...message.querySelectorAll('img[src]')].map(i => i.decode()))"
    )
    return message


async def shoot(message: Locator) -> Image.Image:
    right = await message.evaluate(
        """message => Math.max(...[...message.querySelectorAll('.embed-card, .component-button')]
            .filter(part => !part.closest('.message-context-actions'))
            .map(part => part.getBoundingClientRect().right)
        ) - message.getBoundingClientRect().left"""
    )
    image = Image.open(io.BytesIO(await message.screenshot(style=FRAMING))).convert("RGB")
    return image.crop((0, 0, min(image.width, round(right) + 16), image.height))


async def take(
    browser: Browser, everything: bool, language: str
) -> dict[str, dict[str, Image.Image]]:
    """The pictures by device, then by name."""
    shots: dict[str, dict[str, Image.Image]] = {
        device: {} for device in (WIDTHS if everything else ["desktop"])
    }
    for seed, script in SCENES:
        if not (
            everything or any(re.search(rf"(shoot|panel) {name}(;|$)", script) for name in README)
        ):
            continue
        async with (
            simulated(None, seed, load_config().batch_size, language=language) as server,
            served(server) as preview,
        ):
            tabs = {
                d: await Tab.open(browser, preview.url, WIDTHS[d], WINDOW_HEIGHT) for d in shots
            }
            async for name, message_id in Stage(server, language).play(script):
                if everything or name in README:
                    for device, tab in tabs.items():
                        shots[device][name] = await shoot(await drawn(tab, message_id))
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


async def remake(folder: Path | None, language: str) -> None:
    async with chromium() as browser:
        shots = await take(browser, folder is not None, language)
    IMAGES.mkdir(exist_ok=True)
    for name in README if language == "en" else ():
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
    parser.add_argument("--language", default="en", help="for --all; the README's are left alone")
    options = parser.parse_args()
    if not find_browser():
        sys.exit(NO_BROWSER)
    asyncio.run(remake(options.all, options.language))


if __name__ == "__main__":
    main()
