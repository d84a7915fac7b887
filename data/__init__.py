"""Storage: the rows, the interface to them, and every SQL statement. It knows no game."""
