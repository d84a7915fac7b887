"""Stores a round, and settles each player's part in it."""

from data.rows import MAX_CHIPS, Entry, Result, Round, Tally
from engine.games.catalogue import GAMES
from engine.games.kinds.solo import Draw
from engine.ledger.draft import Draft
from engine.ledger.tallies import (
    Visit,
    add_to_tally,
    add_to_visit,
    visit_of,
    with_scores,
    without_visit,
)
from engine.words.phrases import to_row
from engine.words.text import Text


def open_round(
    draft: Draft,
    game: str,
    draw: Draw,
    secret: str,
    seed: str = "",
    counter: int = 0,
    owner_id: int = 0,
) -> Round:
    row = Round(
        id=draft.book.next_id(Round),
        season_id=draft.guild.season_id,
        game=game,
        at=draft.now,
        recipe=draw.recipe,
        drawn=" ".join(map(str, draw.values)),
        secret=secret,
        seed=seed,
        counter=counter,
        owner_id=owner_id,
    )
    draft.book.append(row)
    return row


def settle(
    draft: Draft,
    round_: Round,
    user_id: int,
    *,
    stake: int,
    payout: int,
    points: int,
    note: Text,
    from_seat: bool = False,
    to_seat: bool = False,
    place: int = 0,
    other_id: int | None = None,
) -> Result:
    """Take one player's stake and pay them, up to the cap; count the result."""
    account = draft.account(user_id)
    excess = max(0, account.total - stake + payout - MAX_CHIPS)
    result = Result(round_.id, user_id, stake, payout, excess, points, to_row(note), place)
    draft.book.append(result)

    key = (round_.season_id, user_id, round_.game)
    draft.book.put(add_to_tally(draft.book.get(Tally, *key) or Tally(*key), result))
    account = with_scores(add_to_visit(account, round_.game, result), draft.tallies(user_id))

    def entry(reason: str, change: int, held: int, other_id: int | None = None) -> Entry:
        free = change - held
        return Entry(round_.season_id, user_id, draft.now, reason, free, held, round_.id, other_id)

    held = (payout if to_seat else 0) - (stake if from_seat else 0)
    entries = [entry("round", payout - stake, held, other_id)]
    if excess:
        entries.append(entry("cap", -excess, -excess if to_seat else 0))
    draft.book.post(account, *entries)
    return result


def end_visit(draft: Draft, user_id: int) -> Visit | None:
    account = draft.account(user_id)
    draft.book.put(without_visit(account))
    return visit_of(account)


def end_visit_if_broke(draft: Draft, user_id: int, game: str) -> Visit | None:
    broke = GAMES[game].for_chips and draft.account(user_id).total == 0
    return end_visit(draft, user_id) if broke else None
