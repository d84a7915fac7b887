"""What an admin has changed, as the admin log has it: facts, worded when they are read."""

from dataclasses import dataclass

from data.records import LogLine
from data.rows import FOREVER
from engine.games.catalogue import GAMES
from engine.ledger.notices import WhyNot
from engine.ledger.why_not import why_not
from engine.settings import SETTINGS, Settings
from engine.words.phrases import from_row, phrase
from engine.words.text import (
    NOTHING,
    Channel,
    Chips,
    Code,
    Command,
    Date,
    Role,
    Text,
    Typed,
    counted,
    joined,
    shown,
)


@dataclass(frozen=True)
class Change:
    """A logged change, and the settings in force after it."""

    line: LogLine
    settings: Settings
    # After a server-wide reset or an undo: the numbers of the season now open, and the one left.
    season: int = 0
    former_season: int = 0
    # After an import: how many players it listed, their chips, and what stays at tables on top.
    players: int = 0
    chips: int = 0
    at_tables: int = 0

    @property
    def before(self) -> Text:
        return from_row(self.line.entry.before)

    @property
    def after(self) -> Text:
        return from_row(self.line.entry.after)


@phrase("log.setting")
def setting(name: str, value: object) -> Text:
    return shown(SETTINGS[name].show(value))


@phrase("log.chips")
def bankroll(chips: int) -> Text:
    return shown(Chips(chips))


@phrase("log.account")
def account(chips: int, hands: int, points: int) -> Text:
    played = counted("{n} hand", "{n} hands", hands)
    return joined(", ", (Chips(chips), played, counted("{n} point", "{n} points", points)))


@phrase("log.season")
def season(number: int) -> Text:
    return Text("season {number}", number=number)


@phrase("log.tables")
def tables(number: int, channel_id: int) -> Text:
    return counted(
        "{n} table in {channel}", "{n} tables in {channel}", number, channel=Channel(channel_id)
    )


@phrase("log.closed")
def closed() -> Text:
    return Text("closed")


@phrase("log.hosted")
def hosted_game(game: str, channel_id: int) -> Text:
    return Text("{game} in {channel}", game=GAMES[game].title, channel=Channel(channel_id))


@phrase("log.called off")
def called_off() -> Text:
    return Text("called off")


@phrase("log.finished")
def finished_early() -> Text:
    return Text("finished early")


@phrase("log.removed")
def removed() -> Text:
    return Text("removed")


@phrase("log.ban")
def ban(until: int) -> Text:
    if until == FOREVER:
        return Text("banned")
    return Text("banned until {date}", date=Date(until)) if until else Text("not banned")


@phrase("log.for sale")
def for_sale(role_id: int, price: int, days: int) -> Text:
    facts = {"role": Role(role_id), "price": Chips(price)}
    if days:
        return counted("{role}: {price} for {n} day", "{role}: {price} for {n} days", days, **facts)
    return Text("{role}: {price}, to keep", **facts)


@phrase("log.not for sale")
def not_for_sale(role_id: int) -> Text:
    return Text("{role}: not for sale", role=Role(role_id))


@phrase("log.night")
def night(name: str, starts_at: int, buy_in: int, channel_id: int) -> Text:
    return joined(", ", (Typed(name), Date(starts_at), Chips(buy_in), Channel(channel_id)))


@phrase("log.no night")
def no_night() -> Text:
    return Text("none")


@phrase("log.night switched off")
def night_switched_off(name: str, channel_id: int) -> Text:
    return Text(
        "{name} was called off: tournaments or hold'em are switched off in {channel}.",
        name=Typed(name),
        channel=Channel(channel_id),
    )


@phrase("log.night not posted")
def night_not_posted(name: str, channel_id: int) -> Text:
    return Text(
        "{name} cannot be held: {channel} has been deleted, or I may not post there."
        " To move it, open it with {list} in another channel.",
        name=Typed(name),
        channel=Channel(channel_id),
        list=Command("night list"),
    )


@phrase("log.night role")
def night_role(role_id: int) -> Text:
    if role_id:
        return Text("{role} for a night's winner", role=Role(role_id))
    return Text("No winner's role")


@phrase("log.imported")
def imported(players: int, chips: int, at_tables: int) -> Text:
    if not at_tables:
        return counted(
            "{n} player with {chips}", "{n} players with {chips}", players, chips=Chips(chips)
        )
    return counted(
        "{n} player with {chips}, plus {held} that stays at tables",
        "{n} players with {chips}, plus {held} that stays at tables",
        players,
        chips=Chips(chips),
        held=Chips(at_tables),
    )


@phrase("log.restored")
def restored() -> Text:
    return Text("The host restored a backup. Bankrolls went back to when it was made.")


@phrase("log.not posted")
def not_posted(name: str, channel_id: int) -> Text:
    return Text(
        "I could not post in {channel}. It has been deleted, or I may not post there."
        " To choose another, change {setting} with {set}.",
        channel=Channel(channel_id),
        setting=Code(name),
        set=Command("admin set"),
    )


@phrase("log.role not given")
def role_not_given(role_id: int, why: str) -> Text:
    failed = Text("I could not give {role}.", role=Role(role_id))
    return joined(
        " ", (failed, NOTHING if why == WhyNot.REFUSED else why_not(WhyNot(why), role_id))
    )


@phrase("log.role not taken")
def role_not_taken(role_id: int) -> Text:
    return Text(
        "Discord would not let me take {role} back. I will ask again each day.", role=Role(role_id)
    )


@phrase("log.erased")
def erased() -> Text:
    """Storage writes this one itself, as `data.rows.ERASED`."""
    return Text("erased")
