import argparse
import asyncio
import platform
import sqlite3
import tempfile
from collections.abc import Callable, Coroutine
from functools import partial
from pathlib import Path

import psutil

from bench import pictures
from bench.load.bets import memory, throughput
from bench.load.economy import economy
from bench.load.heavy import heavy
from bench.load.moves import moves
from bench.load.postgres import postgres
from bench.load.resets import resets
from bench.load.scale import scale
from bench.load.showdowns import showdowns
from bench.load.tables import tables, tables_against
from bench.load.tournament import tournament
from bench.load.versus import bets_against
from bench.load.weeks import weeks
from bot.host.runner import new_loop


async def drawing(_: Path) -> None:
    pictures.main()


PARTS: dict[str, Callable[[Path], Coroutine[None, None, None]]] = {
    "bets": throughput,
    "scale": scale,
    "tables": tables,
    "moves": moves,
    "tournament": tournament,
    "showdowns": showdowns,
    "heavy": heavy,
    "economy": economy,
    "resets": resets,
    "weeks": weeks,
    "memory": memory,
    "pictures": drawing,
    "postgres": postgres,
}

parser = argparse.ArgumentParser(prog="python -m bench.load")
parser.add_argument(
    "parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default"
)
parser.add_argument("--folder", help="where the databases go: a real disk with 2 GB free")
parser.add_argument("--against", type=Path, help="another checkout, to run side by side instead")
options = parser.parse_args()
if unknown := set(options.parts) - set(PARTS):
    parser.error(f"no such part: {', '.join(unknown)}")

print(
    f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version},"
    f" {psutil.cpu_count()} cores, {platform.system()} {platform.machine()}"
)
if options.against:
    PARTS = {
        name: partial(part, other=options.against.resolve())
        for name, part in (("bets", bets_against), ("moves", moves), ("tables", tables_against))
    }
for part in options.parts or PARTS:
    # Not the system's temporary folder, which may be in memory, where a disk sync is free.
    scratch = tempfile.TemporaryDirectory(prefix=".bench-", dir=options.folder or ".")
    with scratch as folder, asyncio.Runner(loop_factory=new_loop) as runner:
        runner.run(PARTS[part](Path(folder).resolve()))
