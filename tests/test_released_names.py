"""Every public name of the first release is at its old path, and takes its old arguments.

`released_names.txt` was written from that release, and never changes. Under each module are its
names. In a signature `x=` has a default, `x/` is positional only, and `*` is as in Python.
"""

import inspect
import re
from importlib import import_module
from operator import attrgetter
from pathlib import Path

import aiosqlite
import pytest

from tests.house import ask

ENTRY = re.compile(r"([\w.]+)(?:\((.*)\))?( async)?")
_LISTING = Path(__file__).with_name("released_names.txt").read_text(encoding="utf-8")
RELEASED = {
    module: entries
    for module, *entries in (block.split("\n ") for block in re.split(r"\n(?! )", _LISTING.strip()))
}


def calls(parameters):
    """The ways it could be called. Each argument's value is its own name."""
    star = next((n for n, p in enumerate(parameters) if p.startswith("*")), len(parameters))
    for given in (lambda p: True, lambda p: not p.endswith("=")):
        first = [p.rstrip("=") for p in parameters[:star] if given(p)]
        named = {
            p.rstrip("="): p.rstrip("=") for p in parameters[star:] if p[0] != "*" and given(p)
        }
        yield [p.rstrip("/") for p in first], named
        fixed = [p for p in first if p.endswith("/") or p == "self"]
        yield [p.rstrip("/") for p in fixed], {p: p for p in first if p not in fixed} | named


def fault(module, entry):
    name, parameters, is_async = ENTRY.fullmatch(entry).groups()
    try:
        found = attrgetter(name)(module)
    except AttributeError:
        return f"{name} is gone"
    if parameters is None:
        return None
    found = found if callable(found) else getattr(found, "callback", found)  # A slash command.
    if is_async and not inspect.iscoroutinefunction(found):
        return f"{name} cannot be awaited"
    for positional, named in calls(parameters.split()):
        try:
            bound = inspect.signature(found).bind(*positional, **named).arguments
        except TypeError as error:
            return f"{entry}: {error}"
        for now, was in bound.items():
            if isinstance(was, str) and was not in (now, "self") and f"{was}/" not in parameters:
                return f"{entry}: `{was}` would be taken for `{now}`"
    return None


@pytest.mark.parametrize("path", RELEASED)
def test_a_released_module_has_its_names(path):
    module = import_module(path)
    assert [found for entry in RELEASED[path] if (found := fault(module, entry))] == []


async def test_released_callers_can_still_work_with_connections(casino, db):
    from data import queries
    from engine.audit import differences

    await casino.bank.daily(ask())
    house = casino._books
    await house.act_alone(ask(), lambda desk, db: queries.set_meta(db, "a", "1"))
    await house.store.write_alone(lambda db: queries.set_meta(db, "b", "2"))
    async with house.look(ask()) as (_, looking), house.store.reading() as reading:
        assert [await queries.meta(looking, "a"), await queries.meta(reading, "b")] == ["1", "2"]
        assert await differences(looking) == await differences(reading) == []
    async with aiosqlite.connect(db) as own:
        await own.execute("UPDATE accounts SET free = free + 1")
        [difference] = await differences(own)
    assert "201 free" in difference
