"""A finished hand as it is kept for `/hand`. With the round's deck, that gives its history."""

from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import from_json

from engine.games.cardroom.history import Deal, Forced


@dataclass(frozen=True)
class Record:
    """It is stored, so fields are added with defaults only. It names nobody."""

    deal: Deal
    actions: tuple[int, ...]
    computers: tuple[int, ...]  # By seat: a computer's id, or 0 for a person.
    own_chips: bool


_ADAPTER = TypeAdapter(Record)


def write(record: Record) -> str:
    return _ADAPTER.dump_json(record).decode()


def read(stored: str) -> Record:
    fields = from_json(stored)
    if "deal" not in fields:
        gather_deal(fields)
    return _ADAPTER.validate_python(fields)


def gather_deal(hand: dict[str, Any]) -> None:
    """Upgrades a hand that was stored with a signed blind for each seat, or with none at all."""
    stacks, big_blind, blinds = hand.pop("stacks"), hand.pop("big_blind"), hand.pop("blinds", [])
    usual = [big_blind // 2, big_blind]
    forced_bets = [
        (seat, _kind_of(blind, big_blind), abs(blind))
        for seat, blind in enumerate(blinds or (usual[::-1] if len(stacks) == 2 else usual))
        if blind
    ]
    hand["deal"] = {
        "variant": "holdem",
        "stacks": stacks,
        "big_blind": big_blind,
        "forced_bets": forced_bets,
        "whole_blind": bool(blinds),
    }


def _kind_of(blind: int, big_blind: int) -> Forced:
    if blind < 0:
        return Forced.POST
    return Forced.BIG_BLIND if blind == big_blind else Forced.SMALL_BLIND
