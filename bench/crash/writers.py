"""Has PostgreSQL itself note who writes each server's rows, and judges the notes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from bench.postgres import Server
from engine.database import Address

_GUILD_OF = dict.fromkeys(("players", "tables", "mail", "hands", "admin_log"), "r.guild_id")
_GUILD_OF |= dict.fromkeys(
    ("accounts", "ledger", "rounds"), "(SELECT guild_id FROM seasons WHERE id = r.season_id)"
)
_NOTE = """
    CREATE FUNCTION onlooker.{table}() RETURNS trigger LANGUAGE plpgsql AS $$
    DECLARE r record := coalesce(NEW, OLD); guild bigint := {guild};
    BEGIN
        INSERT INTO onlooker.writes (guild_id, backend, held)
        SELECT guild, concat(pid, ' ', backend_start), EXISTS (
            SELECT FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()
                AND mode = 'ExclusiveLock' AND objid = (guild >> 22) % {total}
        ) FROM pg_stat_get_activity(pg_backend_pid());
        RETURN NULL;
    END $$
"""
_CHANGES = """
    SELECT guild_id, backend, held FROM (
        SELECT *, lag(backend) OVER (PARTITION BY guild_id ORDER BY id) AS previous
        FROM onlooker.writes
    ) writes WHERE NOT held OR backend IS DISTINCT FROM previous ORDER BY id
"""


def watch(server: Server, db: Address, total: int) -> None:
    server.query(db, "CREATE SCHEMA onlooker")
    server.query(
        db, "CREATE TABLE onlooker.writes (id bigserial, guild_id bigint, backend text, held bool)"
    )
    for table, guild in _GUILD_OF.items():
        server.query(db, _NOTE.format(table=table, guild=guild, total=total))
        server.query(
            db,
            f"CREATE TRIGGER noted AFTER INSERT OR UPDATE OR DELETE ON {table}"
            f" FOR EACH ROW EXECUTE FUNCTION onlooker.{table}()",
        )


def changes(server: Server, db: Address) -> list[tuple[int, str, bool]]:
    """Each write that was by another connection than the one before, or without the lock."""
    return [(guild_id, backend, held) for guild_id, backend, held in server.query(db, _CHANGES)]


def overlaps(changes: Iterable[tuple[int, str, bool]]) -> Iterator[str]:
    earlier: defaultdict[int, set[str]] = defaultdict(set)
    for guild_id, backend, held in changes:
        if not held:
            yield f"two writers: server {guild_id} was written without its shard's lock"
        elif backend in earlier[guild_id]:
            yield f"two writers: a connection wrote server {guild_id} both before and after another"
        earlier[guild_id].add(backend)
