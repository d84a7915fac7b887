"""One gettext catalogue for each language, and what reads and updates them."""
