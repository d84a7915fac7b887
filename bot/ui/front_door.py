"""`/play`: one screen from which everything starts, and the messages that lead to it."""

from collections.abc import Sequence

from bot.ui import nights
from bot.ui.looks import Looks
from bot.ui.message import GOLD, Button, Message, card, note
from bot.ui.players import PLAY, REBUY
from bot.ui.results import bankroll_lines
from bot.ui.setup import NO_CHANNEL, SET_UP
from engine.games.catalogue import GAMES, HANDS
from engine.games.kinds.terms import Tone
from engine.league.nights import Coming
from engine.players.entrance import Prospects
from engine.tables.view import TableView
from engine.words.errors import WrongChannel
from engine.words.text import NOTHING, Channel, Chips, Command, Moment, Text, counted, joined

TABLES_SHOWN, CHANNELS_SHOWN = 4, 3
"""With more, the screen would be taller than a phone's."""
NIGHTS_SHOWN = 2  # Each takes the place of a table.
HOW_TO_PLAY = Button(Text("How to play"), ("help", "start"))
_WELCOME = Text("Welcome to Bubkiss!")
TITLE = Text("🎰 Casino")


def screen(
    looks: Looks,
    found: Prospects,
    tables: Sequence[TableView],
    channel_id: int,
    play_in: Sequence[int],
    title: Text = TITLE,
    coming: Sequence[Coming] = (),
) -> Message:
    """`tables` are those that this player can see, and `play_in` has no deleted channel."""
    lines = bankroll_lines(found.account.free, found.account.held)
    if found.barred:
        lines.append(found.barred)
    elif found.next_daily and found.settings.daily:
        lines.append(Text("More daily chips {when}", when=Moment(found.next_daily)))
    if found.play_in and not found.barred:
        lines.append(WrongChannel(play_in[:CHANNELS_SHOWN]).text if play_in else NO_CHANNEL)

    offered = _worth_a_visit(found, tables, channel_id)
    soon = [n for n in coming if not (n.lobby_is_open or n.barred or found.barred)][:NIGHTS_SHOWN]
    shown = offered[: TABLES_SHOWN - len(soon)]
    lines += [_table_line(looks, view) for view in shown]
    if more := len(offered) - len(shown):
        lines.append(counted("…and {n} more table.", "…and {n} more tables.", more))
    lines += map(nights.line, soon)
    places = [*(_table_button(looks, v, channel_id) for v in shown), *map(nights.button, soon)]
    buttons = [
        *_chips_and_contest(found),
        *(button._replace(row=1) for button in _games(found)),
        *(button._replace(row=2 + at // 2) for at, button in enumerate(places)),
    ]
    footer = Text("/table list has every table") if more else NOTHING
    return Message([card(title, lines, colour=GOLD, footer=footer)], buttons, private=True)


def _chips_and_contest(found: Prospects) -> list[Button]:
    buttons, may_claim = [], not (found.barred or found.too_new)
    if may_claim and found.settings.daily:
        buttons.append(Button(Text("Daily"), ("daily",), Tone.GO, disabled=not found.daily_due))
    if may_claim and found.settings.contest:
        buttons.append(Button(Text("Contest"), ("standings",)))
    return [*buttons, HOW_TO_PLAY]


def _games(found: Prospects) -> list[Button]:
    buttons = []
    if found.broke and not (found.barred or found.too_new):
        buttons.append(REBUY)
    elif found.quick:
        key, stake = found.quick
        name = GAMES[key].short or GAMES[key].title
        label = Text("{game} ({stake})", game=name, stake=Chips(stake))
        # The round has no owner yet, so its result is a new message and the screen stays.
        control = ("hand" if key in HANDS else "again", 0, stake, key)
        buttons.append(Button(label, control, Tone.MAIN))
    if "holdem" in found.games:
        buttons.append(Button(Text("Practice"), ("practice", 3, "easy")))
    if found.manages:
        buttons.append(Button(Text("Post here"), ("post door",)))
    return buttons


def _worth_a_visit(
    found: Prospects, tables: Sequence[TableView], channel_id: int
) -> list[TableView]:
    """The player's own tables, then tournaments to come, then the nearest and the busiest."""
    user_id = found.account.user_id

    def may_join(view: TableView) -> bool:
        if view.host:
            return GAMES[view.counts_as].gives_places and not view.hosted_tables
        return not (view.solo or view.own_chips)

    def is_offered(view: TableView) -> bool:
        if user_id in view.seated:
            return not view.hosted_tables  # Their seat at one of those is offered instead.
        return may_join(view) and not (view.closing or found.barred)

    return sorted(
        filter(is_offered, tables),
        key=lambda v: (
            user_id not in v.seated,
            not v.host,
            v.channel_id != channel_id,
            -len(v.seated),
        ),
    )


def _name(looks: Looks, view: TableView) -> Text:
    game = GAMES[view.counts_as]
    return joined(" ", (looks[view.counts_as].icon, game.short or game.title))


def _table_line(looks: Looks, view: TableView) -> Text:
    players = counted("{n} player", "{n} players", len(view.seated))
    return joined(" · ", (_name(looks, view), Channel(view.channel_id), players))


def _table_button(looks: Looks, view: TableView, channel_id: int) -> Button:
    """A link to the channel that one is in would do nothing, so such a table is fetched."""
    if view.channel_id == channel_id:
        return Button(_name(looks, view), ("fetch table", view.id))
    address = f"https://discord.com/channels/{view.guild_id}/{view.channel_id}"
    return Button(_name(looks, view), (), url=address)


def poster() -> Message:
    """For everyone, to be pinned. It says nothing that a setting could make untrue."""
    line = Text("Press **Play** for your chips, the games and the open tables.")
    return Message([card(TITLE, [line], colour=GOLD)], [PLAY, HOW_TO_PLAY])


def posted() -> Message:
    return note(Text("Posted. Pin it, so that everyone can find it."))


def welcome(starting_bankroll: int) -> Message:
    started = Text("You started with {chips} in play money.", chips=Chips(starting_bankroll))
    return note(joined(" ", (_WELCOME, started)), PLAY, HOW_TO_PLAY)


def greeting(*, is_set_up: bool) -> Message:
    """For a server that the bot has just joined. It has no card, which would need Embed Links."""
    how = Text("Press **Play**, or type {play}. It is all play money.", play=Command("play"))
    text = joined(" ", (_WELCOME, how))
    if is_set_up:
        return Message(content=text, buttons=[PLAY, HOW_TO_PLAY])
    advice = Text(
        "An admin should first choose a preset, with {setup}.", setup=Command("admin setup")
    )
    buttons = [PLAY, HOW_TO_PLAY, SET_UP._replace(tone=Tone.QUIET)]
    return Message(content=joined("\n", (text, advice)), buttons=buttons)
