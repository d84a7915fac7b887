"""The letters and errands that one action writes, and whom its commit has to wake."""

from dataclasses import dataclass, field

from data.rows import Letter


@dataclass(slots=True)
class Outbox:
    """Those who listen for commits read this, so that none of them has to ask the database."""

    reply_id: int = 0  # The interaction whose reply will tell of this action, if there is one.
    round_in_reply: int = 0
    letters_in_reply: list[Letter] = field(default_factory=list)
    to_welcome: list[int] = field(default_factory=list)
    to_tell: list[int] = field(default_factory=list)
    has_errands: bool = False
    due_at: int | None = None  # When the calendar will have something to do.

    def wake_calendar(self, at: int = 0) -> None:
        self.due_at = at if self.due_at is None else min(at, self.due_at)
