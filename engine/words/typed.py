"""What people type in their own language.

English is always read, and the `Habits` that came with the text add its writer's own words and
figures. A word that English has keeps its English meaning. A sum that the two read as different
numbers is refused.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self

from engine.words.errors import Refusal
from engine.words.text import Code, Word, either

VOCABULARY: dict[str, tuple[str, ...]] = {}
"""The English words of each kind, for which a catalogue lists its own."""


def fold(text: str) -> str:
    """Without letter case, accents, apostrophes, hyphens and stray spaces."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    plain = "".join(char for char in letters if not unicodedata.combining(char))
    return " ".join(re.sub("['’]", "", plain).replace("-", " ").split())


@dataclass(frozen=True)
class Habits:
    """How one person may write."""

    words: Mapping[tuple[str, str], set[str]] = field(default_factory=dict)  # By kind and `fold`.
    decimal_comma: bool = False
    groups_by_dot: bool = False
    currency: tuple[str, ...] = ()  # The ways to write the server's.


class Input(str):
    """Typed text, with its writer's habits. A plain `str` is read as English alone."""

    habits: Habits

    def __new__(cls, text: str, habits: Habits) -> Self:
        typed = str.__new__(cls, text)
        typed.habits = habits
        return typed

    def __reduce__(self) -> tuple[object, ...]:
        return str, (str(self),)


_ENGLISH_ALONE = Habits()


def habits_in(text: str) -> Habits:
    return text.habits if isinstance(text, Input) else _ENGLISH_ALONE


def part_of(whole: str, part: str) -> str:
    return Input(part, whole.habits) if isinstance(whole, Input) else part


class Vocabulary:
    """The words of one kind, such as suits."""

    def __init__(self, kind: str, words: Iterable[str]) -> None:
        self.kind = kind
        VOCABULARY[kind] = tuple(map(str, words))

    def example(self, word: str) -> Word:
        return Word(word, self.kind)

    def meant(self, text: str) -> str | None:
        """The English for a word of the writer's language."""
        if not isinstance(text, Input):
            return None
        meanings = sorted(text.habits.words.get((self.kind, fold(text)), ()))
        if len(meanings) > 1:
            raise Refusal(
                "{word} could mean {meanings}. Type one of those.",
                word=Code(text.strip()),
                meanings=either(map(Code, meanings)),
            )
        return meanings[0] if meanings else None
