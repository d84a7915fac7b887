"""How a tournament's tables, places and waits are told."""

from enum import StrEnum
from typing import NamedTuple

from engine.games.tournament.levels import Levels, Stop
from engine.words.phrases import phrase
from engine.words.text import Moment, Number, Text, counted, joined

AWAY = Text("You are away: you post your blinds and are folded, until you press I'm back.")
QUITTING = Text("You leave the tournament when this hand ends.")
LEFT_IN_PLAY = joined(" ", (Text("Play has begun, so your stake stays in."), AWAY))


class Hold(StrEnum):
    """Why a table is not dealing. The values are stored."""

    DEALT = "dealt"
    BUBBLE = "bubble"
    PLAYERS = "players"
    REBUY = "rebuy"
    PAUSE = "pause"
    BREAK = "break"
    FINISH = "finish"


HOLDS = {
    Hold.DEALT: Text("Hand for hand: waiting for the other tables"),
    Hold.BUBBLE: Text("Hand for hand: waiting for the other tables"),
    Hold.PLAYERS: Text("Waiting for players from another table"),
    Hold.REBUY: Text("Waiting for rebuys"),
    Hold.PAUSE: Text("Waiting for the pause to end"),
    Hold.BREAK: Text("A short break"),
    Hold.FINISH: Text("Finishing: waiting for the other tables"),
}


class Early(StrEnum):
    """Why a tournament ends before it has been played out. The values are stored."""

    ORDERED = "ordered"
    AGREED = "agreed"
    STALLED = "stalled"


ENDED_EARLY = {
    Early.ORDERED: Text("A manager finished it early."),
    Early.AGREED: Text("The last players agreed to finish it."),
    Early.STALLED: Text("It could not be shown for 30 minutes, so it was finished early."),
}


def clock(levels: Levels) -> Text:
    when = Moment(levels.until)
    if levels.stop is Stop.PAUSE:
        return Text("⏸️ Paused. Unless it is resumed sooner, play goes on {when}.", when=when)
    if levels.stop:
        return Text("☕ A five-minute break. Play goes on {when}.", when=when)
    return Text("Blinds go up {when}", when=when)


class Gone(NamedTuple):
    """What has become of someone who was at a table."""

    moved: bool = False
    place: int = 0  # Once it is certain.
    rebuy_until: int = 0


def table_title(name: str, number: int) -> Text:
    if number:
        return Text("Table {number}", number=number)
    return {
        "table": Text("Tournament table"),
        "final": Text("Final table"),
        "duel": Text("Duel table"),
    }[name]


def blinds(big_blind: int) -> Text:
    return Text("{small}/{big}", small=Number(big_blind // 2), big=Number(big_blind))


def went(gone: Gone) -> Text:
    if gone.moved:
        return Text("moved to another table")
    if gone.place == 1:
        return Text("the winner")
    if gone.place:
        return Text("finished #{place}", place=gone.place)
    return Text("out, unless they rebuy") if gone.rebuy_until else Text("out")


def you_went(gone: Gone) -> Text:
    if gone.moved:
        return Text("You have been moved to another table.")
    if gone.place == 1:
        return Text("You have won!")
    if gone.place:
        return Text("You finished #{place}.", place=gone.place)
    return may_rebuy(gone.rebuy_until) if gone.rebuy_until else Text("You are out.")


def may_rebuy(until: int) -> Text:
    return Text("You are out, unless you rebuy. The offer ends {when}.", when=Moment(until))


@phrase("tournament.place")
def placed(place: int, entrants: int) -> Text:
    return Text("#{place} of {entrants}", place=place, entrants=entrants)


@phrase("tournament.over")
def over(entrants: int) -> Text:
    return counted("{n} entrant", "{n} entrants", entrants)
