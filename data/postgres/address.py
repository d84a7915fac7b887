"""Where a PostgreSQL database is. Shown, logged or raised, it never has its password."""

import re
from dataclasses import dataclass, field

_HOST = r"(?:\[[0-9a-fA-F:.]+\]|[\w.%-]*)(?::\d{1,5})?"
_URL = re.compile(
    r"(?P<scheme>postgres(?:ql)?://)(?:(?P<user>[^:@/?#]*)(?::[^@/?#]*)?@)?"
    rf"(?P<hosts>{_HOST}(?:,{_HOST})*)(?:/(?P<database>[^@/?#&;=\s]*))?(?:\?[^@#]*)?"
)
FORM = "postgresql://user:password@host:5432/database"


@dataclass(frozen=True)
class Address:
    url: str = field(repr=False)
    shown: str
    name: str  # The database's, in a form that a file can be called after.

    def __str__(self) -> str:
        return self.shown


def is_address(text: str) -> bool:
    """Whether it is meant for a server, of any kind, and so may hold a password."""
    return bool(re.search(r"://|^\s*postgres(ql)?:|:[^/\\]*@|\bpassword\s*=", text, re.IGNORECASE))


def parse_address(text: str) -> Address:
    """Its errors never repeat the text."""
    if not text.strip().startswith(("postgresql://", "postgres://")):
        raise ValueError(f"Give a file, or a PostgreSQL address in the form {FORM}")
    if not (found := _URL.fullmatch(text.strip())):
        raise ValueError(
            f"The address is not in the form {FORM}. In a name or a password, write"
            " @ as %40, / as %2F, ? as %3F and # as %23"
        )
    user, database = f"{found['user']}@" if found["user"] else "", found["database"] or ""
    shown = f"{found['scheme']}{user}{found['hosts']}/{database}"
    return Address(found[0], shown, re.sub(r"[^\w-]", "_", database) or "bubkiss")
