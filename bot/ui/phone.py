"""How tall a message is on a phone that is 360 pixels wide. The sizes are the browser demo's."""

import re
from collections import Counter
from math import ceil

from bot.locales.language import ENGLISH
from bot.locales.wording import render
from bot.ui.message import Card, Message

SCREEN = 670  # From the first embed to the last button. An estimate can be 50 short.
FRAME, LINE, TITLE_LINE, BUTTON_ROW, MENU = 36, 19.3, 22, 40, 46
LINE_LETTERS, TITLE_LETTERS, FOOTER_LETTERS = 34, 30, 42

_MOMENT = re.compile(r"<t:\d+:R>")
_UNSEEN = re.compile("[*`\\\\\u2066-\u2069\ufe0f]")
_WIDE = re.compile("[\u2190-\U0010ffff]")  # Emoji, and the scripts of East Asia.


def buttons_per_row(buttons: int) -> int:
    """A phone wraps any more."""
    return 4 if buttons <= 4 else 3


def height(message: Message) -> float:
    groups = Counter(button.row for button in message.buttons).values()
    rows = sum(ceil(buttons / buttons_per_row(buttons)) for buttons in groups)
    controls = BUTTON_ROW * rows + MENU * len(message.menus)
    picture = message.illustration.picture.phone_height() if message.illustration else 0
    return sum(map(_card_height, message.cards)) + picture + controls


def _card_height(card: Card) -> float:
    lines = sum(_lines(line, LINE_LETTERS) or 1 for line in card.lines)
    lines += _lines(card.footer, FOOTER_LETTERS)
    return FRAME + TITLE_LINE * _lines(card.title, TITLE_LETTERS) + LINE * lines


def _lines(text: object, letters: int) -> int:
    seen = _WIDE.sub("mm", _UNSEEN.sub("", _MOMENT.sub("in 30 seconds", render(text, ENGLISH))))
    return sum(_wrapped(line, letters) if len(line) > letters else 1 for line in seen.splitlines())


def _wrapped(line: str, letters: int) -> int:
    lines, used = 1, -1
    for word in line.split(" "):
        used += 1 + len(word)
        if used > letters:
            lines, used = lines + 1, len(word)
    return lines
