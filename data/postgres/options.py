"""The options after an address's `?`. Hosted services write them for libpq, and not for asyncpg.

asyncpg passes any that it does not know on to the server, which refuses the connection.
"""

import re
from typing import NamedTuple
from urllib.parse import unquote

from data.postgres.address import Address
from data.storage import UnusableDatabase

# Each of these only tunes libpq, or is a protection that the address does not insist on.
_WITHOUT_EFFECT = re.compile(
    r"(keepalives\w*|fallback_application_name|sslcompression)=.*"
    r"|(channel_binding|gssencmode)=(prefer|disable)"
)
_PROTECTIONS = ("channel_binding", "gssencmode", "require_auth", "requirepeer")
# In PostgreSQL's words, and in PgBouncer's.
_REFUSED = re.compile(
    r'unrecognized configuration parameter "([\w.]+)"'
    r"|unsupported startup parameter(?: in options)?: ([\w.]+)"
)


class Options(NamedTuple):
    url: str  # Without the options that asyncpg would pass on by mistake.
    connect_seconds: int  # 0 if the address sets no limit.


def read(address: Address) -> Options:
    """A protection that cannot be given is refused, and never dropped in silence."""
    start, _, query = address.url.partition("?")
    kept, seconds = [], 0
    for option in filter(None, query.split("&")):
        name, _, value = unquote(option).partition("=")
        if _WITHOUT_EFFECT.fullmatch(f"{name}={value}"):
            continue
        if name in _PROTECTIONS:
            raise UnusableDatabase(
                f"{address} has the option {name}, which Bubkiss's driver lacks. Remove it from the"
                " address. To be sure of the server, use sslmode=verify-full with sslrootcert."
            )
        if name != "connect_timeout":
            kept.append(option)
        elif re.fullmatch(r"[0-9]{1,6}", value):
            seconds = int(value)
        else:
            raise UnusableDatabase(f"{address} needs whole seconds as its connect_timeout.")
    return Options(f"{start}?{'&'.join(kept)}" if kept else start, seconds)


def refusal(address: Address, error: Exception) -> UnusableDatabase | None:
    """What to tell the host, if the server turned the connection away for one of its options."""
    if found := _REFUSED.search(str(error)):
        return UnusableDatabase(
            f"{address} does not take the option {found[1] or found[2]}."
            " Remove it from the address."
        )
    return None
