"""Counts a player's statistics from a PokerStars file: `python -m bench.hand_counter FILE [NAME]`.

It reads the text alone and imports nothing of the casino's, so it is a check on both the export
and the casino's own statistics. Without a name, it counts whoever the cards were dealt to.
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

_BLINDS = re.compile(r"\((\d+)/(\d+)\)")
_SEAT = re.compile(r"Seat \d+: (\S+) \((\d+) in chips\)")
_POST = re.compile(r"(\S+): posts (\D+) (\d+)( and is all-in)?")
_ACT = re.compile(r"(\S+): (folds|checks|calls|bets|raises)(?: \d+ to)? ?(\d*)( and is all-in)?")
_BACK = re.compile(r"Uncalled bet \((\d+)\) returned to (\S+)")
_WON = re.compile(r"(\S+) collected (\d+) from (.+)")
_STREETS = ("*** FLOP", "*** TURN", "*** RIVER")


class Move(NamedTuple):
    street: int
    name: str
    verb: str
    could_raise: bool  # The rules allowed it, and they and a rival had more than a call.


@dataclass
class Hand:
    number: int
    kind: str
    big_blind: int
    hero: str = ""
    before: dict[str, int] = field(default_factory=dict)
    after: dict[str, int] = field(default_factory=dict)
    moves: list[Move] = field(default_factory=list)
    pots: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    folded: set[str] = field(default_factory=set)
    street: int = 0
    has_showdown: bool = False


@dataclass
class Counts:
    hands: int = 0
    walks: int = 0  # Hands that they won before the flop without a move.
    vpip: int = 0
    pfr: int = 0
    three_bets: int = 0
    three_bet_chances: int = 0
    bets_and_raises: int = 0  # This and the next two are moves after the flop.
    calls: int = 0
    folds: int = 0
    flops_seen: int = 0
    showdowns_seen: int = 0
    showdowns_won: int = 0  # Any share of any pot.
    big_blinds_won: Fraction = Fraction(0)

    def __str__(self) -> str:
        whole = (f"{f.name} {getattr(self, f.name)}" for f in fields(self) if f.type is int)
        return f"{', '.join(whole)}, big_blinds_won {float(self.big_blinds_won):.2f}"


def split(text: str) -> list[str]:
    return re.split(r"\n{3,}", text.strip())


def read(text: str) -> Hand:
    """Raises `ValueError` if a stack, an all-in or the pot does not add up."""
    heading, table, *lines = text.partition("\n*** SUMMARY ***")[0].split("\n")
    [(small, big)] = _BLINDS.findall(heading)
    kind = "tournament" if "Tournament #" in heading else "cash"
    kind = f"{'practice' if 'Practice' in table else kind} "
    kind += "omaha" if "Omaha" in heading else "holdem"
    hand, bets = Hand(int(re.findall(r"#(\d+):", heading)[0]), kind, int(big)), Counter[str]()
    matched: dict[str, int] = {}  # What each had in after their last move on this street.
    full_raise = hand.big_blind  # A smaller all-in lets nobody raise who has already moved.

    def pay(name: str, chips: int, all_in: str | None) -> None:
        hand.after[name] -= chips
        if hand.after[name] < 0 or bool(all_in) != (hand.after[name] == 0):
            raise ValueError(f"{name} is left with {hand.after[name]} in:\n{text}")

    for line in lines:
        if found := _SEAT.fullmatch(line):
            hand.before[found[1]] = hand.after[found[1]] = int(found[2])
        elif found := _POST.fullmatch(line):
            name, what, chips = found[1], found[2], int(found[3])
            pay(name, chips, found[4])
            dead = {"the ante": chips, "small & big blinds": int(small)}.get(what, 0)
            bets[name] += max(0, chips - dead)
            full_raise = chips if what == "straddle" else full_raise
        elif found := _ACT.fullmatch(line):
            name, verb, chips = found[1], found[2], int(found[3] or 0)
            price = max(bets.values(), default=0)
            deep = {n for n, left in hand.after.items() if left + bets[n] > price}
            reopened = name not in matched or price - matched[name] >= full_raise
            could_raise = reopened and name in deep and bool(deep - hand.folded - {name})
            hand.moves.append(Move(hand.street, name, verb, could_raise))
            pay(name, paid := chips - bets[name] if verb == "raises" else chips, found[4])
            bets[name] += paid
            matched[name] = bets[name]
            hand.folded |= {name} if verb == "folds" else set()
        elif found := _BACK.fullmatch(line):
            hand.after[found[2]] += int(found[1])
        elif found := _WON.fullmatch(line):
            hand.after[found[1]] += int(found[2])
            hand.pots[found[3]][found[1]] += int(found[2])
        elif line.startswith(_STREETS):
            hand.street += 1
            bets.clear()
            matched.clear()
        elif line.startswith("Dealt to "):
            hand.hero = line.split()[2]
        hand.has_showdown |= line == "*** SHOW DOWN ***"
    total = sum(pot.total() for pot in hand.pots.values())
    if sum(hand.after.values()) != sum(hand.before.values()) or f"Total pot {total} " not in text:
        raise ValueError(f"The pot does not add up in:\n{text}")
    return hand


def count(hands: Iterable[Hand], name: str = "") -> Counts:
    counts = Counts()
    for hand in hands:
        if (player := name or hand.hero) in hand.before:
            _count_hand(counts, hand, player)
    return counts


def _count_hand(counts: Counts, hand: Hand, name: str) -> None:
    early = [move.verb for move in hand.moves if move.name == name and not move.street]
    late = [move.verb for move in hand.moves if move.name == name and move.street]
    chances = [m.verb for m in _facing_one_raise(hand) if m.name == name and m.could_raise]
    shown_down = hand.has_showdown and name not in hand.folded
    counts.hands += 1
    counts.walks += not (early or hand.street)
    counts.vpip += "calls" in early or "raises" in early
    counts.pfr += "raises" in early
    counts.three_bets += "raises" in chances
    counts.three_bet_chances += bool(chances)
    counts.bets_and_raises += late.count("bets") + late.count("raises")
    counts.calls += late.count("calls")
    counts.folds += late.count("folds")
    counts.flops_seen += bool(hand.street) and "folds" not in early
    counts.showdowns_seen += shown_down
    counts.showdowns_won += shown_down and any(name in pot for pot in hand.pots.values())
    counts.big_blinds_won += Fraction(hand.after[name] - hand.before[name], hand.big_blind)


def _facing_one_raise(hand: Hand) -> Iterator[Move]:
    """Before the flop. Neither a blind nor a straddle is a raise."""
    raises = 0
    for move in (move for move in hand.moves if not move.street):
        if raises == 1:
            yield move
        raises += move.verb == "raises"


def report(hands: list[Hand], name: str = "") -> Iterator[str]:
    yield f"all: {count(hands, name)}"
    for kind in sorted({hand.kind for hand in hands}):
        yield f"{kind}: {count((hand for hand in hands if hand.kind == kind), name)}"


def main(file: str, name: str = "") -> None:
    print(*report(list(map(read, split(Path(file).read_text("utf-8")))), name), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
