"""Refuses a pooler that lends one session to several clients.

The locks that keep two bots off one shard belong to a session. Where clients share sessions, each
of two bots can be told that it holds them.
"""

from contextlib import AsyncExitStack
from typing import Any

import asyncpg

from data.postgres.address import Address
from data.postgres.connection import CONNECT_SECONDS, connect, explained
from data.storage import UnusableDatabase


async def require_own_sessions(address: Address) -> None:
    """It sets nothing and names no statement, so that a shared session is left as it was."""
    with explained(address, "cannot be reached"):
        try:
            shared = await _shares_sessions(address)
        except asyncpg.PostgresError as error:
            if not (shared := "statement pooling" in str(error)):
                raise
    if shared:
        raise UnusableDatabase(
            f"{address} is a pooler in transaction or statement mode, where Bubkiss's locks would"
            " not keep two bots apart. Use session mode (pool_mode = session in PgBouncer), or"
            " the database's direct address."
        )


async def _shares_sessions(address: Address) -> bool:
    """While a second client keeps a session busy, the first must still have the one it had."""
    async with AsyncExitStack() as stack:

        async def client() -> "asyncpg.Connection[Any]":
            raw = await connect(address, "bubkiss", CONNECT_SECONDS, statements_kept=0)
            stack.callback(raw.terminate)
            return raw

        first = await client()
        is_direct = f"SELECT WHERE pg_backend_pid() = {first.get_server_pid()}"
        if await first.execute(is_direct) == "SELECT 1":  # A pooler greets with a made-up id.
            return False
        before = await _session(first)
        if await _session(first) != before:  # The pool lends its sessions in rotation.
            return True
        second = await client()
        shared = await _begin(second) == before or await _begin(first) != before
        for raw in (first, second):
            if raw.is_in_transaction():
                await raw.execute("ROLLBACK")
        return shared


async def _session(raw: "asyncpg.Connection[Any]") -> int:
    session = await _begin(raw)
    await raw.execute("ROLLBACK")
    return session


async def _begin(raw: "asyncpg.Connection[Any]") -> int:
    """Returns the id of the session that has the transaction."""
    await raw.execute("BEGIN")
    return int(await raw.fetchval("SELECT pg_backend_pid()"))
