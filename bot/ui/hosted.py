"""The way to a host's tables: links, calls, and where a player stands."""

from collections.abc import Sequence

from bot.ui import controls
from bot.ui.message import Button, Message, note
from engine.games.kinds.table import LOOK
from engine.games.kinds.terms import Option, Tone
from engine.tables.view import TableView, Whereabouts
from engine.words.text import NOTHING, Text, User, Verbatim, joined


def address(guild_id: int, table: TableView | Whereabouts) -> str:
    """Of its channel or thread, which outlasts any one message."""
    return f"https://discord.com/channels/{guild_id}/{table.channel_id}"


def link(guild_id: int, table: TableView | Whereabouts) -> Text:
    return Text("[{title}]({link})", title=table.title, link=Verbatim(address(guild_id, table)))


def _my_cards(table_id: int) -> Button:
    return Button(LOOK.label, ("move", table_id, 0, LOOK.action, ""), Tone.MAIN)


def call(table: TableView, players: Sequence[int], *, moved: bool) -> Message:
    facts = {"players": joined(", ", map(User, players)), "table": link(table.guild_id, table)}
    text = Text("{players}: take your seat at {table}.", **facts)
    if moved:
        text = Text("{players}: you have been moved to {table}.", **facts)
    return Message(content=text, buttons=[_my_cards(table.id)], mentions=players)


def whereabouts(host: TableView, user_id: int) -> tuple[Text, list[Button]]:
    """A player's table and the way to their cards or, if they have no seat, to a new one."""
    for table in host.hosted_tables:
        if user_id in table.players:
            seat = Text("Your seat is at {table}.", table=link(host.guild_id, table))
            return seat, [_my_cards(table.id)]
    offers = (option for option in host.options if option.action == "rebuy")
    return NOTHING, controls.buttons(host, offers) if user_id in host.seated else []


def standing(host: TableView, user_id: int, text: Text, options: Sequence[Option] = ()) -> Message:
    seat, buttons = whereabouts(host, user_id)
    return note(joined("\n", (text, seat)), *buttons, *controls.buttons(host, options))
