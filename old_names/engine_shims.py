"""What the engine once offered and no longer uses itself."""

from collections.abc import Iterable

from engine.games.cards import faces


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Iterable[str], last: str = "or") -> str:
    *most, final = items
    return f"{', '.join(most)} {last} {final}" if most else final


def moment(unix_seconds: int) -> str:
    return f"<t:{unix_seconds}:R>"


def spelled(names: Iterable[str]) -> str:
    return format(faces(names))
