"""How numbers and times are worded, in refusals and in replies alike."""

from collections.abc import Iterable
from fractions import Fraction


def money(chips: int) -> str:
    return f"-${-chips:,}" if chips < 0 else f"${chips:,}"


def signed(number: int) -> str:
    return f"{number:+,}" if number else "0"


def percent(share: Fraction) -> str:
    return f"{float(share):.2%}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def spaced(values: Iterable[object]) -> str:
    return " ".join(map(str, values))


def listed(items: Iterable[str], last: str = "or") -> str:
    *most, final = items
    return f"{', '.join(most)} {last} {final}" if most else final


def moment(unix_seconds: int) -> str:
    """A time that each reader's client shows relative to now: "in 5 minutes"."""
    return f"<t:{unix_seconds}:R>"


def grouped(digest: str) -> str:
    """A hash or a secret in four pieces, so that it can wrap on a phone."""
    return " ".join(digest[at : at + 16] for at in range(0, len(digest), 16))
