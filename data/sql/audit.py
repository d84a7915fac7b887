"""The stored evidence that `bubkiss check` weighs."""

from collections.abc import AsyncIterator
from typing import TypeVar

from data.rows import TABLE_OF, Keyed, Result, Tally, columns
from data.sql.connection import LAST_ID, Connection, in_pages

R = TypeVar("R", bound=Keyed)
_CHUNK = 5000

# Each query finds the rows that break a promise, and its columns fill in the complaint.
_CHIP_CHECKS = {
    "season {}, player {}: the account has {} free and {} held, the ledger {} and {}": """
        SELECT season_id, user_id, sum(free), sum(held), sum(posted_free), sum(posted_held) FROM (
            SELECT season_id, user_id, free, held, 0 posted_free, 0 posted_held FROM accounts
            UNION ALL SELECT season_id, user_id, 0, 0, free, held FROM carried_chips
            UNION ALL
            SELECT season_id, user_id, 0, 0, sum(free), sum(held) FROM ledger GROUP BY 1, 2
        ) chips GROUP BY 1, 2 HAVING sum(free) != sum(posted_free) OR sum(held) != sum(posted_held)
    """,
    "season {}, player {}: the account holds {}, their seats {}": """
        SELECT season_id, user_id, sum(held), sum(seated) FROM (
            SELECT season_id, user_id, held, 0 seated FROM accounts WHERE held != 0
            UNION ALL SELECT g.season_id, s.user_id, 0, s.held FROM seats s
                LEFT JOIN tables t ON t.id = s.table_id LEFT JOIN guilds g ON g.id = t.guild_id
        ) chips GROUP BY 1, 2 HAVING sum(held) != sum(seated)
    """,
    "round {}, player {}: the result is {}, the ledger paid {}": """
        SELECT round_id, user_id, coalesce(CAST(sum(net) AS TEXT), 'missing'),
            coalesce(CAST(sum(paid) AS TEXT), 'nothing')
        FROM (
            SELECT round_id, user_id, payout - stake - excess net, NULL paid FROM results
            UNION ALL SELECT round_id, user_id, NULL, free + held FROM ledger WHERE round_id != 0
        ) chips GROUP BY 1, 2 HAVING coalesce(sum(net) != sum(paid), true)
    """,
    "round {}: player {} has a result, but the round is missing": """
        SELECT round_id, user_id FROM results
        WHERE NOT EXISTS (SELECT 1 FROM rounds WHERE id = round_id)
    """,
    "round {}: player {} has a seat in its replay, but the round or the player is missing": """
        SELECT round_id, user_id FROM hands LEFT JOIN players USING (guild_id, user_id)
        WHERE name IS NULL OR NOT EXISTS (SELECT 1 FROM rounds WHERE id = round_id)
    """,
    "season {}, player {}: they have poker statistics, but the season or the player is missing": """
        SELECT season_id, c.user_id FROM (SELECT DISTINCT season_id, user_id FROM hand_counts) c
        LEFT JOIN seasons s ON s.id = season_id
        LEFT JOIN players p ON p.guild_id = s.guild_id AND p.user_id = c.user_id WHERE name IS NULL
    """,
    "round {}, player {}: the poker statistics have counts that no hands could give": """
        SELECT round_id, user_id FROM hand_counts WHERE NOT (
            pfr BETWEEN three_bets AND vpip AND vpip + walks <= hands
            AND three_bet_chances BETWEEN three_bets AND hands
            AND showdowns BETWEEN showdowns_won AND flops AND flops <= hands
            AND all_ins BETWEEN unvalued AND showdowns AND (all_ins > unvalued OR worth = net)
        )
    """,
    "round {}, player {}: the result is {}, the poker statistics have {}": """
        SELECT round_id, user_id, payout - stake, chips
        FROM hand_counts JOIN results USING (round_id, user_id)
        WHERE NOT gathered AND hands = 1 AND chips != payout - stake
    """,
    # An erasure takes the statistics ahead of the hands.
    "season {}, player {}: {} hands are stored, but the poker statistics have {}": """
        SELECT season_id, user_id, sum(kept), sum(counted) FROM (
            SELECT season_id, user_id, round_id, 1 kept, 0 counted
                FROM hands JOIN rounds ON id = round_id
            UNION ALL SELECT season_id, user_id, round_id, 0, hands + uncounted FROM hand_counts
        ) dealt LEFT JOIN accounts USING (season_id, user_id)
        WHERE round_id > coalesce(since_round, 0) AND user_id NOT IN (SELECT user_id FROM jobs)
        GROUP BY 1, 2 HAVING sum(kept) > sum(counted)
    """,
    "letter {} is for player {}, whom server {} does not know": """
        SELECT id, user_id, guild_id FROM mail LEFT JOIN players USING (guild_id, user_id)
        WHERE name IS NULL AND NOT (errand AND user_id = 0)
    """,
    "table {}: its host, table {}, has closed or is missing": """
        SELECT id, host_id FROM tables t WHERE host_id > 0 AND NOT closed
            AND NOT EXISTS (SELECT 1 FROM tables WHERE id = t.host_id AND NOT closed)
    """,
    "server {}: player {} may not challenge player {}, but it does not know them both": """
        SELECT guild_id, user_id, other_id FROM challenge_waits w WHERE 2 != (
            SELECT count(*) FROM players
            WHERE guild_id = w.guild_id AND user_id IN (w.user_id, w.other_id)
        )
    """,
    "server {}, day {}, player {}: the contest stack is {} after {} rounds; {} stored give {}": """
        SELECT * FROM (
            SELECT guild_id, day, user_id, chips, rounds, carried_rounds + count(round_id) stored,
                1000 + carried_net + coalesce(sum(payout - stake), 0) given
            FROM contest_stacks LEFT JOIN contest_rounds USING (guild_id, day, user_id)
            GROUP BY 1, 2, 3, 4, 5, carried_rounds, carried_net
        ) days WHERE (stored, given) != (rounds, chips)
    """,
    "server {}, day {}: there are contest stacks, but the day is missing": """
        SELECT guild_id, day FROM contest_stacks EXCEPT SELECT guild_id, day FROM contest_days
    """,
    # An undo drops a season's prizes, and an erasure takes the weeks ahead of the ledger rows.
    "season {}, player {}: their weeks as champion show prizes of {}, the ledger paid {}": """
        SELECT season_id, user_id, sum(shown), sum(CASE WHEN undone THEN 0 ELSE paid END) FROM (
            SELECT season_id, user_id, prize shown, 0 paid FROM champions WHERE season_id != 0
            UNION ALL SELECT season_id, user_id, 0, free FROM ledger WHERE reason = 'prize'
            UNION ALL SELECT season_id, user_id, 0, prizes FROM carried_chips WHERE prizes != 0
        ) prizes LEFT JOIN seasons s ON s.id = season_id
        WHERE NOT EXISTS (
            SELECT 1 FROM jobs WHERE guild_id = s.guild_id AND jobs.user_id = prizes.user_id
        ) GROUP BY 1, 2 HAVING sum(shown) != sum(CASE WHEN undone THEN 0 ELSE paid END)
    """,
    "round {}: player {} played it in the contest, but the round is missing": """
        SELECT round_id, user_id FROM contest_rounds
        WHERE NOT EXISTS (SELECT 1 FROM rounds WHERE id = round_id)
    """,
    "server {}: player {} has a row in {}, but it does not know them": """
        SELECT guild_id, user_id, what FROM (
            SELECT guild_id, user_id, 'the contest' what FROM contest_stacks WHERE user_id > 0
            UNION SELECT guild_id, user_id, 'the contest' FROM contest_rounds
            UNION SELECT guild_id, user_id, 'the champions' FROM champions
            UNION SELECT guild_id, user_id, 'a night''s list' FROM night_guests
            UNION SELECT guild_id, user_id, 'the role holders' FROM role_holders
            UNION SELECT guild_id, user_id, 'a poker night' FROM night_results WHERE user_id > 0
            UNION SELECT guild_id, user_id, 'the night champions' FROM night_champions
        ) named LEFT JOIN players USING (guild_id, user_id) WHERE name IS NULL
    """,
    "server {}: player {} is on the list of night {}, which is over or missing": """
        SELECT guild_id, user_id, night_id FROM night_guests g WHERE NOT EXISTS (
            SELECT 1 FROM nights WHERE id = night_id AND guild_id = g.guild_id AND stage < 4
        )
    """,
    "server {}: player {} has place {} at night {}, which is missing or had too few entrants": """
        SELECT guild_id, user_id, place, night_id
        FROM night_results LEFT JOIN played_nights USING (guild_id, at, night_id)
        WHERE place > coalesce(entrants, 0)
    """,
    "round {}, player {}: the tournament gave place {}, its poker night has {}": """
        SELECT x.round_id, x.user_id, x.place, coalesce(CAST(r.place AS TEXT), 'none')
        FROM played_nights n CROSS JOIN results x ON x.round_id = n.round_id
        LEFT JOIN night_results r ON r.guild_id = n.guild_id AND r.at = n.at
            AND r.night_id = n.night_id AND r.user_id = x.user_id
        WHERE x.place != coalesce(r.place, 0)
            AND NOT EXISTS (SELECT 1 FROM jobs WHERE guild_id = n.guild_id AND user_id = x.user_id)
    """,
    "server {}: poker nights are filed in season {}, which is missing": """
        SELECT guild_id, season FROM played_nights WHERE season != 0
        EXCEPT SELECT guild_id, month FROM night_seasons
    """,
    "server {}: season {} of its poker nights has a champion, but has not been crowned": """
        SELECT guild_id, season FROM night_champions
        EXCEPT SELECT guild_id, month FROM night_seasons WHERE crowned
    """,
    "server {}: player {} holds role {} as a winner, but has won no night that gives it": """
        SELECT guild_id, user_id, role_id FROM role_holders WHERE night_winner
        EXCEPT SELECT r.guild_id, r.user_id, g.role_id FROM night_roles g
            JOIN night_results r ON r.guild_id = g.guild_id AND r.night_id = g.night_id
            WHERE r.place = 1
    """,
    "server {}: player {} has bought role {}, but is not among its holders": """
        SELECT guild_id, user_id, role_id FROM purchases
        EXCEPT SELECT guild_id, user_id, role_id FROM role_holders
    """,
    "server {}: player {} has paid {} for a role that nothing will give or refund": """
        SELECT guild_id, user_id, price FROM purchases p WHERE pending AND (
            season_id != (SELECT season_id FROM guilds WHERE id = p.guild_id) OR NOT EXISTS (
                SELECT 1 FROM mail WHERE guild_id = p.guild_id AND user_id = p.user_id AND errand
            )
        )
    """,
    "server {}: {} imported balances are waiting, but no import is under way": """
        SELECT guild_id, count(*) FROM import_rows
        WHERE guild_id NOT IN (SELECT guild_id FROM jobs WHERE kind IN ('stage', 'import'))
        GROUP BY 1
    """,
}

# A player's reset leaves behind what was carried before it.
CARRIED_TALLIES = (
    f"SELECT {columns(Tally, 'c')} FROM carried_tallies c LEFT JOIN accounts a"
    " USING (season_id, user_id) WHERE c.through_round > coalesce(a.since_round, 0)"
)
COUNTED_RESULTS = (
    f"SELECT r.season_id, r.game, {columns(Result, 'x')} FROM results x"
    " CROSS JOIN rounds r ON r.id = x.round_id"
    " LEFT JOIN accounts a ON a.season_id = r.season_id AND a.user_id = x.user_id"
    " WHERE x.round_id > coalesce(a.since_round, 0)"
)


async def chip_differences(db: Connection) -> list[str]:
    return [
        complaint.format(*row)
        for complaint, query in _CHIP_CHECKS.items()
        for row in await db.execute_fetchall(query)
    ]


async def every(db: Connection, kind: type[R]) -> AsyncIterator[R]:
    query = f"SELECT {columns(kind, 'r')} FROM {TABLE_OF[kind]} r"
    async for page in in_pages(db, query, (), _CHUNK):
        for row in page:
            yield kind(*row)


async def carried_tallies(db: Connection) -> list[Tally]:
    return [Tally._make(row) for row in await db.execute_fetchall(CARRIED_TALLIES)]


async def counted_results(
    db: Connection, last_round: int = LAST_ID
) -> AsyncIterator[tuple[int, str, Result]]:
    """The season, game and result of every round that the tallies should hold, in order."""
    query = f"{COUNTED_RESULTS} AND x.round_id <= ? ORDER BY x.round_id"
    async for page in in_pages(db, query, [last_round], _CHUNK):
        for season_id, game, *result in page:
            yield season_id, game, Result._make(result)
