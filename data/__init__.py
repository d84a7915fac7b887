"""Storage: the schema, the ledger and every SQL statement. It knows no game."""

import old_names  # noqa: F401
