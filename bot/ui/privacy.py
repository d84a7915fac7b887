"""The privacy policy, erasure and breaks."""

from bot.ui.message import LOSS, Card, Message, card, note
from data.rows import FOREVER
from engine.ledger.draft import MARKER_DAYS
from engine.upkeep.housekeeping import GUILD_DAYS
from engine.words.text import NOTHING, Command, Date, Moment, Text, counted, joined

MARKER = joined(
    " ",
    (
        counted(
            "A marker stays for {n} day, or until a break ends: your user id, your cooldowns"
            " and your break.",
            "A marker stays for {n} days, or until a break ends: your user id, your cooldowns"
            " and your break.",
            MARKER_DAYS,
        ),
        Text("A ban is not lifted: the marker stays for as long as it does."),
        Text(
            "While it lasts, you get no new starting chips in this season,"
            " and the wait for a rebuy starts over."
        ),
    ),
)


def _how_long(history_days: int) -> Text:
    rounds = Text("Single rounds and undelivered notices: until you erase them.")
    if history_days:
        rounds = counted(
            "Single rounds and undelivered notices: {n} day.",
            "Single rounds and undelivered notices: {n} days.",
            history_days,
        )
    rest = counted(
        "The rest: until {n} day after the bot leaves the server.",
        "The rest: until {n} days after the bot leaves the server.",
        GUILD_DAYS,
    )
    return joined(" ", (rounds, rest))


def policy(history_days: int) -> Message:
    choices = Text(
        "{export} gives you a copy, and {delete} erases it.",
        export=Command("privacy export"),
        delete=Command("privacy delete"),
    )
    lines = [
        Text("**Stored, for each server you play in**"),
        Text(
            "Your user id and display name; your chips, rounds and tallies; your fairness secrets"
            " and seed; your cooldowns, breaks and bans; your contest stacks and titles; the"
            " roles that you bought or won; notices that have not reached you yet; and admin"
            " log entries and imports that name you."
        ),
        Text("The poker nights that you have asked to be called to, until they start."),
        Text("Also your places and titles at poker nights."),
        Text("Your poker hands, and statistics of them that no other member sees."),
        NOTHING,
        Text("**Never read**"),
        Text("Your messages, presence or email. Nothing is sold or sent to anyone else."),
        NOTHING,
        Text("**Who sees it**"),
        Text(
            "Members see your results and standings, admins can export them, and whoever hosts the"
            " bot can read its database and backups."
        ),
        NOTHING,
        Text("**For how long**"),
        _how_long(history_days),
        NOTHING,
        Text("**Your choices**"),
        joined(" ", (choices, MARKER)),
    ]
    return Message([card(Text("Privacy"), lines)], private=True)


def copy_part(index: int, parts: int) -> Text:
    if parts == 1:
        return Text("Here is all that this casino stores about you.")
    if index == 0:
        return counted(
            "All that this casino stores about you takes {n} file. This is the first.",
            "All that this casino stores about you takes {n} files. This is the first.",
            parts,
        )
    return Text(
        "File {number} of {parts}: older rounds and chip movements.", number=index + 1, parts=parts
    )


def ask_erase() -> Card:
    lines = [
        Text("Your chips, rounds and standings in this server go for good, past seasons too."),
        Text("So do any roles that you bought or won here."),
        Text(
            "Messages already posted stay, and so do the host's backups until they are rotated out."
        ),
        NOTHING,
        MARKER,
    ]
    return card(Text("Erase your data?"), lines, colour=LOSS)


def erased(marker_expires: int) -> Message:
    if marker_expires == FOREVER:
        return note(Text("Your data is erased. The marker stays for as long as your ban does."))
    when = Moment(marker_expires)
    return note(Text("Your data is erased. The marker expires {when}.", when=when))


def still_erasing() -> Message:
    return note(
        Text(
            "Your name, chips and standings are erased. Erasing your rounds was interrupted,"
            " and will finish by itself. You need do nothing more."
        )
    )


def ask_break(until: int, *, unchanged: bool = False) -> Card:
    lines = [
        Text("You will not be able to play in this server until {date}.", date=Date(until)),
        Text(
            "**Nothing lifts a break**, not even an admin. You can finish a round that you are in."
        ),
    ]
    if unchanged:
        lines.insert(0, Text("You are already on a longer break, so this changes nothing."))
    return card(Text("Take a break?"), lines, colour=LOSS)


def on_break(until: int) -> Message:
    when = Moment(until)
    return note(Text("You are on a break, which ends {when}. Your chips will keep.", when=when))
