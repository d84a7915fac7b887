"""`make catalogues [NEW=TAG]` brings every catalogue up to date, and begins a new one for TAG."""

import sys

from babel.messages import Catalog, pofile

from bot.host.template import template
from bot.locales.catalogues import FOLDER, tags


def main() -> None:
    wanted = template()
    for tag in sorted({*tags(), *sys.argv[1:]}):
        path, catalog = FOLDER / f"{tag}.po", Catalog(tag, project="Bubkiss", fuzzy=False)
        if path.exists():
            with path.open("rb") as file:
                catalog = pofile.read_po(file)
        catalog.update(wanted, update_creation_date=False)
        for message in catalog:
            message.flags.discard("python-format")
        with path.open("wb") as file:
            pofile.write_po(file, catalog, width=100, ignore_obsolete=True, include_lineno=False)
        to_do = [m for m in catalog if m.id and (m.fuzzy or not all(m.string or [""]))]
        print(f"{path.name}: {len(to_do)} to translate or review")


main()
