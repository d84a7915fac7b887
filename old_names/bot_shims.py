"""The registries that the bot once kept by hand, derived from the catalogues."""

from discord import ButtonStyle

from bot.views import forms, guide
from bot.views.looks import looks
from engine.games.catalogue import TABLES

VIEWS = {key: look.solo for key, look in looks().items() if look.solo}
ICONS = {key: looks()[table.counts_as].icon for key, table in TABLES.items()}
FIELDS = forms.fields()
PAGES = guide.pages()
NEVER_STALE = tuple(dict.fromkeys(m for table in TABLES.values() for m in table.timeless_moves))
STYLES = {
    "join": ButtonStyle.success,
    "fold": ButtonStyle.danger,
    **dict.fromkeys(("leave", "look", "repeat", "hint", "sit"), ButtonStyle.secondary),
}
