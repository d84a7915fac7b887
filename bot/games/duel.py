"""How a duel looks and reads."""

from bot.ui import controls, hosted, seats
from bot.ui.looks import Link, Look, Pitch
from bot.ui.message import FELT, GOLD, PUSH, Message, card
from bot.ui.seats import Room
from engine.games.duel import GAME, throws
from engine.games.duel.table import GAMES
from engine.settings import Settings
from engine.tables.view import TableView
from engine.words.text import NOTHING, Code, Moment, Name, Text, joined


def _message(view: TableView) -> Message:
    one, other = (Name(view.names.get(place.player, "")) for place in view.felt.places)
    wins, losses = view.felt.numbers
    record = Text(
        "Their record: {one} {wins}, {other} {losses}",
        one=one,
        other=other,
        wins=wins,
        losses=losses,
    )
    record = record if wins or losses else NOTHING
    title, footer = Text("⚔️ {one} against {other}", one=one, other=other), NOTHING
    if recap := view.recap:
        title, colour = joined(" ", ("⚔️", seats.headline(view, recap))), GOLD
        lines = seats.shares(view, recap, recap.ending.shares, Room.FULL)
        footer = Text("Round {round}", round=recap.round_id)
    elif view.closed:
        why = view.felt.facts if len(view.felt.facts) == 1 else [Text("It was called off.")]
        lines, colour = [*why, Text("No chips changed hands.")], PUSH
    else:
        lines, colour, footer = (
            [*view.felt.facts, _next(view, other)],
            FELT,
            controls.fingerprint(view),
        )
    embed = card(title, filter(None, [*lines, record]), colour=colour, footer=footer)
    return Message([embed], controls.buttons(view, view.options))


def _next(view: TableView, challenged: Name) -> Text:
    for table in view.hosted_tables:
        return Text("In play at {table}", table=hosted.link(view.guild_id, table))
    return Text(
        "⏳ Waiting for {name}. The challenge lapses {when}",
        name=challenged,
        when=Moment(view.deadline),
    )


def _page(_: Settings, link: Link) -> list[object]:
    return [
        Text(
            "{duel} challenges one player. Your stake is held until they press **Accept** or"
            " **Decline**, or for two minutes.",
            duel=link("duel"),
        ),
        Text("The winner takes both stakes, and a tie is played again."),
        NOTHING,
        *(joined(" ", (Code(game), rules)) for game, rules in GAMES.items()),
        NOTHING,
        Text("You can have one challenge out at a time."),
        Text(
            "Someone who declines, or does not answer, cannot be asked again for an hour,"
            " but can challenge you."
        ),
    ]


def _dice(drawn: list[int]) -> list[Text]:
    return [_sides(throws.rolled(a, b), throws.rolled(c, d)) for a, b, c, d in _groups(drawn, 4)]


def _hands(drawn: list[int]) -> list[Text]:
    return [_sides(throws.held(deal[:4]), throws.held(deal[4:])) for deal in _groups(drawn, 8)]


def _groups(drawn: list[int], size: int) -> list[tuple[int, ...]]:
    return [tuple(drawn[at : at + size]) for at in range(0, len(drawn), size)]


def _sides(one: Text, other: Text) -> Text:
    return Text("Challenger: {one} · Challenged: {other}", one=one, other=other)


LOOK = Look(
    game=GAME,
    icon="⚔️",
    page=_page,
    draws={"duel dice": _dice, "duel poker": _hands},
    pitches=(Pitch("duel", Text("Challenge a friend")),),
    message=_message,
)
