"""Recognises a Bubkiss database on PostgreSQL, and brings it up to the current version."""

from collections.abc import Sequence

from data.postgres.address import Address
from data.postgres.connection import LONG_SECONDS, Connection
from data.sql.migrations import scripts_in
from data.storage import UnusableDatabase

MIN_POSTGRES = 14
MIGRATIONS: Sequence[str] = scripts_in("data.postgres")
"""Version N of the format is what the first N scripts make. A released script never changes."""
_SURVEY = """
    SELECT current_setting('server_version_num')::int / 10000, current_setting('server_encoding'),
        pg_is_in_recovery(), to_regclass('bubkiss_format') IS NOT NULL, (
            SELECT min(nspname || '.' || relname)
            FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
            WHERE relkind IN ('r', 'p', 'v', 'm', 'f')
                AND nspname !~ '^pg_' AND nspname != 'information_schema'
                AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = c.oid AND deptype = 'e')
        )
"""
_RIGHTS = """
    SELECT quote_ident(current_user), quote_ident(current_database()),
        quote_ident(coalesce(current_schema(), 'public')),
        coalesce(has_schema_privilege(current_schema(), 'CREATE'), false),
        relowner::regrole::text, pg_has_role(relowner, 'USAGE'), has_table_privilege(oid, 'SELECT')
    FROM (SELECT) one LEFT JOIN pg_class ON oid = to_regclass('bubkiss_format')
"""
# A dump that is loaded gets new object ids, and a replica that is promoted gets a new timeline.
# Until its first checkpoint, only the end of its recovery shows that timeline.
_PLACE = """
    SELECT concat_ws(':', system_identifier, greatest(timeline_id, min_recovery_end_timeline),
        (SELECT oid FROM pg_database WHERE datname = current_database()), 'runs'::regclass::oid)
    FROM pg_control_system(), pg_control_checkpoint(), pg_control_recovery()
"""


async def place_of(db: Connection) -> str:
    """What tells this database from a copy of it."""
    [(place,)] = await db.fetch(_PLACE)
    return str(place)


async def version_of(db: Connection, address: Address, *, to_write: bool = True) -> int:
    """Its format version, or 0 if it has no tables but those of extensions."""
    [(postgres, encoding, is_replica, is_ours, a_table)] = await db.fetch(_SURVEY)
    if postgres < MIN_POSTGRES:
        raise UnusableDatabase(
            f"Bubkiss needs PostgreSQL {MIN_POSTGRES} or later, and {address} has {postgres}."
        )
    if is_replica and to_write:
        raise UnusableDatabase(f"{address} is a read-only replica. Name the primary.")
    if not is_ours and a_table:
        raise UnusableDatabase(
            f"{address} is not a Bubkiss database (it has a table named {a_table}), so it was"
            " left alone. Create a database for Bubkiss alone (CREATE DATABASE bubkiss), and put"
            " its name after the address's last /."
        )
    if encoding != "UTF8":
        raise UnusableDatabase(
            f"{address} keeps its text as {encoding}. Bubkiss needs a database in UTF8."
        )
    [(role, name, space, may_create, owner, owns, may_read)] = await db.fetch(_RIGHTS)
    not_ours = UnusableDatabase(
        f"The tables in {address} belong to the role {owner}. Connect as that role, or have an"
        f" administrator run: GRANT {owner} TO {role}"
    )
    if is_ours and not may_read:
        raise not_ours
    [(version,)] = await db.fetch("SELECT version FROM bubkiss_format") if is_ours else [(0,)]
    if version > len(MIGRATIONS):
        raise UnusableDatabase(
            f"{address} was written by a newer Bubkiss (format {version}; this one reads up to"
            f" {len(MIGRATIONS)}). Upgrade Bubkiss to use it."
        )
    if to_write and version < len(MIGRATIONS):
        if is_ours and not owns:
            raise not_ours
        if not may_create:
            raise UnusableDatabase(
                f"The role {role} may not create tables in {address}. Have the owner connect to"
                f" {name} and run: GRANT USAGE, CREATE ON SCHEMA {space} TO {role}"
            )
    return int(version)


async def require_current(db: Connection, address: Address) -> None:
    if (version := await version_of(db, address, to_write=False)) < len(MIGRATIONS):
        older = f"{address} is from an older Bubkiss. `bubkiss run` upgrades it."
        raise UnusableDatabase(older if version else f"There is no casino at {address}.")


async def migrate(db: Connection, version: int) -> None:
    """Sent together, the scripts are one transaction: a failure leaves the old version whole."""
    if scripts := "\n".join(MIGRATIONS[version:]):
        stamp = f"UPDATE bubkiss_format SET version = {len(MIGRATIONS)}"
        await db.run(f"{scripts} {stamp}", timeout=LONG_SECONDS)
