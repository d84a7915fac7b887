"""A table's one message: the last result, then the table as it stands."""

from collections.abc import Callable
from dataclasses import replace

import discord

from bot.views import controls, hands, panels, seats
from bot.views.controls import TONES as TONES
from bot.views.looks import looks
from bot.views.message import FELT, GOLD, PUSH, Illustration, Message, card
from engine.books.notices import SeatLost
from engine.games.catalogue import GAMES
from engine.games.kinds.terms import Pace, Why, is_computer
from engine.tables.service import Moved
from engine.tables.stored import Recap
from engine.tables.view import TableView
from engine.text import (
    NOTHING,
    Channel,
    Command,
    Moment,
    Text,
    Verbatim,
    counted,
    joined,
)

MAX_DESCRIPTION, MAX_EMBEDS = 4096, 6000
NAMES_AWAITED = 3
TABLES_LISTED = 20


def title(view: TableView) -> Text:
    return joined(" ", (looks()[view.tally].icon, GAMES[view.tally].title))


def _result(view: TableView, recap: Recap, brief: bool) -> discord.Embed:
    ending, heading = recap.ending, seats.headline(view, recap)
    shares = list(ending.shares)
    if len(shares) > seats.FEW and any(share.winner for share in shares):
        shares = [s for s in shares if (s.winner if view.hand_in_play else s.stake or s.points)]
    lines = [] if view.hand_in_play else hands.middle(view.tally, ending.cards)
    lines += seats.shares(view, recap, shares, brief)
    if view.hand_in_play:
        heading = Text("Last hand: {headline}", headline=heading)
    return card(heading, lines, colour=GOLD, footer=Text("Round {round}", round=recap.round_id))


def _waiting(view: TableView) -> list[Text]:
    wait, deadline = view.wait, Moment(view.deadline)
    if wait.pace is Pace.IDLE:
        return [joined(" ", ("⏳", wait.what)), Text("The table closes {when}", when=deadline)]
    who = joined(", ", (seats.name(view, player) for player in wait.players))
    if len(wait.players) > NAMES_AWAITED:
        who = counted("{n} player", "{n} players", len(wait.players))
    lines = [joined(" ", ("⏳", joined(": ", (wait.what, who)) if wait.players else wait.what))]
    if not any(map(is_computer, wait.players)):
        lines.append(Text("Play goes on {when}", when=deadline))
    return [*lines, Text("The table closes after this round.")] if view.closing else lines


def _table(view: TableView, brief: bool) -> discord.Embed:
    if view.closed:
        over = Text("This table has closed, and holds no more chips.")
        return card(title(view), [panels.CLOSED if view.own_chips else over], colour=PUSH)
    felt = view.felt
    facts = [*felt.facts, *hands.middle(view.tally, felt.cards)]
    places = seats.places(view, felt.places, brief) or [Text("Nobody is seated yet.")]
    gap = [NOTHING] if len(felt.places) <= seats.FEW else []
    lines = [*facts, *gap, *places] if facts else places
    footer = joined(" · ", (controls.hand_number(felt.hand_number), controls.fingerprint(view)))
    return card(title(view), [*lines, *gap, *_waiting(view)], colour=FELT, footer=footer)


def _fitted(draw: Callable[[bool], list[discord.Embed]]) -> list[discord.Embed]:
    """A crowded table leaves out its details before it outgrows a message."""

    def size(text: str | None) -> int:
        return len((text or "").encode("utf-16-le")) // 2

    embeds = draw(False)
    sizes = [size(embed.description) for embed in embeds]
    frames = sum(size(embed.title) + size(embed.footer.text) for embed in embeds)
    fits = max(sizes) <= MAX_DESCRIPTION and sum(sizes) + frames <= MAX_EMBEDS
    return embeds if fits else draw(True)


def illustration(view: TableView) -> Illustration | None:
    """It is made from the public view alone, so it cannot depend on a hidden card."""
    return looks()[view.tally].picture(view) if view.settings.pictures else None


def table(view: TableView) -> Message:
    def embeds(brief: bool) -> list[discord.Embed]:
        return [*([_result(view, view.recap, brief)] if view.recap else []), _table(view, brief)]

    buttons = controls.buttons(view, view.options)
    if view.solo and view.recap:
        message = hands.finished(view, view.recap)
    elif view.solo and not view.closed:
        message = hands.in_play(view, buttons)
    else:
        message = Message(_fitted(embeds), buttons)
    verify = [controls.verify_button(view)] if view.recap or not view.closed else []
    return replace(
        message,
        buttons=[*message.buttons, *verify],
        menus=controls.menus(view, view.options),
        illustration=illustration(view),
    )


def standing(moved: Moved) -> Message:
    """Where a move has left its player."""
    left = SeatLost(moved.view.tally, moved.view.channel_id, Why.LEFT, moved.returned)
    again = controls.buttons(moved.view, moved.view.options) if moved.view.closed else []
    return Message([], again, moved.note, private=True, if_lost=left if moved.returned else None)


def listing(views: list[TableView]) -> Message:
    def line(view: TableView) -> Text:
        link = f"https://discord.com/channels/{view.guild_id}/{view.channel_id}/{view.message_id}"
        return counted(
            "[{title}]({link}) in {channel} · {n} player",
            "[{title}]({link}) in {channel} · {n} players",
            len(view.felt.places),
            title=title(view),
            link=Verbatim(link),
            channel=Channel(view.channel_id),
        )

    none = Text("No table is open. Start one with {table}.", table=Command("table"))
    lines = list(map(line, views[:TABLES_LISTED])) or [none]
    if (more := len(views) - TABLES_LISTED) > 0:
        lines.append(counted("…and {n} more table.", "…and {n} more tables.", more))
    return Message([card(Text("Open tables"), lines)], private=True)
