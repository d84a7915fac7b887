"""A cash table's ledger, and the screen on which its host runs it."""

from collections.abc import Sequence

from bot.locales.names import plain
from bot.ui import hosted, seats
from bot.ui.message import GOLD, LOSS, Button, Card, Menu, Message, Picks, card
from bot.ui.seats import Room
from engine.games.catalogue import GAMES
from engine.games.kinds.cash import OTHERS, Standing
from engine.games.kinds.table import LOOK
from engine.games.kinds.terms import Tone
from engine.games.stored import Thread
from engine.tables.home_games import Home
from engine.tables.view import TableView
from engine.words.text import (
    NOTHING,
    Chips,
    Label,
    Number,
    Signed,
    Strong,
    Text,
    User,
    Verbatim,
    all_of,
    joined,
    shown,
)

LEDGER = Text("Ledger")


def final_ledger(view: TableView) -> Card:
    """Every stack has been cashed out by now."""

    def line(each: Standing) -> Text:
        sums = {"bought": Number(each.bought), "cashed": Number(each.cashed + each.stack)}
        return joined(
            " · ", (_net(view, each, Room.ONE_LINE), Text("in {bought}, out {cashed}", **sums))
        )

    return card(joined(" ", ("📒", LEDGER)), map(line, view.ledger), colour=GOLD)


def ledger(home: Home) -> Message:
    def lines(each: Standing) -> Text:
        sums = Text(
            "Bought {bought} · Cashed out {cashed} · Stack {stack}",
            bought=Chips(each.bought),
            cashed=Chips(each.cashed),
            stack=Chips(each.stack),
        )
        return joined("\n-# ", (_net(home.view, each, Room.FULL), sums))

    told = list(map(lines, home.ledger)) or [Text("Nobody has bought in yet.")]
    footer = Text("The hand in play is not counted yet") if home.view.hand_in_play else NOTHING
    buttons = [Button(Text("Refresh"), ("ledger", home.view.id)), way_to_the_screen(home.view)]
    title = joined(" ", ("📒", LEDGER))
    return Message([card(title, told, colour=GOLD, footer=footer)], buttons, private=True)


def _net(view: TableView, each: Standing, room: Room) -> Text:
    who = Text("Earlier players") if each.player == OTHERS else seats.name(view, each.player, room)
    return seats.heading(seats.verdict(each.net), who, shown(Strong(Signed(each.net))))


def way_to_the_screen(view: TableView) -> Button:
    return Button(Text("Manage") if view.is_private else Text("Rules"), ("home", view.id))


def buttons_of_details(view: TableView) -> list[Button]:
    if not view.party or view.closed:
        return []
    return [Button(LEDGER, ("ledger", view.id)), way_to_the_screen(view)]


def screen(home: Home, channel_id: int, said: Text = NOTHING) -> Message:
    """For a reader in this channel. Only the host gets the controls."""
    view, party = home.view, home.view.party
    assert party
    if view.closed:
        return Message(
            content=Text("The table has closed, and every stack has gone back."), private=True
        )
    lines = [*home.terms]
    if party.opener:
        lines.append(Text("Host: {host}", host=User(party.opener)))
    lines += _guests(home) if view.is_private else []
    buttons = [Button(LEDGER, ("ledger", view.id), row=3)]
    if view.channel_id != channel_id:
        address = hosted.address(view.guild_id, view)
        buttons.append(Button(Text("Go to the table"), (), row=3, url=address))
    hosts = home.user_id == party.opener and not view.closing
    menus = _menus(home) if hosts and view.is_private else []
    title = view.title or GAMES[view.counts_as].title
    buttons = [*_controls(view), *buttons] if hosts else buttons
    return Message([card(title, lines)], buttons, said, private=True, menus=menus)


def _guests(home: Home) -> list[Text]:
    view, party = home.view, home.view.party
    assert party
    guests = joined(", ", (User(g) for g in party.guests or () if g != party.opener))
    lines = [Text("Guests: {guests}", guests=guests) if guests else Text("Nobody is invited yet.")]
    if view.closing:
        lines.append(Text("The table closes after this round."))
    elif party.paused:
        lines.append(Text("⏸️ No hand is dealt until it is resumed. Left for an hour, it closes."))
    return lines


def _controls(view: TableView) -> list[Button]:
    assert view.party
    rules = Button(Text("House rules"), ("rules", view.id), row=2)
    if not view.is_private:
        return [rules]
    clock = Button(Text("Pause"), ("direct", view.id, "pause"), row=2)
    if view.party.paused:
        clock = Button(Text("Resume"), ("direct", view.id, "resume"), Tone.GO, row=2)
    return [rules, clock, Button(Text("Close…"), ("close table", view.id), row=2)]


def _menus(home: Home) -> list[Menu]:
    view = home.view
    assert view.party
    # With a new id each time, no app goes on showing the last picks.
    invite = Menu(
        ("invite", view.id, view.revision), (), prompt=Text("Invite guests"), picks=Picks.MEMBERS
    )
    others = (guest for guest in view.party.guests or () if guest != home.user_id)
    named = tuple((_label(view.names[guest]), str(guest)) for guest in others)
    remove = Menu(("direct", view.id, "remove"), named, prompt=Text("Remove a guest"), row=1)
    return [invite, remove] if named else [invite]


def _label(name: str) -> Text:
    return shown(Label(name)) if plain(name, 1) else Text("someone")


def opened(view: TableView, *, is_new: bool, invite: str) -> Text:
    """`invite` is the link that grants Create Private Threads, if that is what is missing."""
    if not is_new:
        return Text("You already host a private table here, so this is that one.")
    first = Text("Your table is open. Pick your guests below.")
    if view.thread is not Thread.NONE:
        return first
    here = Text("It plays here, where others can watch but not sit.")
    ask = Text(
        "For a thread next time, an admin can [let me create private threads](<{link}>).",
        link=Verbatim(invite),
    )
    return joined(" ", (first, here, ask if invite else NOTHING))


def left_out(people: Sequence[int]) -> Text:
    if not people:
        return NOTHING
    return Text(
        "Not invited, as they cannot play just now: {people}", people=all_of(map(User, people))
    )


def removed(view: TableView, player: int) -> Text:
    if player in view.seated:
        return Text("{player} leaves with their stack after this hand.", player=User(player))
    return Text("{player} is no longer a guest.", player=User(player))


def ask_close() -> Card:
    line = Text(
        "A hand in play is finished first. Every stack goes back, and the ledger is posted."
    )
    return card(Text("Close the table?"), [line], colour=LOSS)


def invitation(view: TableView, guests: Sequence[int]) -> Message:
    assert view.party
    facts = {"players": joined(", ", map(User, guests)), "table": hosted.link(view.guild_id, view)}
    text = Text("{players}: you are invited to {table}.", **facts)
    if list(guests) == [view.party.opener]:
        text = Text("{players}: your table is ready.", **facts)
    seat = Button(Text("Take a seat"), ("move", view.id, 0, LOOK.action, ""), Tone.GO)
    return Message(content=text, buttons=[seat], mentions=guests)


def handed_to(view: TableView, host: int) -> Message:
    table = hosted.link(view.guild_id, view)
    text = Text("{player}: you are now the host of {table}.", player=User(host), table=table)
    return Message(content=text, buttons=[way_to_the_screen(view)], mentions=[host])
