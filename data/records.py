"""What reads give back, where that is more than a stored row."""

from typing import NamedTuple

from data.rows import Entry, HandCounts, LogEntry, PlayedHand, Result, Round, Season

BOARDS = ("bankroll", "winnings", "wins", "points", "best win")


class Standing(NamedTuple):
    rank: int
    user_id: int
    name: str
    score: int


class Score(NamedTuple):
    name: str
    score: int


class Movement(NamedTuple):
    entry: Entry
    round: Round | None
    result: Result | None


class Line(NamedTuple):
    """A movement as a statement has it."""

    movement: Movement
    bankroll: int  # After it, counting chips at tables.
    other_name: str
    then_reset: Season | None = None  # On their last line of a season: the one that followed.


class SeatedRound(NamedTuple):
    round: Round
    hands: list[PlayedHand]  # One for each person who was dealt in.


class Rivalry(NamedTuple):
    """One player's duels against another, and when they may next challenge them."""

    won: int
    lost: int
    wait_until: int


class Share(NamedTuple):
    """What a round won or lost one of its players."""

    round_id: int
    game: str
    user_id: int
    net: int


class SeasonSize(NamedTuple):
    players: int
    hands: int


class ExportRow(NamedTuple):
    user_id: int
    name: str
    bankroll: int
    at_tables: int
    points: int
    hands: int
    won: int
    lost: int
    pushed: int
    net: int


class LogLine(NamedTuple):
    entry: LogEntry
    admin: str
    target: str


class Listed(NamedTuple):
    """Someone whom a file lists, as they stand. Without an account, every figure is zero."""

    row: ExportRow
    has_account: bool
    erased_until: int


class Supply(NamedTuple):
    """A season's chips, by its accounts and by its ledger."""

    players: int
    chips: int
    at_tables: int
    with_richest: int
    posted: int  # What the ledger comes to, with the rows that were folded away.
    folded: bool  # Whether there were any such rows.
    entries: int  # How many ledger rows are still stored, and the time of the oldest.
    oldest_at: int | None


class HourlyFlow(NamedTuple):
    """What one hour's ledger rows of one reason, and of one game if they have one, came to."""

    hours_ago: int
    reason: str
    game: str
    chips: int


class Activity(NamedTuple):
    """How many players had their latest round of a game in one hour."""

    hours_ago: int
    game: str | None  # None for their latest of any game.
    players: int


class Series(NamedTuple):
    """The hands that one screen of poker statistics adds up."""

    season_id: int
    user_id: int
    game: str
    mode: str

    @classmethod
    def of(cls, row: HandCounts) -> "Series":
        return cls(row.season_id, row.user_id, row.game, row.mode)


class PendingHand(NamedTuple):
    """A hand that statistics have yet to replay."""

    counts: HandCounts
    round: Round | None
    hands: list[PlayedHand]  # Everyone's.
