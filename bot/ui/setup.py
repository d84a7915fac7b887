"""`/admin setup`: one screen, whose menus are all that it remembers."""

from typing import NamedTuple

from bot.ui.check import CHECK
from bot.ui.message import GOLD, Button, Menu, Message, Picks, card, note
from engine.admin.configuring import PRESETS, Preview
from engine.games.chance import fingerprint
from engine.games.kinds.terms import Tone
from engine.settings import Settings
from engine.words.text import NOTHING, Code, Command, Text

KEEP = "keep"
_PRESETS = {
    "classic": Text("Classic: generous, quick to riches"),
    "league": Text("League: fair odds and limits"),
    KEEP: Text("Keep the present rules"),
}
SET_UP = Button(Text("Set it up"), ("setup", "open"), Tone.MAIN)
NO_CHANNEL = Text(
    "The channel for games has been deleted or archived. An admin must choose another, with"
    " {setup}.",
    setup=Command("admin setup"),
)


class Choices(NamedTuple):
    preset: str
    channels: tuple[int, ...]
    announce_channel: tuple[int, ...]
    champion_role: tuple[int, ...]

    @property
    def values(self) -> dict[str, str]:
        """As an admin would type them."""
        picked = {name: " ".join(map(str, getattr(self, name))) for name in self._fields[1:]}
        return PRESETS.get(self.preset, {}) | {name: ids or "none" for name, ids in picked.items()}


def stamp(settings: Settings) -> str:
    """So that Save changes nothing but what the screen said that it would."""
    return fingerprint(repr(settings))[:12]


def _changes(preview: Preview) -> list[Text]:
    return [
        Text(
            "{name} {before} → **{after}**",
            name=Code(name),
            before=preview.now.shown(name),
            after=preview.then.shown(name),
        )
        for name in preview.changed
    ]


def _bankrolls(preview: Preview) -> list[Text]:
    if "starting_bankroll" not in preview.changed:
        return []
    reset = Command("admin reset")
    return [NOTHING, Text("Bankrolls stay as they are. {reset} starts everyone over.", reset=reset)]


def screen(choices: Choices, preview: Preview, problem: Text = NOTHING) -> Message:
    lines = [
        Text(
            "From the top, choose the rules, the channels to play in, where the weekly contest is"
            " announced, and a role for its champion."
        ),
        NOTHING,
        Text("**Save changes this:**") if preview.changed else Text("Nothing would change yet."),
        *_changes(preview),
        *_bankrolls(preview),
        *([NOTHING, Text("⚠️ {warning}", warning=problem)] if problem else []),  # Beside the menus.
    ]
    presets = tuple((label, name) for name, label in _PRESETS.items())
    asked = (
        (Text("Play in every channel"), Picks.CHANNELS),
        (Text("No announcements"), Picks.TEXT_CHANNEL),
        (Text("No champion role"), Picks.ROLE),
    )
    menus = [
        Menu(("setup", name), (), prompt=prompt, picks=picks, chosen=getattr(choices, name))
        for name, (prompt, picks) in zip(Choices._fields[1:], asked, strict=True)
    ]
    return Message(
        [card(Text("Set up the casino"), lines, colour=GOLD)],
        [Button(Text("Save"), ("setup", "save", stamp(preview.now)), Tone.GO)],
        private=True,
        menus=[Menu(("setup", "preset"), presets, choices.preset), *menus],
    )


def saved(done: Preview) -> Message:
    lines = [*_changes(done), *_bankrolls(done)] or [Text("Nothing has changed.")]
    footer = Text("Change anything else with /admin set")
    return Message(
        [card(Text("The casino is set up"), lines, footer=footer)], [CHECK], private=True
    )


def pointer() -> Message:
    text = Text(
        "This casino has never been set up. It takes a minute to choose its rules and channels."
    )
    return note(text, SET_UP)


def no_channel(*, may_choose: bool) -> Message:
    return note(NO_CHANNEL, SET_UP) if may_choose else note(NO_CHANNEL)
