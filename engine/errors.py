"""The ways the casino says no."""


class Refusal(Exception):
    """Nothing has changed. The message tells the player why, and what would be accepted."""


class Broke(Refusal):
    """The player has too few chips for the smallest bet."""


class Stale(Refusal):
    """The button belongs to a decision that has already been made."""


class Unavailable(Refusal):
    """The database would not take the write."""

    def __init__(self) -> None:
        super().__init__(
            "The casino cannot reach its records just now, so nothing was taken or changed."
            " Try again in a moment."
        )


class TooLate(Refusal):
    """The player could no longer be told what happened, so nothing does."""

    def __init__(self) -> None:
        super().__init__("That reached the casino too late, so nothing was done. Try again.")


class Repeated(Exception):
    """This interaction was delivered before, and has been answered."""
