"""The wording that every result shares."""

from functools import lru_cache

from bot.ui.message import LOSS, PUSH, WIN, Button
from engine.games.kinds.terms import Tone
from engine.words.text import Chips, Signed, Text, counted


@lru_cache(maxsize=1024)
def verdict(stake: int, payout: int) -> tuple[Text, int]:
    """A headline and a colour. The sign and the word tell it without the colour."""
    if payout > stake:
        return Text("✅ Won {chips}", chips=Chips(payout - stake)), WIN
    if payout < stake:
        return Text("❌ Lost {chips}", chips=Chips(stake - payout)), LOSS
    return Text("➖ Push"), PUSH


def points_verdict(points: int) -> tuple[Text, int]:
    if points:
        return counted("✅ Won {n} point", "✅ Won {n} points", points), WIN
    return Text("➖ No points"), PUSH


def points(number: int) -> Text:
    return counted("{n} point", "{n} points", number)


def bankroll_lines(free: int, held: int) -> list[Text]:
    lines = [Text("Bankroll: {chips}", chips=Chips(free))]
    return [*lines, Text("At tables: {chips}", chips=Chips(held))] if held else lines


@lru_cache(maxsize=1024)
def net_line(net: int) -> Text:
    return Text("Net change this game: {net}", net=Signed(net))


def chip_lines(net: int, excess: int, free: int, held: int) -> list[Text]:
    lines = [net_line(net), *bankroll_lines(free, held)]
    if excess:
        lines.append(Text("Paid up to the bankroll cap; {chips} did not fit.", chips=Chips(excess)))
    return lines


def round_footer(title: Text, round_id: int) -> Text:
    return Text("{game} · Round {round}", game=title, round=round_id)


@lru_cache(maxsize=1024)
def play_again(stake: int, *control: object) -> Button:
    label = Text("Play again ({stake})", stake=Chips(stake)) if stake else Text("Play again (free)")
    return Button(label, control, Tone.MAIN)
