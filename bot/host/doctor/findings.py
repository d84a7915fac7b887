"""One line of the doctor's report."""

from enum import StrEnum
from typing import NamedTuple

_MARGIN = 18


class Verdict(StrEnum):
    OK = "ok"
    NOTE = "note"  # The host may have meant it, or a start will see to it.
    MEND = "MEND"


class Finding(NamedTuple):
    verdict: Verdict
    topic: str
    words: str

    def __str__(self) -> str:
        head = f"{self.verdict:<6}{self.topic}".ljust(_MARGIN)
        return head + self.words.replace("\n", "\n" + " " * _MARGIN)


def ok(topic: str, words: str) -> Finding:
    return Finding(Verdict.OK, topic, words)


def note(topic: str, words: str) -> Finding:
    return Finding(Verdict.NOTE, topic, words)


def mend(topic: str, words: object) -> Finding:
    return Finding(Verdict.MEND, topic, str(words))
