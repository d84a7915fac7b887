"""`/admin check`: its findings, and the messages that it tries delivery with."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from bot.art.pictures import Coin
from bot.ui.message import GOLD, LOSS, WIN, Button, Illustration, Message, Upload, card
from engine.words.text import NOTHING, Text, User, counted, joined

MAX_TROUBLES = 4  # Of channels, and again of roles, so that the worst case fits one message.
CHECK = Button(Text("Check that it works"), ("check",))
PICTURE = Illustration(Coin("heads"), Text("A coin"))
THREAD = Text("Casino check")
FOLLOW_UP = Message(content=Text("A test follow-up. It goes away in a moment."))
POST = Message(content=Text("A test post. It goes away in a moment."))


class Mark(Enum):
    OK = "✅"
    WARNING = "⚠️"
    BROKEN = "❌"
    UNTRIED = "➖"


class Finding(NamedTuple):
    mark: Mark
    subject: Text
    remark: Text  # The cure, if anything is wrong.
    key: str  # This and `detail` are for the report, and name nobody and nothing.
    detail: str = ""

    @property
    def line(self) -> Text:
        said = Text("{subject}: {remark}", subject=self.subject, remark=self.remark)
        return Text(
            "{mark} {said}", mark=self.mark.value, said=said if self.remark else self.subject
        )


def trial(step: int, *, pictured: bool = False, keeps_picture: bool = False) -> Message:
    """What the channel sees. Each edit has a `step` of its own, which shows that it landed."""
    lines = [Text("An admin is testing the casino. This goes away in a moment."), "•" * step]
    return Message(
        [card(THREAD, lines)],
        illustration=PICTURE if pictured else None,
        keeps_picture=keeps_picture,
    )


def ping(user_id: int) -> Message:
    said = Text("{admin}, a test ping. It goes away in a moment.", admin=User(user_id))
    return Message(content=said, mentions=[user_id])


def _briefly(findings: Sequence[Finding]) -> list[Text]:
    """Channels or roles: one line for all that are in order, then the worst of the rest."""
    fine = [each.subject for each in findings if each.mark is Mark.OK]
    troubles = [each for each in findings if each.mark is not Mark.OK]
    troubles.sort(key=lambda each: each.mark is not Mark.BROKEN)
    lines = [Finding(Mark.OK, joined(", ", fine), NOTHING, "").line] if fine else []
    lines += [each.line for each in troubles[:MAX_TROUBLES]]
    if more := len(troubles[MAX_TROUBLES:]):
        lines.append(
            counted(
                "{n} more needs a look. Mend these, and check again.",
                "{n} more need a look. Mend these, and check again.",
                more,
            )
        )
    return lines


def _colour(findings: Sequence[Finding]) -> int:
    marks = {each.mark for each in findings}
    return LOSS if Mark.BROKEN in marks else GOLD if Mark.WARNING in marks else WIN


def results(
    channels: Sequence[Finding],
    roles: Sequence[Finding],
    host: Sequence[Finding],
    tried: Sequence[Finding] = (),
    report: str = "",
) -> Message:
    """Until something has been `tried`, it says that the check goes on."""
    lines = [
        *(Text("**My permissions**"), *_briefly(channels)),
        *(Text("**Roles**"), *_briefly(roles)),
        *(Text("**The host**"), *(each.line for each in host)),
    ]
    setup = card(THREAD, lines, colour=_colour([*channels, *roles, *host]))
    title = Text("Tried in public, in this channel")
    if not tried:
        return Message([setup, card(title, [Text("Still trying…")])], private=True)
    footer = Text("The file is for a bug report. It has no token or names.") if report else NOTHING
    return Message(
        [setup, card(title, (each.line for each in tried), colour=_colour(tried), footer=footer)],
        [Button(Text("Check again"), CHECK.control)],
        private=True,
        upload=Upload("bubkiss-check.txt", report.encode()) if report else None,
    )
