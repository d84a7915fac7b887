"""Where in a file something is. Every row has a place, so one is worded only when it is named."""

from engine.imports.wording import quoted
from engine.words.text import Text


class LineNumber(int):
    __slots__ = ()


class RowNumber(int):
    __slots__ = ()


class EntryNumber(int):
    __slots__ = ()


class EntryKey(str):
    __slots__ = ()


Place = LineNumber | RowNumber | EntryNumber | EntryKey | Text
"""A `Text` is a place that is already in words."""


def label(place: Place) -> Text:
    """To head a sentence."""
    match place:
        case LineNumber():
            return Text("Line {number}", number=int(place))
        case RowNumber():
            return Text("Row {number}", number=int(place))
        case EntryNumber():
            return Text("Entry {number}", number=int(place))
        case EntryKey():
            return Text("Entry {key}", key=quoted(place))
    return place


def reference(place: Place) -> Text:
    """To point back from another place."""
    match place:
        case LineNumber():
            return Text("line {number}", number=int(place))
        case RowNumber():
            return Text("row {number}", number=int(place))
        case EntryNumber():
            return Text("entry {number}", number=int(place))
        case EntryKey():
            return Text("entry {key}", key=quoted(place))
    return label(place)
