"""What an admin has changed, as the admin log has it."""

from dataclasses import dataclass

from data.queries import LogLine
from engine.settings import Settings


@dataclass(frozen=True)
class Change:
    """A logged change, and the settings in force after it."""

    line: LogLine
    settings: Settings
    former_log_channel: int | None = None  # Set by the change that takes the log away from it.
