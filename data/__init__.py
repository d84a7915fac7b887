"""Storage: the rows, the interface to them, and every SQL statement. It knows no game."""

import old_names  # noqa: F401
