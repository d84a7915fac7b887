"""After a break, a lease believes a server only once that server's answer is final."""

import asyncio
from contextlib import asynccontextmanager
from pathlib import Path

import psutil
import pytest

from bench.postgres import throwaway
from data.postgres.lease import Lease, Return
from data.storage import UnusableDatabase
from tests.house import sql


@asynccontextmanager
async def leased(address):
    lease = await Lease.take(address, None)
    try:
        yield lease
    finally:
        await lease.db.close()


async def regained(lease):
    async with asyncio.timeout(20):
        while not (found := await lease.regain()):
            await asyncio.sleep(0.01)
    return found


async def test_a_lease_waits_until_its_old_backend_has_gone(pg):
    """Until then that backend holds the locks, as a rival would, and may yet commit."""
    async with leased(pg) as lease:
        old = psutil.Process(lease.db.raw.get_server_pid())
        old.suspend()
        try:
            lease.db.raw.terminate()
            assert [await lease.regain(), await lease.regain()] == [None, None]
        finally:
            old.resume()
        assert await regained(lease) == Return(commits=0, held=True)
        assert sql(pg, "SELECT pid FROM pg_stat_activity WHERE pid = ?", old.pid) == []


@pytest.mark.usefixtures("postgres")  # Which skips it where there is none.
async def test_a_lease_waits_for_a_replica_to_be_promoted():
    """A replica may be behind, so its count of commits settles nothing."""
    with throwaway(durable=False) as server:
        async with leased(db := server.new_database()) as lease:
            [(folder,)] = sql(db, "SHOW data_directory")
            server.stop()
            Path(folder, "standby.signal").touch()
            server.start()
            with pytest.raises(UnusableDatabase, match="read-only replica"):
                await Lease.take(db, None)
            assert await lease.regain() is None

            assert sql(db, "SELECT pg_promote()") == [(True,)]
            assert await lease.regain() == Return(commits=0, held=True)
