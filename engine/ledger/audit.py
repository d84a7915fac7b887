"""Recomputes the books from the ledger and the rounds, and names every difference."""

import json
from collections import defaultdict

from data.rows import Account, Letter, Night, Seat, TableRow, Tally
from data.storage import Records
from engine.games.stored import decode
from engine.ledger import notices
from engine.ledger.tallies import add_to_tally, with_scores
from engine.words.errors import Refusal
from engine.words.times import When


async def differences(records: Records) -> list[str]:
    if damage := await records.damage():
        return damage
    found = [*await records.chip_differences(), *await _tally_differences(records)]
    found += await _stake_differences(records)
    async for letter in records.every(Letter):
        try:
            (notices.decode_task if letter.errand else notices.decode)(letter.notice)
        except ValueError:
            found.append(f"letter {letter.id} cannot be read")
    async for night in records.every(Night):
        try:
            When.from_row(night.schedule)
            json.loads(night.structure)
        except (Refusal, ValueError):
            found.append(f"night {night.id} cannot be read")
    return found


async def _stake_differences(records: Records) -> list[str]:
    held: defaultdict[int, dict[int, int]] = defaultdict(dict)
    async for seat in records.every(Seat):
        held[seat.table_id][seat.user_id] = seat.held
    found: list[str] = []
    async for row in records.every(TableRow):
        try:
            table = decode(row.game, row.format, row.state, solo=bool(row.owner_id)).table
        except (KeyError, ValueError):
            continue  # Its next step gives back what its seats hold.
        stakes, seats = {} if row.closed else table.stakes(), held[row.id]
        found += (
            f"table {row.id}, player {player}: the game has {stakes.get(player, 0)} at stake,"
            f" their seat holds {seats.get(player, 0)}"
            for player in sorted({*stakes, *seats})
            if stakes.get(player, 0) != seats.get(player, 0)
        )
    return found


async def _tally_differences(records: Records) -> list[str]:
    recomputed: defaultdict[tuple[int, int], dict[str, Tally]] = defaultdict(dict)
    for carried in await records.carried_tallies():
        recomputed[carried.season_id, carried.user_id][carried.game] = carried
    async for season_id, game, result in records.counted_results():
        tallies = recomputed[season_id, result.user_id]
        tallies[game] = add_to_tally(
            tallies.get(game) or Tally(season_id, result.user_id, game), result
        )

    found = []
    async for account in records.every(Account):
        played = list(recomputed.get((account.season_id, account.user_id), {}).values())
        found += _compare(account, with_scores(account, played), "the account")
    async for stored in records.every(Tally):
        expected = recomputed[stored.season_id, stored.user_id].pop(stored.game, _empty(stored))
        found += _compare(stored, expected, f"the {stored.game} tally")
    for tallies in recomputed.values():
        for missing in tallies.values():
            found += _compare(_empty(missing), missing, f"the {missing.game} tally")
    return found


def _empty(like: Tally) -> Tally:
    return Tally(like.season_id, like.user_id, like.game)


def _compare(stored: Account | Tally, expected: Account | Tally, what: str) -> list[str]:
    return [
        f"season {stored.season_id}, player {stored.user_id}: {what} has {name} {has},"
        f" the rounds give {should}"
        for name, has, should in zip(stored._fields, stored, expected, strict=True)
        if has != should
    ]
