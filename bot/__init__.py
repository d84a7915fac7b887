"""Discord and the command line. No rules and no SQL live here."""

import old_names  # noqa: F401
