"""A language that no template escapes: what is still English in it was never a template."""

import re
from contextlib import contextmanager

import discord

from bot.delivery import forms
from bot.delivery import render as rendering
from bot.locales import catalogues, choosing, wording
from bot.locales.language import language_of
from engine.games.catalogue import GAMES
from engine.settings import PAYTABLE_NAMES, SLOTS_STAKES
from engine.words.text import Code, Command, Verbatim

_WIDE = {code: code + 0xFEE0 for code in range(ord("A"), ord("z") + 1) if chr(code).isalpha()}
_NO_WORDS = re.compile(r"[0-9a-f ]+|https://\S+|</[\w ]+:\d+>|`/[\w ]+`|\S+\.md")
# What an admin types as a setting's value, and the names of formats and of other bots.
_NAMES = {*GAMES, *PAYTABLE_NAMES, *SLOTS_STAKES, "CSV", "XLSX", "JSON", "UnbelievaBoat", "Red"}


class Pseudo(wording.Language):
    def gettext(self, message):
        return re.sub(r"(\{\w+\})|[^{]+", lambda m: m[1] or m[0].translate(_WIDE), str(message))

    def ngettext(self, msgid1, msgid2, n):
        return self.gettext(msgid1 if n == 1 else msgid2)

    def spellings(self, kind, word):
        return [self.gettext(word)]

    def span(self, count, unit):
        return "·"


_SPOKEN, _MASKING = Pseudo(), Pseudo()  # A text remembers how each has worded it.


@contextmanager
def _facts_masked():
    """Names, codes and mentions are the same in every language."""
    real = dict(wording.MARKUP)
    wording.MARKUP.update(dict.fromkeys([*real, Code, Command], lambda _: "·"))
    wording.MARKUP[Verbatim] = lambda text: (
        "·" if text in _NAMES or _NO_WORDS.fullmatch(text) else str(text)
    )
    try:
        yield
    finally:
        wording.MARKUP.clear()
        wording.MARKUP.update(real)


def _labels(components):
    for item in components:
        yield from (item.get("label"), item.get("description"))
        inner = [item["component"]] if "component" in item else item.get("components", ())
        yield from _labels([*inner, *item.get("options", ())])


def _english(texts):
    lines = (line for text in texts if text for line in text.splitlines())
    return {line for line in lines if re.search("[A-Za-z]{2}", line)}


def speak(monkeypatch):
    """Every bot now says everything in it."""
    for method in ("of_server", "of_reply"):
        monkeypatch.setattr(choosing.Languages, method, lambda *_, **__: _SPOKEN)


def _fullness(said):
    """The largest share that any part takes of its limit in Discord."""
    embeds = [*map(discord.Embed.from_dict, said.embeds)]
    parts = [(said.content, 2000), ("." * sum(map(len, embeds)), 6000)]
    for embed in embeds:
        parts += [(embed.title, 256), (embed.description, 4096), (embed.footer.text, 2048)]
    for item in (item for row in said.components for item in row["components"]):
        parts += [(item.get("label"), 80), (item.get("placeholder"), 150)]
        parts += [(option["label"], 100) for option in item.get("options", ())]
    return max(len(text or "") / most for text, most in parts)


def too_long(message, words=rendering.rendered):
    """The languages in which it passes a limit."""
    return [tag for tag in catalogues.tags() if _fullness(words(message, language_of(tag))) > 1]


def watch(monkeypatch):
    """Every message and form is also made in the pseudo-language. Returns its English lines.

    A long one is also made in every real language, and reported if it passes a limit there.
    """
    found, words, form = set(), rendering.rendered, forms.form
    alt_text = rendering.alt_text

    def checked_words(message, language):
        with _facts_masked():
            content, embeds, components = words(message, _MASKING)
        embeds = map(discord.Embed.from_dict, embeds)
        cards = (text for e in embeds for text in (e.title, e.description, e.footer.text))
        found.update(_english([content, *cards, *_labels(components)]))
        said = words(message, language)
        if _fullness(said) > 0.4:  # No translation is two and a half times as long.
            found.update(f"too long in {tag}: {said.content}" for tag in too_long(message))
        return said

    def checked_alt(shown, language):
        with _facts_masked():
            found.update(_english([alt_text(shown, _MASKING)]))
        return alt_text(shown, language)

    def checked_form(title, control, asks, *rest):
        modal = form(title, control, asks, _MASKING).to_dict()
        found.update(_english([modal["title"], *_labels(modal["components"])]))
        return form(title, control, asks, *rest)

    monkeypatch.setattr(rendering, "rendered", checked_words)
    monkeypatch.setattr(rendering, "alt_text", checked_alt)
    monkeypatch.setattr(forms, "form", checked_form)
    return found
