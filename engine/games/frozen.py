"""`dataclasses.replace`, five times as fast. A move makes about ten such copies of its table."""

from typing import TYPE_CHECKING

__all__ = ["replace"]

if TYPE_CHECKING:  # mypy checks the names and types of the changes for that one alone.
    from dataclasses import replace
else:

    def replace(original: object, /, **changes: object) -> object:
        """For a dataclass that has no slots, and keeps nothing but its fields."""
        copy = object.__new__(type(original))
        vars(copy).update(vars(original), **changes)
        if hasattr(copy, "__post_init__"):
            copy.__post_init__()
        return copy
