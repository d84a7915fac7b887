"""The host's settings, from the environment or `.env`. `.env.example` lists them."""

from pathlib import Path
from typing import Annotated

from platformdirs import user_data_path
from pydantic import AfterValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from engine.casino import BATCH_SIZE
from engine.services.upkeep import Retention

MAX_BATCH_SIZE = 1_000_000
HomePath = Annotated[Path, AfterValidator(Path.expanduser)]


class SetupProblem(Exception):
    """Something the host has to put right. The message says how."""


class Config(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="BUBKISS_",
        env_file=".env",
        env_file_encoding="utf-8-sig",  # Notepad may add a byte-order mark.
        env_ignore_empty=True,
        extra="ignore",
    )

    token: SecretStr = Field(SecretStr(""), validation_alias="DISCORD_TOKEN")
    db: HomePath = Field(
        default_factory=lambda: user_data_path("bubkiss", appauthor=False) / "bubkiss.db"
    )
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
        problems = (f"BUBKISS_{str(e['loc'][0]).upper()}: {e['msg']}." for e in error.errors())
        raise SetupProblem("\n".join(problems)) from None
