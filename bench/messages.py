"""The messages that the stand-in holds. Each is updated in place, so its holder sees it change."""

from collections import OrderedDict
from collections.abc import Callable

from bench import payloads
from bench.clock import Clock
from bench.payloads import Json

EPHEMERAL, LOADING = 64, 128
REMEMBERED = 20_000  # Public messages, private ones, and interactions.


def is_private(message: Json) -> bool:
    return bool(message.get("flags", 0) & EPHEMERAL)


def _attachment(file: Json, attachment_id: int) -> Json:
    address = f"http://127.0.0.1/{attachment_id}/{file['filename']}"
    return file | {"id": str(attachment_id), "size": 1, "url": address, "proxy_url": address}


class Messages:
    def __init__(self, clock: Clock, on_shown: Callable[[Json, int | None], None]) -> None:
        self.public: OrderedDict[int, Json] = OrderedDict()
        self._private: OrderedDict[int, Json] = OrderedDict()
        self._picks: dict[int, dict[tuple[int, str], tuple[str, ...]]] = {}  # By message.
        self._clock = clock
        self._on_shown = on_shown

    def find(self, message_id: int) -> Json | None:
        return self.public.get(message_id) or self._private.get(message_id)

    def post(self, channel_id: int, body: Json, answering: int | None) -> Json:
        message = payloads.message(self._clock.new_id(), channel_id)
        message["flags"] = body.get("flags") or 0
        return self._show(message, body, answering)

    def edit(self, message: Json, body: Json, answering: int | None) -> Json:
        """What `body` leaves out stays as it was, and so does who can see the message."""
        message["flags"] &= ~LOADING
        self._picks.pop(int(message["id"]), None)
        return self._show(message, body, answering)

    def pick(self, message: Json, user_id: int, menu_id: str, values: tuple[str, ...]) -> bool:
        """Whether the app sends it. A menu keeps its pick until its message is updated."""
        picks = self._picks.setdefault(int(message["id"]), {})
        is_new = picks.get((user_id, menu_id)) != values
        picks[user_id, menu_id] = values
        return is_new

    def delete(self, message: Json) -> None:
        del self._shelf(message)[int(message["id"])]

    def _show(self, message: Json, body: Json, answering: int | None) -> Json:
        if "content" in body:
            message["content"] = body["content"] or ""
        for key in ("embeds", "components"):
            if key in body:
                message[key] = body[key] or []
        if "attachments" in body:
            files = body["attachments"]
            message["attachments"] = [_attachment(file, self._clock.new_id()) for file in files]
        shelf, message_id = self._shelf(message), int(message["id"])
        shelf[message_id] = message
        shelf.move_to_end(message_id)
        if len(shelf) > REMEMBERED:
            shelf.popitem(last=False)
        self._on_shown(message, answering)
        return message

    def _shelf(self, message: Json) -> OrderedDict[int, Json]:
        return self._private if message["flags"] & EPHEMERAL else self.public
