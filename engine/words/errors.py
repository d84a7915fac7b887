"""The ways the casino says no."""

from collections.abc import Sequence
from typing import LiteralString

from engine.words.text import NOTHING, Channel, Command, Text, joined


class Refusal(Exception):
    """Nothing has changed. The message tells the player why, and what would be accepted."""

    def __init__(self, text: Text | LiteralString = NOTHING, /, **facts: object) -> None:
        """It takes a `Text`, or the template and facts of one."""
        self.text = text if isinstance(text, Text) else Text(text, **facts)
        super().__init__(self.text)


class Broke(Refusal):
    """The player has too few chips for the smallest bet."""


class NotDue(Refusal):
    """No free chips are owed just now, though the player may play."""


class Stale(Refusal):
    """The button belongs to a decision that has already been made."""


class WrongPrice(Refusal):
    """The price that everyone is shown is not this player's. Their own panel has theirs."""


class WrongChannel(Refusal):
    """Games are played elsewhere. Only Discord knows which of those channels still exist."""

    def __init__(self, channel_ids: Sequence[int]) -> None:
        self.channel_ids = channel_ids
        listed = joined(", ", map(Channel, channel_ids))
        super().__init__(Text("Games are played in {channels}.", channels=listed))


class Unavailable(Refusal):
    """The database would not take the write."""

    def __init__(self) -> None:
        super().__init__(
            Text(
                "The casino cannot reach its records just now, so nothing was taken or changed."
                " Try again in a moment."
            )
        )


class InDoubt(Unavailable):
    """The one refusal that cannot say that nothing has changed."""

    def __init__(self) -> None:
        Refusal.__init__(
            self,
            Text(
                "The casino has lost touch with its records, and cannot tell you how that ended."
                " Look at {history} in a moment, before you try again.",
                history=Command("history"),
            ),
        )


class TooLate(Refusal):
    """The player could no longer be told what happened, so nothing does."""

    def __init__(self) -> None:
        super().__init__(Text("That reached the casino too late, so nothing was done. Try again."))


class Repeated(Exception):
    """This interaction was delivered before, and has been answered."""
