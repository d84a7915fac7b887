"""Poker nights: their screens, their notices and their calls."""

from collections.abc import Sequence

from bot.ui.looks import Link
from bot.ui.message import GOLD, LOSS, Button, Card, Message, card, note
from engine.games.kinds.table import JOIN
from engine.games.kinds.terms import Tone
from engine.games.tournament import listing
from engine.league.nights import Coming, Lobby, Programme
from engine.ledger.notices import NightOff, WhyOff
from engine.settings import Settings
from engine.words.text import (
    NOTHING,
    Channel,
    Chips,
    Code,
    Command,
    Date,
    Label,
    Moment,
    Role,
    ShortName,
    Strong,
    Text,
    Typed,
    User,
    counted,
    joined,
)

ICON, GUESTS_NAMED = "📅", 20
TITLE = Text("Poker nights")
_COUNT_ME_IN, _COUNT_ME_OUT = Text("Count me in"), Text("Count me out")


def _name(night: Coming) -> Strong:
    return Strong(Typed(night.structure.name))


def _title(night: Coming) -> Text:
    return joined(" ", (ICON, Typed(night.structure.name)))


def _start(at: int) -> Text:
    return joined(" · ", (Date(at), Moment(at)))


def _guests(night: Coming) -> Text:
    if not (names := [*map(ShortName, night.guests.values())]):
        return NOTHING
    listed = joined(", ", (*names[:GUESTS_NAMED], "…" if names[GUESTS_NAMED:] else ""))
    return joined(": ", (Strong(counted("{n} is in", "{n} are in", len(names))), listed))


def _join(lobby_id: int, buy_in: int) -> Button:
    label = Text("Join ({price})", price=Chips(buy_in)) if buy_in else JOIN.label
    return Button(label, ("host", lobby_id, JOIN.action), Tone.GO)


def _late_entry(found: Programme) -> tuple[Text, list[Button]]:
    """A night that has begun is listed by its next evening, where a latecomer would miss it."""
    if not found.joinable:
        return NOTHING, []
    lobby_id, channel_id, game = found.joinable[0]
    words = Text(
        "{name} is in play in {channel}, and you can still join.",
        name=Strong(Typed(game.structure.name)),
        channel=Channel(channel_id),
    )
    return words, [_join(lobby_id, game.buy_in)]


def line(night: Coming) -> Text:
    return joined(" · ", (_title(night), Moment(night.row.starts_at)))


def button(night: Coming) -> Button:
    return Button(joined(" ", (ICON, Label(night.structure.name))), ("night", night.row.id))


def programme(found: Programme) -> Message:
    lines: list[object] = []
    for night in found.nights:
        heading = joined(" · ", (_name(night), Channel(night.row.channel_id)))
        lines += [NOTHING, joined(" ", ("⚠️" if night.barred else "", heading))]
        lines.append(_start(night.row.starts_at))
    none = Text("None is planned. A manager adds one with {add}.", add=Command("night add"))
    buttons = [button(night)._replace(row=at // 2) for at, night in enumerate(found.nights)]
    late, join = _late_entry(found)
    embed = card(TITLE, lines[1:] or [none], colour=GOLD)
    return Message([embed], [*join, *buttons], content=late, private=True)


def screen(
    found: Programme, night: Coming, user_id: int, channel_id: int, said: Text = NOTHING
) -> Message:
    row = night.row
    lines = [
        Text("Next: {start}", start=_start(row.starts_at)),
        joined(" · ", (night.when.shown(), Code(night.zone), Channel(row.channel_id))),
        *listing.terms(row.buy_in, night.structure, len(night.guests)),
        Text("The lobby is open.") if night.lobby_is_open else _guests(night),
        joined(" ", ("⚠️", night.barred)) if night.barred else NOTHING,
    ]
    own = Button(_COUNT_ME_IN, ("count me", row.id, "in"), Tone.GO, disabled=bool(night.barred))
    if night.lobby_is_open:
        own = _join(row.lobby_id, row.buy_in)
    elif user_id in night.guests:
        own = Button(_COUNT_ME_OUT, ("count me", row.id, "out"))
    buttons = [own, *([Button(Text("All nights"), ("nights",))] if found.nights[1:] else [])]
    buttons += _for_managers(night, channel_id) if found.manages else []
    embed = card(_title(night), filter(None, lines), colour=GOLD)
    late, join = (NOTHING, []) if said or night.lobby_is_open else _late_entry(found)
    return Message([embed], [*join, *buttons], content=said or late, private=True)


def _for_managers(night: Coming, channel_id: int) -> list[Button]:
    id_ = night.row.id
    buttons = [
        Button(Text("Edit"), ("night edit", id_), row=1),
        Button(Text("Options"), ("night options", id_), row=1),
        Button(Text("Winner's role"), ("night role", id_), row=1),
    ]
    if night.when.weekdays:
        buttons.append(Button(Text("Skip one"), ("night skip", id_), row=2))
    if night.has_skipped:
        buttons.append(Button(Text("Undo skip"), ("night unskip", id_), row=2))
    buttons.append(Button(Text("Remove"), ("night remove", id_), Tone.DANGER, row=2))
    if channel_id != night.row.channel_id:
        buttons.append(Button(Text("Move to this channel"), ("night here", id_), row=3))
    return buttons


def added(*, has_zone: bool, makes_events: bool) -> Text:
    zone = Text(
        "⚠️ Times are UTC until you change {setting} with {set}. The night then moves with it.",
        setting=Code("timezone"),
        set=Command("admin set"),
    )
    events = Text("Give me the Create Events permission, and it is also a Discord event.")
    done = Text("Added. From here on, it runs by itself.")
    return joined("\n", (done, NOTHING if has_zone else zone, NOTHING if makes_events else events))


def counted_in(night: Coming, *, is_in: bool) -> Text:
    if night.lobby_is_open:
        return Text("The lobby is open.")
    if is_in:
        return Text("I will call you when the lobby opens, an hour ahead. No chips are held.")
    return Text("You will not be called.")


def _refund(night: Coming) -> list[Text]:
    return [Text("Its lobby closes, and every buy-in goes back.")] if night.lobby_is_open else []


def ask_skip(night: Coming) -> Card:
    only = Text("Only {date} is called off.", date=Date(night.row.starts_at))
    return card(Text("Skip one evening?"), [_name(night), only, *_refund(night)], colour=LOSS)


def ask_remove(night: Coming) -> Card:
    never = Text("It will not be played again.")
    return card(Text("Remove this night?"), [_name(night), never, *_refund(night)], colour=LOSS)


def removed() -> Message:
    return note(Text("The night is removed."), Button(Text("All nights"), ("nights",)))


def notice(night: Coming) -> Message:
    row = night.row
    lines = [
        _start(row.starts_at),
        *listing.terms(row.buy_in, night.structure, len(night.guests)),
        _guests(night),
    ]
    footer = Text("Count yourself in to be called an hour ahead. It holds no chips")
    buttons = [
        Button(_COUNT_ME_IN, ("count me", row.id, "in"), Tone.GO),
        Button(_COUNT_ME_OUT, ("count me", row.id, "out")),
    ]
    return Message([card(_title(night), filter(None, lines), colour=GOLD, footer=footer)], buttons)


def call(lobby: Lobby, user_ids: Sequence[int], role_id: int | None, *, reminds: bool) -> Message:
    game = lobby.tournament
    facts = {"name": Strong(Typed(game.structure.name)), "when": Moment(game.due_at)}
    words = Text("{name} starts {when}. Press **Join** to take your seat.", **facts)
    if reminds:
        words = Text("{name} starts {when}, and you are in.", **facts)
    called = [*([Role(role_id)] if role_id else []), *map(User, user_ids)]
    return Message(
        content=joined("\n", (joined(" ", (ICON, words)), joined(" ", called))),
        buttons=[] if reminds else [_join(lobby.id, game.buy_in)],
        mentions=called,
    )


def called_off(off: NightOff) -> Message:
    facts = {"name": Strong(Typed(off.name)), "date": Date(off.starts_at)}
    said = [ICON, Text("{name} on {date} is called off.", **facts)]
    if off.why is WhyOff.MISSED:
        said.append(listing.CALLED_OFF[listing.CalledOff.MISSED])
    if off.next_at:
        said.append(Text("The next is on {date}.", date=Date(off.next_at)))
    return Message(content=joined(" ", said))


def event_description(night: Coming) -> Text:
    terms = listing.terms(night.row.buy_in, night.structure)
    return joined("\n", (*terms, Text("The lobby opens an hour ahead.")))


def guide(settings: Settings, link: Link) -> list[object]:
    return [
        Text("A poker night is a tournament that comes round by itself."),
        Text("{list} shows the coming ones.", list=link("night list")),
        NOTHING,
        Text(
            "Press **Count me in** to be called when the lobby opens, an hour ahead. Your buy-in is"
            " held only once you press **Join** there."
        ),
        NOTHING,
        Text(
            "A manager plans one with {add}. Its time is by the clock in {zone}.",
            add=link("night add"),
            zone=Code(settings.timezone),
        ),
    ]
