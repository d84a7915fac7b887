"""Recomputes the books from the ledger and the rounds, and names every difference."""

from collections import defaultdict

from data import audit
from data.rows import Account, Letter, Tally
from data.store import Connection
from engine.books import notices
from engine.books.tallies import add_to_tally, with_scores


async def differences(db: Connection) -> list[str]:
    if damage := await audit.damage(db):
        return damage
    found = [*await audit.chip_differences(db), *await _tally_differences(db)]
    async for letter in audit.every(db, Letter):
        try:
            notices.decode(letter.notice)
        except ValueError:
            found.append(f"letter {letter.id} cannot be read")
    return found


async def _tally_differences(db: Connection) -> list[str]:
    recomputed: defaultdict[tuple[int, int], dict[str, Tally]] = defaultdict(dict)
    for carried in await audit.carried_tallies(db):
        recomputed[carried[:2]][carried.game] = carried
    async for season_id, game, result in audit.counted_results(db):
        tallies = recomputed[season_id, result.user_id]
        tallies[game] = add_to_tally(
            tallies.get(game) or Tally(season_id, result.user_id, game), result
        )

    found = []
    async for account in audit.every(db, Account):
        played = list(recomputed.get(account[:2], {}).values())
        found += _compare(account, with_scores(account, played), "the account")
    async for stored in audit.every(db, Tally):
        expected = recomputed[stored[:2]].pop(stored.game, Tally(*stored[:3]))
        found += _compare(stored, expected, f"the {stored.game} tally")
    for tallies in recomputed.values():
        for missing in tallies.values():
            found += _compare(Tally(*missing[:3]), missing, f"the {missing.game} tally")
    return found


def _compare(stored: Account | Tally, expected: Account | Tally, what: str) -> list[str]:
    return [
        f"season {stored.season_id}, player {stored.user_id}: {what} has {name} {has},"
        f" the rounds give {should}"
        for name, has, should in zip(stored._fields, stored, expected, strict=True)
        if has != should
    ]
