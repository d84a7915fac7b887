"""The stand-in's HTTP responses, in the form that discord.py expects."""

from aiohttp import web
from pydantic_core import to_json

UNKNOWN_GUILD, UNKNOWN_MESSAGE, UNKNOWN_WEBHOOK, UNKNOWN_INTERACTION = 10004, 10008, 10015, 10062
ALREADY_ANSWERED, NO_ACCESS, BAD_TOKEN, BAD_BODY = 40060, 50001, 50027, 50035


def ok(body: object, status: int = 200) -> web.Response:
    # discord.py reads a body as JSON only if the type has no charset after it.
    return web.Response(body=to_json(body), status=status, content_type="application/json")


def error(status: int, code: int = 0) -> web.Response:
    return ok({"message": "refused by the stand-in", "code": code}, status)


def rate_limited(retry_after: float, *, everywhere: bool = False, code: int = 0) -> web.Response:
    body = {"message": "rate limited", "retry_after": retry_after, "global": everywhere}
    response = ok(body | {"code": code}, 429)
    response.headers["Via"] = "stand-in"  # Without it, discord.py takes a 429 for a ban.
    response.headers["X-RateLimit-Scope"] = "global" if everywhere else "user"
    return response
