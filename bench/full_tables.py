"""Shoots every table full, on a phone, and measures it: python -m bench.full_tables DIR"""

import argparse
import asyncio
import sys
from collections.abc import Callable
from pathlib import Path
from string import ascii_lowercase

from PIL import Image

from bench.browser import NO_BROWSER, Tab, chromium, find_browser
from bench.screenshots import WIDTHS, WINDOW_HEIGHT, Stage, save_sheets, shoot
from bot.demo.server import simulated
from bot.demo.web import served
from bot.host.config import load_config

SCREEN = 700
HEADER = 75  # The margins, and the lines that say who sent the message.
CROWD = ("alice", *(f"{letter}artholomew_the_great" for letter in ascii_lowercase[1:25]))
SPOTS = ("red", "black", "17", "odd", "even", "0", "red; /table bet 5 32; /table bet 3 low")


def each(players: int, line: Callable[[int], str]) -> str:
    return "".join(f"as {name}; {line(n)};" for n, name in enumerate(CROWD[:players]))


def presses(players: int, label: str) -> str:
    return each(players, lambda _: f"press {label}")


RACE = each(25, lambda n: f"/table bet {5 + n} {n % 6 + 1}")
ROULETTE = each(25, lambda n: f"/table bet {5 + n} {SPOTS[n % len(SPOTS)]}")
CRAPS = each(12, lambda n: f"/table bet {5 + n}; press Field")
BLACKJACK = each(7, lambda n: f"/table bet {5 + n}")
SCENES = {
    "race": f"/table race; {RACE} shoot bets; all Ready; wait 7; shoot running; wait 20;"
    f"shoot result; {RACE} shoot next",
    "roulette": f"/table roulette; {ROULETTE} shoot bets; all Ready; wait 6; shoot result;"
    f"{ROULETTE} shoot next",
    "craps": f"/table craps; {CRAPS} shoot bets; all Ready; as alice; press Roll; wait 6;"
    f"shoot result; {presses(12, 'Field')} shoot next",
    "blackjack": f"/table blackjack; {BLACKJACK} all Ready; wait 5; shoot playing; all Stand;"
    f"shoot result; {BLACKJACK} shoot bets; all Ready; wait 5; shoot next",
    "holdem": f"/table holdem; {presses(9, 'Join')} wait 9; shoot playing; all Call; all Call;"
    f"{'all Check;' * 5} shoot result; wait 9; shoot next",
    "tournament": f"/tournament create 5; {presses(9, 'Join')} as alice; press Start; wait 16;"
    "shoot playing; turns Call; turns Check; shoot result; wait 7; shoot next",
    "poker": f"/table poker 5; {presses(9, 'Join')} all Ready; wait 5; shoot playing; all Stay;"
    "shoot result; all Ready; wait 5; shoot next",
    "guess": f"/table guess coin; all Join; all Ready; wait 5; {presses(12, 'Heads')} all Tails;"
    f"{presses(12, 'Heads')} shoot playing; all Tails; all Heads; all Tails; shoot result",
}


async def take(language: str) -> list[tuple[str, Image.Image]]:
    shots = []
    async with chromium() as browser:
        for game, script in SCENES.items():
            async with (
                simulated(
                    None, 1, load_config().batch_size, players=CROWD, language=language
                ) as server,
                served(server) as preview,
            ):
                tab = await Tab.open(browser, preview.url, WIDTHS["phone"], WINDOW_HEIGHT)
                async for moment, message_id in Stage(server, language).play(script):
                    shots.append((f"{game}-{moment}", await shoot(tab, message_id)))
                await tab.page.close()
    return shots


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--language", default="en")
    folder, language = (options := parser.parse_args()).folder, options.language
    if not find_browser():
        sys.exit(NO_BROWSER)
    shots = asyncio.run(take(language))
    folder.mkdir(parents=True, exist_ok=True)
    save_sheets(shots, folder, "full")
    for name, image in shots:
        print(f"{name:<20}{image.height - HEADER:>5} px")
    if too_tall := [name for name, image in shots if image.height - HEADER > SCREEN]:
        sys.exit(f"Taller than {SCREEN} px: {', '.join(too_tall)}")


if __name__ == "__main__":
    main()
