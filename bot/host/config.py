"""The host's settings, from the environment or `.env`. `.env.example` lists them."""

import re
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field, PlainValidator, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from data.shards import Shards
from engine.casino import BATCH_SIZE
from engine.database import Address, Location, default_location, locate
from engine.upkeep.housekeeping import Retention

MAX_BATCH_SIZE = 1_000_000
MAX_SHARDS = 4096
TOKEN_STEPS = """
  1. Open https://discord.com/developers/applications and pick or create an application.
  2. On its Bot page, press Reset Token and copy the token.
  3. Put it in a file named .env in this folder, as DISCORD_TOKEN=your-token
To play without a token: bubkiss demo"""
HomePath = Annotated[Path, AfterValidator(Path.expanduser)]


def _location(given: object) -> Location:
    return given if isinstance(given, Address) else locate(str(given))


class SetupProblem(Exception):
    """Something the host has to put right. The message says how."""


class Unreachable(Exception):
    """Discord could not be reached, or refused for now. Trying again later may work."""


class Config(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="BUBKISS_",
        env_file=".env",
        env_file_encoding="utf-8-sig",  # Notepad may add a byte-order mark.
        env_ignore_empty=True,
        extra="ignore",
        hide_input_in_errors=True,
    )

    token: SecretStr = Field(SecretStr(""), validation_alias="DISCORD_TOKEN")
    db: Annotated[Location, NoDecode, PlainValidator(_location)] = Field(
        default_factory=default_location
    )
    shards: str | None = None
    shard_count: int | None = Field(None, ge=1, le=MAX_SHARDS)
    batch_size: int = Field(BATCH_SIZE, ge=1, le=MAX_BATCH_SIZE)
    rate_limit: int = Field(30, ge=0, le=10_000)
    history_days: int = Field(Retention.history_days, ge=0, le=36_500)
    backups_kept: int = Field(Retention.backups_kept, ge=0)
    backup_dir: HomePath | None = None
    metrics_port: int | None = Field(None, ge=1, le=65_535)
    metrics_host: str = "127.0.0.1"

    @property
    def retention(self) -> Retention:
        return Retention(self.history_days, self.backups_kept, self.backup_dir)

    def usable_token(self) -> str:
        if not (token := self.token.get_secret_value().strip()):
            raise SetupProblem(f"DISCORD_TOKEN is not set.{TOKEN_STEPS}")
        if not (token.isascii() and token.isprintable()):
            raise SetupProblem(f"DISCORD_TOKEN has characters that no token has.{TOKEN_STEPS}")
        return token

    def own_shards(self) -> Shards | None:
        """None is all of them, as many as Discord asks for."""
        if not (self.shards or self.shard_count):
            return None
        if not isinstance(self.db, Address):
            raise SetupProblem(
                "Only PostgreSQL can be shared out by shard. With SQLite, one process runs them"
                " all: leave out --shards and --shard-count (BUBKISS_SHARDS, BUBKISS_SHARD_COUNT)."
            )
        if not (total := self.shard_count):
            raise SetupProblem("--shards needs --shard-count (BUBKISS_SHARD_COUNT) as well.")
        parts = (self.shards or f"0-{total - 1}").split(",")
        return Shards(tuple(sorted({id_ for part in parts for id_ in _span(part, total)})), total)


def _span(text: str, total: int) -> range:
    found = re.fullmatch(r"\s*(\d{1,9})\s*(?:-\s*(\d{1,9})\s*)?", text)
    if not found or not (span := range(int(found[1]), int(found[2] or found[1]) + 1)):
        raise SetupProblem(
            "--shards (BUBKISS_SHARDS) takes numbers and ranges, as in 0-3 or 0,4-6."
        )
    if span[-1] >= total:
        raise SetupProblem(
            f"There is no shard {span[-1]}: with a count of {total}, they are 0 to {total - 1}."
        )
    return span


def load_config(**options: object) -> Config:
    """The settings, with any command-line options that were given on top."""
    try:
        return Config(**{name: value for name, value in options.items() if value is not None})  # type: ignore[arg-type]
    except OSError as error:
        raise SetupProblem(
            f".env cannot be read: {error.strerror}. Run from another folder."
        ) from None
    except UnicodeError:
        raise SetupProblem(".env is not UTF-8 text. Save it again with that encoding.") from None
    except ValidationError as error:
        problems = (
            f"BUBKISS_{str(e['loc'][0]).upper()}: {e['msg'].removeprefix('Value error, ')}."
            for e in error.errors()
        )
        raise SetupProblem("\n".join(problems)) from None
