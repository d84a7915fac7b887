"""What the opener of a private table does to its party, and who takes over from them."""

from collections.abc import Sequence

from engine.games.kinds.cash import MAX_GUESTS, Party
from engine.games.kinds.table import excluding, not_now
from engine.games.kinds.terms import Move
from engine.words.errors import Refusal
from engine.words.text import User

DIRECTIONS = ("invite", "remove", "pause", "resume", "close")


def require_opener(party: Party, player: int) -> None:
    if player == party.opener:
        return
    if not party.opener:
        raise Refusal("Only the table's host can do that, and it has none until someone sits down.")
    raise Refusal("Only the table's host, {host}, can do that.", host=User(party.opener))


def direct(party: Party, player: int, move: Move) -> Party:
    """Closing is the table's own business."""
    if party.guests is None:
        raise not_now()
    require_opener(party, player)
    match move.action:
        case "invite":
            guests = tuple(dict.fromkeys((*party.guests, *map(int, move.words))))
            if len(guests) > MAX_GUESTS:
                raise Refusal(
                    "A table can have {most} guests, counting you. Remove someone first.",
                    most=MAX_GUESTS,
                )
            return party._replace(guests=guests)
        case "remove":
            [removed] = map(int, move.words)
            if removed == player:
                raise Refusal("To hand the table on, leave your seat. To end it, close it.")
            if removed not in party.guests:
                raise Refusal("They are not a guest at this table.")
            return without(party, removed, ())
        case "pause" | "resume":
            return party._replace(paused=move.action == "pause")
    return party


def handed_on(party: Party, leaver: int, staying: Sequence[int], *, bust: bool) -> Party:
    """With nobody left to take it, the table stays theirs until someone sits down."""
    if leaver != party.opener:
        return party
    heir = next(filter(party.admits, staying), 0)
    bust_opener = party.bust_opener or (leaver if bust else 0)
    return party._replace(opener=heir or leaver, vacated=not heir, bust_opener=bust_opener)


def with_seated(party: Party, player: int) -> Party:
    if player == party.bust_opener:
        return party._replace(opener=player, vacated=False, bust_opener=0)
    if party.vacated or not party.opener:
        return party._replace(opener=player, vacated=False)
    return party


def without(party: Party, player: int, staying: Sequence[int]) -> Party:
    party = handed_on(party, player, staying, bust=False)
    return party._replace(
        opener=0 if party.opener == player else party.opener,
        guests=party.guests and excluding(party.guests, player),
        paused=party.paused and party.opener != player,  # Or nobody could resume it.
        bust_opener=0 if party.bust_opener == player else party.bust_opener,
    )
