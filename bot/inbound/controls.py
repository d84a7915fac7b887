"""Routes buttons and modals by their `custom_id` alone, so they outlive any restart.

Messages already posted keep their ids for good, so a control whose arguments change is renamed.
"""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any, TypeVar

from bot.ui.message import PICK

Handler = Callable[..., Awaitable[None]]
H = TypeVar("H", bound=Handler)


def read_press(data: Mapping[str, Any]) -> list[str]:
    """The name of the control that was used, and then its arguments."""
    parts, picked = data["custom_id"].split(":"), data.get("values", [])
    routed: list[str] = picked[0].split(":") if parts[0] == PICK and picked else parts + picked
    return routed


def control(name: str, *, opens_form: bool = False) -> Callable[[H], H]:
    """Mark a cog's method as the handler of `name:first:second`. It gets the parts as text.

    A form has to be the first response, so nothing is deferred or delivered ahead of one.
    """

    def mark(handler: H) -> H:
        vars(handler).update(control_name=name, opens_form=opens_form)
        return handler

    return mark


def controls_of(cog: object) -> dict[str, Handler]:
    return {
        member.control_name: getattr(cog, attribute)
        for kind in type(cog).__mro__
        for attribute, member in vars(kind).items()
        if hasattr(member, "control_name")
    }
