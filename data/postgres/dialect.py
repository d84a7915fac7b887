"""Rewrites a shared query for PostgreSQL. These are all the differences that one may rely on."""

import re
from functools import lru_cache

from data.sql.connection import Parameters

_REWRITES = {
    # SQLite's planner hints.
    r" INDEXED BY \w+| NOT INDEXED": "",
    r"CROSS JOIN": "JOIN",
    # JSON, which takes many rows in or out as one value.
    r"json_each\(([^)]+)\)": r"json_array_elements_text(CAST(\1 AS json))",
    r"json_extract\(value, '\$\[(\d+)\]'\)": r"(CAST(value AS json) ->> \1)",
    r"json_group_array\(": "json_agg(",
    r"json_array\(": "json_build_array(",
}
_PARAMETER = re.compile(r"'[^']*'|(\?)|:(\w+)")


def translate(sql: str, parameters: Parameters) -> tuple[str, list[object]]:
    """The statement and its values. Each is cast, or PostgreSQL would guess at 32 bits."""
    text, keys = _numbered(sql)
    values = [parameters[key] for key in keys]  # type: ignore[index]
    return text.format(*map(_type_of, values)), values


def _type_of(value: object) -> str:
    if isinstance(value, bool):
        return "boolean"
    return "bigint" if isinstance(value, int) else "text"


@lru_cache(maxsize=1024)
def _numbered(sql: str) -> tuple[str, tuple[int | str, ...]]:
    keys: list[int | str] = []

    def number(found: re.Match[str]) -> str:
        if not found.lastindex:
            return found[0]
        if (key := found[2] or len(keys)) not in keys:
            keys.append(key)
        return f"${keys.index(key) + 1}::{{{keys.index(key)}}}"

    for pattern, replacement in _REWRITES.items():
        sql = re.sub(pattern, replacement, sql)
    return _PARAMETER.sub(number, sql.replace("{", "{{").replace("}", "}}")), tuple(keys)
