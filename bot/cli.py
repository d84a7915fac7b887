"""The `bubkiss` command."""

import asyncio
import io
import logging
import platform
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

from bot.demo.cast import NAMES, PLAYERS
from bot.host.config import MAX_BATCH_SIZE, MAX_SHARDS, SetupProblem, Unreachable, load_config
from bot.locales.choosing import parse_language
from bot.version import VERSION
from engine.casino import Casino
from engine.database import Location, StorageError, UnusableDatabase, is_address, locate
from engine.extras import how_to_add
from engine.fairness import proofs
from engine.fairness.recipes import in_words
from engine.ledger.draft import MARKER_DAYS
from engine.sheets import to_csv
from engine.upkeep import restoring
from engine.upkeep.old_copies import COPY_DAYS
from engine.words.errors import Refusal
from engine.words.text import spaced


class Discreet(TyperGroup):
    """A usage error repeats what was typed, which may be an address with its password."""

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except Exception as error:
            if is_address(getattr(error, "message", "")):
                fail("An address is out of place. Give it with --db, or to `bubkiss move`.", 2)
            raise


app = typer.Typer(
    cls=Discreet,
    help="A self-hosted, play-money casino for Discord.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # They could print a token or a secret.
)

Db = Annotated[
    str | None,
    typer.Option(help="A database file or postgresql:// address, in place of BUBKISS_DB."),
]

BatchSize = Annotated[
    int | None, typer.Option(min=1, max=MAX_BATCH_SIZE, help="Solo rounds fixed by one secret.")
]
NEEDS_THE_HOST = 78  # EX_CONFIG: starting again would not help.
WEB_MODULES = ("simcord", "markdown_it", "linkify_it", "regex")


def fail(message: object, code: int = 1) -> NoReturn:
    typer.echo(message, err=True)
    raise typer.Exit(code)


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except SetupProblem as problem:
        fail(problem, NEEDS_THE_HOST)
    except UnusableDatabase as problem:
        fail(problem, 1 if problem.may_pass else NEEDS_THE_HOST)
    except StorageError as problem:
        fail(
            f"The database failed: {problem}. If it is a file, and damaged, see `bubkiss restore`."
        )
    except OSError as problem:
        fail(f"A file could not be used: {problem}. For a damaged database, see `bubkiss restore`.")
    except (Refusal, Unreachable) as problem:
        fail(problem)


def _located(given: object, name: str) -> Location:
    try:
        return locate(str(given))
    except ValueError as error:
        raise SetupProblem(f"{name}: {error}.") from None


def _require_file(file: Path) -> None:
    if is_address(str(file)):
        fail("A backup is a file. Name the database with --db, or see `bubkiss move`.", 2)


@asynccontextmanager
async def existing_casino(db: str | None) -> AsyncIterator[Casino]:
    casino = await Casino.open(load_config(db=db).db, upgrade=False)
    try:
        yield casino
    finally:
        await casino.close()


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"Bubkiss {VERSION}")
        raise typer.Exit


@app.callback()
def before_any_command(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    # Windows would otherwise pipe names and emoji through its local code page.
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


@app.command()
def run(
    db: Db = None,
    batch_size: BatchSize = None,
    shards: Annotated[
        str | None, typer.Option(help="On PostgreSQL: this process's shards, as in 0-3.")
    ] = None,
    shard_count: Annotated[
        int | None, typer.Option(min=1, max=MAX_SHARDS, help="How many there are in all.")
    ] = None,
) -> None:
    """Connect to Discord and open the casino."""
    from bot.host import runner  # Most commands do without discord.py.

    # Never DEBUG: at that level discord.py and aiosqlite log tokens and hidden cards.
    logging.basicConfig(
        level=logging.INFO, format="%(asctime)s %(levelname)s %(name)s: %(message)s"
    )
    with explained(), asyncio.Runner(loop_factory=runner.new_loop) as loop:
        config = load_config(db=db, batch_size=batch_size, shards=shards, shard_count=shard_count)
        loop.run(runner.run(config))


@app.command()
def demo(
    seed: Annotated[
        int | None, typer.Option(help="The same seed and input give the same game.")
    ] = None,
    db: Annotated[str | None, typer.Option(help="Keep the game in this database.")] = None,
    batch_size: BatchSize = None,
    web: Annotated[bool, typer.Option("--web", help="Play in a browser, with pictures.")] = False,
    port: Annotated[
        int | None, typer.Option(min=1, max=65_535, help="With --web: in place of any free port.")
    ] = None,
    language: Annotated[str | None, typer.Option(help="The server's language, such as de.")] = None,
    players: Annotated[
        int, typer.Option(min=len(PLAYERS), max=len(NAMES), help="How many are in the server.")
    ] = len(PLAYERS),
) -> None:
    """Play the real bot in a simulated server: no token, no network."""
    if port and not web:
        fail("--port goes with --web.", 2)
    extra, modules = ("web", WEB_MODULES) if web else ("demo", ("simcord",))
    if not all(map(find_spec, modules)):
        fail(f"The demo needs an extra. {how_to_add(extra)}.")

    with explained():
        batch_size = load_config(batch_size=batch_size).batch_size
        kept = _located(db, "--db") if db else None
        language = language and parse_language(language)
        if web:
            from bot.demo.web import play

            asyncio.run(play(kept, seed, batch_size, port, language, NAMES[:players]))
        else:
            from bot.demo import console

            asyncio.run(console.play(kept, seed, batch_size, language, NAMES[:players]))


@app.command()
def check(db: Db = None) -> None:
    """Recompute every bankroll, held stake and tally, and name any difference."""

    async def differences() -> list[str]:
        async with existing_casino(db) as casino:
            return await casino.check()

    with explained():
        found = asyncio.run(differences())
    typer.echo("\n".join(found) or "The books balance.")
    raise typer.Exit(1 if found else 0)


@app.command()
def doctor(db: Db = None) -> None:
    """Check the settings, the database and the Discord application. It changes nothing."""
    from bot.host.doctor.findings import Verdict
    from bot.host.doctor.report import findings

    async def faults() -> int:
        number = 0
        async for finding in findings(db):
            typer.echo(finding)
            number += finding.verdict is Verdict.MEND
        return number

    typer.echo(f"Bubkiss {VERSION}, Python {platform.python_version()}, {platform.system()}")
    if number := asyncio.run(faults()):
        typer.echo(f"{number} to mend.")
        raise typer.Exit(1)
    typer.echo("Nothing needs mending.")


@app.command()
def export(
    guild: Annotated[int, typer.Option(min=1, max=2**63 - 1, help="The server's id.")],
    db: Db = None,
) -> None:
    """Write a server's bankrolls to standard output as CSV."""

    async def sheet() -> str:
        async with existing_casino(db) as casino:
            if (rows := await casino.transfers.rows(guild)) is None:
                fail(f"Nobody has played in server {guild}.")
            return to_csv(rows)

    with explained():
        typer.echo(asyncio.run(sheet()).encode(), nl=False)


@app.command()
def backup(file: Annotated[Path, typer.Argument(help="Where to write it.")], db: Db = None) -> None:
    """Make a whole, verified copy of the database. The bot can be running."""
    _require_file(file)
    try:
        with explained():
            asyncio.run(restoring.back_up(load_config(db=db).db, file))
    except restoring.Unbalanced as copy:
        spared = f" {file} is as it was." if file.exists() else ""
        fail(
            f"The books do not balance: {copy.difference}. `bubkiss check` has the rest.\n"
            f"The copy is in {copy.kept_in}, and cannot be restored.{spared}"
        )
    typer.echo(f"Backed up to {file}. It holds live secrets, so keep it private.")


@app.command()
def restore(file: Annotated[Path, typer.Argument(help="The backup.")], db: Db = None) -> None:
    """Put a backup back. The bot must be stopped."""
    _require_file(file)
    with explained():
        done = asyncio.run(restoring.restore(file, load_config(db=db).db))
    typer.echo("Restored. Every secret has been retired, and open tables' stakes returned.")
    if done.aside:
        typer.echo(f"The database that was there is now {done.aside}, for {COPY_DAYS} days.")
    kept = "Breaks, bans, erasures, settings, given roles and the contest"
    if done.carried:
        typer.echo(f"{kept} have been carried over from it.")
        if done.forgotten:
            typer.echo(f"An erasure from over {MARKER_DAYS} days ago has left nothing to carry.")
    else:
        why = "It could not be read whole" if done.aside else "There was no database to replace"
        typer.echo(f"{why}. {kept} may therefore be as the backup has them.")


@app.command()
def move(
    source: Annotated[str, typer.Argument(metavar="FROM", help="A file or postgresql:// address.")],
    target: Annotated[str, typer.Argument(metavar="TO", help="A new or an empty one.")],
) -> None:
    """Move a stopped casino to another database, with its open tables and secrets."""
    with explained():
        old, new = _located(source, "FROM"), _located(target, "TO")
        left = asyncio.run(restoring.move(old, new, load_config().backup_dir))
    typer.echo(
        f"Moved to {new}. The books balance on both sides. Point BUBKISS_DB, or --db, at it.\n"
        f"{old} will no longer run. It has your players' names, so delete it when you are content."
    )
    if left:
        typer.echo(
            f"The bot deletes these copies of it at {COPY_DAYS} days old, if it can reach them:"
        )
        typer.echo("\n".join(f"  {file}" for file in left))


@app.command()
def verify(
    proof: Annotated[
        str, typer.Argument(help="A file from /fair verify, or a recipe such as poker.")
    ],
    secret: Annotated[str | None, typer.Option(help="With a recipe: the disclosed secret.")] = None,
    seed: Annotated[str | None, typer.Option(help="With a recipe: the player's seed.")] = None,
    counter: Annotated[
        int | None, typer.Option(help="With a recipe: its place in the batch.")
    ] = None,
    hash_: Annotated[str | None, typer.Option("--hash", help="The hash shown beforehand.")] = None,
) -> None:
    """Draw a round again from its secret, without the database."""
    given = {"secret": secret, "seed": seed, "counter": counter, "hash": hash_}
    with explained():
        claimed: dict[str, object] = {"recipe": proof}
        if secret is None:
            try:
                with Path(proof).open("rb") as file:
                    claimed = proofs.read_proof(file.read(proofs.MAX_PROOF_BYTES + 1)).model_dump()
            except OSError as error:
                fail(f"Cannot read {proof}: {error.strerror}. For a recipe, add --secret.")
        whole = proofs.make_proof(claimed | {k: v for k, v in given.items() if v is not None})
        digest, drawn = proofs.verify(whole)
    typer.echo(f"Hash: {digest}\nDrawn: {spaced(drawn)}")
    if (words := in_words(whole.recipe, drawn)) != spaced(drawn):
        typer.echo(f"That is: {words}")
