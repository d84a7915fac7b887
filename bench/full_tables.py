"""Measures every table at its fullest, on a phone: python -m bench.full_tables [--shots DIR]"""

import argparse
import asyncio
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import nullcontext
from itertools import cycle
from pathlib import Path
from string import ascii_lowercase
from unittest.mock import patch

from playwright.async_api import Browser, Locator

from bench.browser import NO_BROWSER, Tab, chromium, find_browser
from bench.screenshots import WIDTHS, WINDOW_HEIGHT, Stage, drawn, save_sheets, shoot
from bot.demo.server import simulated
from bot.demo.web import served
from bot.host.config import load_config
from engine.games.tournament.options import MAX_NAME

SCREEN = 540
"""Pixels, from the top of a message's picture or card to the bottom of its buttons."""
HEIGHT = """message => {
    const parts = '.message-content, .message-attachments, .embed-card, .component-row';
    const boxes = [...message.querySelectorAll(parts)]
        .map(part => part.getBoundingClientRect()).filter(box => box.height);
    return Math.max(...boxes.map(box => box.bottom)) - Math.min(...boxes.map(box => box.top));
}"""
CROWD = ("alice", *ascii_lowercase[1:12])
RICH = "/admin set starting_bankroll 900000; /admin set max_bet none;"
TWOS = (1, 14, 27, 40)
SPOTS = ("25-36", "black", "17", "red; /table bet 5000 32; /table bet 3000 low")
NIGHT = ("Wmwmwmw " * MAX_NAME)[:MAX_NAME].strip()


def widest_name(player: str) -> str:
    """As long as Discord allows, in the widest letters. `turns` knows a player by their initial."""
    return player[0].upper() + "Wm" * 15 + "W"


def each(players: int, line: Callable[[int], str]) -> str:
    return "".join(f"as {name}; {line(n)};" for n, name in enumerate(CROWD[:players]))


def presses(players: int, label: str) -> str:
    return each(players, lambda _: f"press {label}")


def bets(players: int, spot: Callable[[int], object] = lambda _: "") -> str:
    return each(players, lambda n: f"/table bet {12500 + 2 * n} {spot(n)}")


def roulette(players: int) -> str:
    down = bets(players, lambda n: SPOTS[(n + 3) % len(SPOTS)])
    return (
        f"/table roulette; {down} shoot bets; {presses(players, 'Ready')} wait 6; shoot result;"
        f"{bets(1, lambda _: 17)} shoot first-bet; {down} shoot next"
    )


def race(players: int) -> str:
    down = bets(players, lambda n: n % 6 + 1)
    return (
        f"/table race; {down} shoot bets; {presses(players, 'Ready')} wait 7; shoot running;"
        f"wait 20; shoot result; {bets(1, lambda _: 1)} shoot first-bet; {down} shoot next"
    )


def craps(players: int) -> str:
    down = bets(players, lambda _: "pass") + bets(players, lambda _: "field")
    return (
        f"/table craps; {down} shoot bets; as alice; press Roll; wait 6; shoot result;"
        f"{bets(players, lambda _: 'field')} shoot next"
    )


def blackjack(players: int) -> str:
    """From a shoe of twos, so that everyone splits to four hands."""
    return (
        f"/table blackjack; {bets(players)} {presses(players, 'Ready')} wait 5; shoot dealt;"
        + "3 turns Split; 4 turns Stand;" * (players - 1)
        + "3 turns Split;"
        + "3 turns Hit; 1 turns Stand;" * 3
        + f"3 turns Hit; shoot split; turns Stand; shoot result; {bets(1)} shoot first-bet;"
        + f"{bets(players)} shoot next"
    )


def unsplit(players: int) -> str:
    """Blackjack again, since without splits a small table shows everyone's cards."""
    return (
        f"/table blackjack; {bets(players)} {presses(players, 'Ready')} wait 5; turns Double;"
        f"shoot result; {bets(players)} shoot next"
    )


def poker(players: int) -> str:
    return (
        f"/table poker 12500; {presses(players, 'Join')} {presses(players, 'Ready')} wait 5;"
        f"shoot playing; {presses(players, 'Stay')} shoot result; {presses(1, 'Ready')} shoot next"
    )


def guess(players: int) -> str:
    return (
        f"/table guess coin; {presses(players, 'Join')} {presses(players, 'Ready')} wait 5;"
        f"{presses(players, 'Heads')} shoot playing;"
        f"{presses(players, 'Tails') * 2} shoot later"
    )


def hand(players: int, *, deep: bool = True) -> str:
    """Bet as often as the stacks allow, and shown down. Then everyone is all-in, for side pots."""
    bet = f"1 turns Bet; {players - 1} turns Call;"
    before = f"1 turns Raise; {players - 1} turns Call;" if deep else "turns Call; 1 turns Check;"
    turn = bet if players <= 6 and deep else f"{players} turns Check;"
    return (
        f"shoot dealt; {before} 1 turns Bet; {players - 2} turns Call; shoot flop; up;"
        f"panel panel-flop; 1 turns Call; {turn} 1 turns Bet;"
        f"{players - 2} turns Call; shoot river; up; panel panel-river; press All-in;"
        "panel panel-confirm; press Back; 1 turns Call; shoot showdown; panel panel-between;"
        f"wait 9; {players - 1} turns All-in; up; panel panel-all-in; turns All-in; turns Call;"
        "shoot all-in; panel panel-run-out; wait 6; shoot run-out; wait 3; shoot side-pots;"
        "panel panel-side-pots"
    )


def holdem(players: int) -> str:
    buy_ins = each(players, lambda n: f"/table bet {150_000 + 5000 * n}")
    return f"/table holdem 1000; {buy_ins} shoot seated; wait 9; {hand(players)}"


def omaha(players: int) -> str:
    """With an ante and a straddle allowed. Short stacks let the pot limit end in an all-in."""
    buy_ins = each(players, lambda n: f"/table bet {150_000 + 5000 * n}")
    rules = "press Rules; press House rules; 9 20-200 45 big 1"
    return (
        f"/table omaha 1000; {rules}; shoot empty; {buy_ins} shoot seated; wait 9; shoot dealt; up;"
        "panel panel-dealt; turns Call; 1 turns Check; 1 turns Bet; up; panel panel-flop;"
        "turns Call; turns Check; shoot showdown; panel panel-between;"
        "wait 9; turns Pot; turns All-in; turns Call;"
        "shoot all-in; panel panel-run-out; wait 9; shoot side-pots; panel panel-side-pots"
    )


def replay(game: str, script: str, steps: int) -> str:
    """Nine play a hand, and one of them steps through it."""
    buy_ins = each(9, lambda n: f"/table bet {150_000 + 5000 * n}")
    stepping = "".join(f"panel step-{n}; press ▶;" for n in range(steps))
    return (
        f"/table {game} 1000; {buy_ins} wait 9; {script} as alice; /hand; panel result;"
        f"press Share; panel share; press Back; press ⏮; {stepping}"
    )


def tournament(players: int) -> str:
    return (
        f"/tournament create 12500 rebuys:true; {presses(players, 'Join')} shoot lobby; as alice;"
        f"press Start; wait 16; {hand(players, deep=players <= 3)}"
    )


SIZES: dict[Callable[[int], str], tuple[int, ...]] = {
    # Each game's layouts are tallest just before one gives way to the next.
    roulette: (2, 3, 4, 9, 12),
    race: (2, 3, 4, 6, 9),
    craps: (2, 3, 4, 9),
    blackjack: (1, 2, 3, 6, 7),
    unsplit: (2, 3, 7),
    poker: (2, 3, 9),
    guess: (2, 3, 9),
    holdem: (2, 3, 6, 9),
    omaha: (2, 3, 6, 9),
    tournament: (2, 3, 6, 9),
}
SCENES = {f"{game.__name__}-{n}": game(n) for game, sizes in SIZES.items() for n in sizes} | {
    "practice": "/practice 8; wait 12; shoot table; panel panel;"
    + "turns Call; turns Check; wait 3; shoot play; panel panel-play;" * 4,
    "replay-all-in": replay("holdem", "turns All-in; turns Call; shoot all-in; wait 9;", 11),
    "replay-omaha": replay(
        "omaha", "2 turns Raise; turns Call; 1 turns Bet; turns Call; turns Check;", 10
    ),
    "blackjack-solo": "/blackjack 12500; shoot dealt; press Split; shoot split; press Stand;"
    "press Stand; shoot result",
    "blackjack-solo-split": "/blackjack 12500; press Split; press Split; shoot three; press Split;"
    + "press Hit; press Hit; press Hit; press Stand;" * 3
    + "press Hit; press Hit; press Hit; shoot four; press Stand; shoot result",
    "computers": "/tournament create 0 computers:8; press Join; press Start; wait 40;"
    + "turns Call; turns Check; wait 3; shoot play;" * 12,
    "paused": f"/tournament create 12500 rebuys:true; {presses(9, 'Join')} as alice; press Start;"
    "wait 16; /tournament pause; panel answer; shoot in-hand; turns Call; turns Check; wait 3;"
    "shoot showdown",
    "private": "/table holdem 1000 private:true; panel screen",
    "night": f'/night add name:"{NIGHT}" when:"tomorrow 20:00" buy_in:12500;'
    f"panel added; {presses(12, 'Count me in')} shoot notice; as alice; /night list; panel screen",
    "play": "/table roulette; /table blackjack; /table holdem 1000; /table bet 150000;"
    "/table poker 5; /table craps; /tournament create 12500; /daily; /play; panel screen",
}


async def moments(
    browser: Browser, scene: str, language: str
) -> AsyncIterator[tuple[str, Locator]]:
    """Plays a scene, and pauses at each message that is to be measured."""
    twos = patch("engine.games.blackjack.rules.shuffled", lambda *_: cycle(TWOS))
    async with (
        simulated(None, 1, load_config().batch_size, players=CROWD, language=language) as server,
        served(server) as preview,
    ):
        for name, player in server.players.items():
            server.env.backend.users[player.id].global_name = widest_name(name)
        tab = await Tab.open(browser, preview.url, WIDTHS["phone"], WINDOW_HEIGHT)
        stage, viewer = Stage(server, language), "alice"
        with twos if scene.startswith(("blackjack", "unsplit")) else nullcontext():
            async for moment, message_id in stage.play(RICH + SCENES[scene]):
                if viewer != stage.viewer:
                    viewer = stage.viewer
                    await tab.page.select_option("#viewer-picker", index=CROWD.index(viewer))
                    await tab.idle()
                yield f"{scene} {moment}", await drawn(tab, message_id)
        await tab.page.close()


async def height(message: Locator) -> int:
    return round(float(await message.evaluate(HEIGHT)))


async def measure(scenes: list[str], language: str, folder: Path | None) -> dict[str, int]:
    heights: dict[str, int] = {}
    async with chromium() as browser:
        for scene in scenes:
            shots = []
            async for name, message in moments(browser, scene, language):
                heights[name] = max(pixels := await height(message), heights.get(name, 0))
                if folder:
                    shots.append((f"{name} {pixels}", await shoot(message)))
            if folder:
                folder.mkdir(parents=True, exist_ok=True)
                save_sheets(shots, folder, scene)
            told = (f"{n.split()[1]} {px}" for n, px in heights.items() if n.split()[0] == scene)
            print(f"{scene:<16}{', '.join(told)}", flush=True)
    return heights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", metavar="SCENE", help="such as holdem or holdem-9")
    parser.add_argument("--language", default="de")
    parser.add_argument("--shots", type=Path, metavar="DIR", help="also save contact sheets")
    options = parser.parse_args()
    if not find_browser():
        sys.exit(NO_BROWSER)
    asked = set(options.scenes)
    scenes = [name for name in SCENES if not asked or asked & {name, name.partition("-")[0]}]
    heights = asyncio.run(measure(scenes, options.language, options.shots))
    if too_tall := [f"{name} ({px})" for name, px in heights.items() if px > SCREEN]:
        sys.exit(f"Taller than {SCREEN} px: {', '.join(too_tall)}")


if __name__ == "__main__":
    main()
