"""What a tournament's lobby says, to everyone and to one player."""

from enum import StrEnum
from typing import NamedTuple

from engine.games.kinds.terms import Felt, Place
from engine.games.tournament import structure, wording
from engine.games.tournament.field import Field
from engine.words.text import NOTHING, Chips, Moment, Number, Strong, Text, counted, joined

NOT_IN = Text("You are not in this tournament.")


class Listed(NamedTuple):
    """All of a tournament that these words depend on."""

    buy_in: int
    speed: str
    starts_in: int
    rebuys: bool
    due_at: int
    entrants: tuple[int, ...]
    rebought: tuple[int, ...]
    pool: int
    field: Field | None


class CalledOff(StrEnum):
    """The values are stored."""

    CANCELLED = "cancelled"
    TOO_FEW = "too few"
    UNSTARTED = "unstarted"
    MISSED = "missed"


CALLED_OFF = {
    CalledOff.CANCELLED: Text("It was cancelled."),
    CalledOff.TOO_FEW: Text("Too few had joined when it was due to start."),
    CalledOff.UNSTARTED: Text("Nobody started it."),
    CalledOff.MISSED: Text("The casino was not running when it was due to start."),
}


def felt(lobby: Listed) -> Felt:
    """A place that is `out` is out of the tournament."""
    field = lobby.field
    places = tuple(Place(p, out=bool(field and p in field.outs)) for p in lobby.entrants)
    progress = _progress(lobby, field) if field else _terms(lobby)
    return Felt(tuple(filter(None, (*progress, _prizes(lobby)))), places)


def _terms(lobby: Listed) -> list[Text]:
    speed, when = structure.SPEEDS[lobby.speed], Moment(lobby.due_at)
    price = Text("Buy-in: {chips}", chips=Strong(Chips(lobby.buy_in)))
    pace = Text("Turbo") if lobby.speed == "turbo" else Text("Normal speed")
    start = Text(
        "Its creator or a manager starts it. Otherwise it is called off {when}.", when=when
    )
    return [
        joined(" · ", (price if lobby.buy_in else Strong(Text("Free")), Text("No-limit hold'em"))),
        Text(
            "{pace}: about {minutes} minutes for nine. Everyone gets {stack} tournament chips.",
            pace=pace,
            minutes=speed.minutes,
            stack=Number(speed.stack),
        ),
        Text("One rebuy each, in the first three levels.") if lobby.rebuys else NOTHING,
        Text("It starts {when}.", when=when) if lobby.starts_in else start,
    ]


def _progress(lobby: Listed, field: Field) -> list[Text]:
    level = Text(
        "**Level {level}** · Blinds {blinds}, up {when}",
        level=field.level,
        blinds=wording.blinds(field.big_blind),
        when=Moment(field.level_ends),
    )
    if field.last_chance:
        end = Moment(max(until for _, until in field.offers))
        return [level, Text("It ends {when}, unless someone rebuys.", when=end)]
    rebuys = lobby.rebuys and field.level <= structure.REBUY_LEVELS
    return [
        level,
        Text("Rebuys are open through level three.") if rebuys else NOTHING,
        Text("On the bubble: the next one out wins nothing.")
        if lobby.buy_in and field.on_the_bubble and len(field.left) > 2
        else NOTHING,
    ]


def _prizes(lobby: Listed) -> Text:
    if not lobby.pool:
        return NOTHING
    ladder = enumerate(structure.prizes(len(lobby.entrants), lobby.pool), start=1)
    prizes = joined(
        ", ", (Text("#{place}\u00a0{chips}", place=n, chips=Chips(c)) for n, c in ladder)
    )
    if lobby.field and not lobby.field.rebuys:
        return Text("Prizes: {prizes}", prizes=prizes)
    return Text("Prizes so far: {prizes}", prizes=prizes)


def standing(lobby: Listed, player: int) -> Text:
    if player not in lobby.entrants:
        return NOT_IN
    if not (field := lobby.field):
        if not lobby.buy_in:
            return Text("You are in. You will be called to your table.")
        return Text(
            "You are in, and {chips} is held. You will be called to your table.",
            chips=Chips(lobby.buy_in),
        )
    if player not in field.outs:
        return counted(
            "You are in, with {n} left.", "You are in, one of {n} left.", len(field.left)
        )
    if player in field.may_rebuy:
        return wording.may_rebuy(dict(field.offers)[player])
    if not field.is_placed(player):
        return Text("You are out. Your place is not yet certain.")
    if field.over and field.place(player) == 1:
        return Text("You have won!")
    place = wording.placed(field.place(player), len(field.entrants))
    if field.over or not lobby.buy_in:
        return Text("You finished {place}.", place=place)
    return Text("You finished {place}. Buy-ins and prizes are settled at the end.", place=place)


def no_rebuy(lobby: Listed, field: Field, player: int) -> Text:
    if player not in lobby.entrants:
        return NOT_IN
    if not lobby.rebuys:
        return Text("This tournament has no rebuys.")
    if player not in field.outs:
        return Text("You still have chips. A rebuy is for when they have run out.")
    if player in lobby.rebought:
        return Text("You have had your one rebuy.")
    return Text("It is too late to rebuy.")
