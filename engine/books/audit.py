"""Recomputes the books from the ledger and the rounds, and names every difference."""

from collections import defaultdict

from data.rows import Account, Letter, Tally
from data.storage import Records
from engine.books import notices
from engine.books.tallies import add_to_tally, with_scores


async def differences(records: Records) -> list[str]:
    if damage := await records.damage():
        return damage
    found = [*await records.chip_differences(), *await _tally_differences(records)]
    async for letter in records.every(Letter):
        try:
            (notices.decode_task if letter.errand else notices.decode)(letter.notice)
        except ValueError:
            found.append(f"letter {letter.id} cannot be read")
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
