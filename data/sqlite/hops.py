"""Every awaited call is a hop to the connection's thread, so BEGIN and COMMIT go with a statement.

That is 4% more bets a second. aiosqlite has no public way to it, so its minor version is pinned.
"""

from typing import Any

from aiosqlite import Connection


async def begin_and_run(db: Connection, sql: str, parameters: Any) -> Any:
    """Inside the transaction that is under way, if there is one."""

    def run() -> object:
        if not db.in_transaction:
            db._conn.execute("BEGIN IMMEDIATE")
        return db._conn.execute(sql, parameters).fetchall()

    return await db._execute(run)  # type: ignore[no-untyped-call]


async def run_and_commit(db: Connection, sql: str, parameters: Any) -> None:
    def run() -> None:
        db._conn.execute(sql, parameters)
        db._conn.commit()

    await db._execute(run)  # type: ignore[no-untyped-call]
