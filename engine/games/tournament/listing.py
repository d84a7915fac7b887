"""What a tournament's lobby says, to everyone and to one player."""

from enum import StrEnum
from typing import NamedTuple

from engine.games.kinds.terms import Felt, Place
from engine.games.tournament import prizes, wording
from engine.games.tournament.field import Field
from engine.games.tournament.structure import Structure, big_blind
from engine.words.text import NOTHING, Chips, Moment, Number, Strong, Text, counted, joined

USUAL_ENTRANTS = 9
_GAMES = {"holdem": Text("No-limit hold'em"), "omaha": Text("Pot-limit Omaha")}
NOT_IN = Text("You are not in this tournament.")


class Listed(NamedTuple):
    """All of a tournament that these words depend on."""

    buy_in: int
    structure: Structure
    starts_in: int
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
    MADE_WAY = "made way"


CALLED_OFF = {
    CalledOff.CANCELLED: Text("It was cancelled."),
    CalledOff.TOO_FEW: Text("Too few had joined when it was due to start."),
    CalledOff.UNSTARTED: Text("Nobody started it."),
    CalledOff.MISSED: Text("The casino was not running when it was due to start."),
    CalledOff.MADE_WAY: Text("Nobody had joined, so it made way for the poker night."),
}


def felt(lobby: Listed) -> Felt:
    """A place that is `out` is out of the tournament."""
    field = lobby.field
    places = tuple(Place(p, out=bool(field and p in field.outs)) for p in lobby.entrants)
    progress = _progress(lobby, field) if field else _terms(lobby)
    return Felt(tuple(filter(None, (*progress, _prizes(lobby)))), places)


def _terms(lobby: Listed) -> list[Text]:
    when = Moment(lobby.due_at)
    start = Text(
        "Its creator or a manager starts it. Otherwise it is called off {when}.", when=when
    )
    lines = terms(lobby.buy_in, lobby.structure, len(lobby.entrants))
    return [*lines, Text("It starts {when}.", when=when) if lobby.starts_in else start]


def terms(buy_in: int, structure: Structure, entrants: int = 0) -> list[Text]:
    """What is played, and for about how long."""
    price = Text("Buy-in: {chips}", chips=Strong(Chips(buy_in))) if buy_in else Strong(Text("Free"))
    entrants = entrants if entrants > 1 else USUAL_ENTRANTS
    paid = counted("{n} place paid", "{n} places paid", structure.places_paid)
    sizes = Text(
        "{stack} chips · levels of {minutes} min · {seats} seats",
        stack=Number(structure.stack),
        minutes=structure.level_seconds // 60,
        seats=structure.seats,
    )
    length = Text(
        "With {players} players it takes about {minutes} minutes.",
        players=entrants,
        minutes=structure.minutes(entrants),
    )
    ante = Text("big-blind ante") if structure.big_ante else NOTHING
    lines = [
        joined(" · ", (price, _GAMES[structure.game], ante)),
        joined(" · ", (sizes, paid if structure.places_paid and buy_in else NOTHING)),
        length,
        *_ways_in(structure, 1),
    ]
    return list(filter(None, lines))


def _ways_in(structure: Structure, level: int) -> list[Text]:
    late = Text("Late entry through level {level}.", level=structure.late_levels)
    rebuys = counted(
        "{n} rebuy each, through level {level}.",
        "{n} rebuys each, through level {level}.",
        structure.rebuys,
        level=structure.rebuy_levels,
    )
    return [
        late if level <= structure.late_levels else NOTHING,
        rebuys if structure.rebuys and level <= structure.rebuy_levels else NOTHING,
    ]


def _progress(lobby: Listed, field: Field) -> list[Text]:
    facts = {"level": field.level, "blinds": wording.blinds(big_blind(field.level))}
    when = Moment(field.levels.until)
    lines = [Text("**Level {level}** · Blinds {blinds}, up {when}", when=when, **facts)]
    if field.levels.stop:
        lines = [Text("**Level {level}** · Blinds {blinds}", **facts), wording.clock(field.levels)]
    if field.early:
        return [*lines[:1], Text("It finishes as soon as the hands in play are over.")]
    if field.last_chance:
        end = Moment(max(until for _, until in field.offers))
        return [*lines, Text("It ends {when}, unless someone rebuys.", when=end)]
    if lobby.buy_in and field.on_the_bubble and len(field.left) > 2:
        lines.append(Text("On the bubble: the next one out wins nothing."))
    if field.agreed:
        votes = {"agreed": len(field.agreed), "players": len(field.deciders)}
        lines.append(Text("🤝 Agreed to finish now: {agreed} of {players}", **votes))
    return [*lines, *_ways_in(lobby.structure, field.level)]


def _prizes(lobby: Listed) -> Text:
    if not lobby.pool:
        return NOTHING
    ladder = prizes.ladder(len(lobby.entrants), lobby.pool, lobby.structure.places_paid)
    each = (Text("#{place}\u00a0{chips}", place=n, chips=Chips(c)) for n, c in enumerate(ladder, 1))
    if lobby.field and not (lobby.field.rebuys or lobby.field.takes_latecomers):
        return Text("Prizes: {prizes}", prizes=joined(", ", each))
    return Text("Prizes so far: {prizes}", prizes=joined(", ", each))


def how_it_ended(lobby: Listed) -> tuple[Text, ...]:
    if not (lobby.field and lobby.field.early):
        return ()
    how = Text("Places are by stack.")
    if lobby.field.icm_stacks and lobby.buy_in:
        how = Text("Places are by stack, and the last prizes are shared by each stack's chances.")
    return (joined(" ", (wording.ENDED_EARLY[lobby.field.early], how)),)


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
    if player in field.quitters:
        return wording.QUITTING
    if player not in field.outs:
        return counted(
            "You are in, with {n} left.", "You are in, one of {n} left.", len(field.left)
        )
    if player in field.may_rebuy:
        return wording.may_rebuy(dict(field.offers)[player])
    if not field.is_placed(player):
        return (
            Text(
                "You are out, {place} so far. That can change while others can still enter.",
                place=wording.placed(field.place(player), len(field.entrants)),
            )
            if field.takes_latecomers
            else Text("You are out. Your place is not yet certain.")
        )
    if field.over and field.place(player) == 1:
        return Text("You have won!")
    place = wording.placed(field.place(player), len(field.entrants))
    if field.over or not lobby.buy_in:
        return Text("You finished {place}.", place=place)
    return Text("You finished {place}. Buy-ins and prizes are settled at the end.", place=place)


def no_rebuy(lobby: Listed, field: Field, player: int) -> Text:
    if player not in lobby.entrants:
        return NOT_IN
    if not lobby.structure.rebuys:
        return Text("This tournament has no rebuys.")
    if player not in field.outs:
        return Text("You still have chips. A rebuy is for when they have run out.")
    if lobby.rebought.count(player) >= lobby.structure.rebuys:
        return counted(
            "You have had your {n} rebuy.", "You have had your {n} rebuys.", lobby.structure.rebuys
        )
    return Text("It is too late to rebuy.")
