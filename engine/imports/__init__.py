"""Balances read from an uploaded file. Nothing here does I/O, so it can run in a worker thread."""

from engine.imports.balances import MAX_PLAYERS, Balance, Balances
from engine.imports.formats import MAX_BYTES, read_balances
from engine.imports.scale import parse_scale

__all__ = ["MAX_BYTES", "MAX_PLAYERS", "Balance", "Balances", "parse_scale", "read_balances"]
