"""The result of a solo round."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import discord

from bot.art.pictures import Dice, Picture, Reels, Wheel
from bot.views.illustrations import four_cards, thrown
from bot.views.message import PUSH, WIN, Illustration, Message, card
from bot.views.players import REBUY, report
from bot.views.results import chip_lines, play_again, verdict
from engine.games import GAMES, craps, guess, poker, roulette, slots
from engine.games.solo import SoloGame
from engine.notices import SoloResult
from engine.request import Person
from engine.rounds import Played
from engine.text import count, spaced

G = TypeVar("G")
D = TypeVar("D")

REEL_EMOJI = dict(zip(slots.SYMBOLS, ("🍒", "🍋", "🔔", "7️⃣"), strict=True))
POCKET_EMOJI = {"red": "🔴", "black": "⚫", "green": "🟢"}
MAX_ROLLS_SHOWN = 60


@dataclass(frozen=True)
class SoloView(Generic[G, D]):
    """How one game's draw is shown, and how `Play again` carries the player's choices."""

    lines: Callable[[G, D], list[str]]
    picture: Callable[[G, D], Picture]
    revive: Callable[..., G]
    choices: Callable[[G], tuple[object, ...]] = lambda game: ()


def _poker(_: poker.Poker, hand: poker.Hand) -> list[str]:
    return [f"Dealt: {spaced(hand)}", f"Sorted: {spaced(poker.sort_hand(hand))}"]


def _roulette(game: roulette.Roulette, number: int) -> list[str]:
    ball = POCKET_EMOJI[roulette.colour(number)]
    return [f"Ball: {ball} {roulette.pocket(number)}", f"Bet on: {game.spot}"]


def _slots(_: slots.Slots, reels: slots.Reels) -> list[str]:
    return [f"Reels: {spaced(REEL_EMOJI[slots.SYMBOLS[reel]] for reel in reels)}"]


def _craps(_: craps.Craps, rolls: craps.Rolls) -> list[str]:
    first, *later = rolls
    lines = [f"First roll: {first[0]} + {first[1]} = {sum(first)}"]
    if later:
        skipped = "… " if len(later) > MAX_ROLLS_SHOWN else ""
        dice = ", ".join(f"`{one} {other}`" for one, other in later[-MAX_ROLLS_SHOWN:])
        lines += [f"Point: {sum(first)}", f"Then: {skipped}{dice}"]
    return lines


def _guess(game: guess.Guess, events: guess.Events) -> list[str]:
    prop = game.prop
    thrown = f"Die of {prop.faces:,}" if prop.kind == "die" else prop.kind.capitalize()
    return [f"{thrown}: {prop.name(events)}", f"Your guess: {prop.name(game.guess)}"]


def _guess_again(kind: str, faces: str, *parts: str) -> guess.Guess:
    return guess.Guess(guess.Prop(kind, int(faces)), tuple(map(int, parts)))


def _reels(_: slots.Slots, reels: slots.Reels) -> Picture:
    return Reels(tuple(slots.SYMBOLS[reel] for reel in reels))


def _last_roll(_: craps.Craps, rolls: craps.Rolls) -> Picture:
    return Dice(rolls[-1], sum(rolls[0]) if len(rolls) > 1 else None)


VIEWS: dict[str, SoloView[Any, Any]] = {
    "poker": SoloView(_poker, lambda _, hand: four_cards(hand), poker.Poker),
    "roulette": SoloView(
        _roulette, lambda _, number: Wheel(number), roulette.Roulette, lambda game: (game.spot,)
    ),
    "slots": SoloView(_slots, _reels, slots.Slots),
    "craps": SoloView(_craps, _last_roll, craps.Craps),
    "guess": SoloView(
        _guess,
        lambda game, events: thrown(game.prop, events),
        _guess_again,
        lambda game: (game.prop.kind, game.prop.faces, *game.guess),
    ),
}


def _embeds(game: SoloGame[D], told: SoloResult, author: str) -> list[discord.Embed]:
    lines, result = VIEWS[game.key].lines(game, told.detail), told.result
    if GAMES[game.key].for_chips:
        headline, colour = verdict(result.stake, result.payout)
        headline += f" · {result.note}"
        lines += chip_lines(result.net, result.excess, told.free, told.held)
    else:
        scored = f"✅ Won {count(result.points, 'point')}"
        headline, colour = (scored, WIN) if result.points else ("➖ No points", PUSH)
        lines += [f"Points earned: {result.points:,}", f"Points: {told.points:,}"]
    footer = f"{GAMES[game.key].title} · Round {result.round_id}"
    embed = card(headline, lines, colour=colour, author=author, footer=footer)
    return [embed, report(told.ended_visit, "Out of chips")] if told.ended_visit else [embed]


def result(player: Person, game: SoloGame[D], played: Played[D]) -> Message:
    view, account, stake = VIEWS[game.key], played.account, played.result.stake
    holdings = (account.free, account.held, account.points)
    told = SoloResult(
        game.key, view.choices(game), played.detail, played.result, *holdings, played.ended_visit
    )
    illustration = None
    if played.settings.pictures:
        alt = ". ".join(view.lines(game, played.detail)).replace("`", "")
        illustration = Illustration(view.picture(game, played.detail), alt)
    buttons = [play_again(stake, "again", player.id, stake, game.key, *told.choices)]
    if account.total < played.settings.min_bet:
        buttons.insert(0, REBUY)
    embeds = _embeds(game, told, player.name)
    return Message(embeds, buttons, illustration=illustration, if_lost=told)


def missed(told: SoloResult) -> Message:
    game = VIEWS[told.game].revive(*map(str, told.choices))
    return Message(_embeds(game, told, ""), [REBUY] if told.ended_visit else [])
