"""Running a tournament that has begun: who may pause it, take a player out, or end it early."""

from engine.games.frozen import replace
from engine.games.kinds.table import excluding, including, not_now
from engine.games.kinds.terms import Move, Mover, Option, Tone
from engine.games.tournament.field import Field
from engine.games.tournament.levels import Stop
from engine.games.tournament.table import FINISH
from engine.games.tournament.wording import Early
from engine.words.errors import Refusal
from engine.words.text import Text

DIRECTIONS = ("options", "pause", "resume", "remove", "finish")

_FOR_ITS_HOST = Option("", Text(""), tone=Tone.QUIET, row=1, to_host=True)
_REMOVE = _FOR_ITS_HOST._replace(action="remove", label=Text("Remove…"), asks_first=True)
BEFORE_THE_START = (
    Option("start", Text("Start"), row=1),
    _FOR_ITS_HOST._replace(action="options", label=Text("Options"), asks_first=True),
    _REMOVE,
)


def options(field: Field) -> tuple[Option, ...]:
    clock = Option("pause", Text("Pause"), tone=Tone.QUIET, row=1)
    if field.levels.stop:
        clock = Option("resume", Text("Resume"), tone=Tone.GO, row=1)
    return clock, _REMOVE, FINISH._replace(row=1)


def options_of(field: Field, player: int) -> tuple[Option, ...]:
    """What someone who is still in can do about that."""
    if player not in field.deciders or field.early:
        return ()
    give_up = _FOR_ITS_HOST._replace(action="quit", label=Text("Give up seat…"), asks_first=True)
    if player in field.agreed:
        return give_up, _FOR_ITS_HOST._replace(action="disagree", label=Text("Play on"))
    return (give_up, FINISH._replace(row=1)) if field.is_at_one_table else (give_up,)


def require_charge(mover: Mover, creator: int) -> None:
    if not (mover.manages or mover.id == creator):
        raise Refusal("Only whoever created it, or a manager, can do that.")


def named_in(move: Move, players: tuple[int, ...]) -> tuple[int, ...]:
    """Whom it removes. One that names nobody only asks whether its mover may."""
    named = tuple(map(int, move.words))
    if excluding(named, *players):
        raise Refusal("They are not in this tournament, or are already out.")
    return named


def play(field: Field, creator: int, mover: Mover, move: Move) -> Field:
    if field.early:
        raise Refusal("It is already finishing, as soon as the hands in play are over.")
    match move.action:
        case "pause":
            require_charge(mover, creator)
            if field.levels.stop is Stop.PAUSE:
                raise Refusal("It is already paused.")
            return field.paused()
        case "resume":
            require_charge(mover, creator)
            if not field.levels.stop:
                raise Refusal("It is not paused.")
            return field.going_on()
        case "remove" if not mover.manages:
            raise Refusal("Once play has begun, only a manager can remove a player.")
        case "remove":
            removed = named_in(move, (*field.deciders, *field.may_rebuy))
            return field.with_quitter(*removed) if removed else field
        case "quit" if mover.id not in field.deciders:
            raise Refusal("You have no seat to give up.")
        case "quit":
            return field.with_quitter(mover.id)
        case "finish" if mover.manages:
            return replace(field, early=Early.ORDERED)
        case "finish" if mover.id in field.deciders and field.is_at_one_table:
            return replace(field, agreed=including(field.agreed, mover.id))
        case "finish":
            raise Refusal(
                "Only a manager can finish it, or the players at its last table together."
            )
        case "disagree":
            return replace(field, agreed=excluding(field.agreed, mover.id))
    raise not_now()
