"""The stand-in's roles: the bot's own, one below it to give, and who has that."""

from aiohttp import web

from bench import payloads
from bench.responses import error, ok


class Roles:
    def __init__(self) -> None:
        self.holders: set[int] = set()
        self.seniors: set[int] = set()  # Those who also have the bot's role, and so its rank.
        self.changes: list[tuple[str, int]] = []  # Each request's method, and its member.

    def serve(self, method: str, user_id: int, rest: list[str]) -> web.Response:
        if not rest:
            held = [str(payloads.PRIZE_ROLE)] if user_id in self.holders else []
            held += [str(payloads.BOT_ROLE)] if user_id in self.seniors else []
            return ok(payloads.member(user_id) | {"roles": held})
        if rest != ["roles", str(payloads.PRIZE_ROLE)]:
            return error(404)
        (self.holders.add if method == "PUT" else self.holders.discard)(user_id)
        self.changes.append((method, user_id))
        return web.Response(status=204)
