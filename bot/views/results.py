"""The wording that every chip result shares."""

from discord import ButtonStyle

from bot.views.message import LOSS, PUSH, WIN, Button
from engine.text import money, signed


def verdict(stake: int, payout: int) -> tuple[str, int]:
    """A headline and a colour. The sign and the word tell it without the colour."""
    if payout > stake:
        return f"✅ Won {money(payout - stake)}", WIN
    if payout < stake:
        return f"❌ Lost {money(stake - payout)}", LOSS
    return "➖ Push", PUSH


def bankroll_lines(free: int, held: int) -> list[str]:
    return [f"Bankroll: {money(free)}", *([f"At tables: {money(held)}"] if held else [])]


def chip_lines(net: int, excess: int, free: int, held: int) -> list[str]:
    lines = [f"Net change this game: {signed(net)}", *bankroll_lines(free, held)]
    if excess:
        lines.append(f"Paid up to the bankroll cap; {money(excess)} did not fit.")
    return lines


def play_again(stake: int, *control: object) -> Button:
    return Button(f"Play again ({money(stake) if stake else 'free'})", control, ButtonStyle.primary)
