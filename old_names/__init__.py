"""Keeps every released import path and name working, from the one table in `old_names.table`.

A module that has moved is the same module under both names. A name that has left a module is
looked up when it is first asked for, so none of this costs the bot anything.
"""

import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from inspect import getattr_static
from pkgutil import resolve_name
from types import ModuleType

from old_names.table import ATTRIBUTES, MODULES, NAMES, SPLIT, WRAPPERS


def _add_old_names(module: ModuleType) -> None:
    path = module.__name__

    def old_name(name: str) -> object:
        if now := NAMES.get(path, {}).get(name):
            return resolve_name(now) if ":" in now else getattr(module, now)
        for part in () if name.startswith("__") else SPLIT.get(path, ()):
            if name in (found := vars(import_module(part))):
                return found[name]
        raise AttributeError(f"module {path!r} has no attribute {name!r}")

    vars(module)["__getattr__"] = old_name
    for class_name, renamed in ATTRIBUTES.get(path, {}).items():
        for old, now in renamed.items():
            setattr(getattr(module, class_name), old, _Renamed(now))
    for class_name, inner in WRAPPERS.get(path, {}).items():
        getattr(module, class_name).__getattr__ = _passed_to(inner)


def _passed_to(inner: str) -> Callable[[object, str], object]:
    return lambda self, name: getattr(object.__getattribute__(self, inner), name)


class _Renamed:
    def __init__(self, now: str) -> None:
        self._now = now

    def __get__(self, instance: object, owner: type) -> object:
        if isinstance(getattr_static(owner, self._now), _Renamed):
            raise AttributeError(self._now)
        return getattr(owner if instance is None else instance, self._now)


class _WithOldNames(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _add_old_names(module)


class _Moved(Loader):
    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(MODULES[module.__name__])


class _Gone(Loader):
    def exec_module(self, module: ModuleType) -> None:
        _add_old_names(module)


class _Finder(MetaPathFinder):
    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if fullname in MODULES:
            return ModuleSpec(fullname, _Moved())
        if not any(fullname in table for table in (NAMES, SPLIT, ATTRIBUTES, WRAPPERS)):
            return None
        if (spec := PathFinder.find_spec(fullname, path)) and spec.origin:
            spec.loader = _WithOldNames(fullname, spec.origin)
            return spec
        return ModuleSpec(fullname, _Gone(), is_package=True)


sys.meta_path.insert(0, _Finder())
