"""Plays the browser demo in headless Chromium, for its test and for the screenshots."""

import os
import re
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from playwright.async_api import Browser, ConsoleMessage, Locator, Page, async_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
NO_BROWSER = "Found no Chromium or Chrome. Put one on PATH, or its path in BUBKISS_BROWSER."
FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
)
IDLE = """() => {
    const page = window.simcordPreview;
    if (document.querySelector('#demo-bar[aria-busy=true]')) return false;
    return page?.ready && !page.pendingQuery && page.awaitingRevision === null;
}"""


def find_browser() -> str | None:
    chosen = os.environ.get("BUBKISS_BROWSER")
    return next(filter(None, map(shutil.which, [chosen] if chosen else NAMES)), None)


@asynccontextmanager
async def chromium() -> AsyncIterator[Browser]:
    if not (path := find_browser()):
        raise FileNotFoundError(NO_BROWSER)
    async with (
        async_playwright() as playwright,
        await playwright.chromium.launch(executable_path=path, args=FLAGS) as browser,
    ):
        yield browser


class Tab:
    """One visitor's page. Every action returns once the page has drawn the bot's answer."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.problems: list[str] = []  # Console errors, which include every failed request.
        page.on("pageerror", lambda error: self.problems.append(str(error)))
        page.on("console", self._note)

    def _note(self, line: ConsoleMessage) -> None:
        if line.type == "error":
            self.problems.append(f"{line.text} {line.location['url']}")

    @classmethod
    async def open(cls, browser: Browser, url: str, width: int = 1100, height: int = 900) -> "Tab":
        # The page's own policy would forbid the scripts that Playwright waits with.
        page = await browser.new_page(viewport={"width": width, "height": height}, bypass_csp=True)
        tab = cls(page)
        await page.goto(url)
        await tab.idle()
        return tab

    async def idle(self) -> None:
        await self.page.wait_for_function(IDLE)

    def message(self, text: str) -> Locator:
        """The newest message with that text in it."""
        return self.page.locator(".channel-message", has_text=text).last

    async def command(self, name: str, /, **options: str) -> None:
        """A value that starts with `@` is a person."""
        await self.page.fill("#channel-composer-input", f"/{name}")
        title = self.page.get_by_text(f"/{name}", exact=True)
        await self.page.locator(".command-entry", has=title).click()
        for option, value in options.items():
            box = self.page.locator(f'.command-option-input[data-option="{option}"]')
            if not await box.count():
                await self.page.click(".command-ghost")
                await self.page.click(f'.command-suggestion[data-value="{option}"]')
            await box.fill(value.removeprefix("@"))
            await self.idle()
            if value.startswith("@"):
                await self.page.locator(".command-suggestion", has_text=value[1:]).first.click()
        await self.page.locator(".command-chip").press("Enter")
        await self.page.locator(".command-chip").wait_for(state="hidden")
        await self.idle()

    async def press(self, label: str) -> None:
        """The newest button with that label, with or without a price after it."""
        name = re.compile(rf"(^|\W){re.escape(label)}( \(.*\))?$")
        await self.page.locator(".channel-message").get_by_role("button", name=name).last.click()
        await self.idle()

    async def pick(self, label: str) -> None:
        """The option with that label, in the newest menu."""
        await self.page.locator(".channel-message .select-trigger").last.click()
        title = self.page.get_by_text(label, exact=True)
        await self.page.locator(".select-option", has=title).click()
        await self.idle()

    async def fill(self, *values: str) -> None:
        """Fill in the open form from the top, and submit it."""
        form = self.page.locator("#modal-root")
        for index, value in enumerate(values):
            await form.get_by_role("textbox").nth(index).fill(value)
        await form.get_by_role("button", name="Submit").click()
        await form.get_by_role("textbox").first.wait_for(state="hidden")
        await self.idle()

    async def type(self, line: str) -> None:
        """One of the demo's own verbs, such as `wait 1d`."""
        await self.page.fill("#channel-composer-input", line)
        await self.page.press("#channel-composer-input", "Enter")
        await self.idle()

    async def become(self, player: str) -> None:
        await self.page.select_option("#viewer-picker", label=player)
        await self.idle()
