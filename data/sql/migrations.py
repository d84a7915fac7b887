"""Finds a database's numbered scripts."""

from importlib.resources import files


def scripts_in(package: str) -> list[str]:
    found = sorted((files(package) / "migrations").iterdir(), key=lambda script: script.name)
    return [script.read_text(encoding="utf-8") for script in found if script.name.endswith(".sql")]
