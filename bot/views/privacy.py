"""The privacy policy, erasure and breaks."""

import discord

from bot.views.message import LOSS, Message, card, note
from engine.books.draft import MARKER_DAYS
from engine.services.upkeep import GUILD_DAYS
from engine.text import count, moment

MARKER = (
    f"A marker stays for {MARKER_DAYS} days, or until a break ends: your user id, your cooldowns"
    " and your break. While it lasts, you get no new starting chips in this season,"
    " and the wait for a rebuy starts over."
)


def policy(history_days: int) -> Message:
    kept = count(history_days, "day") if history_days else "until you erase them"
    lines = [
        "**Stored, for each server you play in**",
        "Your user id and display name; your chips, rounds and tallies; your fairness secrets and"
        " seed; your cooldowns and breaks; notices that have not reached you yet; and admin log"
        " entries and imports that name you.",
        "\n**Never read**",
        "Your messages, presence or email. Nothing is sold or sent to anyone else.",
        "\n**Who sees it**",
        "Members see your results and standings, admins can export them, and whoever hosts the bot"
        " can read its database and backups.",
        "\n**For how long**",
        f"Single rounds and undelivered notices: {kept}."
        f" The rest: until {GUILD_DAYS} days after the bot leaves the server.",
        "\n**Your choices**",
        f"`/privacy export` gives you a copy, and `/privacy delete` erases it. {MARKER}",
    ]
    return Message([card("Privacy", lines)], private=True)


def copy_part(index: int, parts: int) -> str:
    if parts == 1:
        return "Here is all that this casino stores about you."
    if index == 0:
        return f"All that this casino stores about you takes {parts} files. This is the first."
    return f"File {index + 1} of {parts}: older rounds and chip movements."


def ask_erase() -> discord.Embed:
    lines = [
        "Your chips, rounds and standings in this server go for good, past seasons too.",
        "Messages already posted stay, and so do the host's backups until they are rotated out.",
        f"\n{MARKER}",
    ]
    return card("Erase your data?", lines, colour=LOSS)


def erased(marker_expires: int) -> Message:
    return note(f"Your data is erased. The marker expires {moment(marker_expires)}.")


def still_erasing() -> Message:
    return note(
        "Your name, chips and standings are erased. Erasing your rounds was interrupted,"
        " and will finish by itself. You need do nothing more."
    )


def ask_break(until: int, *, unchanged: bool = False) -> discord.Embed:
    longer = ["You are already on a longer break, so this changes nothing."] if unchanged else []
    lines = [
        *longer,
        f"You will not be able to play in this server until <t:{until}:f>.",
        "**Nothing lifts a break**, not even an admin. You can finish a round that you are in.",
    ]
    return card("Take a break?", lines, colour=LOSS)


def on_break(until: int) -> Message:
    return note(f"You are on a break, which ends {moment(until)}. Your chips will keep.")
